#include "ccd/rigid2d/gap/feature_gap.hpp"
#include "ccd/rigid2d/motion/kinematics.hpp"
#include "ccd/rigid2d/shape/predicates.hpp"
#include "ccd/search/input_checks.hpp"
#include "core/environment.hpp"
#include "numeric/rounding.hpp"
#include "roots/exact/exp_poly_roots.hpp"

#include <osculate/gap.hpp>
#include <osculate/limits.hpp>

namespace osculate {

using namespace detail;

namespace {

/// The arguments of a `LinePointGap`, from which its function can be built in any local time.
struct Definition {
  Vec2 from;
  Vec2 to;
  Motion line_motion;
  Vec2 point;
  Motion point_motion;
  double radius;

  void check(Interval window) const {
    check_window(window);
    check_motion(line_motion, window, "the line");
    check_motion(point_motion, window, "the point");
  }

  [[nodiscard]] LocalTime local_time(Interval window) const {
    check(window);
    return LocalTime::for_window(window, fastest_turning(line_motion) + fastest_turning(point_motion));
  }

  [[nodiscard]] double size_at(double t) const {
    return size_of_terms(line_motion, std::max(length(from), length(to)), t) +
           size_of_terms(point_motion, length(point), t);
  }

  [[nodiscard]] FeatureGap build(const LocalTime& local_time) const {
    const Complex outward = exact(perpendicular(from)) - exact(perpendicular(to));
    const RelativeMotion motion(ConstantSpin::of(line_motion), ConstantSpin::of(point_motion), local_time);
    return FeatureGap::line_point(motion, 0, from, outward, point, radius);
  }
};

void check_request(int order, Interval span) {
  if (order < 0 || order > 1000) throw Error("the order of a derivative must be from 0 to 1000");
  check_window(span);
}

}  // namespace

struct LinePointGap::Data {
  Definition definition;
  FeatureGap gap;  ///< In the world's time. Only its methods in doubles are used, so threads may share it.
};

LinePointGap::LinePointGap(Vec2 from, Vec2 to, const Motion& line_motion, Vec2 point,
                           const Motion& point_motion, double radius) {
  const detail::DefaultEnvironment environment;
  for (const Vec2 v : {from, to, point}) check_number(v, "", "a coordinate");
  check_number(radius, "", "the radius");
  if (from == to) throw Error("a line needs two different points");
  const Definition definition{from, to, line_motion, point, point_motion, radius};
  definition.check({0, 0});
  data_ = std::make_shared<const Data>(Data{definition, definition.build({})});
}

Interval LinePointGap::derivative(int order, double t) const {
  const detail::DefaultEnvironment environment;
  check_request(order, {t, t});
  const Interval value = data_->gap.function()->derivative(order, t);
  if (std::isfinite(magnitude(value))) return data_->gap.as_length(value);
  // The angles are too large for doubles. Moving the origin of time to t reduces them exactly.
  const FeatureGap near = data_->definition.build({t, 0});
  return near.as_length(near.function()->derivative(order, 0));
}

double LinePointGap::bound(int order, Interval span) const {
  const detail::DefaultEnvironment environment;
  check_request(order, span);
  return data_->gap.as_length({0, data_->gap.function()->bound(order, span)}).hi;
}

LeadingTerm LinePointGap::classify(double t) const {
  const detail::DefaultEnvironment environment;
  BudgetMeter budget;
  Instant instant(0);
  const TaylorTerm term =
      data_->definition.build(data_->definition.local_time({t, t})).leading_term(instant, budget);
  return {term.order, term.sign};
}

std::optional<std::vector<GapRoot>> LinePointGap::roots(Interval window) const {
  const detail::DefaultEnvironment environment;
  const LocalTime local_time = data_->definition.local_time(window);
  const FeatureGap gap = data_->definition.build(local_time);
  if (gap.function()->is_zero()) return std::nullopt;
  BudgetMeter budget;
  Instant start(local_time.local(window.lo));
  Instant end(local_time.local(window.hi));
  std::vector<GapRoot> roots;
  for (Instant& root : find_roots(gap.function(), local_time.local(window), budget)) {
    if (compare(root, start, budget) < 0 || compare(root, end, budget) > 0) continue;
    const double size = data_->definition.size_at(local_time.world(root.bounds()).lo);
    roots.push_back(gap.describe(root, local_time, window, size, budget));
  }
  return roots;
}

}  // namespace osculate
