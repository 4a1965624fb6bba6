#include "ccd/rigid3d/advance/hill_climbing.hpp"

#include "numeric/portable.hpp"
#include "numeric/rounding.hpp"

namespace osculate::detail::rigid3d {

OSCULATE_SHARED std::uint32_t climb(const PolytopeView& polytope, Vec3 direction, std::uint32_t start) {
  double height = dot(direction, polytope.vertices[start]);
  for (std::uint32_t best = start;; start = best) {
    for (const Polytope::Link link : polytope.links_of(start)) {
      const double other = dot(direction, polytope.vertices[link.neighbour]);
      if (other > height) {
        height = other;
        best = link.neighbour;
      }
    }
    if (best == start) return best;
  }
}

OSCULATE_SHARED_CALL void flood(const PolytopeView& polytope, Vec3 direction, std::uint32_t start,
                                double level, TopVertices& top) {
  top.numbers[0] = start;
  top.count = 1;
  top.next_height = -infinity;
  for (std::uint32_t done = 0; done < top.count; ++done) {
    for (const Polytope::Link link : polytope.links_of(top.numbers[done])) {
      const double height = dot(direction, polytope.vertices[link.neighbour]);
      const std::span<const std::uint32_t> found(top.numbers.data(), top.count);
      if (is_among(found, link.neighbour)) continue;
      if (height <= level) {
        top.next_height = std::max(top.next_height, height);
        continue;
      }
      top.numbers[top.count++] = link.neighbour;
      if (top.count == TopVertices::capacity) return;
    }
  }
}

// From any vertex of a convex polytope, some path along edges leads to the highest and never descends.
// Computed heights err by less than 4u of the reach, so on that path they stay above the flood's level.
OSCULATE_SHARED_CALL double climb_to_top(const PolytopeView& polytope, Vec3 direction, std::uint32_t start) {
  const std::uint32_t peak = climb(polytope, direction, start);
  double height = dot(direction, polytope.vertices[peak]);
  TopVertices top;
  flood(polytope, direction, peak,
        height - (16 * roundoff * polytope.reach * taxicab(direction) + underflow_pad), top);
  if (top.count == TopVertices::capacity) {
    for (const Vec3 vertex : polytope.vertices) height = std::max(height, dot(direction, vertex));
    return height;
  }
  for (std::uint32_t i = 1; i < top.count; ++i)
    height = std::max(height, dot(direction, polytope.vertices[top.numbers[i]]));
  return height;
}

}  // namespace osculate::detail::rigid3d
