#pragma once

// The input of a collision query: two bodies, and the settings that say what to look for.

#include <osculate/interval.hpp>
#include <osculate/limits.hpp>
#include <osculate/motion.hpp>

#include <cstdint>
#include <optional>

namespace osculate {

/// What ends a time-of-impact query.
enum class First : std::uint8_t {
  contact,      ///< Any touch.
  penetration,  ///< The first instant after which the bodies penetrate. Grazes and sliding are ignored.
};

/// What is asked about two bodies.
struct Settings {
  /// The span of time to search, with both ends included. The motions continue beyond it, which defines the
  /// states before and after a touch at either end.
  Interval window{0, 1};
  First first = First::contact;
  /// The bodies count as touching at this distance.
  double separation = 0;
  /// With `First::penetration`, how far the bodies may sink in. The query stops only where the gap falls this
  /// far below 0, or this far below its starting value if that is negative. The answer is then never
  /// `overlap`, so a body that starts slightly inside another can slide along it or leave.
  double slop = 0;
  /// The widest bracket allowed, in units of time, down to 4 ulp. By default 1e-9 of the window's length.
  std::optional<double> tolerance{};
  /// In bits, from 53 up. A query whose proof needs sines, cosines or square roots to more bits is refused,
  /// and never guessed at. Sums and products stay exact.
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
  spectral,   ///< Skips the filter, and starts with Chebyshev root isolation.
};

}  // namespace osculate
