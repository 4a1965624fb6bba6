#pragma once

#include "dynamics/world/prediction.hpp"
#include "dynamics/world/step.hpp"

namespace osculate::world::detail {

/// A contact that the collision queries predicted for the present time.
struct PredictedContact {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  Prediction prediction;
};

/// What an island does next.
struct Plan {
  std::optional<Step> step;  ///< Without one, its bodies fly freely.
  std::vector<ContactEvent> events;
  Tally tally;
};

/// Resolves the island's impacts, which changes its velocities, and decides how it goes on. It only reads the
/// world, so islands can be planned at the same time.
/// @pre `predicted` is sorted by bodies. @throws Error if the island cannot go on.
[[nodiscard]] Plan plan_island(Island& island, std::span<const PredictedContact> predicted,
                               PlanarSolver& planar);

}  // namespace osculate::world::detail
