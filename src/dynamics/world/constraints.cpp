#include "dynamics/world/constraints.hpp"

namespace osculate::world::detail {

void add_contact(const Island& island, std::uint32_t point, Constraints& constraints) {
  constraints.push_back({Law::contact, 0, point});
  if (island.pairs[island.points[point].pair].friction > 0) constraints.push_back({Law::friction, 0, point});
}

void measure(const Island& island, std::span<const Constraint> constraints, const Frames& poses,
             MeasuredRows& rows) {
  rows.resize(constraints.size());
  ContactGeometry geometry;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Constraint& constraint = constraints[i];
    if (constraint.is_of_joint()) {
      const Island::Joint& local = island.joints[constraint.source];
      const WorldJoint& joint = island.state.joints[local.id];
      rows[i] = joint.row(joint.rules[constraint.rule], poses[local.a], poses[local.b]);
      rows[i].a = local.a;
      rows[i].b = local.b;
      continue;
    }
    const Island::Point& point = island.points[constraint.source];
    const Island::Pair& pair = island.pairs[point.pair];
    const bool is_normal = constraint.law == Law::contact;
    if (is_normal)
      geometry = &poses == &island.frames ? point.now : point.place(poses[pair.a], poses[pair.b]);
    const Vec2 direction = is_normal ? geometry.normal : perpendicular(geometry.normal);
    rows[i] = {{pair.a, pair.b, direction, cross(geometry.point - poses[pair.a].position, direction),
                cross(geometry.point - poses[pair.b].position, direction)},
               is_normal ? geometry.gap : 0};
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
    const WorldJoint& joint = island.state.joints[island.joints[constraint.source].id];
    const double scale = joint.rules[constraint.rule].scale;
    row.bias = -scale * joint.motor.speed;
    row.most = time * joint.motor.max_force / scale;
    row.least = -row.most;
  }
  return row;
}

}  // namespace osculate::world::detail
