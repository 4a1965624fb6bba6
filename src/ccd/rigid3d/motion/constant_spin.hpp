#pragma once

#include "numeric/simd/lanes.hpp"

#include <osculate/space/motion.hpp>

namespace osculate::detail::rigid3d {

/// A view of a motion that is known to be a quadratic translation with a constant spin. As in the plane, code
/// that is right only for such a motion takes this type, and `of` stops compiling when `Motion` gains a
/// member.
class ConstantSpin {
 public:
  /// The motion must outlive the view.
  OSCULATE_SHARED static ConstantSpin of(const space::Motion& motion) {
    [[maybe_unused]] const auto& [position, velocity, acceleration, orientation, spin, centre] = motion;
    return ConstantSpin(motion);
  }

  // The position, the velocity and the orientation are the values at t = 0.
  [[nodiscard]] OSCULATE_SHARED const Vec3& position() const { return motion_->position; }
  [[nodiscard]] OSCULATE_SHARED const Vec3& velocity() const { return motion_->velocity; }
  [[nodiscard]] OSCULATE_SHARED const Vec3& acceleration() const { return motion_->acceleration; }
  [[nodiscard]] OSCULATE_SHARED const space::Quaternion& orientation() const { return motion_->orientation; }
  /// The angular velocity, in the world.
  [[nodiscard]] OSCULATE_SHARED const Vec3& spin() const { return motion_->angular_velocity; }
  [[nodiscard]] OSCULATE_SHARED const Vec3& centre() const { return motion_->centre; }

 private:
  OSCULATE_SHARED explicit ConstantSpin(const space::Motion& motion) : motion_(&motion) {}

  const space::Motion* motion_;
};

}  // namespace osculate::detail::rigid3d
