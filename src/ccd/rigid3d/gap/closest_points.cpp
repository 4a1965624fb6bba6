#include "ccd/rigid3d/gap/closest_points.hpp"

#include "ccd/rigid3d/gap/node_core.hpp"

namespace osculate::detail::rigid3d {

ClosestPoints closest_points(const BodyPair& bodies) {
  const MotionBounds now = bodies.motion_bounds({0, 0});
  const auto cores_of_pieces = [&](PiecePair pair) {
    return NodeCores{NodeCore(bodies.shape(0), pair[0]), NodeCore(bodies.shape(1), pair[1])};
  };
  PiecePair nearest{};
  Vec3 guess;
  double least = infinity;
  all_near_pairs(bodies, now, least, [&](PiecePair pair) {
    const NodeCores both = cores_of_pieces(pair);
    const CoreDistance next = core_distance(both, now, guess, bodies.budget());
    if (const double here = next.apart - (both[0].radius() + both[1].radius()); here < least)
      std::tie(nearest, guess, least) = std::tuple(pair, next.normal, here);
    return least > 0;
  });

  const NodeCores cores = cores_of_pieces(nearest);
  const std::array radii{cores[0].radius(), cores[1].radius()};
  std::array<Vec3, 2> on_cores;
  const CoreDistance found = core_distance(cores, now, guess, bodies.budget(), &on_cores);
  // Over this span, the slope of a point's model is its velocity in local time.
  const MotionBounds moving = bodies.motion_bounds({-1, 1});
  const std::array points{moving.point(0, on_cores[0]), moving.point(1, on_cores[1])};
  const double scene = taxicab(points[0].value) + taxicab(points[1].value) + radii[0] + radii[1];
  return {
      nearest,
      {.distance = found.apart - (radii[0] + radii[1]),
       .most_distance = above(above(found.apart + found.error) - below(radii[0] + radii[1])),
       .rate = std::ldexp(dot(found.normal, points[1].slope - points[0].slope), -bodies.local_time().scale()),
       .noise = 4 * roundoff * scene,
       .points = on_rounded_parts<Vec3>({now.origin() + points[0].value, now.origin() + points[1].value},
                                        found.normal, found.apart, radii)}};
}

}  // namespace osculate::detail::rigid3d
