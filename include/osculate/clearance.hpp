#pragma once

// The least gap of moving bodies, in the plane and in space: for two bodies, for one body against a list, and
// along a path of poses. docs/clearance.md has the method and its limits.

#include <osculate/space.hpp>
#include <osculate/toi.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>

namespace osculate {

/// How near bodies come, and when. `Vector` is `Vec2` or `Vec3`.
template <class Vector>
struct ClosestApproach {
  /// That of `time_of_impact` for the first contact, so `miss` proves that the motion is free. An `error`
  /// sets only `message`, `segment` and `body`.
  Status status = Status::error;
  /// On a `miss`, it contains the least distance of the bodies, less the separation. It is at most 1e-9 of
  /// the largest body's diameter wide, unless doubles cannot resolve that. With no other body it is infinite.
  /// On a `hit` or an `overlap` it is [0, 0].
  Interval gap;
  /// On a `miss`, a time at which the gap is proved to be at most `gap.hi`. On a `hit`, the upper end of a
  /// bracket around the first touch, within `Settings::tolerance`. On an `overlap`, the window's start.
  double t = 0;
  /// The nearest point of each body at `t`, in the world, computed in doubles. Bodies that meet have one
  /// shared point twice.
  std::array<Vector, 2> points{};
  /// For a path, the segment that the result is about. It leads from the pose with this index to the next.
  std::optional<std::size_t> segment;
  /// For a list or a path, the index of the other body that the result is about.
  std::optional<std::size_t> body;
  /// The cause of an `error`.
  std::string message;
};

/// Finds the least gap of two bodies in the window, or their first touch. `Settings::first` and
/// `Settings::slop` have no effect. Safe to call from many threads.
[[nodiscard]] ClosestApproach<Vec2> clearance(const Query& query, Method method = Method::automatic);

/// The same for `a` and the union of `others`, each with its own motion.
[[nodiscard]] ClosestApproach<Vec2> clearance(const Body& a, std::span<const Body> others,
                                              const Settings& settings = {},
                                              Method method = Method::automatic);

/// Moves a shape through `poses`, and finds the first segment that is not free or, if all are, the least gap.
///
/// Segment i is the motion `sweep(poses[i], poses[i + 1], centre)`, and the result's `t` runs from 0 to 1
/// along it. A single pose is one segment without motion. The obstacles must stand still, and count as
/// touched at the distance `separation`.
[[nodiscard]] ClosestApproach<Vec2> path_clearance(const Shape& shape, std::span<const Pose> poses,
                                                   std::span<const Body> obstacles, double separation = 0,
                                                   Vec2 centre = {});

namespace space {

/// Each of these does for bodies in space what its namesake above does in the plane.
[[nodiscard]] ClosestApproach<Vec3> clearance(const Query& query, Method method = Method::automatic);
[[nodiscard]] ClosestApproach<Vec3> clearance(const Body& a, std::span<const Body> others,
                                              const Settings& settings = {},
                                              Method method = Method::automatic);
[[nodiscard]] ClosestApproach<Vec3> path_clearance(const Shape& shape, std::span<const Pose> poses,
                                                   std::span<const Body> obstacles, double separation = 0,
                                                   Vec3 centre = {});

}  // namespace space
}  // namespace osculate
