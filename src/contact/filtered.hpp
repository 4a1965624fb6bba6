#pragma once

// Between queries and the filter. These run once a query on the tuned path, so they are inline.

#include "geometry/shape_data.hpp"
#include "kernel/column.hpp"

#include <osculate/toi.hpp>

namespace osculate::detail {

inline double slop_of(const Settings& settings) {
  return settings.first == First::penetration ? settings.slop : 0;
}

inline Request request_of(const Settings& settings) {
  const bool valid = settings.slop >= 0 && settings.slop <= 1e30 && settings.max_precision >= 53 &&
                     settings.max_precision <= limits::precision;
  return {settings.window, settings.separation, slop_of(settings),
          valid ? settings.tolerance.value_or(1e30) : -1};
}

/// False if the filter cannot take the query: the shapes have no hulls, or the settings are invalid.
[[gnu::always_inline]] inline bool make_task(const Body& a, const Body& b, const Settings& settings,
                                             Task& task) {
  const Hull& hull_a = ShapeData::of(a.shape).hull();
  const Hull& hull_b = ShapeData::of(b.shape).hull();
  const Request request = request_of(settings);
  if (hull_a.count == 0 || hull_b.count == 0 || (hull_a.half_plane && hull_b.half_plane) ||
      !is_in_range(request))
    return false;
  task = task_of(hull_a, hull_b, a.motion, b.motion, request);
  return true;
}

/// Writes the answer if the verdict is one. With a slop, the filter's hits are not: they measure from 0.
bool accept_verdict(const Body& a, const Body& b, const Settings& settings, const Verdict& verdict,
                    Impact& impact);

/// The same for a verdict of a device, which brings its contact's place. Where a shape has no hull, the
/// verdict numbers its faces and vertices as its `Model` does.
void accept_placed(const Query& query, const Verdict& verdict, Vec2 point, Vec2 normal, Stage stage,
                   Impact& impact);

}  // namespace osculate::detail
