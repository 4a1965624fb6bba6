#pragma once

// Impulses and forces for rigid bodies, from contact points that any collision detector found. Link
// `osculate::solver`. Everything is in the world's frame, at one instant. In the plane, only x and y of
// points and vectors count, and only z of rotations.

#include <osculate/solver.hpp>
#include <osculate/vec3.hpp>

#include <array>

namespace osculate::solver {

/// By default it is fixed: it keeps its velocities, whatever acts on it.
struct RigidBody {
  double inverse_mass = 0;
  std::array<Vec3, 3> inverse_inertia{};  ///< By rows. Symmetric and positive semi-definite.
  Vec3 position{};                        ///< Of the centre of mass.
  Vec3 velocity{};
  Vec3 angular_velocity{};
  Vec3 force{};  ///< With its weight.
  Vec3 torque{};
};

struct ContactPoint {
  std::uint32_t a = 0;  ///< Indices of two different bodies.
  std::uint32_t b = 0;
  Vec3 point{};
  Vec3 normal{};  ///< From `a` to `b`. Its length does not matter.
  double friction = 0;
  double restitution = 0;  ///< From 0 to 1.
  double gap = 0;          ///< Negative if they overlap.
  double compliance = 0;   ///< Softens it over a step: the depth for each unit of force.
  /// For `solve_forces`, how each surface curves there: 0 for a corner, and infinity for a flat face. **A
  /// ball that rolls needs
  /// its radius here.** In space they are those of spheres; cylinders and crossed edges are not covered.
  double radius_a = std::numeric_limits<double>::infinity();
  double radius_b = 0;
  /// The impulse or the force on `b`. It is the guess to start from, and then the answer.
  Vec3 reaction{};
};

struct Joint {
  enum class Kind : std::uint8_t {
    ball,       ///< Shares a point.
    revolute,   ///< Shares a point, and turns only about the axis. In the plane that is z.
    prismatic,  ///< Only slides along the axis.
    weld,
  };

  Kind kind = Kind::ball;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  Vec3 anchor_a{};  ///< Where each body has the joint now.
  Vec3 anchor_b{};
  Vec3 axis{0, 0, 1};  ///< It turns with `a`. Its length does not matter.
  /// How far `b` has turned from where the joint would have it, as a small rotation vector.
  Vec3 misalignment{};
  /// The angle of a revolute joint or the travel of a prismatic one, of `b` against `a`, and its limits.
  double coordinate = 0;
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
  double compliance = 0;
  /// On `b`, at its anchor. Guesses and then answers, as for a contact.
  Vec3 reaction{};
  Vec3 moment{};
};

/// Joints may close loops, and contacts and joints may be redundant. But redundant joints that have drifted
/// out of line lock, as real ones would: give them a little compliance. Rows between two fixed bodies are
/// left out.
struct System {
  int dimension = 3;
  std::vector<RigidBody> bodies{};
  std::vector<ContactPoint> contacts{};
  std::vector<Joint> joints{};
};

struct ImpulseOptions {
  /// The time over which forces act and gaps may close. With 0 it is an impact, and open contacts do nothing.
  double step = 0;
  /// The part of each overlap, and of each joint's error, to remove in the step: from 0 to 1. It can add
  /// energy.
  double stabilisation = 0;
  /// Share the load of redundant rows evenly. It costs a few more solves, and changes no velocity.
  bool least_norm = true;
  /// Its residual counts impulses in units of the lightest mass, and leaves gaps out of ‖q‖.
  Options solver{};
  /// A gap up to this counts as closed, and bounces. Set it above the rounding in your gaps.
  double closed_gap = 0;
};

/// Sets the velocities and the reactions. A closed contact ends with u⁺ + e u⁻ ≥ 0 along its normal. Without
/// friction the automatic method goes on until only rounding is left. If the solution has not converged, the
/// best is used. It adds no gyroscopic torque, which an integrator must treat in its own way.
///
/// @throws Error for invalid input, and then changes nothing.
Solution apply_impulses(System& system, const ImpulseOptions& options = {});

/// The problem that `apply_impulses` solves: J M⁻¹ Jᵀ, and the velocities without impulses. Contacts without
/// friction are unilateral rows.
[[nodiscard]] Problem impulse_problem(const System& system, const ImpulseOptions& options = {});

struct ForceOptions {
  /// A contact or a limit that opens faster than this bears nothing, and one that slips faster slides.
  double rest_speed = 1e-9;
  bool least_norm = true;
  Options solver{};  ///< This and the next are as for impulses.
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
  std::vector<Acceleration> accelerations{};  ///< Of each body, if they were found.
  Solution solution{};
};

/// The forces at contacts and limits that are closed, and at joints, with the terms that come from turning.
/// If they are found, it sets the reactions. Resolve impacts first: a contact that closes is taken to be at
/// rest.
///
/// @throws Error for invalid input, and then changes nothing.
Forces solve_forces(System& system, const ForceOptions& options = {});

struct ReboundOptions {
  /// Passes over all pairs of bodies. 0 turns the whole of it off.
  int outer_iterations = 1;
  /// A contact that closed no faster than this does not bounce.
  double threshold = 0;
};

/// Restitution as a pass of its own, after any solver that left the contacts without it. `before` is the same
/// bodies before that solver. Every contact counts as closed, and aims at a normal velocity of at least −e
/// times what it had then, or 0. The contacts of each pair are solved together, by 8 sweeps, so a squat box
/// rebounds as a ball does. A stack, or a body many times as tall as its contacts are apart, needs more outer
/// iterations. In the plane, set z to 0.
///
/// The order of the contacts changes no bit. Bodies without contacts are not touched.
///
/// @throws Error for invalid input, and then changes nothing. If it is off, or no contact has a restitution,
/// it checks nothing.
void rebound(std::span<RigidBody> bodies, std::span<const RigidBody> before,
             std::span<const ContactPoint> contacts, const ReboundOptions& options = {});

}  // namespace osculate::solver
