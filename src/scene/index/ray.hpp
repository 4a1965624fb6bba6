#pragma once

// A filter for rays, in plain doubles. It settles a ray that misses, or that first meets the middle of a
// face, and leaves the rest to the general cast. docs/scene-proofs.md derives its margins.

#include "scene/index/scene_index.hpp"

namespace osculate::detail::scene {

/// What is known of the pieces that a ray has been tested against. Places on it are fractions from 0 to 1.
struct RayFindings {
  /// The ray enters a face within `fraction`, away from the face's border.
  struct Hit {
    Interval fraction{infinity, infinity};
    std::uint32_t body = 0;
    std::uint32_t piece = 0;
    std::uint32_t facet = 0;  ///< As `PieceSet::facets_of` numbers them.
  };

  [[nodiscard]] bool is_miss() const { return first.fraction.lo > 1 && other > 1; }
  [[nodiscard]] bool is_plain_hit() const { return first.fraction.hi < other; }

  void add_hit(const Hit& hit);
  void add_doubt(double fraction);

  Hit first;
  /// The ray is clear of all other pieces before this, by more than the width of a seam.
  double other = infinity;
  /// Nothing after this fraction can change the findings.
  double limit = 1;
};

/// Tests a ray against a body in the pose `frame`. `error` is at least those of that pose and of the ray.
void trace_ray(const SweptBox& ray, std::uint32_t body, const PieceSet& shape, const Frame& frame,
               double error, RayFindings& findings);

enum class Containment : std::uint8_t { outside, inside, unknown };

/// Whether a point, in the shape's frame, is in one of its solid meshes. It is `unknown` only if the point is
/// near a triangle, within a few times `error`, or if every ray that was tried passes as near to an edge.
[[nodiscard]] Containment in_solid_mesh(const PieceSet& shape, Vec3 point, double error);

}  // namespace osculate::detail::scene
