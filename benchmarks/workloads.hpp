#pragma once

#include <osculate/query.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace osculate::benchmark {

enum class Shapes : std::uint8_t {
  polygons,  ///< Of 3 to 8 vertices on an ellipse.
  boxes,
  round,  ///< Circles and capsules.
  stars,  ///< Concave, with 5 to 8 points.
};

/// Pairs of convex shapes about a unit across, that start apart, with one aimed near the other.
struct Regime {
  std::string_view name;
  Shapes shapes;
  double turn;  ///< The most that a body turns in the window, in radians.
  double travel;
  double pull;  ///< The most that `b` accelerates.
};

inline constexpr std::array<Regime, 6> regimes{{
    {"frame", Shapes::polygons, 0.5, 4, 0},
    {"boxes", Shapes::boxes, 0.5, 4, 0},
    {"sparse", Shapes::polygons, 0.5, 0.7, 0},
    {"spin", Shapes::polygons, 12, 4, 0},
    {"flight", Shapes::polygons, 6, 6, 10},
    {"round", Shapes::round, 0.5, 4, 0},
}};

inline constexpr Regime concave_regime{"concave", Shapes::stars, 0.5, 4, 0};

/// Bodies that stay in contact, or very near it.
enum class Lasting : std::uint8_t {
  sliding,   ///< A box or a rolling ball, exactly on a box or a half-plane. Does it penetrate?
  resting,   ///< The same, asked for their contact.
  slop,      ///< A box on a slope, within rounding of it, with a slop of 1e-6.
  together,  ///< Boxes 1e-6 apart, that turn about one axis by up to 3 radians.
};

/// What an engine asks besides the first contact of small convex shapes.
enum class Traffic : std::uint8_t {
  slop,     ///< `frame`, asked for the first penetration with a slop of 1e-3.
  far,      ///< `frame`, 100 km from the origin.
  large,    ///< `frame`, with ellipses of 40 to 64 vertices.
  ray,      ///< A fast point against a polygon that stands still.
  landing,  ///< A box that lands flat on another.
  slope,    ///< A box within rounding of a slope, that slides along it and sinks slowly, with a slop of 1e-3.
  overlap,  ///< `frame`, with the centres at most 0.1 apart on each axis.
  concave,  ///< `frame`, with stars of 10 to 24 vertices.
};

/// In the order of the enum.
inline constexpr std::array<std::string_view, 8> traffic_names{"slop",    "far",   "large",   "ray",
                                                               "landing", "slope", "overlap", "concave"};

/// The same queries on every run. Each has two shapes of its own.
[[nodiscard]] std::vector<Query> generate(const Regime& regime, std::size_t count);

[[nodiscard]] std::vector<Query> generate(Lasting kind, std::size_t count);
[[nodiscard]] std::vector<Query> generate(Traffic kind, std::size_t count);

/// Two saws of that many vertices, whose teeth close into each other. Their shapes are built here.
[[nodiscard]] Query saws(int vertices);

}  // namespace osculate::benchmark
