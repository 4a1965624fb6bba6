#pragma once

// Proximal ADMM. x solves the linear part and y obeys the cones; z, the multiplier of x = y, tends to the
// velocity with De Saxcé's term, which is taken from the last z.

#include "dynamics/solver/factors.hpp"
#include "dynamics/solver/progress.hpp"
#include "dynamics/solver/splitting.hpp"

namespace osculate::solver::detail {

template <int D>
class Admm {
 public:
  Admm(const Island<D>& island, const Vectors<D>& guess, bool relaxed)
      : island_(island), factors_(island), relaxed_(relaxed), x_(guess), y_(guess) {
    // A guess that is a solution stays one.
    island.multiply(guess, z_);
    for (std::size_t i = 0; i < z_.size(); ++i) {
      const Law<D>& law = island.rows[i].law;
      if (!relaxed) z_[i] = law.modified(z_[i]);
      z_[i] += law.project(-z_[i]);
    }
    factor();
  }

  Stop run(Progress<D>& progress) {
    for (std::size_t next_review = 10;;) {
      if (const std::optional<Stop> stop = progress.stop()) return *stop;
      const std::size_t steps = until_next_check(progress.iterations(), progress.left());
      for (std::size_t k = 0; k < steps; ++k) step();
      progress.count(steps);
      if (!std::isfinite(progress.offer(y_))) return Stop::stalled;
      if (progress.iterations() < next_review) continue;
      next_review = progress.iterations() + 10 + progress.iterations() / 16;
      review_penalty();
    }
  }

 private:
  static constexpr double eta = 1e-6;

  void factor() {
    factors_.factor(std::vector<Matrix<D>>(x_.size(), Matrix<D>::Identity()),
                    std::vector<Matrix<D>>(x_.size(), (eta + rho_) * Matrix<D>::Identity()));
  }

  void step() {
    for (std::size_t i = 0; i < x_.size(); ++i) {
      const BlockRow<D>& row = island_.rows[i];
      x_[i] = eta * x_[i] + rho_ * y_[i] + z_[i] - row.b;
      if (!relaxed_ && row.law.is_contact) x_[i][0] -= row.law.mu * slip_of(z_[i]);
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

  /// Balances the two residuals, each relative to its terms. The factors are kept until ρ is three times off.
  void review_penalty() {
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
  Factors<D> factors_;
  bool relaxed_;
  double rho_ = 0.3;
  double primal_ = 0;  ///< The squares of the last step's residuals.
  double dual_ = 0;
  Vectors<D> x_;
  Vectors<D> y_;
  Vectors<D> z_;
};

}  // namespace osculate::solver::detail
