#pragma once

#include "core/budget.hpp"
#include "dynamics/solver/island.hpp"

#include <chrono>
#include <optional>

namespace osculate::solver::detail {

/// When a whole call must stop.
class Deadline {
 public:
  explicit Deadline(double seconds)
      : seconds_(seconds), start_(std::isinf(seconds) ? Clock::time_point() : Clock::now()) {}

  [[nodiscard]] double left() const {
    return std::isinf(seconds_) ? seconds_
                                : seconds_ - std::chrono::duration<double>(Clock::now() - start_).count();
  }
  [[nodiscard]] bool has_passed() const { return left() <= 0 || !osculate::detail::reason_to_stop().empty(); }
  /// For that part of the time that is left.
  [[nodiscard]] Deadline part(double fraction) const { return Deadline(left() * fraction); }

 private:
  using Clock = std::chrono::steady_clock;

  double seconds_;
  Clock::time_point start_;
};

/// The one stopping rule of every method, and the best impulses that it has been shown.
template <int D>
class Progress {
 public:
  /// `goal` is for the island's `error`. With `relaxed`, that is of the convex relaxation.
  Progress(const Island<D>& island, double goal, std::size_t most, const Deadline& deadline,
           bool relaxed = false)
      : island_(island), goal_(goal), most_(most), deadline_(deadline), relaxed_(relaxed) {}

  /// Measures the impulses, whose velocities are `u`.
  double offer(const Vectors<D>& x, const Vectors<D>& u) {
    const double error = island_.error(x, u, relaxed_);
    // Where no solution exists, impulses grow without end for no real gain.
    if (error < 0.999 * least_ || (error <= goal_ && error < least_) || best_.empty()) {
      least_ = std::isnan(error) ? least_ : error;
      best_ = x;
    }
    return error;
  }
  double offer(const Vectors<D>& x) {
    island_.multiply(x, u_);
    return offer(x, u_);
  }

  void count(std::size_t iterations = 1) { iterations_ += iterations; }

  void allow_at_most(std::size_t more) { most_ = iterations_ + std::min(more, left()); }

  /// Why to stop now, if there is a reason.
  [[nodiscard]] std::optional<Stop> stop() const {
    if (least_ <= goal_) return Stop::converged;
    if (iterations_ >= most_) return Stop::iterations;
    return deadline_.has_passed() ? std::optional(Stop::time) : std::nullopt;
  }

  [[nodiscard]] double goal() const { return goal_; }
  [[nodiscard]] double least() const { return least_; }
  [[nodiscard]] bool relaxed() const { return relaxed_; }
  [[nodiscard]] const Vectors<D>& best() const { return best_; }
  [[nodiscard]] std::size_t iterations() const { return iterations_; }
  [[nodiscard]] std::size_t left() const { return most_ - std::min(most_, iterations_); }

 private:
  const Island<D>& island_;
  double goal_;
  std::size_t most_;
  Deadline deadline_;
  bool relaxed_;
  std::size_t iterations_ = 0;
  double least_ = std::numeric_limits<double>::infinity();
  Vectors<D> best_;
  Vectors<D> u_;
};

}  // namespace osculate::solver::detail
