#pragma once

#include "dynamics/world/constraints.hpp"

namespace osculate::world::detail {

/// The open contacts and limits that a step does not solve, but only watches. The step ends early if one of
/// them closes, so that its impact is exact.
class WatchedConstraints {
 public:
  explicit WatchedConstraints(const Island& island) : island_(island) {}

  /// Keeps the constraints that a step of about h should watch, and returns the others.
  [[nodiscard]] Constraints divide(double h);

  /// When the first would close at the present velocities.
  [[nodiscard]] double time_to_first_impact() const;
  /// The fraction of a step to the poses `ends` after which one closes, or 1 if none does.
  [[nodiscard]] double fraction_before_impact(double h, const Frames& ends);

 private:
  const Island& island_;
  Constraints watched_;
  MeasuredRows starts_;
  MeasuredRows at_end_;
};

}  // namespace osculate::world::detail
