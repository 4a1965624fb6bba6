#include "ccd/rigid3d/motion/shared_spin.hpp"

#include <algorithm>

namespace osculate::detail::rigid3d {

// Rotations about one axis commute, so body 1 is left with the difference of the spins. The offset of the
// centres lies along the axis, and no turn about it changes that.
std::optional<RelativeMotion> without_shared_spin(const RelativeMotion& motion, space::Motion a,
                                                  space::Motion b) {
  const ExactVector& shared = motion.rotation[0].spin;
  const ExactVector& other = motion.rotation[1].spin;
  const auto is_along_axis = [&](const ExactVector& v) { return cross(shared, v).is_zero(); };
  if (dot(shared, other).sign() <= 0 || !is_along_axis(other) ||
      !std::ranges::all_of(motion.offset, is_along_axis))
    return std::nullopt;
  a.angular_velocity = {};
  b.angular_velocity = nearest(other - shared);
  // By Sterbenz's lemma, only spins that differ by more than a factor of 2 can round here.
  if (!(exact(b.angular_velocity) + shared - other).is_zero()) return std::nullopt;
  return RelativeMotion(ConstantSpin::of(a), ConstantSpin::of(b), motion.local_time);
}

}  // namespace osculate::detail::rigid3d
