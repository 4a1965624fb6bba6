#pragma once

// An island is a set of free bodies that are connected by contacts and joints, and so must be solved
// together.

#include "dynamics/world/contact_manifold.hpp"

namespace osculate::world::detail {

/// An island with more free bodies than this is large. A large island solves its inelastic impacts within its
/// steps, instead of stopping at each, and only as accurately as the bound needs.
inline constexpr std::size_t large_island_size = 24;

/// What the bodies of an island keep from one step to the next, or while they sleep. Its contact forces are
/// the warm start for the next step.
struct IslandCache {
  struct Contact {
    ContactKey key;
    bool touched;  ///< At the step's start. Otherwise the contact closed within the step.
    Vec2 point;
    Vec2 normal;
    Vec2 force;  ///< On `b`.
  };

  std::vector<std::uint32_t> members;
  std::vector<Contact> contacts;  ///< Sorted by key.
  bool asleep = false;
  /// The forces include an arbitrary stress between redundant constraints, so they are no good warm start.
  bool is_stressed = false;
  double accuracy = 0;  ///< The tolerance to which its velocities were solved.
};

using Frames = std::vector<Frame>;
using Twists = std::vector<Twist>;

/// An island at the present time, with the fixed bodies that it touches or is joined to. Its bodies have
/// local indices, which are their places in `ids`.
struct Island {
  /// Two bodies that touch, or may within a step.
  struct Pair {
    std::uint32_t a;  ///< The local index of the body that comes first in the world.
    std::uint32_t b;
    std::uint32_t first;  ///< The index of its first point.
    std::uint32_t count;
    std::optional<SeparatingAxis> axis;
    PairTolerances tolerances;
    double restitution;
    double friction;
    bool was_solved = false;  ///< It had a contact in its bodies' last step.
    bool touched = false;     ///< It touched at the start of that step.
  };

  struct Point : ManifoldPoint {
    std::uint32_t pair = 0;
    Vec2 last_force{};  ///< Its force in the last step.
  };

  struct Joint {
    std::uint32_t id;
    std::uint32_t a;  ///< The local indices of its bodies.
    std::uint32_t b;
  };

  explicit Island(const WorldState& world) : state(world) {}

  void reserve(std::size_t bodies) {
    ids.reserve(bodies);
    frames.reserve(bodies);
    twists.reserve(bodies);
    masses.reserve(bodies);
  }

  [[nodiscard]] const WorldBody& body(std::size_t i) const { return state.bodies[ids[i]]; }
  [[nodiscard]] const WorldJoint& joint(std::size_t k) const { return state.joints[joints[k].id]; }
  [[nodiscard]] std::span<const std::uint32_t> members() const { return std::span(ids).first(free_count); }
  [[nodiscard]] std::span<const Point> points_of(const Pair& pair) const {
    return std::span(points).subspan(pair.first, pair.count);
  }
  [[nodiscard]] bool is_large() const { return free_count > (is_waking ? 4 : 1) * large_island_size; }
  [[nodiscard]] bool touches(const Point& point) const {
    return point.now.gap <= pairs[point.pair].tolerances.margin();
  }
  /// The velocity of body `b` relative to body `a` at a contact point, by `twists`.
  [[nodiscard]] Vec2 velocity(const Point& point) const;
  /// A bound on the speed of any point of a free body.
  [[nodiscard]] double fastest(const Twists& of_bodies) const;
  /// Whether one of two bodies is a driver, that is, a fixed body that moves. @pre The other is free.
  [[nodiscard]] bool has_driver(std::uint32_t a, std::uint32_t b) const {
    const std::uint32_t last = std::max(a, b);
    return last >= free_count && twists[last] != Twist{};
  }
  /// Whether it touches or is joined to a driver.
  [[nodiscard]] bool is_driven() const;
  /// The rounding error of a gap, roughly.
  [[nodiscard]] double rounding() const;
  /// For a half-plane that turns, how far the island's free bodies reach from its centre. Otherwise 0.
  [[nodiscard]] double turning_reach(std::size_t i) const;

  /// Copies from the bodies' caches what the last step knew about each pair and point.
  void recall_last_step();
  /// @throws Error that says why the island cannot go on.
  [[noreturn]] void fail() const;

  const WorldState& state;
  /// The world's indices of the free bodies in ascending order, and then of the fixed ones.
  std::vector<std::uint32_t> ids;
  std::size_t free_count = 0;
  Frames frames;
  Twists twists;
  std::vector<InverseMass> masses;
  std::vector<Pair> pairs;    ///< Sorted by the world's indices of their bodies.
  std::vector<Point> points;  ///< Sorted by key.
  std::vector<Joint> joints;
  double max_depth = never;  ///< The least that any free body allows.
  /// The last step may have left contacts and joints closing at up to this speed, which is no impact.
  double noise = 0;
  /// Most of its bodies were asleep. A blow to a stack is solved exactly, unless that is very large.
  bool is_waking = false;
};

}  // namespace osculate::world::detail
