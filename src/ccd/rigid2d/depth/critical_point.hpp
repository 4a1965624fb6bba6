#pragma once

#include "ccd/rigid2d/depth/obstacle.hpp"

#include <memory>
#include <optional>

namespace osculate::detail {

/// A translation at which the distance from the origin can have a minimum, outside some obstacles: the point
/// of one border that is nearest to the origin, called its *foot*, or a point where two borders meet.
struct CriticalPoint {
  const Border* first = nullptr;
  const Border* second = nullptr;  ///< Null for a foot. It is a circle if `first` is.
  int branch = 1;                  ///< 1 or -1: which of the two points where a border meets a circle.
};

/// Where a critical point is, in doubles. Nothing if it is proved not to be on its borders. The error is
/// infinite if they are too nearly parallel to tell.
[[nodiscard]] std::optional<RoughMove> rough_move(CriticalPoint point, const MotionBounds& motion_bounds);

/// A translation in multiple precision, in the frame of body 0.
struct PreciseMove {
  Complex middle;
  Dyadic error;  ///< At least the distance from `middle` to the true translation.
  Dyadic least;  ///< With `most`, bounds on its length.
  Dyadic most;
  Complex heading;  ///< Its direction, of any length. That of a foot is accurate however short the move is.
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

  /// Nothing if the borders do not meet, or if they are parallel or concentric to two thirds of the
  /// precision. `size` is the scene's.
  [[nodiscard]] std::optional<PreciseMove> move_to(CriticalPoint point, double size);

 private:
  struct Cache;

  const BodyPair& bodies_;
  int bits_;
  std::unique_ptr<Cache> cache_;
};

}  // namespace osculate::detail
