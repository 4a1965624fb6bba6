#include "ccd/rigid3d/gap/closest_points.hpp"

#include "ccd/rigid3d/gap/near_pairs.hpp"
#include "ccd/rigid3d/gap/nearest_point.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// A piece as GJK reads it. Making a `Polytope` of a triangle would cost more than measuring it.
class PieceCore {
 public:
  PieceCore(const ShapeData& shape, std::uint32_t number) {
    if (number < shape.convex_pieces().size()) {
      convex_ = &shape.convex_pieces()[number];
      radius_ = convex_->radius;
    } else {
      const TriangleMesh& mesh = shape.mesh_of(number);
      corners_ = mesh.corners_of(number - mesh.first_piece);
      radius_ = mesh.radius;
    }
  }

  [[nodiscard]] std::span<const Vec3> vertices() const {
    return convex_ != nullptr ? std::span<const Vec3>(convex_->vertices) : corners_;
  }
  [[nodiscard]] double radius() const { return radius_; }
  /// At least half the diameter.
  [[nodiscard]] double size() const {
    return convex_ != nullptr ? convex_->size
                              : taxicab(corners_[1] - corners_[0]) + taxicab(corners_[2] - corners_[0]);
  }
  /// The boundary, if the core is a half-space.
  [[nodiscard]] const Polytope::Face* plane() const {
    return convex_ != nullptr && convex_->half_space ? convex_->faces.data() : nullptr;
  }
  [[nodiscard]] Vec3 support(Vec3 direction, BudgetMeter& budget) const {
    const std::span<const Vec3> all = vertices();
    budget.spend(1 + all.size() / 32);
    return std::ranges::max(all, {}, [&](Vec3 vertex) { return dot(direction, vertex - all[0]); });
  }

 private:
  const Polytope* convex_ = nullptr;
  std::array<Vec3, 3> corners_{};
  double radius_;
};

using PieceCores = std::array<PieceCore, 2>;

/// The nearest points of two cores.
struct CoreWitness {
  std::array<Vec3, 2> points{};  ///< Each in the frame of its body.
  Vec3 normal;                   ///< In the world, from body 0 to body 1.
  double apart = 0;
};

CoreWitness witness_on_half_space(int owner, const PieceCores& cores, const MotionBounds& now,
                                  BudgetMeter& budget) {
  const Polytope::Face& plane = *cores[owner].plane();
  const Vec3 up = now.to_world(owner, plane.normal);
  CoreWitness witness{.normal = owner == 0 ? up : -up};
  const Vec3 lowest = cores[1 - owner].support(now.to_body(1 - owner, -up), budget);
  const Vec3 seen = now.to_body(owner, now.point(1 - owner, lowest).value - now.point(owner, {}).value);
  witness.apart = std::max(0.0, dot(plane.normal, seen) - plane.offset);
  witness.points[owner] = seen - witness.apart * plane.normal;
  witness.points[1 - owner] = lowest;
  return witness;
}

CoreWitness witness_of(const PieceCores& cores, const MotionBounds& now, BudgetMeter& budget) {
  for (const int owner : {0, 1}) {
    if (cores[owner].plane() != nullptr) return witness_on_half_space(owner, cores, now, budget);
  }
  const std::array anchors{cores[0].vertices()[0], cores[1].vertices()[0]};
  const Vec3 between = now.point(1, anchors[1]).value - now.point(0, anchors[0]).value;
  const double scale = taxicab(between) + cores[0].size() + cores[1].size() + underflow_pad;
  std::vector<std::array<Vec3, 2>> arms;
  arms.reserve(8);
  const NearestPoint nearest = nearest_point(
      [&](Vec3 n) {
        arms.push_back({cores[0].support(now.to_body(0, n), budget) - anchors[0],
                        cores[1].support(now.to_body(1, -n), budget) - anchors[1]});
        return 1 / scale * (between + now.to_world(1, arms.back()[1]) - now.to_world(0, arms.back()[0]));
      },
      between);
  CoreWitness witness{anchors, nearest.direction, nearest.distance * scale};
  for (std::size_t i = 0; i < nearest.weights.size(); ++i) {
    for (const int body : {0, 1})
      witness.points[body] = witness.points[body] + nearest.weights[i] * arms[nearest.calls[i]][body];
  }
  return witness;
}

}  // namespace

ClosestPoints closest_points(const BodyPair& bodies) {
  const MotionBounds now = bodies.motion_bounds({0, 0});
  PiecePair nearest{};
  CoreWitness best;
  std::array<double, 2> radii{};
  double distance = infinity;
  all_near_pairs(bodies, now, distance, [&](PiecePair pair) {
    const PieceCores cores{PieceCore(bodies.shape(0), pair[0]), PieceCore(bodies.shape(1), pair[1])};
    const CoreWitness witness = witness_of(cores, now, bodies.budget());
    if (const double here = witness.apart - (cores[0].radius() + cores[1].radius()); here < distance) {
      nearest = pair;
      best = witness;
      radii = {cores[0].radius(), cores[1].radius()};
      distance = here;
    }
    return distance > 0;
  });

  // Over this span, the slope of a point's model is its velocity in local time.
  const MotionBounds moving = bodies.motion_bounds({-1, 1});
  const std::array points{moving.point(0, best.points[0]), moving.point(1, best.points[1])};
  const double scene = taxicab(points[0].value) + taxicab(points[1].value) + radii[0] + radii[1];
  return {
      nearest,
      {.distance = distance,
       .rate = std::ldexp(dot(best.normal, points[1].slope - points[0].slope), -bodies.local_time().scale()),
       .noise = 4 * roundoff * scene,
       .points = on_rounded_parts<Vec3>({now.origin() + points[0].value, now.origin() + points[1].value},
                                        best.normal, best.apart, radii)}};
}

}  // namespace osculate::detail::rigid3d
