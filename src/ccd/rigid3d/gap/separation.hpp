#pragma once

// A good separating direction for two convex pieces, and proved bounds on their gap along it.

#include "ccd/rigid3d/gap/axis.hpp"
#include "ccd/rigid3d/motion/motion_bounds.hpp"
#include "core/budget.hpp"

#include <vector>

namespace osculate::detail::rigid3d {

/// The gap of two cores along a direction that is fixed in one of them. It is never more than their signed
/// distance.
class Separation {
 public:
  /// Chooses the direction for the middle of the span. The choice needs no proof, since any is sound.
  /// Body 1 is first moved by `shift`, in the world.
  Separation(const Pieces& pieces, const MotionBounds& motion_bounds, BudgetMeter& budget, Vec3 shift = {});
  /// The same pieces along a unit vector in the world, from body 0 to body 1. A half-space keeps its own
  /// normal.
  [[nodiscard]] Separation along(Vec3 normal) const;

  /// Contains the gap along the direction throughout the span.
  [[nodiscard]] Interval gap() const { return gap_; }
  /// At least the distance of the cores throughout the span. It is 0 for a half-space, whose `gap` is
  /// exact.
  [[nodiscard]] double most_distance() const { return most_distance_; }
  /// In the world, from body 0 to body 1.
  [[nodiscard]] Vec3 normal() const;

  /// The vertices of a body's piece that may be within `depth` of its extreme one along the direction.
  [[nodiscard]] std::vector<std::uint32_t> cap(int body, double depth) const;

 private:
  void measure_gap();

  Pieces pieces_;
  const MotionBounds* motion_bounds_;
  BudgetMeter* budget_;
  Vec3 shift_;
  int owner_;
  Vec3 direction_;  ///< In the owner's frame, towards the other body.
  Interval gap_;
  double most_distance_ = 0;
};

/// At least how far the vertices of a piece get, in the span, from where they are at its middle.
[[nodiscard]] double travel_of(const Polytope& piece, int body, const MotionBounds& motion_bounds);

}  // namespace osculate::detail::rigid3d
