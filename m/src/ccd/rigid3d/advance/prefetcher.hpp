#pragma once

#include "ccd/rigid3d/shape/shape_data.hpp"
#include "core/prefetch.hpp"

#include <osculate/space.hpp>

namespace osculate::detail::rigid3d {

/// Fetches the data of a batch's next queries from memory. A processor waits if it is asked for more than
/// about a dozen cache lines at once, so this asks for a few at a time, in the pauses between other work.
class Prefetcher {
 public:
  Prefetcher(std::span<const space::Query> queries, std::span<const space::Impact> results)
      : queries_(queries), results_(results) {}

  /// `next` is the first query that has not been started.
  [[gnu::noinline]] void step(std::size_t next) {
    query_ = std::max(query_, next);
    if (query_ >= std::min(next + most_ahead, queries_.size())) return;
    switch (stage_++) {
      case 0:
        if (query_ + 2 * lead < queries_.size()) prefetch(&queries_[query_ + 2 * lead], sizeof(space::Query));
        break;
      case 1: fetch_shape(&space::Query::a); break;
      case 2: fetch_shape(&space::Query::b); break;
      default:
        // The filter writes the members before and after the contacts, and only the first of those.
        prefetch(&results_[query_], sizeof(space::Touch) - 3 * sizeof(space::Contact));
        prefetch(&results_[query_].status, sizeof(space::Impact) - sizeof(space::Touch));
        stage_ = 0;
        ++query_;
    }
  }

 private:
  static constexpr std::size_t most_ahead = 16;
  /// A query points to its shapes, and they to their vertices. Each is fetched this many queries before the
  /// next.
  static constexpr std::size_t lead = 4;

  [[gnu::always_inline]] void fetch_shape(space::Body space::Query::*body) const {
    if (query_ + lead < queries_.size())
      ShapeData::of((queries_[query_ + lead].*body).shape).prefetch_table();
    const SupportTable* const table = ShapeData::of((queries_[query_].*body).shape).only_table();
    if (table != nullptr) table->prefetch_vertices();
  }

  std::span<const space::Query> queries_;
  std::span<const space::Impact> results_;
  std::size_t query_ = 0;
  int stage_ = 0;
};

}  // namespace osculate::detail::rigid3d
