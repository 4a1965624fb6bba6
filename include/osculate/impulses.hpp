#pragma once

// Impulses and forces for rigid bodies, from contact points that any collision detector found. Link
// `osculate::solver`. Everything is in the world's frame, at one instant. In the plane, only x and y of
// points and vectors count, and only z of rotations.

#include <osculate/solver.hpp>
#include <osculate/vec3.hpp>

#include <array>

namespace osculate::solver {

/// A body with the default zero inverse mass and inertia is fixed: it keeps its velocities, whatever acts on
/// it.
struct RigidBody {
  double inverse_mass = 0;
  std::array<Vec3, 3> inverse_inertia{};  ///< By rows. Symmetric and positive semi-definite.
  Vec3 position{};                        ///< The centre of mass.
  Vec3 velocity{};
  Vec3 angular_velocity{};
  Vec3 force{};  ///< The external force, including the body's weight.
  Vec3 torque{};
};

struct ContactPoint {
  std::uint32_t a = 0;  ///< Indices of two different bodies.
  std::uint32_t b = 0;
  Vec3 point{};
  Vec3 normal{};  ///< From `a` to `b`. It need not have unit length.
  double friction = 0;
  double restitution = 0;  ///< From 0 to 1.
  double gap = 0;          ///< Negative if the bodies overlap.
  double compliance = 0;   ///< Softens the contact over a step. It is the depth for each unit of force.
  /// For `solve_forces`, the radius of curvature of each surface at the contact: 0 for a corner, and infinity
  /// for a flat face. **A ball that rolls needs its radius here.** In space these are the radii of spheres;
  /// cylinders and crossed edges are not covered.
  double radius_a = std::numeric_limits<double>::infinity();
  double radius_b = 0;
  /// The impulse or the force on `b`. On input it is the warm start, and on output the answer.
  Vec3 reaction{};
};

struct Joint {
  enum class Kind : std::uint8_t {
    ball,       ///< The bodies share a point.
    revolute,   ///< They share a point, and turn only about the axis. In the plane the axis is z.
    prismatic,  ///< They only slide along the axis.
    weld,
  };

  Kind kind = Kind::ball;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  Vec3 anchor_a{};  ///< The current position of the joint's anchor on each body.
  Vec3 anchor_b{};
  Vec3 axis{0, 0, 1};  ///< The axis turns with `a`. It need not have unit length.
  /// The joint's angular error: how far `b` has turned from its proper orientation, as a small rotation
  /// vector.
  Vec3 misalignment{};
  /// The angle of a revolute joint or the travel of a prismatic one, of `b` relative to `a`, and its limits.
  double coordinate = 0;
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
  double compliance = 0;
  /// The reaction on `b` at its anchor. As for a contact, these are the warm start on input and the answer on
  /// output.
  Vec3 reaction{};
  Vec3 moment{};
};

/// Joints may close loops, and contacts and joints may be redundant. But redundant joints that have drifted
/// out of line lock up, as real ones would, so give them a little compliance. Contacts and joints between two
/// fixed bodies are left out.
struct System {
  int dimension = 3;
  std::vector<RigidBody> bodies{};
  std::vector<ContactPoint> contacts{};
  std::vector<Joint> joints{};
};

struct ImpulseOptions {
  /// The time over which forces act and gaps may close. With 0 the solve is an instant impact, and open
  /// contacts do nothing.
  double step = 0;
  /// Baumgarte stabilisation: the fraction, from 0 to 1, of each overlap and each joint's error to remove in
  /// the step. It can add energy.
  double stabilisation = 0;
  /// Share the load evenly among redundant contacts and joints. It costs a few more solves, and changes no
  /// velocity.
  bool least_norm = true;
  /// The solver's residual counts impulses in units of the lightest mass, and leaves the gaps out of ‖q‖.
  Options solver{};
  /// A contact with a gap up to this counts as closed, and bounces. Set it above the rounding error of your
  /// gaps.
  double closed_gap = 0;
};

/// Sets the velocities and the reactions. A closed contact ends with u⁺ + e u⁻ ≥ 0, where u⁻ and u⁺ are its
/// normal velocities before and after, and e is its restitution. Without friction, the automatic method goes
/// on until only rounding error is left. If the solver does not converge, its best solution is used. No
/// gyroscopic torque is added, so your integrator must handle that.
///
/// @throws Error for invalid input, and then changes nothing.
Solution apply_impulses(System& system, const ImpulseOptions& options = {});

/// The problem that `apply_impulses` solves. W is the Delassus operator J M⁻¹ Jᵀ, and q holds the velocities
/// without impulses. Contacts without friction become unilateral rows.
[[nodiscard]] Problem impulse_problem(const System& system, const ImpulseOptions& options = {});

struct ForceOptions {
  /// A contact or a limit that opens faster than this carries no force. A contact that slips faster than this
  /// counts as sliding.
  double rest_speed = 1e-9;
  bool least_norm = true;
  Options solver{};  ///< `solver` and `closed_gap` have the same meanings as in `ImpulseOptions`.
  double closed_gap = 0;
};

struct Forces {
  enum class Outcome : std::uint8_t {
    found,
    /// No finite forces keep the bodies out of each other. With sliding friction that is Painlevé's paradox;
    /// take a step of `apply_impulses` instead.
    none_exist,
    not_converged,
  };

  struct Acceleration {
    Vec3 linear{};
    Vec3 angular{};
  };

  Outcome outcome = Outcome::not_converged;
  std::vector<Acceleration> accelerations{};  ///< One for each body, if the outcome is `found`.
  Solution solution{};
};

/// Finds the forces at joints and at closed contacts and limits, including the terms that come from rotation.
/// If they are found, it sets the reactions. Resolve impacts first, because a contact that is still closing
/// is treated as at rest.
///
/// @throws Error for invalid input, and then changes nothing.
Forces solve_forces(System& system, const ForceOptions& options = {});

struct ReboundOptions {
  /// The number of passes over all pairs of bodies. With 0, `rebound` does nothing.
  int outer_iterations = 1;
  /// A contact that closed no faster than this does not bounce.
  double threshold = 0;
};

/// Applies restitution as a separate pass, after any solver that resolved the contacts without it. `before`
/// holds the same bodies as they were before that solver ran.
///
/// Every contact counts as closed. Its target is a normal velocity of at least 0, and at least −e times its
/// normal velocity in `before`. The contacts of each pair of bodies are solved together, in 8 sweeps, so a
/// squat box rebounds as a ball does. A stack needs more outer iterations, and so does a body that is many
/// times as tall as its contacts are apart. In the plane, set z to 0.
///
/// The result does not depend on the order of the contacts, to the last bit. Bodies without contacts are not
/// changed.
///
/// @throws Error for invalid input, and then changes nothing. The input is not checked if `outer_iterations`
/// is 0, or if no contact has any restitution.
void rebound(std::span<RigidBody> bodies, std::span<const RigidBody> before,
             std::span<const ContactPoint> contacts, const ReboundOptions& options = {});

}  // namespace osculate::solver
