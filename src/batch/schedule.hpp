#pragma once

#include "geometry/shape_data.hpp"

#include <osculate/toi.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

namespace osculate::detail {

/// Hands out queries to run: first those whose hulls have few corners, or are missing, and then the rest.
/// It fetches the coming ones into the cache meanwhile.
class Schedule {
 public:
  Schedule(std::span<const Query> queries, std::span<const Impact> results)
      : queries_(queries), results_(results) {}

  [[gnu::always_inline]] std::optional<std::size_t> next_small() {
    for (; next_ < queries_.size(); ++next_) {
      if (next_ + 2 * lead < queries_.size()) {
        prefetch(&queries_[next_ + 2 * lead]);
        ShapeData::of(queries_[next_ + lead].a.shape).prefetch_hull();
        ShapeData::of(queries_[next_ + lead].b.shape).prefetch_hull();
        prefetch(&results_[next_]);
      }
      const Query& query = queries_[next_];
      const int corners =
          std::max(ShapeData::of(query.a.shape).hull().count, ShapeData::of(query.b.shape).hull().count);
      if (corners <= Hull::few_corners) return next_++;
      large_.push_back(next_);
    }
    return std::nullopt;
  }

  /// @pre There are no small ones left.
  std::optional<std::size_t> next_large() {
    if (large_.empty()) return std::nullopt;
    const std::size_t i = large_.back();
    large_.pop_back();
    return i;
  }

 private:
  /// Shapes are fetched this many queries ahead, and the queries that point to them twice as many.
  static constexpr std::size_t lead = 8;

  std::span<const Query> queries_;
  std::span<const Impact> results_;
  std::size_t next_ = 0;
  std::vector<std::size_t> large_;
};

}  // namespace osculate::detail
