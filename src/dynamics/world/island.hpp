#pragma once

// An island is a set of free bodies that are connected by contacts and joints, and so must be solved
// together.

#include "dynamics/solver/constraint_rows.hpp"
#include "dynamics/world/contact_manifold.hpp"

namespace osculate::world::detail {

/// What the bodies of an island keep from one step to the next, or while they sleep. Its contact forces are
/// the warm start for the next step.
struct IslandCache {
  struct CachedContact {
    ContactKey key;
    RestingContact contact;
  };

  [[nodiscard]] const CachedContact* find(const ContactKey& key) const;
  /// Whether the two bodies touched. @pre a < b.
  [[nodiscard]] bool has_pair(std::uint32_t a, std::uint32_t b) const;

  std::vector<std::uint32_t> members;
  std::vector<CachedContact> contacts;  ///< Sorted by key.
  bool asleep = false;
};

inline Vec3 to_3d(Vec2 v) { return {v.x, v.y, 0}; }
inline Vec2 to_2d(Vec3 v) { return {v.x, v.y}; }

using Frames = std::vector<Frame>;
using Twists = std::vector<Twist>;

/// An island at the present time, with the fixed bodies that it touches or is joined to. Its bodies have
/// local indices, which are their places in `ids`.
struct Island {
  /// A contact point, with the local indices of its bodies and their combined material.
  struct Point : ManifoldPoint {
    [[nodiscard]] ContactGeometry at(const Frames& poses) const { return place(poses[a], poses[b]); }
    [[nodiscard]] bool touches() const { return now.gap <= tolerances.margin(); }

    std::uint32_t a;
    std::uint32_t b;
    PairTolerances tolerances;
    double restitution;
    double friction;
  };

  /// @pre `free` is sorted, and the points are sorted by key.
  Island(WorldState& all, std::vector<std::uint32_t> free, std::span<const ManifoldPoint> found);

  [[nodiscard]] const WorldBody& body(std::size_t i) const { return state.bodies[ids[i]]; }
  /// The velocity of body `b` relative to body `a`, at a contact point.
  [[nodiscard]] Vec2 velocity(const Point& point, const Twists& of_bodies) const;
  /// The cache of the island that the point's free body was last in, or null.
  [[nodiscard]] const IslandCache* last_cache(const Point& point) const;

  /// The same contact in that cache, or null.
  [[nodiscard]] const IslandCache::CachedContact* cached_contact(const Point& point) const;

  /// The island as input for the solver, with the `chosen` points and all the joints. With `closed`, gaps
  /// count as 0 and open joint limits are left out. Masses are in units of the least mass, so that the
  /// solver's residual is a speed.
  [[nodiscard]] solver::System system(const Frames& poses, const Twists& velocities,
                                      std::span<const std::uint32_t> chosen, bool closed) const;
  [[nodiscard]] solver::Options solver_options() const;
  [[nodiscard]] static Twists twists_of(const solver::System& system);

  /// @throws Error that says why the island cannot go on.
  [[noreturn]] void fail() const;
  /// Whether it touches or is joined to a fixed body that moves.
  [[nodiscard]] bool is_driven() const;

  WorldState& state;
  /// The world's indices of the free bodies, and then of the fixed ones.
  std::vector<std::uint32_t> ids;
  std::size_t free_count;
  Frames frames;
  Twists twists;
  std::vector<Point> points;
  std::vector<std::uint32_t> joints;
  double unit_mass = never;  ///< The least mass of a free body.
  double max_depth = never;  ///< The least that any free body allows.

 private:
  [[nodiscard]] std::uint32_t local_index(std::uint32_t id) const;
  [[nodiscard]] solver::Joint joint_of(const WorldJoint& given, const Frames& poses, bool closed) const;
};

}  // namespace osculate::world::detail
