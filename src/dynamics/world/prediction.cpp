#include "dynamics/world/prediction.hpp"

#include "ccd/rigid2d/motion/kinematics.hpp"
#include "ccd/rigid2d/query/partial_queries.hpp"
#include "dynamics/world/contact_manifold.hpp"

#include <osculate/distance.hpp>
#include <osculate/events.hpp>

namespace osculate::world::detail {
namespace {

using osculate::detail::ShapeData;

/// `time_to_gap` over all pairs of convex pieces, which is far faster than one query of the whole bodies with
/// a slop.
/// @pre The gap is positive if the bodies need a skin, since a thin piece can cross another without any
/// depth.
std::optional<double> time_to_gap_of_pieces(const WorldBody& a, const WorldBody& b, const Query& query,
                                            double gap) {
  if (a.pieces.empty() && b.pieces.empty()) return time_to_gap(query, gap);
  double least = never;
  osculate::detail::for_each_near_piece_pair(
      query.a, query.b, query.settings.window, std::max(gap, 0.0), [&](PiecePair pair) {
        const Query convex{{ShapeData::borrow(a.piece(pair[0])), query.a.motion},
                           {ShapeData::borrow(b.piece(pair[1])), query.b.motion},
                           query.settings};
        least = std::min(least, time_to_gap(convex, gap).value_or(never));
      });
  return least < never ? std::optional(least) : std::nullopt;
}

/// Two bodies on their present paths, from now until one of the paths ends.
class PathPair {
 public:
  PathPair(const WorldState& state, std::uint32_t a, std::uint32_t b, Tally& tally)
      : state_(state),
        a_(a),
        b_(b),
        first_(state.bodies[a]),
        second_(state.bodies[b]),
        tolerances_(first_, second_),
        tally_(tally),
        time_(first_.is_still() && second_.is_still()
                  ? 0
                  : std::min(first_.valid_until, second_.valid_until) - state.now),
        query_{{ShapeData::borrow(first_.shape), first_.path.from(state.now)},
               {ShapeData::borrow(second_.shape), second_.path.from(state.now)},
               {{0, time_}, First::penetration, tolerances_.skin}} {
    const Motion& x = query_.a.motion;
    const Motion& y = query_.b.motion;
    const double lever = first_.unbounded || second_.unbounded ? length(y.position - x.position) : 0;
    speed_ = length(y.velocity - x.velocity) + time_ * length(y.acceleration - x.acceleration) +
             osculate::detail::fastest_turning(x) * (first_.bounding_radius + lever) +
             osculate::detail::fastest_turning(y) * (second_.bounding_radius + lever);
    // The bracket must be narrow enough for the bodies to stop well within the contact margin.
    query_.settings.tolerance = std::min(1e-9 * time_, 1e-3 * tolerances_.max_depth / speed_);
  }

  Prediction next_contact() {
    if (!(time_ > 0)) return {};
    if (const auto filtered = osculate::detail::filter_convex(query_)) {
      ++tally_.queries;
      if (filtered->is_miss) return {};
      if (filtered->is_hit && filtered->clear_until * speed_ > tolerances_.margin())
        return {state_.now + filtered->clear_until, false, true, filtered->features};
    }

    std::vector<ManifoldPoint> points;
    find_manifold_points(PosedBody::of(state_, a_), PosedBody::of(state_, b_), tolerances_.margin(), points);
    const auto closes = [&](const ManifoldPoint& point) {
      return point.closing > 2 * tolerances_.creep_speed();
    };
    if (std::ranges::any_of(points, closes)) return {state_.now};
    if (!points.empty()) return next_while_touching();
    if (!(first_.pieces.empty() && second_.pieces.empty()) &&
        !time_to_gap_of_pieces(first_, second_, query_, tolerances_.skin))
      return {};
    const Impact impact = run();
    if (impact.status == Status::miss) return {};
    if (impact.status == Status::hit && impact.t_safe * speed_ > tolerances_.margin() / 2)
      return prediction_of(impact);
    return next_while_touching();
  }

  double next_touch() {
    if (!(time_ >= 0)) return never;
    query_.settings.first = First::contact;
    query_.settings.separation = 0;
    const Impact impact = run();
    return impact.status == Status::miss ? never : state_.now + impact.t.hi;
  }

  double next_parting() {
    if (!(time_ >= 0) || depth_now() > speed_ * time_) return never;
    query_.settings.separation = tolerances_.max_depth;
    ++tally_.queries;
    const Timeline timeline = find_events(query_);
    if (timeline.error) refuse(*timeline.error);
    if (timeline.initial == State::apart) return state_.now;
    const auto parting =
        std::ranges::find(timeline.events, Transition::exiting, &osculate::Event::transition);
    return parting == timeline.events.end() ? never : state_.now + parting->t.hi;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw Error("the query of " + state_.name(a_, b_) + " was refused: " + cause);
  }

