#pragma once

// The contact manifold of two whole bodies: the corners and stretches at which they touch. A stretch is a
// segment that two edges share. The manifold is assembled from the pairs of convex pieces that touch, in a
// way that does not depend on how a body is cut into pieces. In particular, a face that lies against another
// piece gives no normal. Such a normal would snag whatever slides over the seam, which engines call a ghost
// collision.

#include "ccd/rigid2d/classify/pair_touch.hpp"

#include <osculate/contact.hpp>

#include <optional>
#include <span>
#include <vector>

namespace osculate::detail {

/// One touching corner, or all or part of one shared stretch.
struct TouchingFeature {
  /// A point at which one pair of pieces takes part in the feature.
  struct Member {
    const PairTouch* touch = nullptr;
    ContactLocation location;
    /// The index in `gaps` of this pair's own gap, if it has one.
    std::optional<std::size_t> gap{};
  };

  Features kind = Features::vertex_vertex;
  std::vector<Member> members;
  /// Around the feature, the gap of the whole bodies is the least of these. There is at least one.
  std::vector<PairTouch> gaps;
};

/// Builds the manifold from the touching pairs. The result points into `touches`.
[[nodiscard]] std::vector<TouchingFeature> find_manifold(Snapshot& now, std::span<const PairTouch> touches);

}  // namespace osculate::detail
