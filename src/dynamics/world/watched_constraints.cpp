#include "dynamics/world/watched_constraints.hpp"

#include "dynamics/world/impact.hpp"

namespace osculate::world::detail {

Constraints WatchedConstraints::divide(double h) {
  const double fall = h * length(island_.state.settings.gravity);
  // An impact that moves nothing by more than a few bounds need not be timed.
  const auto is_gentle = [&](double gap, double closing) {
    return island_.is_large() ||
           (gap <= 4 * island_.max_depth && (std::max(closing, 0.0) + fall) * h <= 4 * island_.max_depth);
  };
  Constraints solved;
  solved.reserve(2 * island_.points.size() + 3 * island_.joints.size());
  for (std::uint32_t k = 0; k < island_.points.size(); ++k) {
    const Island::Point& point = island_.points[k];
    const double closing =
        island_.is_large() ? point.closing : -dot(point.now.normal, island_.velocity(point));
    if (island_.touches(point) ||
        (is_gentle(point.now.gap, closing) && !bounces(island_, island_.pairs[point.pair], closing + fall))) {
      add_contact(island_, k, solved);
    } else {
      watched_.push_back({Law::contact, 0, k});
    }
  }
  add_joint_rules(island_, solved, [&](const Constraint& constraint, const MeasuredRow& row) {
    if (constraint.law != Law::limit || row.value <= margin_for(island_.max_depth) ||
        is_gentle(row.value, -row.rate(island_.twists)))
      return true;
    watched_.push_back(constraint);
    return false;
  });
  measure(island_, watched_, island_.frames, starts_);
  return solved;
}

double WatchedConstraints::time_to_first_impact() const {
  double time = never;
  for (const MeasuredRow& row : starts_) {
    if (const double closing = -row.rate(island_.twists); closing > 0)
      time = std::min(time, row.value / closing);
  }
  return time;
}

// Each gap is taken as the parabola with its value and slope at the start, and its value at the end.
double WatchedConstraints::fraction_before_impact(double h, const Frames& ends) {
  measure(island_, watched_, ends, at_end_);
  double fraction = 1;
  for (std::size_t i = 0; i < watched_.size(); ++i) {
    const double start = starts_[i].value;
    const double slope = h * starts_[i].rate(island_.twists);
    const double curve = at_end_[i].value - start - slope;
    const double least =
        2 * curve > -slope && slope < 0 ? start - slope * slope / (4 * curve) : at_end_[i].value;
    if (least >= -room_of(island_, watched_[i]) / 8) continue;
    const double root = 2 * start / (std::sqrt(std::max(slope * slope - 4 * curve * start, 0.0)) - slope);
    fraction = std::min({fraction, root, 1 - 1e-12});
  }
  return std::max(fraction, 1e-6);
}

}  // namespace osculate::world::detail
