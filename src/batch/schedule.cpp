#include "batch/schedule.hpp"

#include <array>
#include <numeric>

namespace osculate::detail {

// A counting sort, with one bin for each pair of small sizes and one for the rest.
Schedule::Schedule(std::span<const Query> queries) : order_(queries.size()) {
  constexpr int large_bin = (small_hull + 1) * (small_hull + 1);
  constexpr std::size_t ahead = 8;
  std::vector<std::uint8_t> bins(queries.size());
  std::array<std::uint32_t, large_bin + 2> starts{};
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (i + ahead < queries.size()) {
      prefetch(&ShapeData::of(queries[i + ahead].a.shape).hull());
      prefetch(&ShapeData::of(queries[i + ahead].b.shape).hull());
    }
    const int a = ShapeData::of(queries[i].a.shape).hull().count;
    const int b = ShapeData::of(queries[i].b.shape).hull().count;
    bins[i] = static_cast<std::uint8_t>(std::max(a, b) > small_hull ? large_bin : a * (small_hull + 1) + b);
    ++starts[bins[i] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  small_ = starts[large_bin];
  for (std::uint32_t i = 0; i < queries.size(); ++i) order_[starts[bins[i]]++] = i;
}

}  // namespace osculate::detail
