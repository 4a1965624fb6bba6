#include "ccd/rigid2d/gap/proximity.hpp"

#include "ccd/rigid2d/gap/separating_faces.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

/// The shortest vector from a segment to a point. Beside the segment its direction is the segment's own
/// normal, which stays accurate however near the point is.
struct SegmentOffset {
  double distance;
  Vec2 direction;  ///< Not always of unit length.
  int beyond;      ///< -1 before the segment's start, 1 after its end, 0 beside it.
};

SegmentOffset offset_from_segment(Arrow segment, Vec2 tangent, Vec2 point) {
  if (dot(point - segment.from, tangent) <= 0)
    return {length(point - segment.from), point - segment.from, -1};
  if (dot(point - segment.to, tangent) >= 0) return {length(point - segment.to), point - segment.to, 1};
  const double height = cross(tangent, point - segment.from);
  return {std::abs(height), perpendicular(height < 0 ? -tangent : tangent), 0};
}

/// A good separating axis from one node to the other, in the owner's frame.
Vec2 likely_axis(int owner, const Node& own, const Node& other, const MotionBounds& motion_bounds) {
  if (own.half_plane) return -perpendicular(own.direction);
  const Arrow here{own.bound.from, own.bound.to};
  const Arrow there{motion_bounds.position(owner, other.bound.from),
                    motion_bounds.position(owner, other.bound.to)};
  const Vec2 tangent = motion_bounds.direction(owner, other.direction);
  SegmentOffset best = offset_from_segment(here, own.direction, there.from);
  if (const SegmentOffset next = offset_from_segment(here, own.direction, there.to);
      next.distance < best.distance)
    best = next;
  for (const Vec2 end : {here.from, here.to}) {
    if (const SegmentOffset next = offset_from_segment(there, tangent, end); next.distance < best.distance)
      best = {next.distance, -next.direction, 0};
  }
  return unit(best.direction);
}

/// A branch-and-bound traversal of the two hierarchies of pieces.
class PairSearch {
 public:
  PairSearch(const BodyPair& bodies, const MotionBounds& motion_bounds, double limit,
             const std::function<double(PiecePair)>& visit)
      : bodies_(bodies), motion_bounds_(motion_bounds), limit_(limit), visit_(visit) {}

  void run() {
    for (const std::uint32_t a : bodies_.shape(0).piece_roots) {
      for (const std::uint32_t b : bodies_.shape(1).piece_roots) descend(branch({a, b}));
    }
  }

 private:
  struct Branch {
    std::array<std::uint32_t, 2> node;
    double least_gap;
  };

  [[nodiscard]] const Node& node(std::array<std::uint32_t, 2> pair, int i) const {
    return bodies_.shape(i).nodes[pair[i]];
  }

  [[nodiscard]] Branch branch(std::array<std::uint32_t, 2> pair) const {
    bodies_.budget().spend(1);
    const Node& a = node(pair, 0);
    const Node& b = node(pair, 1);
    return {pair, least_distance(a, b, motion_bounds_) - bodies_.max_clearance(a, b)};
  }

  void descend(Branch here) {
    if (here.least_gap > limit_) return;
    const Node& a = node(here.node, 0);
    const Node& b = node(here.node, 1);
    if (a.leaf && b.leaf) {
      limit_ = visit_({a.item, b.item});
      return;
    }
    const int split = larger_of(a, b);
    here.node[split] = node(here.node, split).item;
    Branch first = branch(here.node);
    ++here.node[split];
    Branch second = branch(here.node);
    if (second.least_gap < first.least_gap) std::swap(first, second);
    descend(first);
    descend(second);
  }

  const BodyPair& bodies_;
  const MotionBounds& motion_bounds_;
  double limit_;
  const std::function<double(PiecePair)>& visit_;
};

