#pragma once

// The methods that sweep over the blocks, and improve one at a time.

#include "dynamics/solver/one_contact.hpp"
#include "dynamics/solver/progress.hpp"

#include <Eigen/LU>

namespace osculate::solver::detail {

template <int D>
class Sweeper {
 public:
  Sweeper(const Island<D>& island, Method method, double relaxation)
      : island_(island), method_(method), relaxation_(relaxation) {
    if (method != Method::nsgs && method != Method::nsgs_bisection) return;
    inverses_.reserve(island.size());
    for (const BlockRow<D>& row : island.rows) {
      // The diagonal is about 1. Near singular, sticking is left to steps by rows.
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
        const Search search = method_ == Method::nsgs ? Search::exact : Search::bisection;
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
      if (row.law.pushes[k]) x[k] = std::max(x[k], 0.0);
    }
  }

  /// All rows step from one velocity, by a factor that the block's largest eigenvalue allows.
  [[nodiscard]] Vector<D> proximal_point(const BlockRow<D>& row, const Vector<D>& u, Vector<D> x) const {
    const double stiffness = row.diagonal.cwiseAbs().rowwise().sum().maxCoeff();
    if (stiffness > 0) x -= relaxation_ / stiffness * u;
    x[0] = std::max(x[0], 0.0);
    if (const double slip = slip_of(x); slip > row.law.mu * x[0])
      x.template tail<D - 1>() *= row.law.mu * x[0] / slip;
    return x;
  }

  const Island<D>& island_;
  Method method_;
  double relaxation_;
  std::vector<Matrix<D>> inverses_;
};

/// Measuring costs as much as a sweep, so it is done after an eighth more of them each time, and at most 16.
inline std::size_t until_next_check(std::size_t done, std::size_t left) {
  return std::min({1 + done / 8, std::size_t{16}, left});
}

template <int D>
Stop run_splitting(const Island<D>& island, const Options& options, Vectors<D> x, Progress<D>& progress) {
  Sweeper<D> sweeper(island, options.method, options.relaxation);
  double allowed = std::numeric_limits<double>::infinity();
  for (;;) {
    if (const std::optional<Stop> stop = progress.stop()) return *stop;
    const std::size_t sweeps = until_next_check(progress.iterations(), progress.left());
    for (std::size_t k = 0; k < sweeps; ++k) sweeper.sweep(x);
    progress.count(sweeps);
    const double error = progress.offer(x);
    if (!std::isfinite(error)) return Stop::stalled;
    if (options.method != Method::prox) continue;
    if (error > allowed) sweeper.shorten_steps();
    allowed = error > allowed ? 10 * error : std::min(allowed, 10 * error);
  }
}

}  // namespace osculate::solver::detail
