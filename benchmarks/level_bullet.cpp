#include "level_peers.hpp"

#include <osculate/level_shapes.hpp>

#include <btBulletCollisionCommon.h>

#include <memory>

namespace osculate::benchmark {
namespace {

btVector3 vector_of(Vec3 v) {
  return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

struct TerrainWorld {
  explicit TerrainWorld(const Terrain& terrain) {
    const space::Shape field = space::height_field(terrain.heights, Terrain::side);
    const space::Part& part = field.parts()[0];
    for (const auto [a, b, c] : part.triangles)
      triangles.addTriangle(vector_of(part.vertices[a]), vector_of(part.vertices[b]),
                            vector_of(part.vertices[c]));
    ground.setCollisionShape(&shape.emplace(&triangles, true));
    world.addCollisionObject(&ground);
  }

  btTriangleMesh triangles;
  std::optional<btBvhTriangleMeshShape> shape;
  btCollisionObject ground;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broad_phase;
  btCollisionWorld world{&dispatcher, &broad_phase, &configuration};
};

std::shared_ptr<btConvexShape> character_shape(bool is_box) {
  const btVector3 half = vector_of({character_radius, character_radius, character_half_height});
  if (is_box) return std::make_shared<btBoxShape>(half);
  return std::make_shared<btCapsuleShapeZ>(half.x(), 2 * (half.z() - half.x()));
}

}  // namespace

Caster<Vec3> bullet_rays(const Terrain& terrain) {
  return [level = std::make_shared<TerrainWorld>(terrain)](const Line<Vec3>& ray) {
    btCollisionWorld::ClosestRayResultCallback closest(vector_of(ray.from), vector_of(ray.to));
    level->world.rayTest(closest.m_rayFromWorld, closest.m_rayToWorld, closest);
    return closest.hasHit() ? std::optional<double>(closest.m_closestHitFraction) : std::nullopt;
  };
}

Controller<Vec3> bullet_controller(const Terrain& terrain, bool is_box) {
  return [level = std::make_shared<TerrainWorld>(terrain),
          shape = character_shape(is_box)](Walker<Vec3>& walker) {
    sweep_and_slide(walker, {0, 0, 1}, [&](Vec3 from, Vec3 move, Vec3& normal) {
      btCollisionWorld::ClosestConvexResultCallback closest(vector_of(from), vector_of(from + move));
      level->world.convexSweepTest(
          shape.get(), btTransform(btQuaternion::getIdentity(), closest.m_convexFromWorld),
          btTransform(btQuaternion::getIdentity(), closest.m_convexToWorld), closest);
      if (!closest.hasHit()) return std::optional<double>();
      normal = {closest.m_hitNormalWorld.x(), closest.m_hitNormalWorld.y(), closest.m_hitNormalWorld.z()};
      return std::optional<double>(closest.m_closestHitFraction);
    });
  };
}

}  // namespace osculate::benchmark
