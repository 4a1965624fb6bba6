#pragma once

#include "dynamics/world/constraints.hpp"

namespace osculate::world::detail {

/// A warm start for a large island that is built at rest. From the top down, each body passes its weight and
/// its load on to the contacts below it. That is already the solution for a stack that stands without arches.
/// Returns a force for each constraint.
[[nodiscard]] std::vector<double> stack_forces(const Island& island, const IslandSolver& solver,
                                               const Constraints& constraints, const MeasuredRows& rows);

}  // namespace osculate::world::detail
