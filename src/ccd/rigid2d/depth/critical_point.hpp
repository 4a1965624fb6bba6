#pragma once

// The critical points among obstacles, which are the candidates for a minimum translation. They are computed
// in doubles or in multiple precision.

#include "ccd/rigid2d/depth/obstacle.hpp"

#include <memory>
#include <optional>

namespace osculate::detail {

/// A translation at which the distance from the origin can have a local minimum outside some obstacles. It is
/// either the *foot* of one border, its point nearest to the origin, or a point where two borders meet.
struct CriticalPoint {
  const Border* first = nullptr;
  const Border* second = nullptr;  ///< Null for a foot. If `first` is a circle, so is this.
  int branch = 1;                  ///< 1 or -1: which of the two points where a border meets a circle.
};

/// A critical point in doubles, or `nullopt` if it is proved not to be on its borders. The error is infinite
/// if the borders are too nearly parallel to tell.
[[nodiscard]] std::optional<RoughMove> rough_move(CriticalPoint point, const MotionBounds& motion_bounds);

/// A translation in multiple precision, in the frame of body 0.
struct PreciseMove {
  Complex middle;
  Dyadic error;  ///< An upper bound on the distance from `middle` to the true translation.
  Dyadic least;  ///< `least` and `most` bound the translation's length.
  Dyadic most;
  /// Its direction, of any length. For a foot it is accurate however short the translation is.
  Complex heading;
  Complex opening;  ///< The sum of its borders' unit normals, which points away from all of them.
};

/// Computes critical points in interval arithmetic, at one instant and one precision.
class PreciseBorders {
 public:
  PreciseBorders(const BodyPair& bodies, const Dyadic& u, int bits);
  PreciseBorders(const PreciseBorders&) = delete;
  PreciseBorders(PreciseBorders&&) = delete;
  PreciseBorders& operator=(const PreciseBorders&) = delete;
  PreciseBorders& operator=(PreciseBorders&&) = delete;
  ~PreciseBorders();

  /// A critical point, or `nullopt` if its borders do not meet, or are parallel or concentric to two thirds
  /// of the precision. `size` is the size of the scene.
  [[nodiscard]] std::optional<PreciseMove> move_to(CriticalPoint point, double size);

 private:
  struct Cache;

  const BodyPair& bodies_;
  int bits_;
  std::unique_ptr<Cache> cache_;
};

}  // namespace osculate::detail
