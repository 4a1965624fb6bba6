#include "dynamics/world/step_energy.hpp"

namespace osculate::world::detail {

StepEnergy::StepEnergy(const Island& island, const Rattle& rattle) : island_(island), rattle_(rattle) {
  double load = 0;
  double stored = 0;
  for (std::size_t i = 0; i < island.free_count; ++i) {
    const WorldBody& body = island.body(i);
    mass_ += body.mass.mass;
    load += body.mass.mass * body.speed(body.acceleration(island.state.settings.gravity));
    stored += body.kinetic_energy(island.twists[i]);
  }
  for (std::size_t i = 0; i < rattle.constraints.size(); ++i) {
    const Constraint& constraint = rattle.constraints[i];
    const Jacobian& row = rattle.starts[i];
    if (constraint.law == Law::spring) {
      springs_.push_back(i);
      stored -= spring_change(i, 0);
      load +=
          island.joint(constraint.source).stiffness * (std::abs(rattle.starts[i].value) + island.max_depth);
    }
    const bool may_drive = constraint.law == Law::friction || constraint.law == Law::motor;
    if (island.has_driver(row.a, row.b) || (may_drive && velocity_row(island, constraint, row, 0).bias != 0))
      return;
  }
  allowance_ =
      2 * load * island.max_depth + 2e-4 * stored + mass_ * std::pow(creep_speed_for(island.max_depth), 2);
}

double StepEnergy::spring_change(std::size_t constraint, double stretch) const {
  const WorldJoint& joint = island_.joint(rattle_.constraints[constraint].source);
  const double start = rattle_.starts[constraint].value;
  return joint.stiffness * (stretch - start) * (stretch + start) / 2;
}

double StepEnergy::change_after(double h, double fraction) const {
  double change = 0;
  for (std::size_t i = 0; i < island_.free_count; ++i) {
    const WorldBody& body = island_.body(i);
    const Twist first = island_.twists[i];
    const Twist middle = rattle_.middle[i];
    const Twist last = rattle_.last[i];
    const Twist twist = middle + std::abs(2 * fraction - 1) * ((fraction < 0.5 ? first : last) - middle);
    const Twist move =
        h * fraction * (middle - (island_.is_large() ? 0 : (1 - fraction) / 2) * (last - first));
    change += body.kinetic_energy(twist) - body.kinetic_energy(first) -
              dot(body.mass.mass * island_.state.settings.gravity + body.force, move.velocity) -
              body.torque * move.spin;
  }
  return change;
}

double StepEnergy::rise(double h, const MeasuredRows& halfway) const {
  if (allowance_ == never) return 0;
  double lowest = 0;
  double most = 0;
  for (const double s : {0.25, 0.5, 0.75, 1.0}) {
    double change = change_after(h, s);
    for (const std::size_t i : springs_) {
      const double pushed = s * rattle_.starts[i].rate(rattle_.moves);
      change += spring_change(i, (1 - s) * (1 - 2 * s) * rattle_.starts[i].value +
                                     4 * s * (1 - s) * halfway[i].value +
                                     s * (2 * s - 1) * rattle_.at_end[i].value - pushed);
    }
    lowest = std::min(lowest, change);
    most = std::max(most, change - lowest);
  }
  // The rounding of the gaps shows as a velocity in the middle of a short step.
  return most / (allowance_ + mass_ * std::pow(64 * rattle_.rounding / h, 2));
}

double StepEnergy::limit_gain(double h, Twists& last) const {
  if (allowance_ == never) return 0;
  double gain = change_after(h, 1);
  for (const std::size_t i : springs_) gain += spring_change(i, rattle_.at_end[i].value);
  for (std::size_t i = 0; i < island_.free_count; ++i) {
    // Depenetration lifts the top of a deep heap by many bounds, but only as far as it had sunk.
    const double lift =
        island_.is_large() ? 0 : -dot(island_.state.settings.gravity, rattle_.moves[i].velocity);
    gain += island_.body(i).mass.mass * (island_.body(i).energy_gain + lift);
  }
  if (gain <= allowance_) return std::max(gain, 0.0) / mass_;

  // Scaling all the velocities alike keeps every contact and joint. An island that no fixed body holds also
  // keeps its momentum.
  const auto is_held = [&](const Row& row) {
    return std::max(row.a, row.b) >= island_.free_count && row.impulse != 0;
  };
  Twist drift;
  for (std::size_t i = 0; i < island_.free_count; ++i)
    drift.velocity = drift.velocity + island_.body(i).mass.mass / mass_ * last[i].velocity;
  if (std::ranges::any_of(rattle_.rows, is_held)) drift = {};
  double energy = 0;
  for (std::size_t i = 0; i < island_.free_count; ++i)
    energy += island_.body(i).kinetic_energy(last[i] - drift);
  const double taken = std::min(gain - allowance_, energy);
  for (std::size_t i = 0; i < island_.free_count && taken > 0; ++i)
    last[i] = drift + std::sqrt(1 - taken / energy) * (last[i] - drift);
  return (gain - taken) / mass_;
}

}  // namespace osculate::world::detail
