#pragma once

#include <osculate/expression.hpp>
#include <osculate/limits.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace osculate {

struct Root {
  Interval x;  ///< Contains the root.
  /// At a kink, the lesser of those on its two sides. 0 if it has no whole one that could be found, as for
  /// `sqrt(x)` at 0.
  int multiplicity = 1;
  /// Proved as far as the next root or singularity. Outside the interval they are `unknown`.
  Sign before = Sign::unknown;
  Sign after = Sign::unknown;
  /// Set if the deepest precision could not split a cluster. It has at most `multiplicity` roots, and the
  /// function comes within this of zero in `x`.
  std::optional<double> bound;
};

/// A single point at which a function has no value: it divides by zero, or takes the logarithm of zero.
struct Singularity {
  Interval x;
  bool proved = true;  ///< False if that zero is a cluster, which may hold no root at all.
};

/// All the roots on an interval. Outside the brackets of `roots` and `singularities`, there is proved to be
/// none.
struct Roots {
  enum class Status : std::uint8_t {
    found,
    zero_function,  ///< It is zero all over `where`, or at the deepest precision cannot be told from that.
    domain_error,   ///< It has no real value inside `where`.
    error,          ///< The question is invalid, or past a limit.
  };

  Status status = Status::error;
  std::vector<Root> roots;  ///< In order. Both lists are empty unless the status is `found`.
  std::vector<Singularity> singularities;
  Interval where;
  std::string message;  ///< Of any other status.
};

struct RootSettings {
  /// The widest bracket of a simple root, down to 4 ulp. By default 1e-9 of the interval.
  std::optional<double> tolerance{};
  /// From 53 up. If a proof needs more bits, the answer is an error.
  int max_precision = limits::precision;
};

/// Both ends of the interval are included. Safe to call from many threads.
[[nodiscard]] Roots find_roots(const Expression& f, Interval interval, const RootSettings& settings = {});

/// For a generic lambda, such as `[](auto x) { return sin(x) - x / 2; }`. It is called once, to record its
/// formula, so it may loop but cannot compare its argument. What it throws is passed on.
template <std::invocable<Expression> Function>
[[nodiscard]] Roots find_roots(Function&& f, Interval interval, const RootSettings& settings = {}) {
  return find_roots(Expression(f(Expression::variable())), interval, settings);
}

}  // namespace osculate
