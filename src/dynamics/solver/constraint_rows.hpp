#pragma once

// Turns contacts and joints into the rows of a constraint Jacobian J, and those into a contact problem.

#include "dynamics/solver/system.hpp"

namespace osculate::solver::detail {

/// A linear and an angular part: a twist (velocities), a wrench (force and torque), or an impulse.
struct Screw {
  Vec3 linear{};
  Vec3 angular{};
};

/// One row of J. It measures `linear` · (v_b − v_a) + `angular_b` · ω_b − `angular_a` · ω_a.
struct JacobianRow {
  Vec3 linear{};
  Vec3 angular_a{};
  Vec3 angular_b{};
};

struct ConstraintRow {
  /// The row's velocity J v, for these velocities of its two bodies.
  [[nodiscard]] double rate(const Screw& of_a, const Screw& of_b) const {
    return dot(jacobian.linear, of_b.linear - of_a.linear) + dot(jacobian.angular_b, of_b.angular) -
           dot(jacobian.angular_a, of_a.angular);
  }

  std::uint32_t a = 0;
  std::uint32_t b = 0;
  JacobianRow jacobian{};
  /// The direction in which the row's force acts. It differs from `jacobian` only at a sliding contact, whose
  /// friction is tied to its normal force.
  JacobianRow force_direction = jacobian;
  double bias = 0;   ///< The term (dJ/dt) v: how fast `rate` changes at constant velocities.
  double error = 0;  ///< The gap of a contact or a limit, or the position error of a joint.
  double compliance = 0;
  double restitution = 0;
  bool of_joint = false;
  std::uint32_t source = 0;  ///< The index of its contact or joint.
};

/// All rows in the order of a `Problem`: frictional contacts, unilateral rows, and bilateral rows.
struct ConstraintRows {
  std::vector<ConstraintRow> all;
  std::vector<double> mu;
  std::size_t unilateral = 0;
  std::size_t bilateral = 0;
};

/// Decides which contacts and joint limits become rows.
struct RowFilter {
  double widest_gap = HUGE_VAL;  ///< A contact or a limit with a wider gap gets no row.
  /// A contact that separates faster than this gets no row. One that slips faster gets a single row, which
  /// includes its friction.
  double rest_speed = HUGE_VAL;
};

/// @pre The system comes from `checked`.
[[nodiscard]] ConstraintRows build_rows(const System& system, const RowFilter& filter);

/// The problem whose W is the Delassus operator J M⁻¹ Jᵀ, with zeros for q.
/// @throws Error if W would have too many entries.
[[nodiscard]] Problem assemble_problem(const System& system, const ConstraintRows& rows);

[[nodiscard]] inline Screw velocities_of(const RigidBody& body) {
  return {body.velocity, body.angular_velocity};
}
/// M⁻¹ times a load: the change of velocity for an impulse, or the acceleration for a force.
[[nodiscard]] inline Screw response_of(const RigidBody& body, const Screw& load) {
  return {body.inverse_mass * load.linear, times(body.inverse_inertia, load.angular)};
}

/// The reactions that the system came with, as a value for each row to start from.
[[nodiscard]] std::vector<double> warm_start_of(const System& system, const ConstraintRows& rows);

/// Stores the rows' values as the system's reactions, and returns the total load on each body.
std::vector<Screw> write_reactions(const ConstraintRows& rows, std::span<const double> r, System& system);

/// `solve` with the residual that suits bodies: impulses are in units of about the lightest body's mass, and
/// only the speeds that need stopping set the scale. A problem without friction is solved down to rounding.
[[nodiscard]] Solution solve_rows(Problem problem, const Options& options, std::span<const double> guess,
                                  bool wants_least_norm);

}  // namespace osculate::solver::detail
