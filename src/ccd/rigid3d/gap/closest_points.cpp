#include "ccd/rigid3d/gap/closest_points.hpp"

#include "ccd/rigid3d/gap/near_pairs.hpp"
#include "ccd/rigid3d/gap/node_core.hpp"

namespace osculate::detail::rigid3d {

ClosestPoints closest_points(const BodyPair& bodies) {
  const MotionBounds now = bodies.motion_bounds({0, 0});
  const auto cores_of = [&](PiecePair pair) {
    return NodeCores{NodeCore(bodies.shape(0), pair[0]), NodeCore(bodies.shape(1), pair[1])};
  };
  PiecePair nearest{};
  Vec3 guess;
  double distance = infinity;
  all_near_pairs(bodies, now, distance, [&](PiecePair pair) {
    const NodeCores cores = cores_of(pair);
    const CoreDistance found = distance_of(cores, now, guess, bodies.budget());
    if (const double here = found.apart - (cores[0].radius() + cores[1].radius()); here < distance)
      std::tie(nearest, guess, distance) = std::tuple(pair, found.normal, here);
    return distance > 0;
  });

  const NodeCores cores = cores_of(nearest);
  const std::array radii{cores[0].radius(), cores[1].radius()};
  std::array<Vec3, 2> on_cores;
  const CoreDistance found = distance_of(cores, now, guess, bodies.budget(), &on_cores);
  // Over this span, the slope of a point's model is its velocity in local time.
  const MotionBounds moving = bodies.motion_bounds({-1, 1});
  const std::array points{moving.point(0, on_cores[0]), moving.point(1, on_cores[1])};
  const double scene = taxicab(points[0].value) + taxicab(points[1].value) + radii[0] + radii[1];
  return {
      nearest,
      {.distance = distance,
       .rate = std::ldexp(dot(found.normal, points[1].slope - points[0].slope), -bodies.local_time().scale()),
       .noise = 4 * roundoff * scene,
       .points = on_rounded_parts<Vec3>({now.origin() + points[0].value, now.origin() + points[1].value},
                                        found.normal, found.apart, radii)}};
}

}  // namespace osculate::detail::rigid3d
