#pragma once

// Contacts and joints as the rows of a Jacobian.

#include "dynamics/solver/system.hpp"

namespace osculate::solver::detail {

/// A linear and an angular part: velocities, impulses, or their rates.
struct Screw {
  Vec3 linear{};
  Vec3 angular{};
};

/// It measures `linear` · (v_b − v_a) + `turn_b` · ω_b − `turn_a` · ω_a, or pushes that way.
struct Axis {
  Vec3 linear{};
  Vec3 turn_a{};
  Vec3 turn_b{};
};

struct Row {
  [[nodiscard]] double rate(const Screw& of_a, const Screw& of_b) const {
    return dot(axis.linear, of_b.linear - of_a.linear) + dot(axis.turn_b, of_b.angular) -
           dot(axis.turn_a, of_a.angular);
  }

  std::uint32_t a = 0;
  std::uint32_t b = 0;
  Axis axis{};
  Axis push = axis;    ///< The same, unless friction slides with it.
  double product = 0;  ///< How fast `rate` changes while the velocities do not.
  double error = 0;    ///< The gap, or how far the joint is off.
  double compliance = 0;
  double restitution = 0;
  bool of_joint = false;
  std::uint32_t source = 0;  ///< The index of its contact or joint.
};

/// In the order of a `Problem`.
struct Rows {
  std::vector<Row> all;
  std::vector<double> mu;
  std::size_t unilateral = 0;
  std::size_t bilateral = 0;
};

/// Which rows a system gives.
struct Choice {
  double widest_gap = HUGE_VAL;  ///< Of contacts and limits.
  /// Faster than this, a contact that opens gives none, and one that slips gives one.
  double rest_speed = HUGE_VAL;
};

/// @pre The system is `checked`.
[[nodiscard]] Rows rows_of(const System& system, const Choice& choice);

/// With J M⁻¹ Jᵀ for W, and zeros for q. @throws Error if that has too many entries.
[[nodiscard]] Problem problem_of(const System& system, const Rows& rows);

[[nodiscard]] inline Screw velocities_of(const RigidBody& body) {
  return {body.velocity, body.angular_velocity};
}
[[nodiscard]] inline Screw response_of(const RigidBody& body, const Screw& load) {
  return {body.inverse_mass * load.linear, times(body.inverse_inertia, load.angular)};
}

/// The system's reactions, as values for the rows.
[[nodiscard]] std::vector<double> guess_of(const System& system, const Rows& rows);

/// Writes the rows' values as the system's reactions, and returns what they add up to on each body.
std::vector<Screw> write_reactions(const Rows& rows, std::span<const double> r, System& system);

/// `solve` in the body API's measure: with impulses in units of the lightest body's mass, and against the
/// speeds that need stopping. Without friction it goes on to rounding. Then it takes the least norm, if that
/// is wanted.
[[nodiscard]] Solution solve_rows(Problem problem, const Options& options, std::span<const double> guess,
                                  bool shortest);

}  // namespace osculate::solver::detail
