#pragma once

#include "numeric/simd/lanes.hpp"

#include <osculate/motion.hpp>

namespace osculate::detail {

/// A view of a motion that is known to be a quadratic translation with a constant rate of turning.
///
/// Code whose mathematics holds only for such a motion takes this type instead of a `Motion`. The only way to
/// get one is `of`, and `of` stops compiling when `Motion` gains a member. Whoever adds a kind of motion must
/// then make `of` return an optional, and the compiler lists each place that needs another way for that kind.
class ConstantSpin {
 public:
  /// The motion must outlive the view.
  OSCULATE_PORTABLE static ConstantSpin of(const Motion& motion) {
    [[maybe_unused]] const auto& [position, velocity, acceleration, angle, rate, centre] = motion;
    return ConstantSpin(motion);
  }

  // The first two are the values at t = 0, as is the angle.
  [[nodiscard]] OSCULATE_PORTABLE const Vec2& position() const { return motion_->position; }
  [[nodiscard]] OSCULATE_PORTABLE const Vec2& velocity() const { return motion_->velocity; }
  [[nodiscard]] OSCULATE_PORTABLE const Vec2& acceleration() const { return motion_->acceleration; }
  [[nodiscard]] OSCULATE_PORTABLE double angle() const { return motion_->angle; }
  /// In radians for each unit of time.
  [[nodiscard]] OSCULATE_PORTABLE double rate() const { return motion_->angular_velocity; }
  [[nodiscard]] OSCULATE_PORTABLE const Vec2& centre() const { return motion_->centre; }

 private:
  OSCULATE_PORTABLE explicit ConstantSpin(const Motion& motion) : motion_(&motion) {}

  const Motion* motion_;
};

}  // namespace osculate::detail
