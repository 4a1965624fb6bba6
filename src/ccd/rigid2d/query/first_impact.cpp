// The public `first_impact`: one body against a list, in the plane.

#include "ccd/rigid2d/advance/adapter.hpp"
#include "ccd/rigid2d/context/query_context.hpp"
#include "ccd/rigid2d/motion/kinematics.hpp"
#include "ccd/rigid2d/query/list_geometry.hpp"
#include "ccd/rigid2d/query/safe_time.hpp"
#include "ccd/rigid2d/query/toi.hpp"
#include "ccd/search/list_search.hpp"
#include "ccd/search/refusal.hpp"
#include "core/environment.hpp"

namespace osculate {
namespace detail {
namespace {

/// Whether the shape is a single polygon or half-plane. The slop's special rules for points and segments
/// never apply against such a shape.
bool is_one_solid(const Shape& shape) {
  const std::span<const Outline> outlines = ShapeData::of(shape).outlines();
  return outlines.size() == 1 && (outlines[0].form == Form::polygon || outlines[0].form == Form::half_plane);
}

/// Whether the filter proves that `b` is clear at `t`, by more than rounding can move the poses.
bool filter_proves_safe(const Body& a, const Body& b, const Settings& settings, double t) {
  const double margin = 2 * (pose_error(a, t) + pose_error(b, t));
  const double separation = above(settings.separation + margin);
  if (InThePlane::filter_proves_miss(a, b, {.window = {t, t}, .separation = separation})) return true;
  // Bodies that touch still have that room if they stay within a slop that is smaller by the margin.
  Settings shallower = settings;
  shallower.window.hi = t;
  shallower.slop = below(slop_of(settings) - margin);
  return shallower.slop > margin && (is_one_solid(a.shape) || is_one_solid(b.shape)) &&
         InThePlane::filter_proves_miss(a, b, shallower);
}

}  // namespace

void InThePlane::check_query(const Body& a, const Body& b, const Settings& settings) {
  detail::check_query(a, b, settings);
}

void InThePlane::check_other(const Body& a, const Body& b, Interval window) {
  if (ShapeData::of(a.shape).has_half_plane() && ShapeData::of(b.shape).has_half_plane())
    check_query(a, b, {window});
  check_motion(b.motion, window, "b");
}

// An upper bound on the distance of any point of the body from its centre's exact path, in any rounded
// pose up to the time `far`. It includes room for the rounding in `arrival_time`, which is less than
// `pose_error` in each of five places: the offset, the velocity, its direction, the two products, and the
// caller's own poses.
double InThePlane::bounding_radius(const Body& body, double far) {
  const ShapeData& shape = ShapeData::of(body.shape);
  if (shape.has_half_plane()) return infinity;
  return shape.reach() + shape.rounding() + taxicab(body.motion.centre) + 8 * pose_error(body, far);
}

double InThePlane::arrival_time(const Body& a, const Body& b, double reach, Interval window) {
  return detail::arrival_time(a.motion, b.motion, reach, window);
}

bool InThePlane::filter_proves_miss(const Body& a, const Body& b, const Settings& settings) {
  return !filter_until(a, b, settings, nullptr);
}

Impact InThePlane::solve(const Body& a, const Body& b, const Settings& settings, Method method) {
  return detail::solve(a, body_for_exact_stages(b), settings, method);
}

double InThePlane::safe_time(const Body& a, const Body& b, const Settings& settings, Method method,
                             double t) {
  if (method == Method::automatic && filter_proves_safe(a, b, settings, t)) return t;
  stop_if_asked();
  const Body lent = body_for_exact_stages(b);
  BudgetMeter budget = budget_for(settings);
  QueryContext context(a, lent, settings, settings.window.lo, budget);
  const BodyPair* const only = &context.bodies();
  return detail::safe_time({&only, 1}, settings.window.lo, t);
}

// A body, for the exact stages. Those stages cache `ConvexPieces` in each shape that they read, which
// take several times the memory of a small shape. So after the first few, small shapes are passed as
// temporary copies.
Body InThePlane::body_for_exact_stages(const Body& b) {
  constexpr std::size_t most_cached_shapes = 256;
  constexpr std::size_t small = 16;
  const std::span<const Part> parts = b.shape.parts();
  if (++exact_bodies_ <= most_cached_shapes || parts.size() > 1 || parts[0].vertices.size() > small)
    return {ShapeData::borrow(b.shape), b.motion};
  return {Shape(std::vector(parts.begin(), parts.end())), b.motion};
}

}  // namespace detail

FirstImpact first_impact(const Body& a, std::span<const Body> others, const Settings& settings,
                         Method method) {
  const detail::DefaultEnvironment environment;
  return detail::search_list<detail::InThePlane>(a, others, settings, method);
}

}  // namespace osculate
