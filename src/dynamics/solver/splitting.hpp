#pragma once

// The splitting methods, which sweep over the blocks and improve one block at a time: the variants of
// Gauss-Seidel.

#include "dynamics/solver/convergence.hpp"
#include "dynamics/solver/one_contact.hpp"

#include <Eigen/LU>

namespace osculate::solver::detail {

template <int D>
class GaussSeidel {
 public:
  GaussSeidel(const Island<D>& island, Method method, double relaxation)
      : island_(island), method_(method), relaxation_(relaxation) {
    if (method != Method::nsgs && method != Method::nsgs_bisection) return;
    inverses_.reserve(island.size());
    for (const BlockRow<D>& row : island.rows) {
      // The diagonal is about 1, so a fixed threshold serves. A nearly singular block gets an inverse of
      // NaNs, which makes `solve_contact` skip its test for sticking.
      const bool regular = std::abs(row.diagonal.determinant()) > 1e-13;
      inverses_.push_back(regular ? Matrix<D>(row.diagonal.inverse()) : Matrix<D>::Constant(NAN));
    }
  }

  void sweep(Vectors<D>& x) const {
    for (std::size_t i = 0; i < x.size(); ++i) {
      const BlockRow<D>& row = island_.rows[i];
      const Vector<D> q = island_.add_others(row, x, row.b);
      if (!row.law.is_contact) {
        improve_rows(row, q, x[i]);
      } else if (method_ == Method::pgs) {
        x[i] = project_by_rows(row.diagonal, q, row.law.mu, x[i], relaxation_);
      } else if (method_ == Method::prox) {
        x[i] = proximal_point(row, row.diagonal * x[i] + q, x[i]);
      } else {
        const SlipSearch search = method_ == Method::nsgs ? SlipSearch::exact : SlipSearch::bisection;
        x[i] += relaxation_ * (solve_contact(row.diagonal, inverses_[i], q, row.law.mu, x[i], search) - x[i]);
      }
    }
  }

  void shorten_steps() { relaxation_ /= 2; }

 private:
  void improve_rows(const BlockRow<D>& row, const Vector<D>& q, Vector<D>& x) const {
    for (int k = 0; k < D; ++k) {
      if (row.diagonal(k, k) > 0)
        x[k] -= relaxation_ * (row.diagonal.row(k).dot(x) + q[k]) / row.diagonal(k, k);
      if (row.law.is_unilateral[k]) x[k] = std::max(x[k], 0.0);
    }
  }

  /// Steps all rows of a contact at once, from one velocity. The step is limited by a bound on the block's
  /// largest eigenvalue, its greatest absolute row sum.
  [[nodiscard]] Vector<D> proximal_point(const BlockRow<D>& row, const Vector<D>& u, Vector<D> x) const {
    const double stiffness = row.diagonal.cwiseAbs().rowwise().sum().maxCoeff();
    if (stiffness > 0) x -= relaxation_ / stiffness * u;
    x[0] = std::max(x[0], 0.0);
    clamp_to_friction_disc(row.law.mu, x);
    return x;
  }

  const Island<D>& island_;
  Method method_;
  double relaxation_;
  std::vector<Matrix<D>> inverses_;
};

/// How many iterations to run before the error is measured again. Measuring costs as much as a sweep, so the
/// gap grows as an eighth of the iterations done, up to 16.
inline std::size_t until_next_check(std::size_t done, std::size_t left) {
  return std::min({1 + done / 8, std::size_t{16}, left});
}

template <int D>
Stop run_splitting(const Island<D>& island, const Options& options, Vectors<D> x,
                   ConvergenceMonitor<D>& monitor) {
  GaussSeidel<D> gauss_seidel(island, options.method, options.relaxation);
  double allowed = std::numeric_limits<double>::infinity();
  for (;;) {
    if (const std::optional<Stop> stop = monitor.stop_reason()) return *stop;
    const std::size_t sweeps = until_next_check(monitor.iterations(), monitor.iterations_left());
    for (std::size_t k = 0; k < sweeps; ++k) gauss_seidel.sweep(x);
    monitor.add_iterations(sweeps);
    const double error = monitor.record(x);
    if (!std::isfinite(error)) return Stop::stalled;
    // The proximal-point method halves its step whenever the error has risen tenfold.
    if (options.method != Method::prox) continue;
    if (error > allowed) gauss_seidel.shorten_steps();
    allowed = error > allowed ? 10 * error : std::min(allowed, 10 * error);
  }
}

}  // namespace osculate::solver::detail
