#pragma once

// The integrator's error can move the energy either way. This measures it, and limits what it may add.

#include "dynamics/world/rattle.hpp"

namespace osculate::world::detail {

/// The energy of an island through one step: kinetic, in springs, and of gravity and the constant forces.
class StepEnergy {
 public:
  StepEnergy(const Island& island, const Rattle& rattle);

  /// How far the energy rises within the step, as a share of what is allowed. `halfway` has the constraints
  /// in the middle of the step.
  [[nodiscard]] double rise(double h, const MeasuredRows& halfway) const;

  /// Adds the step's gain to what the island has gained since its energy was lowest. Slows the velocities
  /// `last` if that is more than is allowed. Returns the gain that is left, for each unit of mass.
  [[nodiscard]] double limit_gain(double h, Twists& last) const;

 private:
  /// The change of energy after a fraction of the step, without that of the springs.
  [[nodiscard]] double change_after(double h, double fraction) const;
  [[nodiscard]] double spring_change(std::size_t constraint, double stretch) const;

  const Island& island_;
  const Rattle& rattle_;
  std::vector<std::size_t> springs_;  ///< Their indices among the constraints.
  /// The rise that is allowed. It has no limit if a motor, a conveyor or a fixed body does work on the
  /// island.
  double allowance_ = never;
  double mass_ = 0;
};

}  // namespace osculate::world::detail
