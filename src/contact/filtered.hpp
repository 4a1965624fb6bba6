#pragma once

// Between queries and the filter. These run once a query on the tuned path, so they are inline.

#include "geometry/shape_data.hpp"
#include "kernel/task.hpp"

#include <osculate/toi.hpp>

#include <algorithm>

namespace osculate::detail {

inline double default_tolerance(Interval window) { return 1e-9 * (window.hi - window.lo); }

inline double slop_of(const Settings& settings) {
  return settings.first == First::penetration ? settings.slop : 0;
}

/// False if the filter cannot take the query: the shapes have no hulls, or the settings are invalid.
[[gnu::always_inline]] inline bool make_task(const Body& a, const Body& b, const Settings& settings,
                                             Task& task) {
  const Hull& hull_a = ShapeData::of(a.shape).hull();
  const Hull& hull_b = ShapeData::of(b.shape).hull();
  const double tolerance = settings.tolerance.value_or(1e30);
  if (hull_a.count == 0 || hull_b.count == 0 || (hull_a.half_plane && hull_b.half_plane) ||
      !(settings.separation >= 0 && settings.slop >= 0 && tolerance >= 0 && settings.max_precision >= 53 &&
        settings.max_precision <= limits::precision &&
        settings.separation + settings.slop + tolerance <= 1e30)) {
    return false;
  }
  // A gap that stays above -slop is a miss wherever it starts. But thin pieces can cross without any depth.
  const double slop = hull_a.count <= 2 && hull_b.count <= 2 && !hull_a.half_plane && !hull_b.half_plane
                          ? 0
                          : slop_of(settings);
  task = {{&hull_a, &hull_b},
          {&a.motion, &b.motion},
          settings.window.lo,
          settings.window.hi,
          std::min(tolerance, default_tolerance(settings.window)),
          hull_a.radius + hull_b.radius + (settings.separation - slop)};
  return true;
}

/// Writes the answer if the verdict is one. With a slop, the filter's hits are not: they measure from 0.
bool accept_verdict(const Body& a, const Body& b, const Settings& settings, const Verdict& verdict,
                    Impact& impact);

}  // namespace osculate::detail
