#pragma once

#include "core/budget.hpp"

namespace osculate::detail::rigid3d {

/// Counts the work of a search of two hierarchies, in tests of boxes. The limit is fixed, so that the stage
/// that answers a query does not depend on the caller's budget.
class Allowance {
 public:
  /// Returns false if the search must stop.
  [[nodiscard]] bool spend(std::size_t tests) {
    const std::size_t before = std::exchange(spent_, spent_ + tests);
    if (before >> 10U != spent_ >> 10U && !reason_to_stop().empty()) spent_ = most_tests;
    return spent_ < most_tests;
  }

 private:
  static constexpr std::size_t most_tests = std::size_t{1} << 23U;

  std::size_t spent_ = 0;
};

}  // namespace osculate::detail::rigid3d
