#pragma once

// A body of a running world. Positions and velocities here are those of its centre of mass.

#include "ccd/rigid2d/shape/convex_pieces.hpp"
#include "dynamics/solver/planar/rows.hpp"
#include "dynamics/world/broad_phase.hpp"

#include <osculate/motion.hpp>
#include <osculate/world.hpp>

#include <array>

namespace osculate::world::detail {

using osculate::detail::cross;
using osculate::detail::length;
using osculate::detail::perpendicular;
using osculate::detail::rotated;
using osculate::detail::taxicab;
using osculate::detail::unit;
using osculate::detail::unrotated;
using solver::detail::planar::InverseMass;
using solver::detail::planar::Twist;

inline constexpr double never = std::numeric_limits<double>::infinity();

/// @throws Error that names `what`, unless x is finite and at least 1e-100.
void check_positive(double x, std::string_view what);

/// A pose, with the cosine and sine of its angle.
struct Frame {
  Frame() = default;
  explicit Frame(Pose pose)
      : position(pose.position),
        angle(pose.angle),
        rotation(angle == 0 ? Vec2{1, 0} : Vec2{std::cos(angle), std::sin(angle)}) {}

  /// Adds to the angle. For a small change, Taylor series of the cosine and the sine are quicker than the
  /// library's. Their remainders are below 2⁻⁵⁵.
  void turn(double by) {
    angle += by;
    const double s = by * by;
    if (!(s < 1.0 / 1024)) {
      rotation = {std::cos(angle), std::sin(angle)};
      return;
    }
    rotation = rotated(rotation, {1 - s * (1.0 / 2 - s * (1.0 / 24 - s * (1.0 / 720))),
                                  by - by * s * (1.0 / 6 - s * (1.0 / 120 - s * (1.0 / 5040)))});
  }

  Vec2 position;
  double angle = 0;
  Vec2 rotation{1, 0};
};

/// How a body moves from some time on: in free flight, or through one step.
struct Path {
  [[nodiscard]] Pose pose(double t) const { return pose_after(t - start); }
  [[nodiscard]] Pose pose_after(double time) const {
    return {motion.position + motion.velocity * time + motion.acceleration * (time * time / 2),
            motion.angle + (motion.angular_velocity + disc_acceleration * (time - step) / 2) * time};
  }
  /// The velocities at the time t. Within a step, they are interpolated linearly between the three `twists`.
  [[nodiscard]] Twist twist(double t) const;
  /// The same motion with t as its time 0. A large angle is reduced, to keep its rounding error small.
  [[nodiscard]] Motion from(double t) const;

  double start = 0;
  Motion motion{};
  double step = 0;                ///< The length of the step, or 0 in free flight.
  std::array<Twist, 3> twists{};  ///< At a step's start, middle and end.
  /// A motion has a constant spin. But a disc covers the same points at any angle, so it may have this
  /// angular acceleration too.
  double disc_acceleration = 0;
};

struct IslandCache;

/// A body, with what is precomputed from its shape and with its present path.
struct WorldBody {
  /// The body starts to fly at the time `now`. @throws Error if the description is invalid.
  WorldBody(const SceneBody& body, const Scene& settings, double now);

  /// What its own force and gravity do to it. A fixed body feels neither.
  [[nodiscard]] Twist acceleration(Vec2 gravity) const {
    return fixed ? Twist{} : Twist{gravity + inverse_mass.linear * force, inverse_mass.angular * torque};
  }
  /// One of its convex pieces. A convex body is its own only piece.
  [[nodiscard]] const Shape& piece(std::size_t i) const { return pieces.empty() ? shape : pieces[i]; }
  /// Whether the mask of each of two bodies admits the category of the other.
  [[nodiscard]] bool masks_admit(const WorldBody& other) const {
    return (category & other.mask) != 0 && (other.category & mask) != 0;
  }
  /// Whether two bodies would collide, if no joint joined them.
  [[nodiscard]] bool may_collide(const WorldBody& other) const {
    return !(fixed && other.fixed) && !sensor && !other.sensor && masks_admit(other);
  }
  /// A bound on the speed of any of its points. A half-plane counts as the vertices that define it.
  [[nodiscard]] double speed(Twist twist) const {
    return length(twist.velocity) + std::abs(twist.spin) * bounding_radius;
  }
  [[nodiscard]] double kinetic_energy(Twist twist) const {
    return (mass.mass * dot(twist.velocity, twist.velocity) + mass.inertia * twist.spin * twist.spin) / 2;
  }
  /// The rounding error of its points at a pose, roughly. A half-plane has points at any distance, so `reach`
  /// says how far from its centre they matter.
  [[nodiscard]] double rounding(Pose pose, double reach) const {
    return 0x1p-52 *
           (taxicab(pose.position) + bounding_radius + std::max(core_radius, reach) * std::abs(pose.angle));
  }
  /// A box around the body's path between two times, widened by `pad`. An unbounded body has none.
  [[nodiscard]] std::optional<Box> box(double from, double to, double pad) const;
  [[nodiscard]] std::optional<Box> box(const Frame& frame, double pad) const;
  [[nodiscard]] bool is_still() const;
  [[nodiscard]] BodyState state(double t) const;
  /// Gives it a path of free flight from the time t.
  void fly(double t, Pose pose, Twist twist, Vec2 gravity);
  void fly(double t, const BodyState& state, Vec2 gravity);

