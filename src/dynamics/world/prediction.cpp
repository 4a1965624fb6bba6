#include "dynamics/world/prediction.hpp"

#include "ccd/rigid2d/motion/kinematics.hpp"
#include "ccd/rigid2d/query/partial_queries.hpp"

#include <osculate/distance.hpp>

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

/// The time up to which two convex shapes are proved not to come nearer than `gap`, which may be negative;
/// nothing if that is all of the window.
std::optional<double> time_to_gap(const Shape& x, const Shape& y, const Query& motions, double gap) {
  if (const auto filtered = osculate::detail::filter_convex_to_gap(x, motions.a.motion, y, motions.b.motion,
                                                                   motions.settings.window, gap)) {
    if (filtered->is_miss) return std::nullopt;
    if (filtered->clear_until > 0) return filtered->clear_until;
  }
  // A slop counts from the depth at the start, so that is measured first.
  Query query{{x, motions.a.motion},
              {y, motions.b.motion},
              {motions.settings.window, First::contact, std::max(gap, 0.0)}};
  if (gap < 0) {
    query.settings.first = First::penetration;
    query.settings.slop = std::min(gap_at(query.a, query.b, 0).value.lo, 0.0) - gap;
    if (!(query.settings.slop > 0)) return 0;
  }
  const Impact impact = time_of_impact(query);
  if (impact.status == Status::error) throw Error("a query was refused: " + impact.message);
  return impact.status == Status::miss ? std::nullopt : std::optional(impact.t.lo);
}

/// The same for all their pieces. That is far faster than a query of the whole bodies with a slop.
/// @pre The gap is positive if either body is bare, since that can cross a piece without any depth.
std::optional<double> time_to_gap(const Actor& a, const Actor& b, const Query& query, double gap) {
  if (a.pieces.empty() && b.pieces.empty()) return time_to_gap(a.shape, b.shape, query, gap);
  double least = never;
  osculate::detail::for_each_near_piece_pair(
      query.a, query.b, query.settings.window, std::max(gap, 0.0), [&](auto pair) {
        least = std::min(least, time_to_gap(a.pieces.empty() ? a.shape : a.pieces[pair[0]],
                                            b.pieces.empty() ? b.shape : b.pieces[pair[1]], query, gap)
                                    .value_or(never));
      });
  return least < never ? std::optional(least) : std::nullopt;
}

/// Moves a free body out to the skin that it starts in, if that is all that it is in.
void move_out_of_skin(Cast& cast, std::uint32_t a, std::uint32_t b) {
  const Depths depths(cast.actors[a], cast.actors[b]);
  const bool moves_b = !cast.actors[b].fixed;
  Actor& mover = cast.actors[moves_b ? b : a];
  std::vector<TouchPoint> points;
  for (int round = 0; round < 8; ++round) {
    points.clear();
    find_points(cast, a, b, -depths.margin() / 2, points);
    if (points.empty()) return;
    const TouchPoint& point =
        *std::ranges::min_element(points, {}, [](const TouchPoint& p) { return p.now.gap; });
    Vec2 move = (moves_b ? -1 : 1) * point.now.gap * point.now.normal;
    // On the very line of a segment, and not leaving it, it lies on top.
    const bool either_side =
        cast.actors[a].bare && cast.actors[b].bare && point.now.gap < -0.999 * depths.skin;
    if (either_side && std::abs(point.closing) <= depths.creep() && dot(move, cast.gravity) > 0) move = -move;
    mover.path.motion.position = mover.path.motion.position + move;
    ++cast.statistics.depenetrations;
    cast.statistics.depenetration_distance += length(move);
  }
}

Meeting meeting_of(const Impact& hit, double now) {
  return {now + hit.t_safe, false, true, hit.features, hit.order};
}

/// Bodies that touch now can only be held to their bound, which stops them late. So where they part and come
/// back, the way back is asked for again.
Meeting next_while_touching(Cast& cast, std::uint32_t a, std::uint32_t b, Query query) {
  const std::optional<double> sunk =
      time_to_bound(cast, a, query.a.motion, b, query.b.motion, query.settings.window.hi);
  if (!sunk) return {};
  if (*sunk == 0) throw Error(name_pair(a, b) + " are crushed together");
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
                       osculate::detail::fastest_turning(x) * (first.reach + lever) +
                       osculate::detail::fastest_turning(y) * (second.reach + lever);
  // So that they stop well within the margin.
  query.settings.tolerance = std::min(1e-9 * time, 1e-3 * depths.bound / speed);

  if (const auto filtered = osculate::detail::filter_convex(query)) {
    ++cast.statistics.queries;
    if (filtered->is_miss) return {};
    if (filtered->is_hit && filtered->clear_until * speed > depths.margin())
      return {cast.now + filtered->clear_until, false, true, filtered->features};
  }

  std::vector<TouchPoint> points;
  find_points(cast, a, b, depths.margin(), points);
  if (std::ranges::any_of(points,
                          [&](const TouchPoint& point) { return point.closing > 2 * depths.creep(); }))
    return {cast.now};
  if (!points.empty()) return next_while_touching(cast, a, b, query);
  if (!(first.pieces.empty() && second.pieces.empty()) && !time_to_gap(first, second, query, depths.skin))
    return {};
  const Impact impact = ask(cast, a, b, query);
  if (impact.status == Status::miss) return {};
  if (impact.status == Status::hit && impact.t_safe * speed > depths.margin() / 2)
    return meeting_of(impact, cast.now);
  return next_while_touching(cast, a, b, query);
}

std::optional<double> time_to_bound(Cast& cast, std::uint32_t a, const Motion& of_a, std::uint32_t b,
                                    const Motion& of_b, double time) {
  const Depths depths(cast.actors[a], cast.actors[b]);
  ++cast.statistics.queries;
  // What is kept back covers the rounding of the paths as they are moved to start now.
  return time_to_gap(cast.actors[a], cast.actors[b],
                     {{cast.actors[a].shape, of_a}, {cast.actors[b].shape, of_b}, {{0, time}}},
                     (depths.skin > 0 ? 0.02 : -0.95) * depths.bound);
}

void prepare_start(Cast& cast, std::uint32_t a, std::uint32_t b) {
  const auto held = [&](std::uint32_t i) {
    const Actor& actor = cast.actors[i];
    return Body{actor.shape, sweep(actor.path.pose(0), actor.path.pose(0), actor.mass.centre)};
  };
  const Depths depths(cast.actors[a], cast.actors[b]);
  const double allowed = depths.bound / 2;
  if (!time_to_gap(cast.actors[a], cast.actors[b], {held(a), held(b)},
                   depths.skin > 0 ? depths.skin : -allowed))
    return;
  const Impact impact = ask(cast, a, b, {held(a), held(b), {.window = {0, 0}}});
  if (impact.status == Status::overlap && impact.depth > allowed)
    throw Error(name_pair(a, b) + " start " + rounded(impact.depth) + " deep in each other; at most " +
                rounded(allowed) + " is allowed");
  if (depths.skin > 0) move_out_of_skin(cast, a, b);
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
