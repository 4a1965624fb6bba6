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

/// The linear and angular velocity of a body.
struct Twist {
  /// The velocity of the point at `arm` from the centre.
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
      : position(pose.position), angle(pose.angle), rotation{std::cos(angle), std::sin(angle)} {}

  Vec2 position;
  double angle;
  Vec2 rotation;
};

/// How a body moves from some time on: in free flight, or through one step.
struct Path {
  [[nodiscard]] Pose pose(double t) const { return pose_at(motion, t - start); }
  /// The velocities at the time t. Within a step, they are interpolated linearly between the three `twists`.
  [[nodiscard]] Twist twist(double t) const;
  /// The same motion with t as its time 0. A large angle is reduced, to keep its rounding error small.
  [[nodiscard]] Motion from(double t) const;

  double start = 0;
  Motion motion{};
  double step = 0;                ///< The length of the step, or 0 in free flight.
  std::array<Twist, 3> twists{};  ///< At a step's start, middle and end.
};

struct IslandCache;

/// A body, with what is precomputed from its shape and with its present path.
struct WorldBody {
  /// @throws Error if the description is invalid.
  WorldBody(const SceneBody& body, const Scene& scene);

  /// A bound on the speed of any of its points. A half-plane counts as the vertices that define it.
  [[nodiscard]] double speed(Twist twist) const {
    return length(twist.velocity) + std::abs(twist.spin) * bounding_radius;
  }
  /// A box around the body's path between two times, widened by `pad`. An unbounded body has none.
  [[nodiscard]] std::optional<Box> box(double from, double to, double pad) const;
  [[nodiscard]] bool is_still() const;

  Shape shape;
  bool fixed;
  Mass mass{};
  double friction;
  double restitution;
  /// Measured from the centre of mass. It includes the rounding of the shape.
  double bounding_radius = 0;
  Box extent{};                 ///< The bounding box in the body's frame, relative to the centre.
  bool unbounded = false;       ///< It contains a half-plane.
  bool has_thin_piece = false;  ///< It has a point or a segment whose radius is less than `max_depth`.
  /// The penetration that it allows: the scene's `max_penetration`, or less for a small body.
  double max_depth = 0;
  /// For each face of its convex pieces, whether any of it is on the surface.
  std::vector<bool> exposed;
  std::vector<Shape> pieces;          ///< Its convex pieces, if it has more than one.
  std::vector<std::uint32_t> joints;  ///< Indices into `WorldState::joints`.

  Path path;
  double valid_until = 0;     ///< Its box in the broad phase and its predictions hold until this time.
  double lookahead = 0;       ///< The distance over which it is predicted in free flight.
  double step = 0;            ///< The length of step that its island should try next.
  std::uint64_t version = 0;  ///< Counts its paths, so that an event for an old path can be dropped.
  int stalls = 0;             ///< The number of events in a row between which no time passed.
  std::shared_ptr<const IslandCache> island_cache;  ///< Set while it steps or sleeps.
};

/// The contact margin. Bodies touch when they are nearer than this, and are pushed apart when they are
/// deeper.
constexpr double margin_for(double max_depth) { return max_depth / 8; }
/// A contact that closes more slowly than this is no impact. It would take 100 units of time to reach
/// `max_depth`.
constexpr double creep_speed_for(double max_depth) { return max_depth / 100; }
/// The most that a body may turn in one step, or in one prediction of free flight.
inline constexpr double most_radians = 256;

/// The tolerances that apply between two bodies.
struct PairTolerances {
  PairTolerances(const WorldBody& a, const WorldBody& b)
      : max_depth(std::min(a.max_depth, b.max_depth)),
        skin(a.has_thin_piece || b.has_thin_piece ? max_depth / 2 : 0) {}

  [[nodiscard]] double margin() const { return margin_for(max_depth); }
  [[nodiscard]] double creep_speed() const { return creep_speed_for(max_depth); }

  double max_depth;
  /// The distance that the bodies keep if either has a thin piece. Without it, a point or a segment could
  /// pass along the seam between two bodies, and never be deep in either.
  double skin;
};

struct WorldJoint {
  /// @throws Error if the description is invalid.
  WorldJoint(const SceneJoint& joint, const std::vector<WorldBody>& bodies);

  SceneJoint::Kind kind;
  std::uint32_t a;
  std::uint32_t b;
  Vec2 arm_a;        ///< The anchor in the frame of `a`, relative to its centre.
  Vec2 arm_b;        ///< The anchor in the frame of `b`, relative to its centre.
  Vec2 axis;         ///< In the frame of `a`.
  double angle = 0;  ///< The angle of `b` minus that of `a`, at the start.
  double lower;
  double upper;
  Vec2 force;  ///< The reaction in the last step, which is the warm start for the next.
  double moment = 0;
};

/// The bodies, the joints and the clock, which all parts of the simulation share.
struct WorldState {
  /// @throws Error that names the body or the joint.
  explicit WorldState(const Scene& scene);

  /// Whether two bodies can collide. Two fixed bodies cannot, nor can two that share a joint.
  [[nodiscard]] bool collide(std::uint32_t a, std::uint32_t b) const;

  /// Adds an estimate of a solve's cost to `work`.
  void count_solve(std::size_t rows, std::size_t iterations) { work += 100 + rows * (20 + 2 * iterations); }

  Vec2 gravity;
  double max_step;
  std::vector<WorldBody> bodies;
  std::vector<WorldJoint> joints;
  double now = 0;
  Statistics statistics;
  /// The work spent so far, in the units of `Budget::work`. It leaves out the queries, which `statistics`
  /// counts.
  std::size_t work = 0;
};

}  // namespace osculate::world::detail
