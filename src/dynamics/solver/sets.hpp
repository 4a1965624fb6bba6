#pragma once

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace osculate::solver::detail {

/// Disjoint sets, each named by its least member. Boost names a set by a member that depends on the order of
/// the joins, which must not decide the order of islands.
class Sets {
 public:
  explicit Sets(std::size_t count) : sets_(count), least_(count) {
    std::iota(least_.begin(), least_.end(), 0U);
  }

  [[nodiscard]] std::uint32_t find(std::uint32_t i) { return least_[sets_.find_set(i)]; }

  void join(std::uint32_t i, std::uint32_t j) {
    const std::size_t a = sets_.find_set(i);
    const std::size_t b = sets_.find_set(j);
    if (a == b) return;
    sets_.link(a, b);
    least_[a] = least_[b] = std::min(least_[a], least_[b]);
  }

 private:
  boost::disjoint_sets_with_storage<> sets_;
  std::vector<std::uint32_t> least_;  ///< Of each set, at the member that Boost names it by.
};

}  // namespace osculate::solver::detail
