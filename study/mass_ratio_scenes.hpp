#pragma once

#include <osculate/impulses.hpp>

#include <array>
#include <string_view>

namespace osculate::study {

/// A solid box with its axes along the world's, under gravity along -z.
[[nodiscard]] solver::RigidBody box(double mass, Vec3 half, Vec3 position);

/// Bodies in space at one instant. `ratio` is that of the heaviest to the lightest. `drag` is the sideways
/// force, as a part of what the friction can hold: above 1, something slides.
struct MassRatioScene {
  std::string_view name;
  solver::System (*build)(double ratio, double drag);
};

extern const std::array<MassRatioScene, 4> mass_ratio_scenes;

inline constexpr std::array mass_ratios{1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
inline constexpr std::array drags{0.0, 0.5, 0.95, 1.5};
inline constexpr double study_step = 1e-3;

}  // namespace osculate::study
