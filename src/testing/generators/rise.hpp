#pragma once

// The gap near a tangency, as a Taylor series in the scenario's time h.
//
// At a distance δ, the gap has the sign of F(h) + δ w(h). Here F(h) = h^order Q(h) with Q(0) ≠ 0, and the
// weight w is positive with w(0) = 1. The quotient F / w is called the rise. Where it is monotone on each
// side of 0, the gap has at most one root on each side.

#include "testing/generators/scenario.hpp"

namespace osculate::detail {

class Rise {
 public:
  /// The length of the series. Each user shows that the remainder is negligible within its reach.
  static constexpr int terms = 48;

  /// From the exact derivatives at 0: `terms` of F, and up to as many of w. The value of F is taken as 0.
  Rise(int order, std::vector<Dyadic> of_f, std::vector<Dyadic> of_weight = {1.0});

  /// The rise at `h`, by its first term.
  [[nodiscard]] double estimate(double h) const;
  /// Whether the first term of F' w - F w' outweighs the others for |h| up to `reach`, with an eighth to
  /// spare for rounding and the remainder.
  [[nodiscard]] bool is_monotone(double reach) const;
  /// Sets the scenario's states and events from its `distance`. @pre The rise is monotone in its
  /// `valid_times`.
  void add_events(Scenario& scenario) const;

 private:
  struct Series {
    explicit Series(std::vector<Dyadic> exact);

    /// The sum of the terms from `first` on, divided by h^`first`, in doubles.
    [[nodiscard]] double estimate(double h, int first) const;
    /// The function less its value at 0, or with `slope` 1 its derivative, to 190 bits.
    [[nodiscard]] Dyadic change(const Dyadic& h, int slope) const;

    std::vector<Dyadic> derivatives;
    std::vector<double> coefficients;
  };

  [[nodiscard]] double leading() const { return f_.coefficients[order_]; }
  /// The sign of the rise on the side -1 or 1.
  [[nodiscard]] int sign_on(int side) const;
  /// F + δ w, or with `slope` 1 its derivative.
  [[nodiscard]] Dyadic gap(const Dyadic& distance, const Dyadic& h, int slope) const;
  /// The time at which the rise cancels `distance`, if there is one between 0 and `end`.
  [[nodiscard]] std::optional<Dyadic> crossing(const Dyadic& distance, double end) const;

  int order_;
  Series f_;
  Series weight_;
};

}  // namespace osculate::detail
