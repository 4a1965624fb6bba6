#pragma once

#include "geometry/shape_data.hpp"

#include <osculate/query.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace osculate::detail {

/// Hulls with up to this many corners, the usual ones, get short columns.
inline constexpr int small_hull = 8;

/// The order in which to run some queries. A vector takes as long as its largest hulls, so those of equal
/// sizes are brought together.
class Schedule {
 public:
  explicit Schedule(std::span<const Query> queries);

  /// Indices of the queries whose hulls are both small, or missing; and of the rest.
  [[nodiscard]] std::span<const std::uint32_t> small() const { return std::span(order_).first(small_); }
  [[nodiscard]] std::span<const std::uint32_t> large() const { return std::span(order_).subspan(small_); }

 private:
  std::vector<std::uint32_t> order_;
  std::size_t small_;
};

/// Asks for the cache lines of an object.
template <class Object>
[[gnu::always_inline]] inline void prefetch(const Object* object) {
  const char* first = reinterpret_cast<const char*>(object);
  for (std::size_t offset = 0; offset < sizeof(Object); offset += 64) __builtin_prefetch(first + offset);
  __builtin_prefetch(first + sizeof(Object) - 1);
}

[[gnu::always_inline]] inline void prefetch_corners(const Query& query) {
  for (const Body* body : {&query.a, &query.b}) {
    const Hull& hull = ShapeData::of(body->shape).hull();
    for (int i = 0; i < hull.count; ++i) __builtin_prefetch(&hull.corners[i].normal_x);
  }
}

}  // namespace osculate::detail
