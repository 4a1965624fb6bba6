#pragma once

#include <osculate/interval.hpp>
#include <osculate/limits.hpp>
#include <osculate/motion.hpp>

#include <cstdint>
#include <optional>

namespace osculate {

/// What ends a time-of-impact query.
enum class First : std::uint8_t {
  contact,      ///< Any touch.
  penetration,  ///< The first instant after which the bodies penetrate. Grazes and sliding pass.
};

/// What is asked about two bodies.
struct Settings {
  /// Both ends are included. Motion continues beyond them, for the states before and after a touch.
  Interval window{0, 1};
  First first = First::contact;
  /// The bodies count as touching at this distance.
  double separation = 0;
  /// With `First::penetration`: stop only where the gap falls this far below the lesser of 0 and its value
  /// at the window's start. The answer is then never `overlap`, so a body a hair inside can slide or leave.
  double slop = 0;
  /// The widest bracket allowed, in units of time, down to 4 ulp. By default 1e-9 of the window's length.
  std::optional<double> tolerance{};
  /// From 53 up. A query whose proof needs sines, cosines or square roots to more bits is refused, never
  /// guessed at. Sums and products stay exact.
  int max_precision = limits::precision;
};

struct Query {
  Body a{};
  Body b{};
  Settings settings{};
};

/// Both methods give the same status and labels, and brackets around the same time.
enum class Method : std::uint8_t {
  automatic,  ///< The fast filter, then the later stages for what it cannot prove.
  spectral,   ///< Without the filter.
};

}  // namespace osculate
