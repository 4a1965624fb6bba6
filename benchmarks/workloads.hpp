#pragma once

#include <osculate/query.hpp>

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

namespace osculate::benchmark {

/// Pairs of convex polygons about a unit across, that start apart, with one aimed near the other.
struct Regime {
  std::string_view name;
  bool boxes;   ///< Otherwise 3 to 8 vertices on an ellipse.
  double turn;  ///< The most that a body turns in the window, in radians.
  double travel;
  double pull;  ///< The most that `b` accelerates.
};

inline constexpr std::array<Regime, 5> regimes{{
    {"frame", false, 0.5, 4, 0},
    {"boxes", true, 0.5, 4, 0},
    {"sparse", false, 0.5, 0.7, 0},
    {"spin", false, 12, 4, 0},
    {"flight", false, 6, 6, 10},
}};

/// The same queries on every run. Each has two shapes of its own.
[[nodiscard]] std::vector<Query> generate(const Regime& regime, std::size_t count);

}  // namespace osculate::benchmark
