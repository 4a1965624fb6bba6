// The public `clearance` and `path_clearance`, in the plane.

#include "ccd/rigid2d/classify/contact_classifier.hpp"
#include "ccd/rigid2d/context/query_context.hpp"
#include "ccd/rigid2d/gap/closest_points.hpp"
#include "ccd/rigid2d/motion/kinematics.hpp"
#include "ccd/rigid2d/query/toi.hpp"
#include "ccd/search/clearance_search.hpp"

namespace osculate::detail {
namespace {

/// What `ClearanceSearch` needs to know of bodies in the plane.
struct PlaneGeometry {
  using Vector = Vec2;
  using Shape = osculate::Shape;
  using Pose = osculate::Pose;
  using Motion = osculate::Motion;
  using Body = osculate::Body;

  static void check_query(const Body& a, const Body& b, const Settings& settings) {
    detail::check_query(a, b, settings);
  }

  // A capsule around capsules can be twice as large as the shape.
  static double size_of(const Shape& shape) {
    const ConvexPieces& pieces = ShapeData::of(shape).convex_pieces();
    double size = ShapeData::of(shape).rounding();
    for (const std::uint32_t root : pieces.piece_roots) {
      const Node& node = pieces.nodes[root];
      if (!node.half_plane) size = std::max({size, node.length / 4, node.bound.thickness / 4});
    }
    return size;
  }

  static double turning_of(const Motion& motion) { return fastest_turning(motion); }

  static ProximitySample<Vec2> sample(const Body& a, const Body& b, double t, BudgetMeter& budget) {
    budget.spend(20);
    const BodyPair bodies(a, b, {t, 0}, 0, budget);
    const MotionBounds now = bodies.motion_bounds({0, 0});
    ProximitySample<Vec2> found = closest_points(bodies, nearest_pairs(bodies, now, infinity).front(), now);
    found.t = t;
    return found;
  }

  // The bound in doubles is too wide for bodies that are far apart for their size. The exact gap of the
  // nearest features is a bound too, if they are two vertices. If they are a vertex at the height h and an
  // edge whose end it overhangs by e, they are at most h + min(e, e²/h) apart.
  static double most_distance(const Body& a, const Body& b, double t, BudgetMeter& budget) {
    BodyPair bodies(a, b, {t, 0}, 0, budget);
    const MotionBounds now = bodies.motion_bounds({0, 0});
    const auto [pair, rounded, features] = nearest_pairs(bodies, now, infinity).front();
    const Interval gap = bodies.gap(features).derivatives(0, 0)[0];
    if (!(gap.lo > 0)) return rounded.hi;
    double overhang = 0;
    if (features.kind == FeaturePair::Kind::height &&
        bodies.piece(pair, features.owner).form != Form::half_plane) {
      for (const FeaturePair::Kind end : {FeaturePair::Kind::past_start, FeaturePair::Kind::before_end})
        overhang = std::max(overhang, -bodies.estimate(features.as(end), now).lo);
    }
    return std::min(rounded.hi, above(gap.hi + inflated(overhang * std::min(1.0, overhang / gap.lo))));
  }

  static FirstTouch first_touch(const Body& a, const Body& b, const Settings& settings, Method method,
                                BudgetMeter& budget) {
    const std::optional<double> clear_until =
        method == Method::spectral ? settings.window.lo : filter_until(a, b, settings, nullptr);
    if (!clear_until) return {};
    QueryContext context(a, b, settings, *clear_until, budget);
    context.skip_repeats();
    return scan_for_touch<ContactClassifier>(context);
  }

  /// `first_touch` is already cheap for any separation.
  static bool filter_proves_level(const Body& /*a*/, const Body& /*b*/, Interval /*span*/, double /*level*/,
                                  const std::function<void(double)>& /*on_dip*/, BudgetMeter& /*budget*/) {
    return false;
  }

  /// The convex pieces fill a polygon, so `sample` sees all of it.
  static std::optional<Vec2> enclosed_point(const Body& /*a*/, const Body& /*b*/, double /*t*/,
                                            BudgetMeter& /*budget*/) {
    return std::nullopt;
  }
};

}  // namespace
}  // namespace osculate::detail

namespace osculate {

ClosestApproach<Vec2> clearance(const Query& query, Method method) {
  return detail::clearance_of_pair<detail::PlaneGeometry>(query, method);
}

ClosestApproach<Vec2> clearance(const Body& a, std::span<const Body> others, const Settings& settings,
                                Method method) {
  return detail::clearance_of_list<detail::PlaneGeometry>(a, others, settings, method);
}

ClosestApproach<Vec2> path_clearance(const Shape& shape, std::span<const Pose> poses,
                                     std::span<const Body> obstacles, double separation, Vec2 centre) {
  return detail::clearance_of_path<detail::PlaneGeometry>(shape, poses, obstacles, separation, centre);
}

}  // namespace osculate
