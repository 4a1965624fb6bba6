#pragma once

// What the searches for roots and for extrema share: their input, their budget, and how they report places.

#include "roots/expression/step_tables.hpp"

#include <osculate/find_roots.hpp>

namespace osculate::detail {

class RootProblem {
 public:
  /// @throws Error if the interval or the settings are invalid.
  RootProblem(std::span<const Expression> functions, const IntervalEnd& lo, const IntervalEnd& hi,
              const RootSettings& settings);

  [[nodiscard]] RootContext& context() { return context_; }
  /// The sign tables of the first function, and of the critical operands of all of them.
  [[nodiscard]] StepTables tables() { return step_tables(tape_, ends_, context_); }

  /// A point with its cluster, refined to the tolerance or to 4 ulp, whichever is wider.
  [[nodiscard]] Interval bracket(const Breakpoint& point) { return bracket(point, tolerance_); }
  /// Adds the stretch between two points to a list in rising order. It is joined to the last one if they
  /// meet.
  void add_stretch(std::vector<Interval>& list, const Breakpoint& from, const Breakpoint& to);

  /// The message for an error of the search. For a spent budget, it names the likely cause.
  [[nodiscard]] std::string explained(const Error& error);

 private:
  [[nodiscard]] SharedRoot point_of(const IntervalEnd& end);
  [[nodiscard]] Interval bracket(const Breakpoint& point, std::optional<double> tolerance);

  Tape tape_;
  RootContext context_;
  std::array<SharedRoot, 2> ends_;
  std::optional<double> tolerance_;  ///< If it is empty, the tolerance is relative to each point.
};

/// Words such as " from x = 0 to 1".
[[nodiscard]] std::string from_to(Interval x);

}  // namespace osculate::detail
