#pragma once

// A query as the filter takes it, and the result of a miss.

#include "ccd/rigid3d/motion/constant_spin.hpp"
#include "ccd/rigid3d/shape/shape_data.hpp"
#include "numeric/rounding.hpp"
#include "numeric/simd/lanes.hpp"

#include <osculate/space.hpp>

namespace osculate::detail::rigid3d {

/// The filter's error bounds leave out overflow, so it takes no larger number.
inline constexpr double largest_input = 1e30;

/// One convex part of each body.
struct Task {
  std::array<const SupportTable*, 2> parts;
  std::array<const space::Motion*, 2> motions;
  /// Its slop is left out of the gap, and forbids a hit.
  const Settings* settings;
  /// How far the gap may fall below zero.
  double sink = 0;
  /// GJK sees b moved away by this fraction of the vector between the parts' middles, so that it finds an
  /// axis for cores that overlap. Only a single query reads it.
  double lift = 0;
  /// How much further than `sink` the gap may have to fall for a hit.
  double sink_error = 0;
};

/// A rotation, as the images of the three axes.
struct Axes {
  [[nodiscard]] Vec3 turned(Vec3 v) const { return v.x * x + v.y * y + v.z * z; }
  [[nodiscard]] Vec3 turned_back(Vec3 v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }

  Vec3 x;
  Vec3 y;
  Vec3 z;
};

/// The simplex at which GJK stopped. Only the first part may be a half-space.
struct Simplex {
  std::array<const SupportTable*, 2> parts;
  std::array<std::array<Vec3, 2>, 3> pairs;  ///< A vertex of each part, in that part's frame.
  int size;
  Vec3 axis;  ///< From the first part towards the second, of any length.
  Axes turn;  ///< A point y of the second part is at `turn.turned(y) + offset` in the frame of the first.
  Vec3 offset;
  Vec3 lift;
  double error;  ///< εL
};

inline bool has_slop(const Settings& settings) {
  return settings.first == First::penetration && settings.slop != 0;
}

using RunTask = std::optional<double> (*)(const Task& task, space::Impact& impact);

/// Runs GJK at the start of the window, for as long as it gains more than rounding. There is no simplex if
/// the query is out of range.
[[nodiscard]] std::optional<Simplex> starting_simplex(const Task& task);

/// As `run_filter`, for one pair of parts. The first uses SIMD, and the second plain doubles.
[[nodiscard]] std::optional<double> run_single(const Task& task, space::Impact& impact);
[[nodiscard]] std::optional<double> run_portably(const Task& task, space::Impact& impact);

/// Goes on with a task that `run` has left at the time `clear_until`, and returns what `run_filter` does.
[[nodiscard]] std::optional<double> resume(RunTask run, const Task& task, double clear_until,
                                           space::Impact& impact);

/// Whether the shapes and the settings are valid, and in the filter's range. The lanes check the motions.
OSCULATE_HOST bool is_taken(const Task& task) {
  const Settings& settings = *task.settings;
  const auto is_size = [](double x) { return x >= 0 && x < largest_input; };
  const auto [start, end] = settings.window;
  return !(task.parts[0]->is_half_space && task.parts[1]->is_half_space) && -largest_input < start &&
         start <= end && end < largest_input && is_size(settings.separation) && is_size(settings.slop) &&
         is_size(settings.tolerance.value_or(0)) && settings.max_precision >= 53 &&
         settings.max_precision <= limits::precision;
}

/// At least the distance of every vertex of a part from a point of its frame.
[[gnu::noinline]] inline double arm_about(const SupportTable& part, Vec3 centre) {
  const double through_origin = part.reach + length(centre);
  if (part.is_half_space) return inflated(through_origin);
  return inflated(std::min(through_origin, part.polytope->size + length(part.polytope->centre - centre)));
}

/// Overwrites every member of a result.
OSCULATE_HOST void write_miss(double end, space::Impact& impact) {
  impact.t = {};
  impact.point = impact.normal = Vec3{};
  impact.features = space::Features::vertex_face;
  impact.before = impact.after = State::apart;
  impact.transition = Transition::resting;
  impact.order = impact.sign = 0;
  impact.depth_bound.reset();
  impact.contacts.assign({});
  impact.status = Status::miss;
  impact.stage = Stage::filter;
  impact.t_safe = end;
  impact.depth = 0;
  impact.message.clear();
}

}  // namespace osculate::detail::rigid3d
