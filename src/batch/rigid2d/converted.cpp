#include "batch/rigid2d/converted.hpp"

#include "batch/rigid2d/structs.hpp"
#include "ccd/search/stats.hpp"
#include "gpu/rigid2d/batch.hpp"

#include <algorithm>
#include <vector>

namespace osculate::detail {

ConvertedWorkload::ConvertedWorkload(std::size_t count) : Workload({count, longest_rigid_range}) {}

template <class Answer>
BatchStats ConvertedWorkload::convert(std::size_t begin, std::size_t end, std::size_t longest,
                                      const Answer& answer) const {
  std::vector<Query> queries;
  std::vector<Impact> results;
  BatchStats stats;
  for (; begin < end; begin += queries.size()) {
    queries.resize(std::min(longest, end - begin));
    results.resize(queries.size());
    load(begin, queries);
    stats = sum(stats, answer(queries, results));
    store(begin, results);
  }
  return stats;
}

BatchStats ConvertedWorkload::answer_on_cpu(std::size_t begin, std::size_t end,
                                            const BatchOptions& options) const {
  return convert(begin, end, longest_rigid_range,
                 [&](std::span<const Query> queries, std::span<Impact> results) {
                   return answer_in_turn(queries, results, options);
                 });
}

BatchStats ConvertedWorkload::answer_on_device(device::Batcher& batcher) const {
  constexpr std::size_t enough_to_overlap_copies = std::size_t{1} << 20U;
  return convert(0, traits().size, enough_to_overlap_copies,
                 [&](std::span<const Query> queries, std::span<Impact> results) {
                   return device::solve_on_device(batcher, queries, results);
                 });
}

}  // namespace osculate::detail
