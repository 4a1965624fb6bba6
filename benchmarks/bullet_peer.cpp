// Bullet moves a body from pose to pose, and clamps its turn to a quarter of π. So a window is cut into equal
// pieces in which neither body turns further, and these are asked in order. Shapes and poses are built
// beforehand.

#include "bullet_peer.hpp"

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletCollision/NarrowPhaseCollision/btContinuousConvexCollision.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <numbers>

namespace osculate::benchmark {
namespace {

btScalar to_bullet(double x) { return static_cast<btScalar>(x); }
btVector3 to_bullet(Vec3 v) { return {to_bullet(v.x), to_bullet(v.y), to_bullet(v.z)}; }

/// Bullet's own primitive where it has one. Sharp shapes get no margin.
std::unique_ptr<btConvexShape> to_bullet(const space::Part& part) {
  const Vec3 last = part.vertices.back();
  if (part.vertices.size() == 1) return std::make_unique<btSphereShape>(to_bullet(part.radius));
  if (part.vertices.size() == 2)
    return std::make_unique<btCapsuleShapeX>(to_bullet(part.radius), to_bullet(2 * last.x));
  std::unique_ptr<btConvexShape> shape;
  if (std::min({last.x, last.y, last.z}) > 0 && part.vertices == space::box_vertices(last)) {
    shape = std::make_unique<btBoxShape>(to_bullet(last));
  } else {
    auto hull = std::make_unique<btConvexHullShape>();
    for (const Vec3 v : part.vertices) hull->addPoint(to_bullet(v));
    shape = std::move(hull);
  }
  shape->setMargin(0);
  return shape;
}

struct BulletBody {
  BulletBody(const space::Body& body, int pieces) : shape(to_bullet(body.shape.parts()[0])) {
    for (int k = 0; k <= pieces; ++k) {
      const auto [position, q] = space::pose_at(body.motion, static_cast<double>(k) / pieces);
      poses.emplace_back(btQuaternion(to_bullet(q.x), to_bullet(q.y), to_bullet(q.z), to_bullet(q.w)),
                         to_bullet(position));
    }
  }

  std::unique_ptr<btConvexShape> shape;
  std::vector<btTransform> poses;  ///< At the ends of the pieces.
};

struct CountingResult : btConvexCast::CastResult {
  void reportFailure(int /*code*/, int /*iterations*/) override {
    if (failures != nullptr) ++*failures;
  }

  std::size_t* failures = nullptr;
};

double first_contact(const BulletBody& a, const BulletBody& b, std::size_t* failures) {
  btVoronoiSimplexSolver simplex;
  btGjkEpaPenetrationDepthSolver depth;
  btContinuousConvexCollision cast(a.shape.get(), b.shape.get(), &simplex, &depth);
  const std::size_t pieces = a.poses.size() - 1;
  CountingResult result;
  result.failures = failures;
  for (std::size_t k = 0; k < pieces; ++k) {
    if (cast.calcTimeOfImpact(a.poses[k], a.poses[k + 1], b.poses[k], b.poses[k + 1], result))
      return (static_cast<double>(k) + result.m_fraction) / static_cast<double>(pieces);
  }
  return std::numeric_limits<double>::infinity();
}

}  // namespace

Peer make_bullet(std::span<const space::Query> queries, std::size_t* failures) {
  const auto bodies = std::make_shared<std::vector<BulletBody>>();
  for (const space::Query& query : queries) {
    const auto rate = [](const space::Body& body) {
      return std::sqrt(dot(body.motion.angular_velocity, body.motion.angular_velocity));
    };
    const double turn = std::max(rate(query.a), rate(query.b));
    const int pieces = std::max(1, static_cast<int>(std::ceil(turn / (std::numbers::pi / 4))));
    bodies->emplace_back(query.a, pieces);
    bodies->emplace_back(query.b, pieces);
  }
  return {"Bullet", [bodies, failures](std::span<double> times) {
            for (std::size_t i = 0; i < times.size(); ++i)
              times[i] = first_contact((*bodies)[2 * i], (*bodies)[2 * i + 1], failures);
          }};
}

}  // namespace osculate::benchmark
