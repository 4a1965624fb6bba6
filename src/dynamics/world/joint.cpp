#include "dynamics/world/joint.hpp"

#include "ccd/search/input_checks.hpp"

namespace osculate::world::detail {
namespace {

using osculate::detail::check_number;
using osculate::detail::check_size;
using Kind = SceneJoint::Kind;
using Measure = JointRule::Measure;

bool has_two_anchors(Kind kind) {
  return kind == Kind::distance || kind == Kind::rope || kind == Kind::spring;
}

/// What a joint's limits and its `coordinate` are about.
Measure main_measure(Kind kind) {
  if (has_two_anchors(kind)) return Measure::distance;
  return kind == Kind::prismatic || kind == Kind::wheel ? Measure::along : Measure::angle;
}

void check_joint(const SceneJoint& joint) {
  if (joint.kind > Kind::wheel) throw Error("it is of no known kind");
  check_number(joint.anchor, "", "the anchor");
  check_number(joint.anchor_b, "", "the second anchor");
  check_number(joint.axis, "", "the axis");
  if (joint.axis == Vec2{}) throw Error("the axis has no length");
  if (!(joint.lower <= 0 && joint.upper >= 0)) throw Error("its limits must allow 0, where it starts");
  if (has_two_anchors(joint.kind) && (joint.lower > -never || joint.upper < never))
    throw Error("a rod, a rope or a spring has no limits");
  check_size(joint.length.value_or(0), "", "the length");
  check_size(joint.stiffness, "", "the stiffness");
  check_size(joint.damping, "", "the damping");
}

}  // namespace

WorldJoint::WorldJoint(const SceneJoint& joint, std::uint32_t first, std::uint32_t second,
                       std::span<const WorldBody> bodies, double now)
    : kind(joint.kind),
      a(first),
      b(second),
      lower(joint.lower),
      upper(joint.upper),
      stiffness(joint.stiffness),
      damping(joint.damping),
      motor(joint.motor) {
  if (a == b || (bodies[a].fixed && bodies[b].fixed))
    throw Error("it needs two different bodies, of which one is not fixed");
  check_joint(joint);
  check_motor(motor);
  const Frame on_a(bodies[a].path.pose(now));
  const Frame on_b(bodies[b].path.pose(now));
  const Vec2 anchor_b = has_two_anchors(kind) ? joint.anchor_b : joint.anchor;
  arm_a = unrotated(joint.anchor - on_a.position, on_a.rotation);
  arm_b = unrotated(anchor_b - on_b.position, on_b.rotation);
  axis = unrotated(unit(joint.axis), on_a.rotation);
  angle = on_b.angle - on_a.angle;

  const double distance = osculate::detail::length(anchor_b - joint.anchor);
  const double allowed = std::min(bodies[a].max_depth, bodies[b].max_depth) / 2;
  length = has_two_anchors(kind) ? joint.length.value_or(distance) : 0;
  if (kind == Kind::distance && std::abs(distance - length) > allowed)
    throw Error("the length of a rod must be the distance between its anchors");
  if (kind == Kind::rope && distance - length > allowed)
    throw Error("the rope is shorter than the distance between its anchors");
  if ((kind == Kind::distance || kind == Kind::rope) && length <= 4 * allowed)
    throw Error("it has no length; a revolute joint keeps two points together");
  set_rules(bodies);
}

void WorldJoint::check_motor(Motor wanted) const {
  check_number(wanted.speed, "", "the motor's speed");
  check_size(wanted.max_force, "", "the motor's greatest force");
  if (wanted.max_force > 0 && kind != Kind::revolute && kind != Kind::prismatic && kind != Kind::wheel)
    throw Error("only a revolute joint, a prismatic joint or a wheel has a motor");
}

void WorldJoint::set_rules(std::span<const WorldBody> bodies) {
  // An error of angle is held to the bound both in radians and as a move of the bodies' points.
  double lever = 1;
  for (const std::uint32_t i : {a, b})
    lever = std::max(lever, bodies[i].fixed ? 0 : bodies[i].bounding_radius);
  rules.clear();
  const auto add = [&](Measure measure, Law law, double zero = 0, double sign = 1) {
    rules.push_back({measure, law, zero, measure == Measure::angle ? sign * lever : sign});
  };
  const Measure main = main_measure(kind);
  if (main == Measure::angle) {
    add(Measure::x, Law::locked);
    add(Measure::y, Law::locked);
  }
  if (main == Measure::along) add(Measure::across, Law::locked);
  if (kind == Kind::weld || kind == Kind::prismatic) add(Measure::angle, Law::locked);
  if (kind == Kind::distance) add(main, Law::locked, length);
  if (kind == Kind::rope) add(main, Law::limit, length, -1);
  if (kind == Kind::weld) return;
  if (lower == upper) add(main, Law::locked);
  if (lower < upper && lower >= -limits::magnitude) add(main, Law::limit, lower);
  if (lower < upper && upper <= limits::magnitude) add(main, Law::limit, upper, -1);
  if ((kind == Kind::spring || kind == Kind::wheel) && stiffness + damping > 0)
    add(main, Law::spring, length);
  if (motor.max_force > 0) add(kind == Kind::prismatic ? main : Measure::angle, Law::motor);
}

MeasuredRow WorldJoint::row(const JointRule& rule, const Frame& of_a, const Frame& of_b) const {
  if (rule.measure == Measure::angle)
    return {{.arm_a = rule.scale, .arm_b = rule.scale},
            rule.scale * (of_b.angle - of_a.angle - angle - rule.zero)};
  if (rule.measure <= Measure::y) return point_rows(of_a, of_b)[rule.measure == Measure::x ? 0 : 1];
  Vec2 from_a = rotated(arm_a, of_a.rotation);
  const Vec2 from_b = rotated(arm_b, of_b.rotation);
  const Vec2 offset = (of_b.position - of_a.position) + (from_b - from_a);
  Vec2 direction;
  if (rule.measure == Measure::distance) {
    direction = unit(offset);
  } else {
    direction = rotated(rule.measure == Measure::along ? axis : perpendicular(axis), of_a.rotation);
    // The axis turns with `a`, so the row acts on `a` where the anchor of `b` is.
    from_a = from_a + offset;
  }
  direction = rule.scale * direction;
  return {{0, 0, direction, cross(from_a, direction), cross(from_b, direction)},
          dot(direction, offset) - rule.scale * rule.zero};
}

double WorldJoint::error(const Frame& of_a, const Frame& of_b) const {
  double worst = 0;
  for (const JointRule& rule : rules) {
    const double value = row(rule, of_a, of_b).value;
    worst = std::max(worst, rule.law == Law::locked ? std::abs(value) : rule.law == Law::limit ? -value : 0);
  }
  return worst;
}

double WorldJoint::spring_energy(const Frame& of_a, const Frame& of_b) const {
  const auto spring = std::ranges::find(rules, Law::spring, &JointRule::law);
  return spring == rules.end() ? 0 : stiffness * std::pow(row(*spring, of_a, of_b).value, 2) / 2;
}

JointState WorldJoint::state(const Frame& of_a, const Frame& of_b) const {
  JointState state{row({main_measure(kind)}, of_a, of_b).value};
  for (std::size_t k = 0; k < rules.size(); ++k) {
    state.force = state.force + forces[k] * row(rules[k], of_a, of_b).direction;
    if (rules[k].measure == Measure::angle) state.torque += forces[k] * rules[k].scale;
  }
  return state;
}

}  // namespace osculate::world::detail
