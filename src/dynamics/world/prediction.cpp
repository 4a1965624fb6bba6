#include "dynamics/world/prediction.hpp"

#include "ccd/rigid2d/motion/kinematics.hpp"
#include "ccd/rigid2d/query/partial_queries.hpp"

#include <osculate/distance.hpp>

#include <charconv>

namespace osculate::world::detail {
namespace {

Impact run_query(WorldState& state, std::uint32_t a, std::uint32_t b, const Query& query) {
  ++state.statistics.queries;
  Impact impact = time_of_impact(query);
  if (impact.status == Status::error)
    throw Error("the query of " + name_pair(a, b) + " was refused: " + impact.message);
  return impact;
}

/// The time up to which two convex shapes are proved to be at least `gap` apart. A negative gap is a depth.
/// Returns nothing if the proof covers the whole window.
std::optional<double> time_to_gap(const Shape& x, const Shape& y, const Query& motions, double gap) {
  if (const auto filtered = osculate::detail::filter_convex_to_gap(x, motions.a.motion, y, motions.b.motion,
                                                                   motions.settings.window, gap)) {
    if (filtered->is_miss) return std::nullopt;
    if (filtered->clear_until > 0) return filtered->clear_until;
  }
  // A query's slop is counted from the depth at the start, so that depth is measured first.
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

/// `time_to_gap` over all pairs of convex pieces, which is far faster than one query of the whole bodies with
/// a slop.
/// @pre The gap is positive if either body has a thin piece, since that can cross another piece without any
/// depth.
std::optional<double> time_to_gap(const WorldBody& a, const WorldBody& b, const Query& query, double gap) {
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

/// Moves a free body that starts within another's skin out to the skin's distance.
void move_out_of_skin(WorldState& state, std::uint32_t a, std::uint32_t b) {
  const PairTolerances tolerances(state.bodies[a], state.bodies[b]);
  const bool moves_b = !state.bodies[b].fixed;
  WorldBody& mover = state.bodies[moves_b ? b : a];
  std::vector<ManifoldPoint> points;
  for (int round = 0; round < 8; ++round) {
    points.clear();
    find_manifold_points(state, a, b, -tolerances.margin() / 2, points);
    if (points.empty()) return;
    const ManifoldPoint& point =
        *std::ranges::min_element(points, {}, [](const ManifoldPoint& p) { return p.now.gap; });
    Vec2 move = (moves_b ? -1 : 1) * point.now.gap * point.now.normal;
    // A thin body that lies exactly on a segment and is not leaving it could go to either side. It is put on
    // top.
    const bool either_side = state.bodies[a].has_thin_piece && state.bodies[b].has_thin_piece &&
                             point.now.gap < -0.999 * tolerances.skin;
    if (either_side && std::abs(point.closing) <= tolerances.creep_speed() && dot(move, state.gravity) > 0)
      move = -move;
    mover.path.motion.position = mover.path.motion.position + move;
    ++state.statistics.depenetrations;
    state.statistics.depenetration_distance += length(move);
  }
}

Prediction prediction_of(const Impact& hit, double now) {
  return {now + hit.t_safe, false, true, hit.features, hit.order};
}

/// Predicts for two bodies that touch now. A query for their first contact would return at once, so this
/// finds when they reach their greatest allowed depth, which is too late for an impact. A second query, over
/// the later half of that time, finds the true impact if they part and come back.
Prediction next_while_touching(WorldState& state, std::uint32_t a, std::uint32_t b, Query query) {
  const std::optional<double> too_deep_at =
      time_to_max_depth(state, a, query.a.motion, b, query.b.motion, query.settings.window.hi);
  if (!too_deep_at) return {};
  if (*too_deep_at == 0) throw Error(name_pair(a, b) + " are crushed together");
  query.settings.window = {*too_deep_at / 2, *too_deep_at};
  const Impact back = run_query(state, a, b, query);
  if (back.status == Status::hit && back.t_safe > *too_deep_at / 2) return prediction_of(back, state.now);
  return {state.now + *too_deep_at / 2, true};
}

}  // namespace

Prediction predict_contact(WorldState& state, std::uint32_t a, std::uint32_t b) {
  const WorldBody& first = state.bodies[a];
  const WorldBody& second = state.bodies[b];
  const double time = std::min(first.valid_until, second.valid_until) - state.now;
  if (!(time > 0) || (first.is_still() && second.is_still())) return {};
  const PairTolerances tolerances(first, second);
  Query query{{first.shape, first.path.from(state.now)},
              {second.shape, second.path.from(state.now)},
              {{0, time}, First::penetration, tolerances.skin}};
  const Motion& x = query.a.motion;
  const Motion& y = query.b.motion;
  const double lever = first.unbounded || second.unbounded ? length(y.position - x.position) : 0;
  const double speed = length(y.velocity - x.velocity) + time * length(y.acceleration - x.acceleration) +
                       osculate::detail::fastest_turning(x) * (first.bounding_radius + lever) +
                       osculate::detail::fastest_turning(y) * (second.bounding_radius + lever);
  // The bracket must be narrow enough for the bodies to stop well within the contact margin.
  query.settings.tolerance = std::min(1e-9 * time, 1e-3 * tolerances.max_depth / speed);

  if (const auto filtered = osculate::detail::filter_convex(query)) {
    ++state.statistics.queries;
    if (filtered->is_miss) return {};
    if (filtered->is_hit && filtered->clear_until * speed > tolerances.margin())
      return {state.now + filtered->clear_until, false, true, filtered->features};
  }

  std::vector<ManifoldPoint> points;
  find_manifold_points(state, a, b, tolerances.margin(), points);
  if (std::ranges::any_of(
          points, [&](const ManifoldPoint& point) { return point.closing > 2 * tolerances.creep_speed(); }))
    return {state.now};
  if (!points.empty()) return next_while_touching(state, a, b, query);
  if (!(first.pieces.empty() && second.pieces.empty()) && !time_to_gap(first, second, query, tolerances.skin))
    return {};
  const Impact impact = run_query(state, a, b, query);
  if (impact.status == Status::miss) return {};
  if (impact.status == Status::hit && impact.t_safe * speed > tolerances.margin() / 2)
    return prediction_of(impact, state.now);
  return next_while_touching(state, a, b, query);
}

std::optional<double> time_to_max_depth(WorldState& state, std::uint32_t a, const Motion& of_a,
                                        std::uint32_t b, const Motion& of_b, double time) {
  const PairTolerances tolerances(state.bodies[a], state.bodies[b]);
  ++state.statistics.queries;
  // What is kept back covers the rounding of the paths as they are moved to start now.
  return time_to_gap(state.bodies[a], state.bodies[b],
                     {{state.bodies[a].shape, of_a}, {state.bodies[b].shape, of_b}, {{0, time}}},
                     (tolerances.skin > 0 ? 0.02 : -0.95) * tolerances.max_depth);
}

void prepare_start(WorldState& state, std::uint32_t a, std::uint32_t b) {
  const auto held = [&](std::uint32_t i) {
    const WorldBody& body = state.bodies[i];
    return Body{body.shape, sweep(body.path.pose(0), body.path.pose(0), body.mass.centre)};
  };
  const PairTolerances tolerances(state.bodies[a], state.bodies[b]);
  const double allowed = tolerances.max_depth / 2;
  if (!time_to_gap(state.bodies[a], state.bodies[b], {held(a), held(b)},
                   tolerances.skin > 0 ? tolerances.skin : -allowed))
    return;
  const Impact impact = run_query(state, a, b, {held(a), held(b), {.window = {0, 0}}});
  if (impact.status == Status::overlap && impact.depth > allowed)
    throw Error(name_pair(a, b) + " start " + format_number(impact.depth) + " deep in each other; at most " +
                format_number(allowed) + " is allowed");
  if (tolerances.skin > 0) move_out_of_skin(state, a, b);
}

std::string name_pair(std::uint32_t a, std::uint32_t b) {
  return "bodies " + std::to_string(a) + " and " + std::to_string(b);
}

std::string format_number(double x) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), x, std::chars_format::general, 6).ptr};
}

}  // namespace osculate::world::detail
