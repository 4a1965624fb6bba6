#pragma once

#include <osculate/limits.hpp>

#include <cstddef>
#include <string>

namespace osculate::detail {

/// Counts the work of one query, so that no input can hang it. The count, unlike a clock, gives the same
/// answer on every machine.
class Budget {
 public:
  explicit Budget(std::size_t units = limits::work) : limit_(units) {}

  /// @throws Error once the limit is passed.
  void spend(std::size_t units) {
    spent_ += units;
    if (spent_ > limit_) {
      throw Error("the query needs more than " + std::to_string(limit_) +
                  " units of work: shorten the window or simplify the shapes");
    }
  }

  /// Work in multiple precision, which also marks the query as one for the precise stage.
  void spend_precise(int bits) {
    precise_ = true;
    const auto words = static_cast<std::size_t>(bits / 128);
    spend(16 + 4 * words * words);
  }

  [[nodiscard]] std::size_t spent() const { return spent_; }
  [[nodiscard]] bool used_precise() const { return precise_; }

 private:
  std::size_t limit_;
  std::size_t spent_ = 0;
  bool precise_ = false;
};

}  // namespace osculate::detail
