#pragma once

// A semi-smooth Newton method inside a proximal-point iteration. It looks for a root of the defect x − P(x −
// ρ(u + η(x − x₀))), where P is a projection from projection.hpp and x₀ is the proximal centre. The weight η
// keeps the matrix regular when contacts are redundant. docs/solver.md describes the method.

#include "dynamics/solver/block_lu.hpp"
#include "dynamics/solver/convergence.hpp"
#include "dynamics/solver/projection.hpp"
#include "dynamics/solver/splitting.hpp"

namespace osculate::solver::detail {

/// The settings of one attempt. An attempt that stops making progress is followed by another, with new
/// settings.
struct NewtonParameters {
  double eta;        ///< The first proximal weight.
  double power;      ///< ρ is η to minus this power.
  double smoothing;  ///< How much the projection's corners are rounded, in units of the mean defect.
  double min_step;   ///< The line search accepts this length even if the defect grows.
  /// The number of Gauss-Seidel sweeps before the attempt. If it is negative, they start from zero impulses.
  int sweeps;
};

/// The settings of attempt 0 are the fastest on most problems. The problem is not convex, so an attempt can
/// cycle for ever. The later settings therefore cover the workable ranges evenly, by a low-discrepancy
/// sequence: the fractional parts of multiples of the square roots of primes.
inline NewtonParameters parameters_for(std::size_t attempt) {
  if (attempt == 0) return {1e-2, 0.4, 0.2, 0.1, 0};
  const auto spread = [attempt](double prime) {
    return std::fmod(static_cast<double>(attempt) * std::sqrt(prime), 1.0);
  };
  const std::size_t start = attempt % 4;
  return {std::pow(10.0, -1 - 7 * spread(2)), 0.1 + 0.4 * spread(3), 2 * spread(5) * spread(5),
          std::pow(10.0, -2 * spread(7)),
          start == 1   ? 0
          : start == 0 ? -10
                       : static_cast<int>(200 * spread(11))};
}

template <int D>
class Newton {
 public:
  explicit Newton(const Island<D>& island) : island_(island), factors_(island) {}

  [[nodiscard]] const SymbolicFactorisation& symbolic() const { return factors_.symbolic(); }

  Stop run(const Vectors<D>& guess, ConvergenceMonitor<D>& monitor) {
    relaxed_ = monitor.relaxed();
    x_ = guess;
    for (std::size_t attempt = 0;; ++attempt) {
      parameters_ = parameters_for(attempt);
      if (attempt > 0) restart(monitor);
      if (const std::optional<Stop> stop = run_attempt(monitor, 40 + 2 * attempt)) return *stop;
    }
  }

 private:
  void restart(const ConvergenceMonitor<D>& monitor) {
    x_ = monitor.best();
    if (parameters_.sweeps < 0) std::ranges::fill(x_, Vector<D>::Zero());
    if (relaxed_) return;
    const GaussSeidel<D> gauss_seidel(island_, Method::nsgs, 1);
    for (int k = 0; k < std::abs(parameters_.sweeps); ++k) gauss_seidel.sweep(x_);
  }

  /// Returns nothing if `patience` steps in a row have not halved the error.
  std::optional<Stop> run_attempt(ConvergenceMonitor<D>& monitor, std::size_t patience) {
    island_.multiply(x_, u_);
    eta_ = parameters_.eta;
    double error_to_halve = HUGE_VAL;
    int lost_in_rounding = 0;
    for (std::size_t last = monitor.iterations() + patience; monitor.iterations() < last;) {
      if (const std::optional<Stop> stop = monitor.stop_reason()) return stop;
      const int steps = proximal_step(monitor);
      if (error_ < error_to_halve / 2) {
        error_to_halve = error_;
        last = monitor.iterations() + patience;
      } else if (is_at_rounding_level() && ++lost_in_rounding == 3) {
        return Stop::stalled;
      }
      eta_ = std::clamp(eta_ * (steps < 0 ? 5 : steps <= 2 ? 0.1 : steps <= 5 ? 0.3 : 1), 1e-13, 1e2);
    }
    return std::nullopt;
  }

  /// Whether the scaled natural map is as small as the rounding in its terms.
  [[nodiscard]] bool is_at_rounding_level() const {
    double error = 0;
    double size = 0;
    for (std::size_t i = 0; i < x_.size(); ++i) {
      error += island_.rows[i].law.natural_map(x_[i], u_[i], relaxed_).squaredNorm();
      size += x_[i].squaredNorm() + island_.rows[i].b.squaredNorm();
    }
    return error <= 1e-30 * size;
  }

  /// Moves the proximal centre to x, and takes Newton steps with a backtracking line search until the defect
  /// has halved. Returns the number of steps, or -1 if it failed.
  int proximal_step(ConvergenceMonitor<D>& monitor) {
    centre_ = x_;
    rho_ = std::pow(eta_, -parameters_.power);
    smoothing_ = 0;
    if (!relaxed_) smoothing_ = parameters_.smoothing * merit(0) / std::sqrt(static_cast<double>(x_.size()));
    double now = merit(0);
    const double wanted = 0.5 * now;
    for (int steps = 1; steps <= 8 && !monitor.stop_reason(); ++steps) {
      monitor.add_iterations();
      find_direction();
      double length = 1;
      double next = merit(length);
      while (!(next <= now * (1 - 1e-4 * length)) && length > parameters_.min_step) next = merit(length /= 2);
      if (!std::isfinite(next)) return -1;
      for (std::size_t i = 0; i < x_.size(); ++i) x_[i] += length * dx_[i];
      island_.multiply(x_, u_);
      error_ = monitor.record(x_, u_);
      now = next;
      if (now <= wanted) return steps;
    }
    return -1;
  }

  Vector<D> defect(std::size_t i, const Vector<D>& x, const Vector<D>& u, Matrix<D>* derivative) const {
    return x - project_block<D>(island_.rows[i].law, relaxed_, x - rho_ * (u + eta_ * (x - centre_[i])),
                                smoothing_, derivative);
  }

  /// The norm of the defect after a step of this length along the Newton direction.
  [[nodiscard]] double merit(double length) const {
    double sum = 0;
    for (std::size_t i = 0; i < x_.size(); ++i)
      sum += (length == 0 ? defect(i, x_[i], u_[i], nullptr)
                          : defect(i, x_[i] + length * dx_[i], u_[i] + length * du_[i], nullptr))
                 .squaredNorm();
    return std::sqrt(sum);
  }

  void find_direction() {
    const std::size_t size = x_.size();
    p_.resize(size);
    b_.resize(size);
    dx_.resize(size);
    for (std::size_t i = 0; i < size; ++i) {
      dx_[i] = -defect(i, x_[i], u_[i], &p_[i]) / rho_;
      b_[i] = (Matrix<D>::Identity() - p_[i]) / rho_ + eta_ * p_[i];
    }
    factors_.factor(p_, b_);
    factors_.solve(dx_);
    island_.multiply(dx_, du_, true);
  }

  const Island<D>& island_;
  BlockLu<D> factors_;
  bool relaxed_ = false;
  NewtonParameters parameters_{};
  double error_ = HUGE_VAL;
  double eta_ = 0;
  double rho_ = 1;
  double smoothing_ = 0;
  Vectors<D> centre_;
  Vectors<D> x_;
  Vectors<D> u_;
  Vectors<D> dx_;
  Vectors<D> du_;
  std::vector<Matrix<D>> p_;
  std::vector<Matrix<D>> b_;
};

}  // namespace osculate::solver::detail
