#pragma once

// Parts of a query, for callers such as the world that ask a great many and can use less than a whole answer.

#include <osculate/toi.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

namespace osculate::detail {

/// What conservative advancement alone proves about two convex shapes. If it is neither a miss nor a hit,
/// only `clear_until` has a meaning.
struct FilterAnswer {
  bool is_miss = false;
  bool is_hit = false;
  double clear_until = 0;                     ///< Unless it is a miss, nothing happens before this time.
  Features features = Features::vertex_edge;  ///< Of a hit.
};

/// Runs only the filter. The result is empty if a shape is not convex or the settings are out of its range.
[[nodiscard]] std::optional<FilterAnswer> filter_convex(const Query& query);

/// The same for the time at which the gap falls to `gap`, which may be negative. It does not tell hits.
[[nodiscard]] std::optional<FilterAnswer> filter_convex_to_gap(const Shape& a, const Motion& motion_a,
                                                               const Shape& b, const Motion& motion_b,
                                                               Interval window, double gap);

/// Calls `visit` with the numbers of each two convex pieces, one of each body, whose gap may be at most
/// `limit` during the window. Nearer pairs come first. @throws Error if a motion or the window is invalid.
void for_each_near_piece_pair(const Body& a, const Body& b, Interval window, double limit,
                              const std::function<void(std::array<std::uint32_t, 2>)>& visit);

}  // namespace osculate::detail
