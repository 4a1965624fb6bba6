#pragma once

// Batches that are kept in another form than the library's structs: an engine's own arrays, and those of C
// and Python. They are converted a piece at a time, so that each piece stays in the cache.

#include "batch/scheduler.hpp"

#include <algorithm>
#include <vector>

namespace osculate::detail {

/// Answers the queries from `begin` up to `end` on the calling thread, at most `longest` at a time.
///
/// - `load(i, query)` converts query i. It must set every member.
/// - `answer(queries, results)` answers one piece, which it gets as two spans.
/// - `store(i, result)` converts result i, and may move from it.
template <class Item, class Result>
void answer_in_pieces(std::size_t begin, std::size_t end, std::size_t longest, const auto& load,
                      const auto& answer, const auto& store) {
  std::vector<Item> queries(std::min(longest, end - begin));
  std::vector<Result> results(queries.size());
  for (std::size_t count = 0; begin < end; begin += count) {
    count = std::min(queries.size(), end - begin);
    for (std::size_t i = 0; i < count; ++i) load(begin + i, queries[i]);
    answer(std::span<const Item>(queries).first(count), std::span<Result>(results).first(count));
    for (std::size_t i = 0; i < count; ++i) store(begin + i, results[i]);
  }
}

/// The same for `count` queries, on at most so many threads, which all call the three functions.
template <class Item, class Result>
void answer_on_threads(std::size_t count, unsigned threads, const auto& load, const auto& answer,
                       const auto& store) {
  constexpr std::size_t fits_the_cache = 512;
  schedule_on_cpu(count, threads, [&](std::size_t begin, std::size_t end) {
    answer_in_pieces<Item, Result>(begin, end, fits_the_cache, load, answer, store);
  });
}

}  // namespace osculate::detail
