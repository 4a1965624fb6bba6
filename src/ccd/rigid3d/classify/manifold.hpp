#pragma once

// The contact manifold of two convex pieces: the corners of the point, segment or patch in which they touch.

#include "ccd/rigid3d/classify/pair_touch.hpp"

namespace osculate::detail::rigid3d {

struct Manifold {
  std::vector<space::Contact> contacts;
  space::Features features{};
};

/// `normal` is the unit normal to report, from body 0 to body 1.
[[nodiscard]] Manifold manifold_of(Snapshot& now, const PairTouch& touch, Vec3 normal);

}  // namespace osculate::detail::rigid3d
