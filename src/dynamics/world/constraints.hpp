#pragma once

// An island's contact points and joints as rows for the solver.

#include "dynamics/solver/planar/planar_solver.hpp"
#include "dynamics/world/island.hpp"

namespace osculate::world::detail {

using solver::detail::planar::Effort;
using solver::detail::planar::few_bodies;
using solver::detail::planar::Outcome;
using solver::detail::planar::PlanarSolver;
using solver::detail::planar::Row;

/// Says where one row comes from.
struct Constraint {
  [[nodiscard]] bool is_of_joint() const { return law != Law::contact && law != Law::friction; }
  /// Whether its value is a gap, which must not be negative.
  [[nodiscard]] bool has_gap() const { return law == Law::contact || law == Law::limit; }

  Law law = Law::contact;
  std::uint8_t rule = 0;     ///< Of a joint.
  std::uint32_t source = 0;  ///< The index of its point or its joint in the island.
};

using Constraints = std::vector<Constraint>;
using MeasuredRows = std::vector<MeasuredRow>;

/// How far a contact may sink or a joint may part.
[[nodiscard]] inline double room_of(const Island& island, const Constraint& constraint) {
  return constraint.is_of_joint() ? room_for(island.max_depth)
                                  : island.pairs[island.points[constraint.source].pair].tolerances.room();
}
/// The contact margin as a share of that room.
inline constexpr double margin_share = margin_for(1) / room_for(1);

/// Appends a point's contact and, unless it has none, its friction.
void add_contact(const Island& island, std::uint32_t point, Constraints& constraints);

/// Appends each rule of the island's joints for which `is_wanted(constraint, row)` holds at the present
/// poses.
template <class IsWanted>
void add_joint_rules(const Island& island, Constraints& constraints, IsWanted is_wanted) {
  for (std::uint32_t k = 0; k < island.joints.size(); ++k) {
    const Island::Joint& local = island.joints[k];
    const WorldJoint& joint = island.joint(k);
    for (std::size_t rule = 0; rule < joint.rules.size(); ++rule) {
      const Constraint constraint{joint.rules[rule].law, static_cast<std::uint8_t>(rule), k};
      MeasuredRow row;
      if (constraint.law == Law::limit) {
        row = joint.row(joint.rules[rule], island.frames[local.a], island.frames[local.b]);
        row.a = local.a;
        row.b = local.b;
      }
      if (is_wanted(constraint, row)) constraints.push_back(constraint);
    }
  }
}

/// Replaces `rows` by those of the constraints at these poses.
void measure(const Island& island, std::span<const Constraint> constraints, const Frames& poses,
             MeasuredRows& rows);

/// The row that holds a constraint's velocity. A motor gets the impulse of its greatest force over `time`. A
/// spring is left to the caller.
[[nodiscard]] Row velocity_row(const Island& island, const Constraint& constraint, const Jacobian& jacobian,
                               double time);

/// The solver, with the cost of its work counted.
struct IslandSolver {
  Outcome solve(const Island& island, std::span<Row> rows, Twists& twists, Effort effort) const {
    effort.is_jointed = 8 * island.joints.size() > island.free_count;
    const Outcome outcome = planar.solve({island.masses, island.free_count, rows, twists}, effort);
    tally.work += 20 + rows.size() * (2 + outcome.sweeps / 4);
    return outcome;
  }

  PlanarSolver& planar;
  Tally& tally;
};

}  // namespace osculate::world::detail
