#pragma once

#include <osculate/limits.hpp>

#include <atomic>
#include <utility>

namespace osculate::detail {

/// While this lives, another thread can stop this one's long loops by raising the flag. What they then return
/// means nothing.
class Interruptible {
 public:
  using Flag = const std::atomic<bool>*;

  /// With null, nothing stops them.
  explicit Interruptible(Flag flag) noexcept : outer_(std::exchange(current_, flag)) {}
  Interruptible(const Interruptible&) = delete;
  Interruptible(Interruptible&&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  Interruptible& operator=(Interruptible&&) = delete;
  ~Interruptible() { current_ = outer_; }

  /// To hand on to the threads that help this one.
  [[nodiscard]] static Flag flag() noexcept { return current_; }
  [[nodiscard]] static bool is_raised() noexcept {
    return current_ != nullptr && current_->load(std::memory_order_relaxed);
  }
  /// @throws Error if it is.
  static void check() {
    if (is_raised()) throw Error("interrupted");
  }

 private:
  static inline thread_local Flag current_ = nullptr;
  Flag outer_;
};

}  // namespace osculate::detail
