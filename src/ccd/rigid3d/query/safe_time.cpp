#include "ccd/rigid3d/query/safe_time.hpp"

#include "ccd/rigid3d/gap/near_pairs.hpp"
#include "ccd/rigid3d/gap/separation.hpp"

#include <algorithm>

namespace osculate::detail::rigid3d {
namespace {

/// Whether the exact gap at `t` exceeds any rounding of the poses.
bool has_margin(const BodyPair& bodies, double t) {
  const MotionBounds motion_bounds = bodies.motion_bounds(bodies.local_time().local(t).enclosure());
  const double margin = bodies.pose_margin(t);
  return all_near_pairs(bodies, motion_bounds, margin, [&](PiecePair pair) {
    return bodies.are_spheres_apart(pair, motion_bounds, margin) ||
           Separation(bodies.pieces(pair), motion_bounds, bodies.budget()).gap().lo >
               above(range_of(bodies.clearance(pair).rounded).hi + margin);
  });
}

}  // namespace

double safe_time(const BodyPair& bodies, double start, double lo) {
  // The first step is about the time in which the margin is covered at a speed of the bodies' size for each
  // window. The later ones grow until one is enough.
  double step = std::max(0x1p-44 * (lo - start), DBL_TRUE_MIN);
  for (double t = lo; t > start; t = lo - step, step *= 8) {
    // A safe time is not worth losing the answer.
    if (bodies.budget().spent() > bodies.budget().limit() / 4 * 3) break;
    if (has_margin(bodies, t)) return t;
  }
  return start;
}

}  // namespace osculate::detail::rigid3d
