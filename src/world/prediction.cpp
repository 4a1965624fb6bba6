#include "world/prediction.hpp"

#include "contact/filtered.hpp"
#include "contact/proximity.hpp"
#include "kernel/single.hpp"

#include <charconv>

namespace osculate::world::detail {
namespace {

Impact ask(Cast& cast, std::uint32_t a, std::uint32_t b, const Query& query) {
  ++cast.statistics.queries;
  Impact impact = time_of_impact(query);
  if (impact.status == Status::error)
    throw Error("the query of " + name_pair(a, b) + " was refused: " + impact.message);
  return impact;
}

/// Whether the filter alone proves that no two convex pieces come nearer than `gap`, which may be negative.
/// That is far faster than a query with a slop, which measures the depth at the start exactly.
bool pieces_stay_apart(const Actor& a, const Actor& b, const Query& query, double gap) {
  using namespace osculate::detail;
  const auto misses = [&](const Shape& x, const Shape& y) {
    const Hull& first = ShapeData::of(x).hull();
    const Hull& second = ShapeData::of(y).hull();
    if (first.count == 0 || second.count == 0) return false;
    Task task = task_of(first, second, query.a.motion, query.b.motion, {query.settings.window, 0, 0, 1e30});
    task.clearance += gap;
    const bool thin = first.count <= 2 && second.count <= 2 && !first.half_plane && !second.half_plane;
    return (task.clearance > 0 || !thin) && run_single(task, nullptr).outcome == Outcome::miss;
  };
  if (a.pieces.empty() && b.pieces.empty()) return misses(a.shape, b.shape);

  check_query(query.a, query.b, query.settings);
  Budget budget;
  const osculate::detail::Scene scene(query.a, query.b, {0, 0}, 0, budget);
  bool apart = true;
  for_each_near_pair(scene, scene.passage(query.settings.window), std::max(gap, 0.0), [&](PiecePair pair) {
    apart = apart && misses(a.pieces.empty() ? a.shape : a.pieces[pair[0]],
                            b.pieces.empty() ? b.shape : b.pieces[pair[1]]);
    return apart ? std::max(gap, 0.0) : -never;
  });
  return apart;
}

Meeting meeting_of(const Impact& hit, double now) {
  return {now + hit.t_safe, false, true, hit.features, hit.order};
}

/// Bodies that touch now need a slop, and a slop stops them late. So where they part and come back, the way
/// back is asked for again without one.
Meeting next_while_touching(Cast& cast, std::uint32_t a, std::uint32_t b, Query query, double depth) {
  const std::optional<double> sunk =
      time_to_bound(cast, a, query.a.motion, b, query.b.motion, depth, query.settings.window.hi);
  if (!sunk) return {};
  query.settings.window = {*sunk / 2, *sunk};
  const Impact back = ask(cast, a, b, query);
  if (back.status == Status::hit && back.t_safe > *sunk / 2) return meeting_of(back, cast.now);
  return {cast.now + *sunk / 2, true};
}

}  // namespace

Meeting next_meeting(Cast& cast, std::uint32_t a, std::uint32_t b) {
  const Actor& first = cast.actors[a];
  const Actor& second = cast.actors[b];
  const double time = std::min(first.until, second.until) - cast.now;
  if (!(time > 0) || (first.is_still() && second.is_still())) return {};
  const Depths depths(first, second);
  Query query{{first.shape, first.path.from(cast.now)},
              {second.shape, second.path.from(cast.now)},
              {{0, time}, First::penetration, depths.skin}};
  const Motion& x = query.a.motion;
  const Motion& y = query.b.motion;
  const double lever = first.endless || second.endless ? length(y.position - x.position) : 0;
  const double speed = length(y.velocity - x.velocity) + time * length(y.acceleration - x.acceleration) +
                       std::abs(x.angular_velocity) * (first.reach + lever) +
                       std::abs(y.angular_velocity) * (second.reach + lever);
  // So that they stop well within the margin.
  query.settings.tolerance = std::min(1e-9 * time, 1e-3 * depths.bound / speed);

  osculate::detail::Task task;
  if (osculate::detail::make_task(query.a, query.b, query.settings, task)) {
    ++cast.statistics.queries;
    const osculate::detail::Verdict verdict = run_single(task, nullptr);
    if (verdict.outcome == osculate::detail::Outcome::miss) return {};
    if (verdict.outcome == osculate::detail::Outcome::hit && verdict.lo * speed > depths.margin())
      return {cast.now + verdict.lo, false, true,
              verdict.at_corner ? Features::vertex_vertex : Features::vertex_edge};
  }

  std::vector<TouchPoint> points;
  find_points(cast, a, b, depths.margin(), points);
  double depth = 0;
  for (const TouchPoint& point : points) {
    if (point.closing > 2 * depths.creep()) return {cast.now};
    depth = std::max(depth, -point.now.gap);
  }
  if (!points.empty()) return next_while_touching(cast, a, b, query, depth);
  if (!(first.pieces.empty() && second.pieces.empty()) &&
      pieces_stay_apart(first, second, query, depths.skin))
    return {};
  const Impact impact = ask(cast, a, b, query);
  if (impact.status == Status::miss) return {};
  if (impact.status == Status::hit && impact.t_safe * speed > depths.margin() / 2)
    return meeting_of(impact, cast.now);
  return next_while_touching(cast, a, b, query, impact.status == Status::overlap ? impact.depth : 0);
}

std::optional<double> time_to_bound(Cast& cast, std::uint32_t a, const Motion& of_a, std::uint32_t b,
                                    const Motion& of_b, double depth, double time) {
  const Depths depths(cast.actors[a], cast.actors[b]);
  // What is kept back covers the rounding of the paths as they are moved to start now.
  Query query{{cast.actors[a].shape, of_a},
              {cast.actors[b].shape, of_b},
              {{0, time}, First::penetration, depths.skin}};
  ++cast.statistics.queries;
  if (pieces_stay_apart(cast.actors[a], cast.actors[b], query,
                        (depths.skin > 0 ? 0.02 : -0.95) * depths.bound))
    return std::nullopt;
  query.settings.slop = 0.95 * depths.bound - depth;
  if (query.settings.slop < 0.01 * depths.bound) throw Error(name_pair(a, b) + " are crushed together");
  const Impact impact = ask(cast, a, b, query);
  return impact.status == Status::miss ? std::nullopt : std::optional(impact.t.lo);
}

void check_start(Cast& cast, std::uint32_t a, std::uint32_t b) {
  const auto held = [&](std::uint32_t i) {
    const Actor& actor = cast.actors[i];
    return Body{actor.shape, sweep(actor.path.pose(0), actor.path.pose(0), actor.mass.centre)};
  };
  const double allowed = Depths(cast.actors[a], cast.actors[b]).bound / 2;
  if (pieces_stay_apart(cast.actors[a], cast.actors[b], {held(a), held(b)},
                        Depths(cast.actors[a], cast.actors[b]).skin - allowed))
    return;
  const Impact impact = ask(cast, a, b, {held(a), held(b), {.window = {0, 0}}});
  if (impact.status == Status::overlap && impact.depth > allowed)
    throw Error(name_pair(a, b) + " start " + rounded(impact.depth) + " deep in each other; at most " +
                rounded(allowed) + " is allowed");
}

std::string name_pair(std::uint32_t a, std::uint32_t b) {
  return "bodies " + std::to_string(a) + " and " + std::to_string(b);
}

std::string rounded(double x) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), x, std::chars_format::general, 6).ptr};
}

}  // namespace osculate::world::detail
