#pragma once

#include "roots/expression/locus.hpp"

#include <array>

namespace osculate::detail {

/// A point at which a function is zero or has no value, or an end of the interval.
struct Mark {
  SharedLocus at;
  /// The power of the distance as which it vanishes, below and above: 0 if it does not, NaN if unknown.
  std::array<double, 2> order{};
  bool undefined = false;
  bool proved = true;
  /// It surely has no value here, and not just within a cluster that may hold no root.
  bool surely_undefined = false;
  /// What is not proved free of roots around it.
  std::optional<Enclosure<Dyadic>> halo{};

  [[nodiscard]] bool is_root() const { return order[0] != 0 || order[1] != 0; }
  [[nodiscard]] Enclosure<Dyadic> with_halo(const Enclosure<Dyadic>& x) const {
    return halo ? Enclosure<Dyadic>(std::min(halo->lo, x.lo), std::max(halo->hi, x.hi)) : x;
  }
  void widen(const Enclosure<Dyadic>& x) { halo = with_halo(x); }
  /// Its bracket and its halo.
  [[nodiscard]] Enclosure<Dyadic> extent() const { return with_halo(at->bracket()); }
};

/// The sign of a function all over an interval.
struct Chart {
  std::vector<Mark> marks;  ///< In order, from one end of the interval to the other.
  /// Between neighbouring marks. `unknown` where it cannot be told from zero.
  std::vector<Sign> signs;

  /// Contains the stretch that has `signs[i]`.
  [[nodiscard]] Interval stretch(std::size_t i, BudgetMeter& budget) const {
    for (const std::size_t end : {i, i + 1}) marks[end].at->refine(53, budget);
    return {marks[i].at->bounds().lo, marks[i + 1].at->bounds().hi};
  }
};

/// The function has no real value in a stretch.
struct DomainError : Error {
  DomainError(const std::string& cause, Interval stretch) : Error(cause), where(stretch) {}
  Interval where;
};

/// Thrown where a limit at a pole cannot be found, unless the effort has `cleared_fractions`.
struct CancellingPoles {};

/// @throws DomainError, CancellingPoles, or Error past a limit.
[[nodiscard]] Chart chart_of(const Tape& tape, Interval interval, Effort& effort);

}  // namespace osculate::detail
