#pragma once

// The work on a level, as a user of Box2D or Bullet would write it. Each function keeps its own copy of the
// level.

#include "level.hpp"

#include <optional>

namespace osculate::benchmark {

/// The fraction of the line at which it first hits.
template <class Vector>
using Caster = std::function<std::optional<double>(const Line<Vector>&)>;

/// A query of `b2DynamicTree` with the swept box, and `b2TimeOfImpact` for each tile that it finds.
[[nodiscard]] Caster<Vec2> box2d_bullets(const TileLevel& level);
/// `b2World::RayCast`, for the closest hit.
[[nodiscard]] Caster<Vec2> box2d_rays(const TileLevel& level);

/// `b2TimeOfImpact` is what Box2D's own step uses. `b2ShapeCast` is quicker, and takes no spin.
enum class Box2dSweep : std::uint8_t { time_of_impact, shape_cast };

/// Up to four sweeps, each followed by a slide along what it hit.
[[nodiscard]] Controller<Vec2> box2d_controller(const TileLevel& level, bool is_box, Box2dSweep kind);
/// Plays all the frames. For each body it computes the box of its step and calls `MoveProxy`, as `b2Fixture`
/// does.
[[nodiscard]] std::function<void()> box2d_crowd(const TileLevel& level,
                                                const std::vector<std::vector<Vec2>>& positions);

/// `btCollisionWorld::rayTest` on a `btBvhTriangleMeshShape`, for the closest hit.
[[nodiscard]] Caster<Vec3> bullet_rays(const Terrain& terrain);
/// Up to four calls of `convexSweepTest`, each followed by a slide along what it hit.
[[nodiscard]] Controller<Vec3> bullet_controller(const Terrain& terrain, bool is_box);

/// The loop of both controllers. `sweep(from, move, normal)` returns the fraction of the first hit, and sets
/// its normal.
template <class Vector, class Sweep>
void sweep_and_slide(Walker<Vector>& walker, Vector up, Sweep sweep) {
  // This is Box2D's own slop. With more, a character that stands would be off the floor every other frame.
  constexpr double skin = 0.005;
  walker.is_on_floor = false;
  double left = frame_time;
  for (int slides = 0; slides < 4 && dot(walker.velocity, walker.velocity) * left * left > 1e-10; ++slides) {
    Vector normal;
    const std::optional<double> fraction = sweep(walker.position, left * walker.velocity, normal);
    walker.position = walker.position + fraction.value_or(1) * left * walker.velocity;
    if (!fraction) return;
    walker.position = walker.position + skin * normal;
    walker.velocity = walker.velocity - std::min(0.0, dot(walker.velocity, normal)) * normal;
    walker.is_on_floor = walker.is_on_floor || dot(normal, up) > 0.7;
    left *= 1 - *fraction;
  }
}

}  // namespace osculate::benchmark
