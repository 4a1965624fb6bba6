#include "ccd/rigid3d/gap/closest_points.hpp"

#include "ccd/rigid3d/gap/node_core.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// Descends both hierarchies, nearer nodes first. GJK costs more than a test of separating axes, but bounds
/// the distance of far boxes so much better that it saves time.
class NearestLeaves {
 public:
  NearestLeaves(const BodyPair& bodies, const MotionBounds& now) : bodies_(bodies), now_(now) {
    for (const NodePair roots : root_pairs(bodies)) descend(branch_of(roots, {}));
  }

  [[nodiscard]] NodePair nodes() const { return best_.nodes; }
  [[nodiscard]] Vec3 normal() const { return best_.normal; }

 private:
  struct Branch {
    NodePair nodes{};
    Vec3 normal;
    double distance = infinity;
  };

  [[nodiscard]] Branch branch_of(NodePair nodes, Vec3 guess) const {
    const NodeCores cores = cores_of(bodies_, nodes);
    const CoreDistance found = distance_of(cores, now_, guess, bodies_.budget());
    return {nodes, found.normal, found.apart - (cores[0].radius() + cores[1].radius())};
  }

  void descend(const Branch& branch) {
    if (best_.distance <= 0 || branch.distance >= best_.distance) return;
    if (pieces_of(bodies_, branch.nodes)) {
      best_ = branch;
      return;
    }
    const std::array<NodePair, 2> children = children_of(bodies_, branch.nodes);
    const std::array branches{branch_of(children[0], branch.normal), branch_of(children[1], branch.normal)};
    const std::size_t first = branches[1].distance < branches[0].distance ? 1 : 0;
    descend(branches[first]);
    descend(branches[1 - first]);
  }

  const BodyPair& bodies_;
  const MotionBounds& now_;
  Branch best_;
};

}  // namespace

ClosestPoints closest_points(const BodyPair& bodies) {
  const MotionBounds now = bodies.motion_bounds({0, 0});
  const NearestLeaves nearest(bodies, now);
  const NodeCores cores = cores_of(bodies, nearest.nodes());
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
