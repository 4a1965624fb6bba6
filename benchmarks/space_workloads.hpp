#pragma once

#include <osculate/space.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace osculate::benchmark {

enum class Solids : std::uint8_t {
  small_hulls,  ///< Of 8 to 16 vertices on an ellipsoid.
  large_hulls,  ///< Of 32 to 64.
  boxes,
  round,  ///< Spheres and capsules.
};

/// Pairs of convex bodies about a unit across, that start apart, with one aimed near the other.
struct SpaceRegime {
  std::string_view name;
  Solids solids;
  double turn;  ///< The most that a body turns in the window, in radians.
  double travel;
};

inline constexpr std::array<SpaceRegime, 6> space_regimes{{
    {"frame", Solids::small_hulls, 0.5, 4},
    {"boxes", Solids::boxes, 0.5, 4},
    {"sparse", Solids::small_hulls, 0.5, 1.2},
    {"spin", Solids::small_hulls, 12, 4},
    {"round", Solids::round, 0.5, 4},
    {"hulls", Solids::large_hulls, 0.5, 4},
}};

/// The same queries on every run. Each has two shapes of its own.
[[nodiscard]] std::vector<space::Query> generate(const SpaceRegime& regime, std::size_t count);

/// The everyday cases of bodies that lie on each other or in each other.
enum class Situation : std::uint8_t {
  landing,   ///< An upright box or capsule falls flat on a box or a half-space.
  overlap,   ///< Two boxes in any orientations start up to 0.05 deep in each other.
  resting,   ///< An upright box or capsule starts in exact touch with a box or a half-space.
  sliding,   ///< As `resting`, with a slop, from a start that is within half the slop of a touch.
  ramp,      ///< As `sliding`, with both bodies tilted.
  slop_hit,  ///< As the regime `boxes`, with a slop.
};

struct ContactRegime {
  std::string_view name;
  Situation situation;
};

inline constexpr std::array<ContactRegime, 6> contact_regimes{{
    {"landing", Situation::landing},
    {"overlap", Situation::overlap},
    {"resting", Situation::resting},
    {"sliding", Situation::sliding},
    {"ramp", Situation::ramp},
    {"slop hit", Situation::slop_hit},
}};

[[nodiscard]] std::vector<space::Query> generate(const ContactRegime& regime, std::size_t count);

}  // namespace osculate::benchmark
