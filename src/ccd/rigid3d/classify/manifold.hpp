#pragma once

// The contact manifold of two convex pieces: the corners of the point, segment or patch in which they touch.

#include "ccd/rigid3d/classify/pair_touch.hpp"

namespace osculate::detail::rigid3d {

struct Manifold {
  std::vector<space::Contact> contacts;
  space::Features features{};
  std::array<space::Feature, 2> holders;  ///< The smallest feature of each piece that holds the contact.
};

/// `normal` is the unit normal to report, from body 0 to body 1.
[[nodiscard]] Manifold manifold_of(Snapshot& now, const PairTouch& touch, Vec3 normal);

/// The exact corners of the contact of two cores on that side of the instant. There are none unless they
/// touch there.
[[nodiscard]] std::vector<Location> contact_corners(Snapshot& now, const PairTouch& touch, Side side);

}  // namespace osculate::detail::rigid3d
