#include "ccd/rigid3d/gap/node_core.hpp"

#include "ccd/rigid3d/gap/nearest_point.hpp"

namespace osculate::detail::rigid3d {
namespace {

VectorModel between_anchors(const NodeCores& cores, const MotionBounds& now) {
  return now.point(1, cores[1].anchor()) - now.point(0, cores[0].anchor());
}

/// A distance that is found is that of a point of each core. Each rotation adds ε of `scale` to the error of
/// the anchors, and all other roundings add less than 100u of it.
double error_of(const VectorModel& between, double scale, const MotionBounds& now) {
  return inflated(between.error + 3 * now.rotation_error() * scale + underflow_pad);
}

CoreDistance distance_from_half_space(int owner, const NodeCores& cores, const MotionBounds& now,
                                      BudgetMeter& budget, std::array<Vec3, 2>* points) {
  const Polytope::Face& plane = *cores[owner].plane();
  const NodeCore& other = cores[1 - owner];
  const Vec3 up = now.to_world(owner, plane.normal);
  const Vec3 arm = other.support(now.to_body(1 - owner, -up), budget);
  const VectorModel between = between_anchors(cores, now);
  const Vec3 seen =
      now.to_body(owner, (owner == 0 ? between : -between).value + now.to_world(1 - owner, arm));
  const double apart = std::max(0.0, dot(plane.normal, seen) - plane.offset);
  if (points != nullptr) {
    (*points)[owner] = seen - apart * plane.normal;
    (*points)[1 - owner] = other.anchor() + arm;
  }
  return {apart, error_of(between, between.size() + other.size() + std::abs(plane.offset), now),
          unit(owner == 0 ? up : -up)};
}

}  // namespace

NodeCore::NodeCore(const ShapeData& shape, const BoxNode& node)
    : anchor_(node.centre), size_(node.size()), radius_(shape.least_rounding()) {
  if (node.is_leaf != 0) {
    take_piece(shape, node.index);
    return;
  }
  for (const double x : {-node.half.x, node.half.x}) {
    for (const double y : {-node.half.y, node.half.y}) {
      for (const double z : {-node.half.z, node.half.z})
        own_[count_++] = x * node.axis(0) + y * node.axis(1) + z * node.axis(2);
    }
  }
}

void NodeCore::take_piece(const ShapeData& shape, std::uint32_t piece) {
  if (piece < shape.convex_pieces().size()) {
    convex_ = &shape.convex_pieces()[piece];
    anchor_ = base_ = convex_->centre;
    size_ = convex_->size;
    radius_ = convex_->radius;
    return;
  }
  shape.visit_vertices(piece, [this](Vec3 vertex, double rounding) {
    own_[count_++] = vertex;
    radius_ = rounding;
  });
  anchor_ = base_ = own_[0];
  size_ = inflated(std::max(length(own_[1] - base_), length(own_[2] - base_)));
}

Vec3 NodeCore::support(Vec3 direction, BudgetMeter& budget) const {
  const std::span<const Vec3> all = corners().points;
  budget.spend(1 + all.size() / 32);
  Vec3 best;
  double most = -infinity;
  for (const Vec3 point : all) {
    if (const double here = dot(direction, point - base_); here > most)
      std::tie(most, best) = std::pair(here, point - base_);
  }
  return best;
}

NodeCores cores_of(const BodyPair& bodies, NodePair nodes) {
  return {NodeCore(bodies.shape(0), bodies.shape(0).hierarchy().nodes[nodes[0]]),
          NodeCore(bodies.shape(1), bodies.shape(1).hierarchy().nodes[nodes[1]])};
}

CoreDistance core_distance(const NodeCores& cores, const MotionBounds& now, Vec3 guess, BudgetMeter& budget,
                           std::array<Vec3, 2>* points) {
  for (const int owner : {0, 1}) {
    if (cores[owner].plane() != nullptr) return distance_from_half_space(owner, cores, now, budget, points);
  }
  const VectorModel between = between_anchors(cores, now);
  const double scale = between.size() + cores[0].size() + cores[1].size() + underflow_pad;
  std::vector<std::array<Vec3, 2>> calls;
  const auto lowest = [&](Vec3 n) {
    const std::array arms{cores[0].support(now.to_body(0, n), budget),
                          cores[1].support(now.to_body(1, -n), budget)};
    if (points != nullptr) calls.push_back(arms);
    return 1 / scale * (between.value + now.to_world(1, arms[1]) - now.to_world(0, arms[0]));
  };
  const NearestPoint nearest = nearest_point(std::cref(lowest), guess == Vec3{} ? between.value : guess);
  for (int body = 0; points != nullptr && body < 2; ++body) {
    Vec3 arm;
    for (std::size_t i = 0; i < nearest.weights.size(); ++i)
      arm = arm + nearest.weights[i] * calls[nearest.calls[i]][body];
    (*points)[body] = cores[body].anchor() + arm;
  }
  return {nearest.distance * scale, error_of(between, scale, now), nearest.direction};
}

// The gap is that of the anchors, less how far each core sticks out. Turning the normal into a body's frame
// errs by ε, and the corners and products by 32u of a core's size. A half-space has its own normal, which is
// within ε + 16u of the given one.
double least_gap_along(const NodeCores& cores, const MotionBounds& now, Vec3 normal, BudgetMeter& budget) {
  const double epsilon = now.rotation_error() + 16 * roundoff;
  ScalarModel gap = dot(VectorModel{normal, {}, epsilon}, between_anchors(cores, now));
  for (const int body : {0, 1}) {
    const NodeCore& core = cores[body];
    const Vec3 outward = now.to_body(body, body == 0 ? normal : -normal);
    const double extent =
        core.plane() != nullptr ? core.plane()->offset : dot(outward, core.support(outward, budget));
    gap = gap -
          ScalarModel{extent, 0, 3 * epsilon * core.size() + 8 * roundoff * std::abs(extent) + underflow_pad};
  }
  return range_of(gap).lo;
}

}  // namespace osculate::detail::rigid3d