  Impact run() {
    ++tally_.queries;
    Impact impact = time_of_impact(query_);
    if (impact.status == Status::error) refuse(impact.message);
    return impact;
  }

  [[nodiscard]] Prediction prediction_of(const Impact& hit) const {
    return {state_.now + hit.t_safe, false, true, hit.features, hit.order};
  }

  /// A query for the first contact of two bodies that touch now would return at once. So this finds when they
  /// reach their greatest allowed depth, which is too late for an impact. A second query, over the later half
  /// of that time, finds the true impact if they part and come back.
  Prediction next_while_touching() {
    ++tally_.queries;
    const std::optional<double> too_deep_at =
        time_to_gap_of_pieces(first_, second_, query_, tolerances_.skin - tolerances_.room());
    if (!too_deep_at) return {};
    if (*too_deep_at == 0) {
      state_.check_rounding(first_.fixed ? b_ : a_);
      throw Error(state_.name(a_, b_) + " are crushed together");
    }
    query_.settings.window = {*too_deep_at / 2, *too_deep_at};
    const Impact back = run();
    if (back.status == Status::hit && back.t_safe > *too_deep_at / 2) return prediction_of(back);
    return {state_.now + *too_deep_at / 2, true};
  }

  /// The depth of the deepest two convex pieces, or 0. The bodies cannot part before they have moved so far.
  [[nodiscard]] double depth_now() const {
    const PosedBody a = PosedBody::of(state_, a_);
    const PosedBody b = PosedBody::of(state_, b_);
    double depth = 0;
    osculate::detail::for_each_near_piece_pair(a.held(), b.held(), {0, 0}, 0, [&](PiecePair pieces) {
      depth = std::max(depth, -AxisSearch(a, b, pieces).widest().gap - tolerances_.skin);
    });
    return depth;
  }

  const WorldState& state_;
  std::uint32_t a_;
  std::uint32_t b_;
  const WorldBody& first_;
  const WorldBody& second_;
  PairTolerances tolerances_;
  Tally& tally_;
  double time_;
  double speed_ = 0;  ///< A bound on the speed of one body's points relative to the other's.
  Query query_;
};

}  // namespace

Prediction predict_contact(const WorldState& state, std::uint32_t a, std::uint32_t b, Tally& tally) {
  return PathPair(state, a, b, tally).next_contact();
}

double predict_overlap_change(const WorldState& state, std::uint32_t a, std::uint32_t b, Tally& tally) {
  PathPair pair(state, a, b, tally);
  return state.overlap(a, b) ? pair.next_parting() : pair.next_touch();
}

std::optional<double> time_to_gap(const Query& convex, double gap) {
  if (const auto filtered = osculate::detail::filter_convex_to_gap(
          convex.a.shape, convex.a.motion, convex.b.shape, convex.b.motion, convex.settings.window, gap)) {
    if (filtered->is_miss) return std::nullopt;
    if (filtered->clear_until > 0) return filtered->clear_until;
  }
  // A query's slop is counted from the depth at the start, so that depth is measured first.
  Query query{convex.a, convex.b, {convex.settings.window, First::contact, std::max(gap, 0.0)}};
  if (gap < 0) {
    query.settings.first = First::penetration;
    query.settings.slop = std::min(gap_at(query.a, query.b, 0).value.lo, 0.0) - gap;
    if (!(query.settings.slop > 0)) return 0;
  }
  const Impact impact = time_of_impact(query);
  if (impact.status == Status::error) throw Error("a query was refused: " + impact.message);
  return impact.status == Status::miss ? std::nullopt : std::optional(impact.t.lo);
}

std::optional<double> excess_depth(const WorldBody& a, const WorldBody& b, double now) {
  const auto held = [&](const WorldBody& body) {
    return Body{body.shape, sweep(body.path.pose(now), body.path.pose(now), body.mass.centre)};
  };
  const PairTolerances tolerances(a, b);
  const double allowed = tolerances.max_depth / 2;
  const Query query{held(a), held(b), {.window = {0, 0}}};
  if (!time_to_gap_of_pieces(a, b, {query.a, query.b}, tolerances.skin > 0 ? tolerances.skin : -allowed))
    return std::nullopt;
  const Impact impact = time_of_impact(query);
  if (impact.status == Status::error) throw Error("a query was refused: " + impact.message);
  return impact.status == Status::overlap && impact.depth > allowed ? std::optional(impact.depth)
                                                                    : std::nullopt;
}

}  // namespace osculate::world::detail
