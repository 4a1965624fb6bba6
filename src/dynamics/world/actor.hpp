#pragma once

// The bodies and joints of a running world. Positions and velocities here are those of centres of mass.

#include "ccd/rigid2d/shape/predicates.hpp"
#include "dynamics/world/broad_phase.hpp"

#include <osculate/motion.hpp>
#include <osculate/world.hpp>

#include <array>

namespace osculate::world::detail {

using osculate::detail::cross;
using osculate::detail::length;
using osculate::detail::perpendicular;
using osculate::detail::rotated;
using osculate::detail::unit;
using osculate::detail::unrotated;

inline constexpr double never = std::numeric_limits<double>::infinity();

struct Twist {
  [[nodiscard]] Vec2 at(Vec2 arm) const { return velocity + spin * perpendicular(arm); }

  friend bool operator==(Twist, Twist) = default;
  friend Twist operator+(Twist a, Twist b) { return {a.velocity + b.velocity, a.spin + b.spin}; }
  friend Twist operator-(Twist a, Twist b) { return {a.velocity - b.velocity, a.spin - b.spin}; }
  friend Twist operator*(double k, Twist a) { return {k * a.velocity, k * a.spin}; }

  Vec2 velocity;
  double spin = 0;
};

/// A pose, with the cosine and sine of its angle.
struct Frame {
  explicit Frame(Pose pose)
      : position(pose.position), angle(pose.angle), turn{std::cos(angle), std::sin(angle)} {}

  Vec2 position;
  double angle;
  Vec2 turn;
};

/// How a body moves from some time on: in free flight, or through one step.
struct Path {
  [[nodiscard]] Pose pose(double t) const { return pose_at(motion, t - start); }
  /// In a step, it goes straight from each of the three velocities to the next.
  [[nodiscard]] Twist twist(double t) const;
  /// The same motion, with `t` as its time 0 and a small angle.
  [[nodiscard]] Motion from(double t) const;

  double start = 0;
  Motion motion{};
  double step = 0;
  std::array<Twist, 3> twists{};  ///< At a step's start, middle and end.
};

struct Island;

struct Actor {
  /// @throws Error
  Actor(const SceneBody& body, const Scene& scene);

  /// The most that any of its points moves at that velocity. A half-plane counts as its given vertices.
  [[nodiscard]] double speed(Twist twist) const {
    return length(twist.velocity) + std::abs(twist.spin) * reach;
  }
  /// Around all of it from one time to another, and `pad` more.
  [[nodiscard]] std::optional<Box> box(double from, double to, double pad) const;
  [[nodiscard]] bool is_still() const;

  Shape shape;
  bool fixed;
  Mass mass{};
  double friction;
  double restitution;
  double reach = 0;  ///< From the centre, with the radius.
  Box extent{};      ///< In its frame, from the centre.
  bool endless = false;
  bool bare = false;          ///< It has a point or a segment with next to no radius.
  double bound = 0;           ///< How deep it may be in another, or another in it.
  std::vector<bool> open;     ///< Of each face of its model: whether any of it is on the outside.
  std::vector<Shape> pieces;  ///< Those of its model, if it has several.
  std::vector<std::uint32_t> joints;

  Path path;
  double until = 0;                      ///< Its box and its predictions hold up to then.
  double stride = 0;                     ///< How far ahead it is predicted in free flight.
  double step = 0;                       ///< The next that its island should try.
  std::uint64_t version = 0;             ///< Of its path.
  int stalls = 0;                        ///< Events in a row between which no time passed.
  std::shared_ptr<const Island> island;  ///< While it steps or sleeps.
};

/// Nearer than this bodies touch, and deeper than this they are moved apart.
constexpr double margin_for(double bound) { return bound / 8; }
/// A contact that closes more slowly is no impact. It would take 100 units of time to reach the bound.
constexpr double creep_for(double bound) { return bound / 100; }
/// The most that a body turns in one step, or in one look ahead.
inline constexpr double most_radians = 256;

/// Of a pair of bodies.
struct Depths {
  Depths(const Actor& a, const Actor& b)
      : bound(std::min(a.bound, b.bound)), skin(a.bare || b.bare ? bound / 2 : 0) {}

  [[nodiscard]] double margin() const { return margin_for(bound); }
  [[nodiscard]] double creep() const { return creep_for(bound); }

  double bound;
  double skin;  ///< A bare body is kept this far from all others, or it could pass along a seam between two.
};

struct Link {
  /// @throws Error
  Link(const SceneJoint& joint, const std::vector<Actor>& actors);

  SceneJoint::Kind kind;
  std::uint32_t a;
  std::uint32_t b;
  Vec2 arm_a;  ///< These three are in their bodies' frames.
  Vec2 arm_b;
  Vec2 axis;
  double angle = 0;  ///< Of `b` less that of `a`, at the start.
  double lower;
  double upper;
  Vec2 force;  ///< In the last step, to start the next from.
  double moment = 0;
};

/// All that is simulated.
struct Cast {
  /// @throws Error that names the body or the joint.
  explicit Cast(const Scene& scene);

  [[nodiscard]] bool collide(std::uint32_t a, std::uint32_t b) const;

  /// Adds the work of a solve of that many rows.
  void count_solve(std::size_t rows, std::size_t iterations) { work += 100 + rows * (20 + 2 * iterations); }

  Vec2 gravity;
  double max_step;
  std::vector<Actor> actors;
  std::vector<Link> links;
  double now = 0;
  Statistics statistics;
  /// Spent so far on all but the queries that `statistics` counts, in the units of `Budget::work`.
  std::size_t work = 0;
};

}  // namespace osculate::world::detail
