#include "dynamics/world/step_paths.hpp"

#include "dynamics/world/depth_proof.hpp"

namespace osculate::world::detail {

double StepPaths::lever_of(std::size_t i) const {
  const WorldBody& body = island_.body(i);
  double lever = body.core_radius;
  for (std::size_t k = 0; k < body.joints.size() && lever == 0 && !body.fixed; ++k) {
    const WorldJoint& joint = island_.state.joints[body.joints[k]];
    lever = length(joint.a == island_.ids[i] ? joint.arm_a : joint.arm_b);
  }
  return lever;
}

void StepPaths::build(double h) {
  h_ = h;
  paths_.resize(island_.ids.size());
  halfway_.resize(paths_.size());
  ends_.resize(paths_.size());
  for (std::size_t i = 0; i < paths_.size(); ++i) {
    const WorldBody& body = island_.body(i);
    const Frame& start = island_.frames[i];
    const Twist acceleration = island_.is_large() ? Twist{} : 1 / h_ * (rattle_.last[i] - island_.twists[i]);
    const Twist mean = rattle_.middle[i] + 1 / h_ * rattle_.moves[i];
    paths_[i] = {island_.state.now,
                 {start.position, mean.velocity - h_ / 2 * acceleration.velocity, acceleration.velocity,
                  start.angle, mean.spin, body.mass.centre},
                 h_,
                 {},
                 lever_of(i) == 0 ? acceleration.spin : 0};
    halfway_[i] = frame_after(i, h_ / 2);
    ends_[i] = frame_after(i, h_);
  }
}

Frame StepPaths::frame_after(std::size_t i, double time) const {
  const Pose pose = paths_[i].pose_after(time);
  Frame frame = island_.frames[i];
  frame.position = pose.position;
  if (pose.angle != frame.angle) frame.turn(pose.angle - frame.angle);
  return frame;
}

double StepPaths::error() {
  deepest = joint_error = 0;
  measure(island_, rattle_.constraints, halfway_, at_halfway);
  double error = 0;
  for (std::size_t i = 0; i < at_halfway.size(); ++i) error = std::max(error, error_of_constraint(i));
  if (island_.is_large()) return error;
  for (std::size_t i = 0; i < island_.free_count; ++i) {
    const WorldBody& body = island_.body(i);
    // The velocities curve, and a path lacks the body's angular acceleration.
    const double curve = (island_.free_count > few_bodies ? 0.125 : 0.5) * h_ *
                         body.speed(rattle_.last[i] + island_.twists[i] - 2 * rattle_.middle[i]);
    const double lag = h_ / 8 * std::abs(rattle_.last[i].spin - island_.twists[i].spin) * lever_of(i);
    error = std::max(error, std::max(curve, lag) / island_.max_depth);
  }
  return error;
}

double StepPaths::error_of_constraint(std::size_t i) {
  const Constraint& constraint = rattle_.constraints[i];
  const MeasuredRow& start = rattle_.starts[i];
  const double end = rattle_.at_end[i].value;
  const double halfway = at_halfway[i].value;
  if (constraint.law == Law::spring) return error_of_spring(i);
  if (!constraint.has_gap() && constraint.law != Law::locked) return 0;
  const double room = room_of(island_, constraint);
  // The two rows of a hinge count together.
  const bool is_second =
      constraint.is_of_joint() &&
      island_.joint(constraint.source).rules[constraint.rule].measure == JointRule::Measure::y;
  const auto violation = [&](const MeasuredRows& rows) {
    return is_second ? length({rows[i - 1].value, rows[i].value}) : rattle_.violation_of(i, rows[i].value);
  };
  const double worst = std::max(violation(at_halfway), violation(rattle_.at_end));
  if (constraint.is_of_joint()) {
    joint_error = std::max(joint_error, worst);
  } else if (start.value <= margin_share * room) {
    deepest =
        std::max(deepest, worst - island_.pairs[island_.points[constraint.source].pair].tolerances.skin);
  }
  // In a large island, a contact's depth at the step's end comes from the solver, and not from the step's
  // length.
  const bool is_rough = island_.is_large() && !constraint.is_of_joint();
  const double before = std::max(violation(rattle_.starts), is_rough ? violation(rattle_.at_end) : 0);
  const double sink = (worst - before) / std::max(0.7 * (room - (is_rough ? 0.5 : 1) * before), room / 256);
  // The solver leaves traces of force on open rows, so a force alone does not show a contact.
  const bool is_loaded =
      constraint.has_gap() && rattle_.rows[i].impulse > 0 && start.value <= margin_share * room;
  const double lift =
      is_loaded && !island_.is_large() ? (halfway - (start.value + end) / 2) / (0.7 * room) : 0;
  return std::max(sink, lift);
}

// The midpoint rule leaves out how the force changes over the step.
double StepPaths::error_of_spring(std::size_t i) const {
  const WorldJoint& joint = island_.joint(rattle_.constraints[i].source);
  const MeasuredRow& start = rattle_.starts[i];
  const double speed_change = 2 * (start.rate(rattle_.middle) - start.rate(island_.twists));
  const double change = joint.stiffness * std::abs(rattle_.at_end[i].value - start.value) +
                        joint.damping * std::abs(speed_change);
  return change * start.response(island_.masses) * h_ * h_ / 4 / island_.max_depth;
}

bool StepPaths::is_depth_proved(Tally& tally) const {
  const auto stepped = [&](std::uint32_t i) {
    return SteppedBody{island_.body(i), paths_[i], {&island_.frames[i], &halfway_[i], &ends_[i]}};
  };
  tally.work += 2 * island_.pairs.size();
  return std::ranges::all_of(island_.pairs, [&](const Island::Pair& pair) {
    double start = 0;
    for (const Island::Point& point : island_.points_of(pair)) start = std::min(start, point.now.gap);
    // Some room is kept for the next step, unless the pair has used it already.
    const double room = pair.tolerances.room();
    const double floor = std::max(std::min(-0.9 * room, start - room / 128), -0.995 * room);
    return prove_depth(stepped(pair.a), stepped(pair.b), floor, pair.axis, tally);
  });
}

std::vector<Path> StepPaths::take() {
  paths_.resize(island_.free_count);
  for (std::size_t i = 0; i < paths_.size(); ++i)
    paths_[i].twists = {island_.twists[i], rattle_.middle[i], rattle_.last[i]};
  return std::move(paths_);
}

}  // namespace osculate::world::detail
