#pragma once

// Finds all the roots of a formula on an interval, with a proof that none is missing.

#include <osculate/expression.hpp>
#include <osculate/interval_end.hpp>
#include <osculate/limits.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace osculate {

struct Root {
  Interval x;  ///< Contains the root.
  /// At a kink, the lesser of the multiplicities on its two sides. It is 0 if no integer multiplicity could
  /// be found, as for `sqrt(x)` at 0.
  int multiplicity = 1;
  /// The signs on either side, proved as far as the next root or singularity. They are `unknown` outside
  /// the interval, and towards a stretch that is undefined or undecided.
  Sign before = Sign::unknown;
  Sign after = Sign::unknown;
  /// Set if the highest precision could not split a cluster of roots. The cluster has at most `multiplicity`
  /// roots, and the function comes within this of zero in `x`.
  std::optional<double> bound;
};

/// A single point at which a function has no value: it divides by zero, or takes the logarithm of zero.
struct Singularity {
  Interval x;
  bool proved = true;  ///< False if that zero is an unresolved cluster, which may hold no root at all.
};

/// All the roots on an interval. If `is_answered` is set, it is proved that no root lies outside the brackets
/// of `roots`, `singularities` and `undecided`.
struct Roots {
  enum class Status : std::uint8_t {
    found,
    /// The function is zero throughout `where`, or the highest precision cannot tell it from zero.
    zero_function,
    /// The function has no real value inside `where`. The rest of the interval is still searched.
    domain_error,
    error,       ///< The input is invalid, or past a limit.
    incomplete,  ///< The function has a value all over, but `undecided` is not empty.
  };

  Status status = Status::error;
  std::vector<Root> roots;  ///< In rising order. All lists are empty unless `is_answered` is set.
  std::vector<Singularity> singularities;
  Interval where;
  std::string message;  ///< The explanation of any status other than `found`.
  /// Each contains one stretch on which the function has no real value, and the brackets of its two ends.
  std::vector<Interval> undefined{};
  /// The stretches that may hold further roots: a sliver beside a point where roots accumulate, as those of
  /// sin(1/x) do at 0, or an infinite tail whose sign could not be proved.
  std::vector<Interval> undecided{};
  /// The lists are filled in. That is always so for `found` and `incomplete`, and for `domain_error` unless
  /// the search of the rest failed.
  bool is_answered = false;
};

struct RootSettings {
  /// The widest bracket allowed for a simple root, down to 4 ulp. By default it is 1e-9 of the interval's
  /// length, or on an infinite interval 1e-9 of the root.
  std::optional<double> tolerance{};
  /// In bits, from 53 up. If a proof needs more bits, the answer is an error.
  int max_precision = limits::precision;
};

/// Finds the roots of `f`, including those at the ends of the interval. An end may be infinite. Safe to call
/// from many threads.
[[nodiscard]] Roots find_roots(const Expression& f, Interval interval, const RootSettings& settings = {});
/// The same between ends that need not be doubles, such as 0 and 2π.
[[nodiscard]] Roots find_roots(const Expression& f, const IntervalEnd& lo, const IntervalEnd& hi,
                               const RootSettings& settings = {});

/// Finds the roots of a generic lambda, such as `[](auto x) { return sin(x) - x / 2; }`. The lambda is called
/// once, to record its formula, so it may loop but cannot compare its argument. An exception from it is
/// passed on.
template <std::invocable<Expression> Function>
[[nodiscard]] Roots find_roots(Function&& f, Interval interval, const RootSettings& settings = {}) {
  return find_roots(Expression(f(Expression::variable())), interval, settings);
}

}  // namespace osculate
