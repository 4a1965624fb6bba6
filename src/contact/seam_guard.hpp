#pragma once

#include "contact/scene.hpp"

#include <osculate/contact.hpp>

#include <optional>
#include <vector>

namespace osculate::detail {

/// A slop measures the depth in each convex piece. A point that travels along a seam is deep in none, and
/// would pass through the body. So the seams near its path are lined with capsules that it may not enter.
///
/// A capsule is as thick as the allowed depth, and its core keeps twice that from the other faces of both
/// pieces. So whatever touches it is at least the allowed depth inside the body.
struct SeamGuard {
  std::array<Body, 2> bodies;  ///< The capsules and the thin parts, each in the place of its own body.
  int solid = 0;               ///< Which of them has the capsules.
  std::vector<std::uint32_t> thin_parts;  ///< The input's number of each thin part.
  std::vector<Feature> seams;             ///< An edge at each capsule.

  /// Rewrites a touch of those bodies as one of the real ones.
  void translate(Touch& touch) const;
};

/// The guard for the seams of body `solid` over a span of local time, if it needs one.
[[nodiscard]] std::optional<SeamGuard> guard_seams(const Scene& scene, int solid, Interval span);

}  // namespace osculate::detail
