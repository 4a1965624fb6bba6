#pragma once

#include "core/budget.hpp"
#include "dynamics/solver/island.hpp"

#include <chrono>
#include <optional>

namespace osculate::solver::detail {

/// The time by which a call must stop. It also counts as passed once the caller's `Budget` asks for a stop.
class Deadline {
 public:
  explicit Deadline(double seconds)
      : seconds_(seconds), start_(std::isinf(seconds) ? Clock::time_point() : Clock::now()) {}

  [[nodiscard]] double left() const {
    return std::isinf(seconds_) ? seconds_
                                : seconds_ - std::chrono::duration<double>(Clock::now() - start_).count();
  }
  [[nodiscard]] bool has_passed() const { return left() <= 0 || !osculate::detail::reason_to_stop().empty(); }
  /// An earlier deadline, after this fraction of the time that is left.
  [[nodiscard]] Deadline part(double fraction) const { return Deadline(left() * fraction); }

 private:
  using Clock = std::chrono::steady_clock;

  double seconds_;
  Clock::time_point start_;
};

/// The stopping rule that all methods share. It also keeps the best impulses so far, since a method need not
/// improve at every step.
template <int D>
class ConvergenceMonitor {
 public:
  /// `tolerance` bounds the island's `error`. With `relaxed`, that is the error of the convex relaxation.
  ConvergenceMonitor(const Island<D>& island, double tolerance, std::size_t max_iterations,
                     const Deadline& deadline, bool relaxed = false)
      : island_(island),
        tolerance_(tolerance),
        max_iterations_(max_iterations),
        deadline_(deadline),
        relaxed_(relaxed) {}

  /// Returns the error of the impulses x, whose velocities are u, and keeps them if they are the best.
  double record(const Vectors<D>& x, const Vectors<D>& u) {
    const double error = island_.error(x, u, relaxed_);
    // Where no solution exists, the impulses grow without bound for ever smaller gains. So a gain below 0.1%
    // does not count.
    if (error < 0.999 * best_error_ || (error <= tolerance_ && error < best_error_) || best_.empty()) {
      best_error_ = std::isnan(error) ? best_error_ : error;
      best_ = x;
    }
    return error;
  }
  double record(const Vectors<D>& x) {
    island_.multiply(x, u_);
    return record(x, u_);
  }

  void add_iterations(std::size_t iterations = 1) { iterations_ += iterations; }

  void allow_at_most(std::size_t more) { max_iterations_ = iterations_ + std::min(more, iterations_left()); }

  [[nodiscard]] std::optional<Stop> stop_reason() const {
    if (best_error_ <= tolerance_) return Stop::converged;
    if (iterations_ >= max_iterations_) return Stop::iterations;
    return deadline_.has_passed() ? std::optional(Stop::time) : std::nullopt;
  }

  [[nodiscard]] double tolerance() const { return tolerance_; }
  [[nodiscard]] double best_error() const { return best_error_; }
  [[nodiscard]] bool relaxed() const { return relaxed_; }
  [[nodiscard]] const Vectors<D>& best() const { return best_; }
  [[nodiscard]] std::size_t iterations() const { return iterations_; }
  [[nodiscard]] std::size_t iterations_left() const {
    return max_iterations_ - std::min(max_iterations_, iterations_);
  }

 private:
  const Island<D>& island_;
  double tolerance_;
  std::size_t max_iterations_;
  Deadline deadline_;
  bool relaxed_;
  std::size_t iterations_ = 0;
  double best_error_ = std::numeric_limits<double>::infinity();
  Vectors<D> best_;
  Vectors<D> u_;
};

}  // namespace osculate::solver::detail
