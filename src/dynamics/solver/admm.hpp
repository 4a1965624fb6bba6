#pragma once

// The proximal alternating direction method of multipliers (ADMM). It keeps two copies of the impulses: x
// solves the linear equations, and y lies in the friction cones. The multiplier z of the constraint x = y
// tends to the velocity with De Saxcé's term. Each step takes that term from the previous z.

#include "dynamics/solver/block_lu.hpp"
#include "dynamics/solver/convergence.hpp"
#include "dynamics/solver/splitting.hpp"

namespace osculate::solver::detail {

template <int D>
class Admm {
 public:
  /// With `relaxed`, De Saxcé's term is left out, which solves the convex relaxation.
  Admm(const Island<D>& island, const Vectors<D>& guess, bool relaxed)
      : island_(island), factors_(island), relaxed_(relaxed), x_(guess), y_(guess) {
    // Start z at the velocities of the guess, so that a guess which is a solution stays one.
    island.multiply(guess, z_);
    for (std::size_t i = 0; i < z_.size(); ++i) {
      const ContactLaw<D>& law = island.rows[i].law;
      if (!relaxed) z_[i] = law.with_de_saxce_term(z_[i]);
      z_[i] += law.project(-z_[i]);
    }
    factor();
  }

  Stop run(ConvergenceMonitor<D>& monitor) {
    for (std::size_t next_update = 10;;) {
      if (const std::optional<Stop> stop = monitor.stop_reason()) return *stop;
      const std::size_t steps = until_next_check(monitor.iterations(), monitor.iterations_left());
      for (std::size_t k = 0; k < steps; ++k) step();
      monitor.add_iterations(steps);
      if (!std::isfinite(monitor.record(y_))) return Stop::stalled;
      if (monitor.iterations() < next_update) continue;
      next_update = monitor.iterations() + 10 + monitor.iterations() / 16;
      update_penalty();
    }
  }

 private:
  static constexpr double eta = 1e-6;  ///< The proximal weight, which keeps the matrix regular.

  void factor() {
    factors_.factor(std::vector<Matrix<D>>(x_.size(), Matrix<D>::Identity()),
                    std::vector<Matrix<D>>(x_.size(), (eta + rho_) * Matrix<D>::Identity()));
  }

  void step() {
    for (std::size_t i = 0; i < x_.size(); ++i) {
      const BlockRow<D>& row = island_.rows[i];
      x_[i] = eta * x_[i] + rho_ * y_[i] + z_[i] - row.b;
      if (!relaxed_ && row.law.is_contact) x_[i][0] -= row.law.mu * tangential_norm(z_[i]);
    }
    factors_.solve(x_);
    primal_ = dual_ = 0;
    for (std::size_t i = 0; i < x_.size(); ++i) {
      const Vector<D> allowed = island_.rows[i].law.project(x_[i] - z_[i] / rho_);
      primal_ += (x_[i] - allowed).squaredNorm();
      dual_ += rho_ * rho_ * (allowed - y_[i]).squaredNorm();
      z_[i] -= rho_ * (x_[i] - allowed);
      y_[i] = allowed;
    }
  }

  /// Adapts the penalty ρ so that the primal and dual residuals balance, each relative to the size of its
  /// terms. A new ρ needs a new factorisation, so ρ changes only when it is off by a factor of three.
  void update_penalty() {
    double impulses = 0;
    double velocities = 0;
    for (std::size_t i = 0; i < x_.size(); ++i) {
      impulses += x_[i].squaredNorm();
      velocities += island_.rows[i].b.squaredNorm();
    }
    const double change = std::pow((primal_ * velocities) / (dual_ * impulses), 0.25);
    if (!(change > 3 || change < 1.0 / 3)) return;
    const double before = std::exchange(rho_, std::clamp(rho_ * std::clamp(change, 0.1, 10.0), 1e-9, 1e3));
    if (rho_ != before) factor();
  }

  const Island<D>& island_;
  BlockLu<D> factors_;
  bool relaxed_;
  double rho_ = 0.3;
  double primal_ = 0;  ///< The squared primal residual of the last step.
  double dual_ = 0;    ///< The squared dual residual of the last step.
  Vectors<D> x_;
  Vectors<D> y_;
  Vectors<D> z_;
};

}  // namespace osculate::solver::detail
