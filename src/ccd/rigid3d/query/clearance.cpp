// The public `clearance` and `path_clearance`, in space.

#include "ccd/rigid3d/advance/filter.hpp"
#include "ccd/rigid3d/classify/contact_classifier.hpp"
#include "ccd/rigid3d/context/query_context.hpp"
#include "ccd/rigid3d/depth/pair_gap.hpp"
#include "ccd/rigid3d/gap/closest_points.hpp"
#include "ccd/rigid3d/gap/level_proof.hpp"
#include "ccd/rigid3d/motion/kinematics.hpp"
#include "ccd/search/clearance_search.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// What `ClearanceSearch` needs to know of bodies in space.
struct SpaceGeometry {
  using Vector = Vec3;
  using Shape = space::Shape;
  using Pose = space::Pose;
  using Motion = space::Motion;
  using Body = space::Body;

  static void check_query(const Body& a, const Body& b, const Settings& settings) {
    rigid3d::check_query(a, b, settings);
  }

  static double size_of(const Shape& shape) {
    const ShapeData& data = ShapeData::of(shape);
    double size = data.rounding();
    for (const BoxNode& root : std::span(data.hierarchy().nodes).first(data.hierarchy().root_count))
      size = std::max({size, root.half.x, root.half.y, root.half.z});
    return size;
  }

  static double turning_of(const Motion& motion) { return fastest_turning(motion); }

  static ProximitySample<Vec3> sample(const Body& a, const Body& b, double t, BudgetMeter& budget) {
    budget.spend(40);
    ProximitySample<Vec3> found = closest_points(BodyPair(a, b, {.window = {t, t}}, budget)).sample;
    found.t = t;
    return found;
  }

  /// The gap of any one pair of pieces is such a bound.
  static double most_distance(const Body& a, const Body& b, double t, BudgetMeter& budget) {
    BodyPair bodies(a, b, {.window = {t, t}}, budget);
    Instant instant(0);
    Snapshot now(bodies, instant);
    const Precision precision(first_bits, budget);
    return gap_of_pair(now, closest_points(bodies).pair, 0).gap.in_doubles().hi;
  }

  static FirstTouch first_touch(const Body& a, const Body& b, const Settings& settings, Method method,
                                BudgetMeter& budget) {
    space::Impact impact;
    const std::optional<double> clear_until =
        method == Method::spectral ? settings.window.lo : run_filter(a, b, settings, impact);
    if (!clear_until) return {impact.status, impact.t};
    QueryContext context(a, b, settings, *clear_until, budget);
    return scan_for_touch<ContactClassifier>(context);
  }

  static bool filter_proves_level(const Body& a, const Body& b, Interval span, const double& level,
                                  const std::function<void(double)>& on_dip, BudgetMeter& budget) {
    return proves_level(BodyPair(a, b, {.window = span}, budget), span, level, on_dip);
  }

  /// Surfaces that are apart can belong to bodies that overlap, if a solid mesh holds a whole shell.
  static std::optional<Vec3> enclosed_point(const Body& a, const Body& b, double t, BudgetMeter& budget) {
    for (const auto& [inner, outer] : {std::pair(&a, &b), std::pair(&b, &a)}) {
      if (!ShapeData::of(outer->shape).has_solid_mesh()) continue;
      for (const Vec3 vertex : ShapeData::of(inner->shape).one_point_of_each_part(PointOfPart::vertex)) {
        const Body point{Shape::point(vertex), inner->motion};
        if (first_touch(point, *outer, {.window = {t, t}}, Method::spectral, budget).status != Status::miss)
          return point_at(inner->motion, vertex, t);
      }
    }
    return std::nullopt;
  }
};

}  // namespace
}  // namespace osculate::detail::rigid3d

namespace osculate::space {

using detail::rigid3d::SpaceGeometry;

ClosestApproach<Vec3> clearance(const Query& query, Method method) {
  return detail::clearance_of_pair<SpaceGeometry>(query, method);
}

ClosestApproach<Vec3> clearance(const Body& a, std::span<const Body> others, const Settings& settings,
                                Method method) {
  return detail::clearance_of_list<SpaceGeometry>(a, others, settings, method);
}

ClosestApproach<Vec3> path_clearance(const Shape& shape, std::span<const Pose> poses,
                                     std::span<const Body> obstacles, double separation, Vec3 centre) {
  return detail::clearance_of_path<SpaceGeometry>(shape, poses, obstacles, separation, centre);
}

}  // namespace osculate::space
