#pragma once

// The support function of a large polytope, found by walking along its edges. A vertex's *height* is its dot
// product with a direction.

#include "ccd/rigid3d/shape/support_table.hpp"

#include <limits>

namespace osculate::detail::rigid3d {

/// The vertices above some height.
struct TopVertices {
  static constexpr std::uint32_t capacity = 64;

  std::array<std::uint32_t, capacity> numbers;
  std::uint32_t count;  ///< If it is the capacity, there may be more, and the other members have no meaning.
  /// No neighbour of theirs that is not among them has a larger computed height.
  double next_height;
};

/// A vertex with no higher neighbour, in computed heights. Rounding may stop it short of the highest.
[[nodiscard]] OSCULATE_SHARED std::uint32_t climb(const PolytopeView& polytope, Vec3 direction,
                                                  std::uint32_t start);

/// The vertices that can be reached from `start` without going down to `level`. The first is `start`.
OSCULATE_SHARED void flood(const PolytopeView& polytope, Vec3 direction, std::uint32_t start, double level,
                           TopVertices& top);

/// The largest height, within 4u of the polytope's reach times the direction's length.
[[nodiscard]] OSCULATE_SHARED double climb_to_top(const PolytopeView& polytope, Vec3 direction,
                                                  std::uint32_t start);

}  // namespace osculate::detail::rigid3d
