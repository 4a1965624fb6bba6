#pragma once

// The least and the greatest value of a formula on an interval, with proof.

#include <osculate/find_roots.hpp>

namespace osculate {

/// The least or the greatest value of a function. If the function only comes arbitrarily near to it, as at a
/// jump, a pole or an infinite end, this is its infimum or its supremum.
struct Extremum {
  /// Contains the value. If the function is unbounded, one end is infinite and the other is very large.
  Interval value;
  /// Brackets in rising order. They hold every place where the value is taken or approached. Each is such a
  /// place, or one where the function comes within the width of `value` of it. A stretch on which the
  /// function is constant, or which could not be searched, is one bracket.
  std::vector<Interval> at;
  /// The function is proved to take the value, and not only to approach it.
  bool is_attained = false;
};

struct Extrema {
  enum class Status : std::uint8_t {
    found,
    error,  ///< The input is invalid or past a limit, or the function has no value on the interval.
  };

  Status status = Status::error;
  /// Over the points of the interval at which the function has a value.
  Extremum minimum;
  Extremum maximum;
  std::vector<Interval> undefined;  ///< As in `Roots`.
  std::string message;              ///< The explanation of an error.
};

/// Finds the extrema of `f` from the roots of its derivative, its kinks, jumps and poles, and the ends of the
/// interval. The tolerance applies to the places. Safe to call from many threads.
[[nodiscard]] Extrema find_extrema(const Expression& f, const IntervalEnd& lo, const IntervalEnd& hi,
                                   const RootSettings& settings = {});
[[nodiscard]] inline Extrema find_extrema(const Expression& f, Interval interval,
                                          const RootSettings& settings = {}) {
  return find_extrema(f, interval.lo, interval.hi, settings);
}

/// The same for a generic lambda, which is recorded as for `find_roots`.
template <std::invocable<Expression> Function>
[[nodiscard]] Extrema find_extrema(Function&& f, Interval interval, const RootSettings& settings = {}) {
  return find_extrema(Expression(f(Expression::variable())), interval, settings);
}

}  // namespace osculate
