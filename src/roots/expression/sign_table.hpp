#pragma once

#include "roots/expression/expression_root.hpp"

#include <array>

namespace osculate::detail {

/// A point at which a function is zero or has no value, or an end of the interval.
struct Breakpoint {
  SharedRoot at;
  /// The order of the zero, from below and from above: the function vanishes as that power of the distance.
  /// It is 0 if the function does not vanish, and NaN if the order is unknown.
  std::array<double, 2> order{};
  bool undefined = false;
  /// False if a value here was taken as zero, or two points as equal, without proof.
  bool proved = true;
  /// The function is proved to have no value here. `undefined` alone may rest on a cluster that holds no
  /// root.
  bool surely_undefined = false;
  /// An interval around the point that is not proved free of other roots.
  std::optional<Enclosure<Dyadic>> cluster{};

  [[nodiscard]] bool is_root() const { return order[0] != 0 || order[1] != 0; }
  [[nodiscard]] Enclosure<Dyadic> hull_with_cluster(const Enclosure<Dyadic>& x) const {
    return cluster ? Enclosure<Dyadic>(std::min(cluster->lo, x.lo), std::max(cluster->hi, x.hi)) : x;
  }
  void widen_cluster(const Enclosure<Dyadic>& x) { cluster = hull_with_cluster(x); }
  /// Contains the bracket and the cluster.
  [[nodiscard]] Enclosure<Dyadic> extent() const { return hull_with_cluster(bracket_of(*at)); }
};

/// The sign of a function all over an interval: its breakpoints, and one sign between each two of them.
struct SignTable {
  std::vector<Breakpoint> points;  ///< In order, from one end of the interval to the other.
  /// The sign between points i and i + 1. It is `unknown` where the function cannot be told from zero.
  std::vector<Sign> signs;

  /// Contains the stretch that has `signs[i]`.
  [[nodiscard]] Interval stretch(std::size_t i, BudgetMeter& budget) const {
    for (const std::size_t end : {i, i + 1}) points[end].at->refine(53, budget);
    return {points[i].at->bounds().lo, points[i + 1].at->bounds().hi};
  }
};

/// The function has no real value in a stretch.
struct DomainError : Error {
  DomainError(const std::string& cause, Interval stretch) : Error(cause), where(stretch) {}
  Interval where;
};

/// Thrown where the sign beside a pole cannot be found, as in 1/x - 1/sin(x). The caller should rewrite the
/// expression over common denominators and try again. It is not thrown after that.
struct CancellingPoles {};

/// @throws DomainError, CancellingPoles, or Error past a limit.
[[nodiscard]] SignTable sign_table_of(const Tape& tape, Interval interval, RootContext& context);

}  // namespace osculate::detail
