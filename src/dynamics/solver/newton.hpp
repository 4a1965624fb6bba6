#pragma once

// Semi-smooth Newton inside a proximal-point iteration. docs/solver.md has the method.

#include "dynamics/solver/factors.hpp"
#include "dynamics/solver/progress.hpp"
#include "dynamics/solver/projection.hpp"
#include "dynamics/solver/splitting.hpp"

namespace osculate::solver::detail {

/// How one attempt goes about it.
struct Tactic {
  double eta;       ///< The first proximal weight.
  double power;     ///< ρ is η to minus this power.
  double blur;      ///< Of the corners, in units of the mean defect.
  double shortest;  ///< A step of this length is taken even if it makes things worse.
  int sweeps;       ///< Of Gauss-Seidel, before it starts. If negative, from no impulses at all.
};

/// The first is the fastest on most problems. The problem is not convex, so an attempt can circle for ever;
/// the later ones are spread evenly over all that can work, by the fractional parts of multiples of square
/// roots.
inline Tactic tactic_of(std::size_t attempt) {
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

  [[nodiscard]] const Elimination& plan() const { return factors_.plan(); }

  Stop run(const Vectors<D>& guess, Progress<D>& progress) {
    relaxed_ = progress.relaxed();
    x_ = guess;
    for (std::size_t attempt = 0;; ++attempt) {
      tactic_ = tactic_of(attempt);
      if (attempt > 0) start_again(progress);
      if (const std::optional<Stop> stop = try_tactic(progress, 40 + 2 * attempt)) return *stop;
    }
  }

 private:
  void start_again(const Progress<D>& progress) {
    x_ = progress.best();
    if (tactic_.sweeps < 0) std::ranges::fill(x_, Vector<D>::Zero());
    if (relaxed_) return;
    const Sweeper<D> sweeper(island_, Method::nsgs, 1);
    for (int k = 0; k < std::abs(tactic_.sweeps); ++k) sweeper.sweep(x_);
  }

  /// Gives up when that many steps have not halved the error.
  std::optional<Stop> try_tactic(Progress<D>& progress, std::size_t patience) {
    island_.multiply(x_, u_);
    eta_ = tactic_.eta;
    double mark = HUGE_VAL;
    int lost_in_rounding = 0;
    for (std::size_t last = progress.iterations() + patience; progress.iterations() < last;) {
      if (const std::optional<Stop> stop = progress.stop()) return stop;
      const int steps = proximal_step(progress);
      if (error_ < mark / 2) {
        mark = error_;
        last = progress.iterations() + patience;
      } else if (is_rounding() && ++lost_in_rounding == 3) {
        return Stop::stalled;
      }
      eta_ = std::clamp(eta_ * (steps < 0 ? 5 : steps <= 2 ? 0.1 : steps <= 5 ? 0.3 : 1), 1e-13, 1e2);
    }
    return std::nullopt;
  }

  /// Whether the scaled natural map is as small as the rounding in its terms.
  [[nodiscard]] bool is_rounding() const {
    double error = 0;
    double size = 0;
    for (std::size_t i = 0; i < x_.size(); ++i) {
      error += island_.rows[i].law.error(x_[i], u_[i], relaxed_).squaredNorm();
      size += x_[i].squaredNorm() + island_.rows[i].b.squaredNorm();
    }
    return error <= 1e-30 * size;
  }

  /// Returns the steps that it took, or -1 if it failed.
  int proximal_step(Progress<D>& progress) {
    centre_ = x_;
    rho_ = std::pow(eta_, -tactic_.power);
    blur_ = 0;
    if (!relaxed_) blur_ = tactic_.blur * merit(0) / std::sqrt(static_cast<double>(x_.size()));
    double now = merit(0);
    const double wanted = 0.5 * now;
    for (int steps = 1; steps <= 8 && !progress.stop(); ++steps) {
      progress.count();
      find_direction();
      double length = 1;
      double next = merit(length);
      while (!(next <= now * (1 - 1e-4 * length)) && length > tactic_.shortest) next = merit(length /= 2);
      if (!std::isfinite(next)) return -1;
      for (std::size_t i = 0; i < x_.size(); ++i) x_[i] += length * dx_[i];
      island_.multiply(x_, u_);
      error_ = progress.offer(x_, u_);
      now = next;
      if (now <= wanted) return steps;
    }
    return -1;
  }

  Vector<D> defect(std::size_t i, const Vector<D>& x, const Vector<D>& u, Matrix<D>* derivative) const {
    return x - onto_law<D>(island_.rows[i].law, relaxed_, x - rho_ * (u + eta_ * (x - centre_[i])), blur_,
                           derivative);
  }

  /// The norm of the defect, that far along the direction.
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
  Factors<D> factors_;
  bool relaxed_ = false;
  Tactic tactic_{};
  double error_ = HUGE_VAL;
  double eta_ = 0;
  double rho_ = 1;
  double blur_ = 0;
  Vectors<D> centre_;
  Vectors<D> x_;
  Vectors<D> u_;
  Vectors<D> dx_;
  Vectors<D> du_;
  std::vector<Matrix<D>> p_;
  std::vector<Matrix<D>> b_;
};

}  // namespace osculate::solver::detail
