#include "dynamics/world/constraints.hpp"

namespace osculate::world::detail {
namespace {

/// Fills the first row, or the first two for a shared point. Returns how many.
std::size_t measure_rule(const Island& island, const Constraint& constraint, const Frames& poses,
                         std::span<MeasuredRow> rows) {
  const Island::Joint& local = island.joints[constraint.source];
  const WorldJoint& joint = island.state.joints[local.id];
  const JointRule& rule = joint.rules[constraint.rule];
  const std::size_t count = rule.measure == JointRule::Measure::x ? 2 : 1;
  if (count == 2) {
    std::tie(rows[0], rows[1]) = std::tuple_cat(joint.point_rows(poses[local.a], poses[local.b]));
  } else {
    rows[0] = joint.row(rule, poses[local.a], poses[local.b]);
  }
  for (MeasuredRow& row : rows.first(count)) std::tie(row.a, row.b) = std::pair(local.a, local.b);
  return count;
}

/// Fills the row of a contact, and that of its friction if one follows. Returns how many.
std::size_t measure_point(const Island& island, std::span<const Constraint> constraints, const Frames& poses,
                          std::span<MeasuredRow> rows) {
  const Island::Point& point = island.points[constraints[0].source];
  const Island::Pair& pair = island.pairs[point.pair];
  const ContactGeometry geometry =
      &poses == &island.frames ? point.now : point.place(poses[pair.a], poses[pair.b]);
  const Vec2 arm_a = geometry.point - poses[pair.a].position;
  const Vec2 arm_b = geometry.point - poses[pair.b].position;
  const Vec2 normal = geometry.normal;
  rows[0] = {{pair.a, pair.b, normal, cross(arm_a, normal), cross(arm_b, normal)}, geometry.gap};
  if (constraints.size() == 1 || constraints[1].law != Law::friction) return 1;
  rows[1] = {{pair.a, pair.b, perpendicular(normal), dot(arm_a, normal), dot(arm_b, normal)}, 0};
  return 2;
}

}  // namespace

void add_contact(const Island& island, std::uint32_t point, Constraints& constraints) {
  constraints.push_back({Law::contact, 0, point});
  if (island.pairs[island.points[point].pair].friction > 0) constraints.push_back({Law::friction, 0, point});
}

void measure(const Island& island, std::span<const Constraint> constraints, const Frames& poses,
             MeasuredRows& rows) {
  rows.resize(constraints.size());
  for (std::size_t i = 0; i < rows.size();) {
    const std::span rest = std::span(rows).subspan(i);
    i += constraints[i].is_of_joint() ? measure_rule(island, constraints[i], poses, rest)
                                      : measure_point(island, constraints.subspan(i), poses, rest);
  }
}

Row velocity_row(const Island& island, const Constraint& constraint, const Jacobian& jacobian, double time) {
  Row row{jacobian};
  if (constraint.law == Law::locked) row.least = -never;
  if (constraint.law == Law::friction) {
    row.friction = island.pairs[island.points[constraint.source].pair].friction;
    // The row's direction is anticlockwise around `a`, and clockwise around `b`.
    row.bias = island.body(row.a).surface_speed + island.body(row.b).surface_speed;
  }
  if (constraint.law == Law::motor) {
    const WorldJoint& joint = island.joint(constraint.source);
    const double scale = joint.rules[constraint.rule].scale;
    row.bias = -scale * joint.motor.speed;
    row.most = time * joint.motor.max_force / scale;
    row.least = -row.most;
  }
  return row;
}

}  // namespace osculate::world::detail
