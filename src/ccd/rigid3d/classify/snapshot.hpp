#pragma once

// The exact signs and leading Taylor terms of measures at one instant.

#include "ccd/rigid3d/gap/body_pair.hpp"
#include "ccd/search/states.hpp"

#include <map>
#include <optional>

namespace osculate::detail::rigid3d {

/// Two bodies at one exact instant. It decides signs in doubles where it can, and exactly where it cannot.
class Snapshot {
 public:
  Snapshot(BodyPair& bodies, Instant& instant)
      : bodies_(bodies), instant_(instant), motion_bounds_(bodies.motion_bounds(instant.bounds())) {}

  [[nodiscard]] BodyPair& bodies() const { return bodies_; }
  [[nodiscard]] const MotionBounds& motion_bounds() const { return motion_bounds_; }

  [[nodiscard]] int sign(const Measure& measure, Side side) { return sign_on(leading_term(measure), side); }

  /// 1 if a location is in front of a plane on that side of the instant, -1 if it is behind, and otherwise 0.
  [[nodiscard]] int side_of(const FixedPlane& plane, const Location& location, Side side);

  /// Whether the axis has a direction on that side. Parallel edges give none, and nor do points that
  /// coincide.
  [[nodiscard]] bool has_direction(const Axis& axis, Side side);
  /// Whether both features are extreme along the axis on that side.
  [[nodiscard]] bool is_supported(const Axis& axis, Side side);
  [[nodiscard]] bool is_valid(const Axis& axis, Side side) {
    return has_direction(axis, side) && is_supported(axis, side);
  }

  /// The leading term of the axis's gap less the clearance. Its `sign` is the sign on that side.
  /// @pre The axis has a direction on that side.
  [[nodiscard]] TaylorTerm gap_term(const Axis& axis, Side side);

  /// The most by which `normal` can be off.
  static constexpr double normal_error = 0x1p-28;
  /// Whether two results of `normal` may stand for one direction.
  [[nodiscard]] static bool is_same_normal(Vec3 a, Vec3 b) { return length(a - b) < 2 * normal_error; }
  /// The unit vector along the axis, in the world and from body 0 to body 1. If the axis has no direction at
  /// the instant, it is the limit from that side. @pre The axis has a direction on that side.
  [[nodiscard]] Vec3 normal(const Axis& axis, Side side);

  /// Set if any sign was taken as zero without proof: a bound on the gaps that were.
  [[nodiscard]] std::optional<double> depth_bound() const { return depth_bound_; }

 private:
  /// Its size is that of the measure with unit vectors for its directions.
  [[nodiscard]] TaylorTerm leading_term(const Measure& measure);
  [[nodiscard]] TaylorTerm leading_term(const ScaledFunction& function);
  [[nodiscard]] Vec3 precise_normal(const Axis& axis, Side side);
  void note_doubt(const TaylorTerm& term, double log_divisor);

  BodyPair& bodies_;
  Instant& instant_;
  MotionBounds motion_bounds_;
  std::map<Measure, TaylorTerm> terms_;
  std::optional<double> depth_bound_;
};

}  // namespace osculate::detail::rigid3d
