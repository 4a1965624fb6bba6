#include "contact/proximity.hpp"

#include "contact/best_faces.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

/// The way from a segment to a point. Beside the segment it is the segment's own normal, which stays
/// accurate however near the point is.
struct Approach {
  double distance;
  Vec2 way;    ///< Not always of unit length.
  int beyond;  ///< -1 before the segment's start, 1 after its end, 0 beside it.
};

Approach approach(Arrow segment, Vec2 tangent, Vec2 point) {
  if (dot(point - segment.from, tangent) <= 0)
    return {length(point - segment.from), point - segment.from, -1};
  if (dot(point - segment.to, tangent) >= 0) return {length(point - segment.to), point - segment.to, 1};
  const double height = cross(tangent, point - segment.from);
  return {std::abs(height), perpendicular(height < 0 ? -tangent : tangent), 0};
}

/// A good axis from one node to the other, in the owner's frame.
Vec2 likely_axis(int owner, const Node& own, const Node& other, const Passage& passage) {
  if (own.half_plane) return -perpendicular(own.direction);
  const Arrow here{own.bound.from, own.bound.to};
  const Arrow there{passage.position(owner, other.bound.from), passage.position(owner, other.bound.to)};
  const Vec2 tangent = passage.direction(owner, other.direction);
  Approach best = approach(here, own.direction, there.from);
  if (const Approach next = approach(here, own.direction, there.to); next.distance < best.distance)
    best = next;
  for (const Vec2 end : {here.from, here.to}) {
    if (const Approach next = approach(there, tangent, end); next.distance < best.distance)
      best = {next.distance, -next.way, 0};
  }
  return unit(best.way);
}

class PairSearch {
 public:
  PairSearch(const Scene& scene, const Passage& passage, double limit,
             const std::function<double(PiecePair)>& visit)
      : scene_(scene), passage_(passage), limit_(limit), visit_(visit) {}

  void run() {
    for (const std::uint32_t a : scene_.model(0).piece_roots) {
      for (const std::uint32_t b : scene_.model(1).piece_roots) descend(branch({a, b}));
    }
  }

 private:
  struct Branch {
    std::array<std::uint32_t, 2> node;
    double least_gap;
  };

  [[nodiscard]] const Node& node(std::array<std::uint32_t, 2> pair, int i) const {
    return scene_.model(i).nodes[pair[i]];
  }

  [[nodiscard]] Branch branch(std::array<std::uint32_t, 2> pair) const {
    scene_.budget().spend(1);
    const Node& a = node(pair, 0);
    const Node& b = node(pair, 1);
    return {pair, least_distance(a, b, passage_) - scene_.most_clearance(a, b)};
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

  const Scene& scene_;
  const Passage& passage_;
  double limit_;
  const std::function<double(PiecePair)>& visit_;
};

/// Inside, the signed distance of two convex pieces is the best face's gap. Outside, it is the distance from
/// that face to its lowest vertex. Both change by no more than the vertices move, and they agree to within
/// that where either is near zero.
std::optional<PairGap> measure(const Scene& scene, PiecePair pair, const Passage& passage, double limit) {
  const std::optional<std::vector<FaceGap>> faces = best_faces(scene, pair, passage, limit);
  if (!faces) return std::nullopt;
  const double clearance = scene.clearance(pair).value;
  const double error = passage.slack();
  const auto result = [&](double gap, Probe probe) {
    return PairGap{pair, {gap - 5 * error, gap + 5 * error}, probe};
  };
  if (faces->empty()) {
    const Probe points = nearest_corners(scene, pair, {}).front();
    return result(length(passage.position(0, scene.vertex(points)) - scene.face(points).from) - clearance,
                  points);
  }
  const FaceGap& best = faces->front();
  if (scene.piece(pair, best.probe.owner).form == Form::half_plane || best.gap + clearance < -error)
    return result(best.gap, best.probe);

  double distance = infinity;
  Probe nearest;
  for (const FaceGap& near : *faces) {
    const Face& face = scene.face(near.probe);
    for_each_vertex(scene.piece(pair, 1 - near.probe.owner), near.lowest, [&](std::uint32_t vertex) {
      const Probe probe{near.probe.kind, near.probe.owner, near.probe.face, vertex};
      const Approach way =
          approach(face.arrow(), face.tangent, passage.position(probe.owner, scene.vertex(probe)));
      if (way.distance >= distance) return;
      distance = way.distance;
      nearest = way.beyond == 0 ? probe : probe.as(Probe::Kind::corners);
      if (way.beyond > 0) nearest.face = scene.piece(pair, probe.owner).next(probe.face);
    });
  }
  return result(distance - clearance, distance <= error ? best.probe : nearest);
}

}  // namespace

double distance_to(Arrow segment, Vec2 point) {
  return approach(segment, unit(segment.to - segment.from), point).distance;
}

double least_distance(const Node& a, const Node& b, const Passage& passage) {
  const int owner = owner_of(a, b);
  const Node& own = owner == 0 ? a : b;
  const Node& other = owner == 0 ? b : a;
  // The gap along any axis is a lower bound.
  const Vec2 axis = likely_axis(owner, own, other, passage);
  double gap = std::min(passage.along(owner, axis, other.bound.from).lo,
                        passage.along(owner, axis, other.bound.to).lo) -
               std::max(dot(axis, own.bound.from), dot(axis, own.bound.to));
  if (!own.half_plane && passage.spin() > 0.25) {
    const Vec2 between = passage.centre_offset();
    gap = std::max(
        gap, passage.gap_along_world(unit(between), {a.bound.from, a.bound.to}, {b.bound.from, b.bound.to}));
  }
  return gap - inflated(a.bound.thickness + b.bound.thickness);
}

void for_each_near_pair(const Scene& scene, const Passage& passage, double limit,
                        const std::function<double(PiecePair)>& visit) {
  PairSearch(scene, passage, limit, visit).run();
}

std::vector<PairGap> nearest_pairs(const Scene& scene, const Passage& passage, double limit) {
  std::vector<PairGap> found;
  for_each_near_pair(scene, passage, limit, [&](PiecePair pair) {
    if (const std::optional<PairGap> gap = measure(scene, pair, passage, limit);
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

Vec2 world_normal(const Scene& scene, Probe probe, const Passage& passage, bool leaving) {
  const Face& face = scene.face(probe);
  Vec2 way = face.normal();
  if (probe.kind == Probe::Kind::corners) {
    const Vec2 vertex = scene.vertex(probe);
    way = passage.position(probe.owner, vertex) - face.from;
    if (taxicab(way) <= 2 * passage.travel(probe.owner, vertex)) {
      const Vec2 velocity = passage.velocity(probe.owner, vertex);
      const Vec2 acceleration = passage.acceleration(probe.owner, vertex);
      way = taxicab(velocity) > 0x1p-40 * taxicab(acceleration) ? (leaving ? velocity : -velocity)
                                                                : acceleration;
    }
    way = unit(way);
  }
  return passage.world_direction(probe.owner, probe.owner == 0 ? way : -way);
}

}  // namespace osculate::detail
