#pragma once

// Holds calls to the budget that the caller has set.

#include <osculate/budget.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace osculate::detail {

/// Why the calling thread must stop now; empty if it need not.
[[nodiscard]] inline std::string_view reason_to_stop() noexcept {
  const Budget& budget = current_budget;
  if (budget.cancel != nullptr && budget.cancel->load(std::memory_order_relaxed))
    return "the call was cancelled";
  if (budget.deadline && std::chrono::steady_clock::now() >= *budget.deadline)
    return "the deadline has passed";
  return {};
}

/// The error of a call that was stopped, or that ran out of work or memory.
class OverBudget : public Error {
 public:
  OverBudget(const std::string& message, bool stopped) : Error(message), was_stopped(stopped) {}

  bool was_stopped;  ///< By the deadline or the flag, so that the input is not the cause.
};

/// @throws OverBudget if there is a reason to stop.
inline void stop_if_asked() {
  if (const std::string_view reason = reason_to_stop(); !reason.empty())
    throw OverBudget(std::string(reason), true);
}

/// Counts the work, the memory and the precision of one query, so that no input can hang it.
class BudgetMeter {
 public:
  /// What can grow with the work that is done.
  enum class Store : std::uint8_t { search, contacts, results };

  explicit BudgetMeter(std::size_t units = current_budget.work, int most_bits = limits::precision)
      : limit_(units), most_bytes_(current_budget.memory), most_bits_(most_bits) {}

  /// @throws OverBudget once the limit is passed, or if there is a reason to stop.
  void spend(std::size_t units) {
    if ((spent_ + units) >> 10U != spent_ >> 10U) stop_if_asked();
    spent_ += units;
    if (spent_ > limit_) refuse_work();
  }

  /// Work in multiple precision, or with 0 bits in exact arithmetic. It marks the query as one for the
  /// precise stage.
  void spend_precise(int bits) {
    if (bits > most_bits_) refuse_precision();
    precise_ = true;
    peak_bits_ = std::max(peak_bits_, bits);
    const auto words = static_cast<std::size_t>(bits / 128);
    spend(16 + 4 * words * words);
  }

  /// Notes how large one store now is. @throws OverBudget if all of them together are past the limit.
  void hold(Store store, std::size_t bytes) {
    held_[static_cast<std::size_t>(store)] = bytes;
    if (held_[0] + held_[1] + held_[2] > most_bytes_)
      throw OverBudget("the query needs more than " + std::to_string(most_bytes_) + " bytes of memory",
                       false);
  }

  [[noreturn]] void refuse_work() const {
    throw OverBudget("the query needs more than " + std::to_string(limit_) + " units of work", false);
  }

  /// `bits`, or as many as are allowed.
  [[nodiscard]] int capped(int bits) const { return std::min(bits, most_bits_); }
  /// The precision to try after `bits`. @throws Error if there is none.
  [[nodiscard]] int deeper(int bits) const {
    if (bits >= most_bits_) refuse_precision();
    return capped(2 * bits);
  }

  [[nodiscard]] std::size_t limit() const { return limit_; }
  /// The work of which a search may take a share before it settles for a weaker answer. It is never below the
  /// default limit, so a smaller budget leads to a refusal, and never to another answer.
  [[nodiscard]] std::size_t nominal_limit() const { return std::max(limit_, limits::work); }
  [[nodiscard]] std::size_t spent() const { return spent_; }
  [[nodiscard]] bool used_precise() const { return precise_; }
  /// The highest precision used since the last call; 53 if none.
  int take_peak_bits() { return std::exchange(peak_bits_, 53); }

 private:
  [[noreturn]] void refuse_precision() const {
    throw Error("the query needs more than " + std::to_string(most_bits_) + " bits of precision");
  }

  std::size_t limit_;
  std::size_t most_bytes_;
  int most_bits_;
  std::size_t spent_ = 0;
  std::array<std::size_t, 3> held_{};
  int peak_bits_ = 53;
  bool precise_ = false;
};

}  // namespace osculate::detail