/// The gap of two convex pieces. If they overlap, their signed distance is the best face's gap. Otherwise it
/// is the distance from that face to its lowest vertex. Both change by no more than the vertices move, and
/// they agree to within that much where either is near zero.
std::optional<PairGap> measure(const BodyPair& bodies, PiecePair pair, const MotionBounds& motion_bounds,
                               double limit) {
  const std::optional<std::vector<FaceGap>> faces = best_faces(bodies, pair, motion_bounds, limit);
  if (!faces) return std::nullopt;
  const double clearance = bodies.clearance(pair).value;
  const double error = motion_bounds.slack();
  const auto result = [&](double gap, FeaturePair feature_pair) {
    return PairGap{pair, {gap - 5 * error, gap + 5 * error}, feature_pair};
  };
  if (faces->empty()) {
    const FeaturePair points = nearest_corners(bodies, pair, {}).front();
    return result(
        length(motion_bounds.position(0, bodies.vertex(points)) - bodies.face(points).from) - clearance,
        points);
  }
  const FaceGap& best = faces->front();
  if (bodies.piece(pair, best.feature_pair.owner).form == Form::half_plane || best.gap + clearance < -error)
    return result(best.gap, best.feature_pair);

  double distance = infinity;
  FeaturePair nearest;
  for (const FaceGap& near : *faces) {
    const Face& face = bodies.face(near.feature_pair);
    for_each_vertex(bodies.piece(pair, 1 - near.feature_pair.owner), near.lowest, [&](std::uint32_t vertex) {
      const FeaturePair feature_pair{near.feature_pair.kind, near.feature_pair.owner, near.feature_pair.face,
                                     vertex};
      const SegmentOffset offset =
          offset_from_segment(face.arrow(), face.tangent,
                              motion_bounds.position(feature_pair.owner, bodies.vertex(feature_pair)));
      if (offset.distance >= distance) return;
      distance = offset.distance;
      nearest = offset.beyond == 0 ? feature_pair : feature_pair.as(FeaturePair::Kind::corners);
      if (offset.beyond > 0) nearest.face = bodies.piece(pair, feature_pair.owner).next(feature_pair.face);
    });
  }
  return result(distance - clearance, distance <= error ? best.feature_pair : nearest);
}

}  // namespace

double distance_to(Arrow segment, Vec2 point) {
  return offset_from_segment(segment, unit(segment.to - segment.from), point).distance;
}

double least_distance(const Node& a, const Node& b, const MotionBounds& motion_bounds) {
  const int owner = owner_of(a, b);
  const Node& own = owner == 0 ? a : b;
  const Node& other = owner == 0 ? b : a;
  // The gap along any axis is a lower bound.
  const Vec2 axis = likely_axis(owner, own, other, motion_bounds);
  double gap = std::min(motion_bounds.along(owner, axis, other.bound.from).lo,
                        motion_bounds.along(owner, axis, other.bound.to).lo) -
               std::max(dot(axis, own.bound.from), dot(axis, own.bound.to));
  if (!own.half_plane && motion_bounds.spin() > 0.25) {
    const Vec2 between = motion_bounds.centre_offset();
    gap = std::max(gap, motion_bounds.gap_along_world(unit(between), {a.bound.from, a.bound.to},
                                                      {b.bound.from, b.bound.to}));
  }
  return gap - inflated(a.bound.thickness + b.bound.thickness);
}

void for_each_near_pair(const BodyPair& bodies, const MotionBounds& motion_bounds, double limit,
                        const std::function<double(PiecePair)>& visit) {
  PairSearch(bodies, motion_bounds, limit, visit).run();
}

std::vector<PairGap> nearest_pairs(const BodyPair& bodies, const MotionBounds& motion_bounds, double limit) {
  std::vector<PairGap> found;
  for_each_near_pair(bodies, motion_bounds, limit, [&](PiecePair pair) {
    if (const std::optional<PairGap> gap = measure(bodies, pair, motion_bounds, limit);
        gap && gap->value.lo <= limit) {
      found.push_back(*gap);
      limit = std::min(limit, gap->value.hi);
    }
    return limit;
  });
  std::erase_if(found, [limit](const PairGap& gap) { return gap.value.lo > limit; });
  if (found.size() > 1) std::ranges::stable_sort(found, {}, [](const PairGap& gap) { return gap.value.lo; });
  return found;
}

Vec2 world_normal(const BodyPair& bodies, FeaturePair feature_pair, const MotionBounds& motion_bounds,
                  bool leaving) {
  const Face& face = bodies.face(feature_pair);
  Vec2 direction = face.normal();
  if (feature_pair.kind == FeaturePair::Kind::corners) {
    const Vec2 vertex = bodies.vertex(feature_pair);
    direction = motion_bounds.position(feature_pair.owner, vertex) - face.from;
    if (taxicab(direction) <= 2 * motion_bounds.travel(feature_pair.owner, vertex)) {
      const Vec2 velocity = motion_bounds.velocity(feature_pair.owner, vertex);
      const Vec2 acceleration = motion_bounds.acceleration(feature_pair.owner, vertex);
      direction = taxicab(velocity) > 0x1p-40 * taxicab(acceleration) ? (leaving ? velocity : -velocity)
                                                                      : acceleration;
    }
    direction = unit(direction);
  }
  return motion_bounds.world_direction(feature_pair.owner, feature_pair.owner == 0 ? direction : -direction);
}

}  // namespace osculate::detail