  // These are as in `SceneBody`.
  Shape shape;
  bool fixed;
  bool sensor;
  Mass mass{};
  double friction;
  double restitution;
  Vec2 force;
  double torque;
  double surface_speed;
  std::uint64_t category;
  std::uint64_t mask;
  Vec2 one_way;

  InverseMass inverse_mass;
  const osculate::detail::ConvexPieces* model;
  /// Both are measured from the centre of mass. The first includes the rounding of the shape.
  double bounding_radius = 0;
  double core_radius = 0;
  Box extent{};                 ///< The bounding box in the body's frame, relative to the centre.
  bool unbounded = false;       ///< It contains a half-plane.
  bool has_thin_piece = false;  ///< It has a point or a segment whose radius is less than `max_depth`.
  bool is_rounded = false;      ///< Each of its pieces has a radius of more than twice `max_depth`.
  /// The penetration that it allows: the scene's `max_penetration`, or less for a small body.
  double max_depth = 0;
  /// For each face of its convex pieces, whether any of it is on the surface.
  std::vector<bool> exposed;
  std::vector<Shape> pieces;          ///< Its convex pieces, if it has more than one.
  std::vector<std::uint32_t> joints;  ///< Indices into `WorldState::joints`.
  /// The bodies that it overlaps without colliding, until they part: sensors, and what it is passing through.
  std::vector<std::uint32_t> overlaps;

  Path path;
  double valid_until = 0;     ///< Its box in the broad phase and its predictions hold until this time.
  double lookahead = 0;       ///< The distance over which it is predicted in free flight.
  double step = 0;            ///< The length of step that its island should try next.
  std::uint64_t version = 0;  ///< Counts its paths, so that an event for an old path can be dropped.
  int stalls = 0;             ///< The number of events in a row between which no time passed.
  int rattles = 0;            ///< The same for events between which very little time passed.
  /// For each unit of its mass, the energy that steps have added to its island since that was lowest.
  double energy_gain = 0;
  std::shared_ptr<const IslandCache> island_cache;  ///< Set while it steps or sleeps.
};

/// The contact margin. Bodies touch when they are nearer than this, and are pushed apart when they are
/// deeper.
constexpr double margin_for(double max_depth) { return max_depth / 8; }
/// The depth that is proved. What is kept back of the bound covers the rounding of poses.
constexpr double room_for(double max_depth) { return 0.95 * max_depth; }
/// A contact that closes more slowly than this is no impact. It would take 100 units of time to reach
/// `max_depth`.
constexpr double creep_speed_for(double max_depth) { return max_depth / 100; }
/// The most that a body may turn in one step, or in one prediction of free flight.
inline constexpr double most_radians = 256;

/// The tolerances that apply between two bodies.
struct PairTolerances {
  PairTolerances(const WorldBody& a, const WorldBody& b)
      : max_depth(std::min(a.max_depth, b.max_depth)),
        skin(needs_a_skin(a, b) || needs_a_skin(b, a) ? max_depth / 2 : 0) {}

  [[nodiscard]] static bool needs_a_skin(const WorldBody& thin, const WorldBody& other) {
    // A fixed thin piece cannot enter a rounded body, or a lone convex one, without being deep in it.
    const bool is_lone = other.pieces.empty() && other.joints.empty() && !other.has_thin_piece;
    return thin.has_thin_piece && !(thin.fixed && (other.is_rounded || is_lone));
  }
  [[nodiscard]] double margin() const { return margin_for(max_depth); }
  [[nodiscard]] double creep_speed() const { return creep_speed_for(max_depth); }
  /// How far the gap outside the skin may fall below 0.
  [[nodiscard]] double room() const { return skin > 0 ? 0.96 * skin : room_for(max_depth); }

  double max_depth;
  /// The distance that the bodies keep if either has a thin piece. Without it, a point or a segment could
  /// pass along the seam between two bodies, and never be deep in either.
  double skin;
};

}  // namespace osculate::world::detail
