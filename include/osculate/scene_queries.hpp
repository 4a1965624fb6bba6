#pragma once

// The input and the results of queries against a `CollisionScene`. Each template has one name for the plane
// in `osculate`, and the same name for space in `osculate::space`; see the end of scene.hpp.

#include <osculate/detail/dimensions.hpp>

#include <cstdint>
#include <functional>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

namespace osculate {

/// Names one body of one scene. It stays valid until that body is removed, and never names another body.
struct BodyId {
  /// A small number, for the caller's own arrays. Bodies are numbered from 0 as they are added, and a new
  /// body may take the index of one that was removed.
  std::uint32_t index = 0;
  /// Differs between all the bodies that a process ever adds. 0 names no body.
  std::uint64_t serial = 0;

  friend constexpr auto operator<=>(BodyId, BodyId) = default;
};

/// Which bodies a query sees.
struct BodyFilter {
  /// Only bodies whose category shares a bit with this.
  std::uint64_t mask = ~std::uint64_t{0};
  /// If set, only bodies for which it returns true. It may be asked about a body more than once, and must not
  /// change the scene. A batch calls it from several threads.
  std::function<bool(BodyId)> accepts{};
};

template <class In>
struct BasicCollisionBody {
  typename In::Shape shape{};
  /// A body *stands still* if its velocity, its acceleration and its spin are all zero.
  typename In::Motion motion{};
  std::uint64_t category = 1;
  /// The caller's own number, which results repeat.
  std::uint64_t user_data = 0;
  /// If not zero, a direction in the body's frame. The body then stops only what starts clear of it and meets
  /// it on that side. For a platform that one can jump through from below, it points up.
  typename In::Vector one_way{};
};

/// One cast of a batch. A ray is a body with the default shape, which is a point.
template <class In>
struct BasicCast {
  typename In::Body body{};
  Settings settings{};
  BodyFilter filter{};
};

/// The result of a cast. The body that was cast is `a`, so normals point from it into the scene.
template <class In>
struct BasicCastResult : In::Impact {
  /// The body that the result is about. It is unset on a `miss`, and on an error that concerns no body.
  std::optional<BodyId> body;
  std::uint64_t user_data = 0;
  /// If the hit is at a corner or an edge of the scene, the normals of the faces that meet there, pointing
  /// into the scene as `normal` does. It is empty on a flat or rounded surface, and so also at a flat seam.
  std::vector<typename In::Vector> face_normals;
};

/// The body that is nearest to a shape, and how near it is.
template <class In>
struct BasicNearestBody {
  BodyId body;
  /// Contains the distance. It is [0, 0] for a body that touches or penetrates the shape.
  Interval distance;
  typename In::Vector point_on_shape;
  typename In::Vector point_on_body;
};

/// The first impact of two bodies of a scene.
template <class In>
struct BasicPairImpact : In::Impact {
  BodyId a;  ///< The body with the lower index.
  BodyId b;
};

template <class In>
struct BasicMoveSettings {
  /// The span of time to move through.
  Interval window{0, 1};
  /// The body never ends deeper in the scene than this. A lip that is lower does not stop it, and it is on
  /// the floor while it is no higher above it. Keep it far below the size of the body.
  double slop = 0;
  /// The body keeps this distance from everything.
  double separation = 0;
  BodyFilter filter{};

  /// The direction against gravity, of any length. If it is zero there are no floors or ceilings: the body
  /// slides on everything without friction, and the members below have no effect.
  typename In::Vector up{};
  /// The steepest floor, in radians, from 0 to 1.5. The body stands on a floor without sliding down, and
  /// cannot walk up anything steeper. A ceiling is the same upside down.
  double max_slope = std::numbers::pi / 4;
  /// A body on a floor climbs steps up to this height.
  double step_height = 0;
  /// A body that walks off a floor is put down on the next one, if that is at most this far below.
  double snap_distance = 0;
};

enum class SurfaceKind : std::uint8_t { floor, wall, ceiling };

[[nodiscard]] std::string_view name(SurfaceKind kind) noexcept;

/// A surface that a sliding body met.
template <class In>
struct BasicMoveHit {
  BodyId body;
  std::uint64_t user_data = 0;
  /// From the time at which the body came to rest just short of the surface, to one at which it would have
  /// been in it.
  Interval t;
  typename In::Vector point;
  /// The unit normal from the sliding body into the surface, as in every other result. So a floor's points
  /// down.
  typename In::Vector normal;
  /// The velocity of the surface there.
  typename In::Vector velocity;
  SurfaceKind kind = SurfaceKind::wall;
};

template <class In>
struct BasicMoveResult {
  /// Where the body is at the window's end. If it is crushed, where it had to stop.
  typename In::Vector position;
  /// What is left of its velocity. On a floor it has no part along `up`. Within the slop of one it is
  /// relative to the floor, as the next move will take it. Otherwise it is in the world.
  typename In::Vector velocity;
  /// The floor that the body is on at the end.
  std::optional<BasicMoveHit<In>> floor;
  bool hit_wall = false;
  bool hit_ceiling = false;
  /// No position keeps the body out of everything: moving bodies have closed on it, or it started inside and
  /// has no way out.
  bool crushed = false;
  /// The surfaces that changed the velocity, in time order.
  std::vector<BasicMoveHit<In>> hits;
  /// The cause, if the move is invalid or over its budget. The body has then not moved.
  std::optional<std::string> error;
};

}  // namespace osculate
