#pragma once

#include "ccd/linear/pair.hpp"

#include <functional>

namespace osculate::detail::straight {

/// Queries of one kind, wherever they come from and go to. Both functions are called by many threads, on
/// stretches that start at the query `first`, under a `DefaultEnvironment`.
struct Batch {
  Kind kind;
  std::size_t count;
  FilterSettings aim;
  std::function<void(std::size_t first, std::span<Pair> pairs)> load;
  std::function<BatchStats(std::size_t first, std::span<const Pair> pairs,
                           std::span<const FilterResult<double>> findings)>
      take;
};

/// The most pairs that are loaded at a time on the CPU. They fit the first cache.
inline constexpr std::size_t stretch = 96;

/// The filter across SIMD lanes. @pre There are at most `stretch` pairs.
void filter_across_lanes(Kind kind, std::span<const Pair> pairs, const FilterSettings& aim,
                         FilterResult<double>* findings);

}  // namespace osculate::detail::straight
