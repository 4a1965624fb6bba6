#pragma once

#include <osculate/budget.hpp>

namespace osculate::detail {

/// A budget as the command and the C and Python interfaces keep it: an object that owns its flag, and whose
/// clock starts anew with each call.
class SharedBudget {
 public:
  /// @throws Error if the time is negative or not a number.
  SharedBudget(std::size_t work, std::size_t memory, double seconds)
      : work_(work), memory_(memory), seconds_(seconds) {
    if (!(seconds >= 0)) throw Error("a budget's time must be 0 seconds or more");
  }

  /// For a call that starts now.
  [[nodiscard]] Budget for_call() const {
    // A longer time would overflow the clock.
    constexpr double forever = 1e9;
    using Clock = std::chrono::steady_clock;
    Budget budget{work_, memory_, std::nullopt, &cancelled_};
    if (seconds_ < forever) {
      budget.deadline =
          Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds_));
    }
    return budget;
  }

  /// Stops the calls that are running under it, and all later ones.
  void cancel() noexcept { cancelled_ = true; }

 private:
  std::size_t work_;
  std::size_t memory_;
  double seconds_;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace osculate::detail
