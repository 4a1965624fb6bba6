#pragma once

// The sign of a function all over an interval, as a table of breakpoints and the stretches between them.

#include "roots/expression/expression_root.hpp"

#include <array>

namespace osculate::detail {

/// What is known of a function's sign on a stretch, or at a point.
enum class SignState : std::uint8_t {
  negative,
  zero,
  positive,
  near_zero,  ///< The deepest precision cannot tell the function from zero.
  undefined,  ///< The function has no real value.
  undecided,  ///< The search gave up, as it must beside a point where roots accumulate.
};

[[nodiscard]] inline SignState sign_state(int sign) {
  return sign > 0 ? SignState::positive : sign < 0 ? SignState::negative : SignState::zero;
}

[[nodiscard]] inline Sign sign_of(SignState state) {
  return state == SignState::positive   ? Sign::positive
         : state == SignState::negative ? Sign::negative
         : state == SignState::zero     ? Sign::zero
                                        : Sign::unknown;
}

[[nodiscard]] inline bool is_nonzero(SignState state) {
  return state == SignState::positive || state == SignState::negative;
}

/// Whether the state comes from the function's values, which neither `undefined` nor `undecided` does.
[[nodiscard]] inline bool is_searched(SignState state) { return state < SignState::undefined; }

/// A point at which a function is zero, jumps or has no value, or an end of the interval.
struct Breakpoint {
  SharedRoot at;
  /// The order to which the function vanishes, from below and from above: it tends to zero as that power of
  /// the distance. It is 0 if the function does not tend to zero, and NaN if the order is unknown.
  std::array<double, 2> order{};
  /// The sign at the point itself. It is set where that does not follow from the two sides: at a jump, and
  /// where neither side has a value.
  std::optional<SignState> own_sign{};
  bool undefined = false;
  /// False if a value here was taken as zero, or two points as equal, without proof.
  bool proved = true;
  /// The function is proved to have no value here. `undefined` alone may rest on a cluster that holds no
  /// root.
  bool surely_undefined = false;
  /// The function may be unbounded towards the point, so the orders of its factors say nothing of its own.
  bool is_singular = false;
  /// An interval around the point that is not proved free of other roots.
  std::optional<Enclosure<Dyadic>> cluster{};

  [[nodiscard]] bool vanishes() const { return order[0] != 0 || order[1] != 0; }
  [[nodiscard]] bool is_root() const { return own_sign ? own_sign == SignState::zero : vanishes(); }
  [[nodiscard]] Enclosure<Dyadic> hull_with_cluster(const Enclosure<Dyadic>& x) const {
    return cluster ? hull(*cluster, x) : x;
  }
  void widen_cluster(const Enclosure<Dyadic>& x) { cluster = hull_with_cluster(x); }
  /// Contains the bracket and the cluster.
  [[nodiscard]] Enclosure<Dyadic> extent() const { return hull_with_cluster(bracket_of(*at)); }
};

/// The breakpoints of a function, and one sign between each two of them.
struct SignTable {
  std::vector<Breakpoint> points;  ///< In order, from one end of the interval to the other.
  std::vector<SignState> signs;    ///< The sign between points i and i + 1.

  /// The table of one stretch that has one sign.
  [[nodiscard]] static SignTable of_stretch(Breakpoint from, Breakpoint to, SignState sign);

  /// Appends a table that starts at this one's last point.
  /// @throws Error if the table then has more points than `limits::roots` allows.
  void append(SignTable above);

  /// The sign at point i itself.
  [[nodiscard]] SignState sign_at(std::size_t i) const;

  /// Contains the stretch that has `signs[i]`.
  [[nodiscard]] Interval stretch(std::size_t i, BudgetMeter& budget) const;

  /// @throws Error if the table has more points than `limits::roots` allows.
  void check_size() const;
};

}  // namespace osculate::detail
