#pragma once

#include "numeric/interruption.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

namespace osculate::detail {

/// Limits the work and the precision of one query, so that no input can hang it. The count, unlike a clock,
/// gives the same answer on every machine.
class Budget {
 public:
  explicit Budget(std::size_t units = limits::work, int most_bits = limits::precision,
                  const char* advice = "shorten the window or simplify the shapes")
      : limit_(units), most_bits_(most_bits), advice_(advice) {}

  /// @throws Error once the limit is passed, or if the thread is interrupted.
  void spend(std::size_t units) {
    if ((spent_ + units) >> 10U != spent_ >> 10U) Interruptible::check();
    spent_ += units;
    if (spent_ > limit_) {
      throw Error("the query needs more than " + std::to_string(limit_) + " units of work: " + advice_);
    }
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

  /// `bits`, or as many as are allowed.
  [[nodiscard]] int capped(int bits) const { return std::min(bits, most_bits_); }
  /// The precision to try after `bits`. @throws Error if there is none.
  [[nodiscard]] int deeper(int bits) const {
    if (bits >= most_bits_) refuse_precision();
    return capped(2 * bits);
  }

  [[nodiscard]] std::size_t spent() const { return spent_; }
  [[nodiscard]] bool used_precise() const { return precise_; }
  /// The highest precision used since the last call; 53 if none.
  int take_peak_bits() { return std::exchange(peak_bits_, 53); }

 private:
  [[noreturn]] void refuse_precision() const {
    throw Error("the query needs more than " + std::to_string(most_bits_) + " bits of precision");
  }

  std::size_t limit_;
  int most_bits_;
  const char* advice_;
  std::size_t spent_ = 0;
  int peak_bits_ = 53;
  bool precise_ = false;
};

}  // namespace osculate::detail
