#pragma once

// Each `Measure` in two forms: a Taylor model in doubles over a span of time, and the exact function. Both
// come from one formula, and differ only by a positive factor.

#include "ccd/rigid3d/gap/axis.hpp"
#include "ccd/rigid3d/gap/spin_polynomial.hpp"
#include "ccd/rigid3d/motion/motion_bounds.hpp"

namespace osculate::detail::rigid3d {

/// Contains the measure throughout the span, for a clearance that `clearance` contains.
[[nodiscard]] Interval estimate(const Measure& measure, const Pieces& pieces,
                                const MotionBounds& motion_bounds, const ScalarModel& clearance);

/// The vector n of an axis throughout the span, but pointing from body 0 to body 1.
[[nodiscard]] VectorModel direction_model(const Axis& axis, const Pieces& pieces,
                                          const MotionBounds& motion_bounds);

/// The normal of points and segments that meet on one line, and so have no axis: a unit vector across that
/// line.
[[nodiscard]] Vec3 across_line(const Pieces& pieces, const MotionBounds& motion_bounds);

[[nodiscard]] ScaledFunction exact_function(const Measure& measure, const Pieces& pieces,
                                            const RelativeMotion& motion, const Dyadic& clearance,
                                            BudgetMeter& budget);

/// A plane that is fixed in a body. Its normal may have any length but 0.
struct FixedPlane {
  int body;
  ExactVector normal;
  Vec3 through;
};

/// A point or a direction that is fixed in a body, or the point at which an edge of each body cross.
struct Location {
  enum class Kind : std::uint8_t { point, direction, crossing };

  [[nodiscard]] static Location of(int body, Vec3 point) { return {Kind::point, body, exact(point)}; }

  Kind kind = Kind::point;
  int body = 0;
  ExactVector vector{};
  std::array<std::array<Vec3, 2>, 2> edges{};  ///< For a crossing: the ends of each body's edge.
};

/// The height of a location above a plane, times a positive factor. @pre It is not fixed in the plane's body.
[[nodiscard]] Interval estimate_height(const FixedPlane& plane, const Location& location,
                                       const MotionBounds& motion_bounds);
[[nodiscard]] ScaledFunction exact_height(const FixedPlane& plane, const Location& location,
                                          const RelativeMotion& motion, BudgetMeter& budget);

/// Encloses the cores' gap along an axis at the local time `u`, with the thread's `Precision`.
/// @pre The axis has a direction then.
[[nodiscard]] Enclosure<Dyadic> precise_gap(const Axis& axis, const Pieces& pieces,
                                            const RelativeMotion& motion, const Dyadic& u,
                                            BudgetMeter& budget);

}  // namespace osculate::detail::rigid3d
