#include "fcl_peer.hpp"

#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/math/motion/interp_motion.h>
#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/continuous_collision.h>

#include <limits>
#include <map>
#include <numbers>

namespace osculate::benchmark {
namespace {

using FclMesh = fcl::BVHModel<fcl::OBBRSSd>;
constexpr int fcl_samples = 100;

struct FclBody {
  std::shared_ptr<FclMesh> mesh;
  std::vector<fcl::Transform3d> poses;  ///< One for each sample.
};

std::shared_ptr<FclMesh> fcl_mesh_of(const space::Part& part) {
  std::vector<fcl::Vector3d> vertices;
  for (const auto [x, y, z] : part.vertices) vertices.emplace_back(x, y, z);
  std::vector<fcl::Triangle> triangles;
  for (const auto [a, b, c] : part.triangles) triangles.emplace_back(a, b, c);
  auto mesh = std::make_shared<FclMesh>();
  mesh->beginModel();
  mesh->addSubModel(vertices, triangles);
  mesh->endModel();
  mesh->computeLocalAABB();
  return mesh;
}

std::vector<fcl::Transform3d> fcl_poses_of(const space::Motion& motion) {
  std::vector<fcl::Transform3d> poses;
  for (int i = 0; i < fcl_samples; ++i) {
    const auto [p, q] = pose_at(motion, i / (fcl_samples - 1.0));
    poses.emplace_back(Eigen::Translation3d(p.x, p.y, p.z) * fcl::Quaterniond(q.w, q.x, q.y, q.z));
  }
  return poses;
}

/// The motion that FCL 0.7 makes from two transforms alone leaves its centre of rotation uninitialised.
fcl::InterpMotion<double> fcl_motion_of(const FclBody& body) {
  const fcl::Transform3d& from = body.poses.front();
  const fcl::Transform3d& to = body.poses.back();
  return {from.linear(), from.translation(), to.linear(), to.translation(), fcl::Vector3d::Zero()};
}

double time_by_advancement(const FclBody& a, const FclBody& b) {
  fcl::ContinuousCollisionRequestd request;
  request.ccd_motion_type = fcl::CCDM_LINEAR;
  request.ccd_solver_type = fcl::CCDC_CONSERVATIVE_ADVANCEMENT;
  fcl::ContinuousCollisionResultd result;
  const fcl::InterpMotion<double> of_a = fcl_motion_of(a);
  const fcl::InterpMotion<double> of_b = fcl_motion_of(b);
  fcl::continuousCollide<double>(a.mesh.get(), &of_a, b.mesh.get(), &of_b, request, result);
  return result.is_collide ? result.time_of_contact : std::numeric_limits<double>::infinity();
}

/// `continuousCollide` copies both meshes and moves their vertices at each step. FCL also has this faster
/// version, which that function does not reach.
double time_by_oriented_advancement(const FclBody& a, const FclBody& b) {
  using Traversal = fcl::detail::MeshConservativeAdvancementTraversalNodeOBBRSS<double>;
  const fcl::InterpMotion<double> of_a = fcl_motion_of(a);
  const fcl::InterpMotion<double> of_b = fcl_motion_of(b);
  fcl::CollisionResultd result;
  double time = 0;
  const bool is_hit = fcl::detail::conservativeAdvancementMeshOriented<fcl::OBBRSSd, Traversal>(
      *a.mesh, &of_a, *b.mesh, &of_b, fcl::CollisionRequestd(), result, time);
  return is_hit ? time : std::numeric_limits<double>::infinity();
}

double time_by_sampling(const FclBody& a, const FclBody& b) {
  double first = std::numeric_limits<double>::infinity();
  for (int i = 0; i < fcl_samples; ++i) {
    fcl::CollisionResultd result;
    if (fcl::collide(a.mesh.get(), a.poses[i], b.mesh.get(), b.poses[i], fcl::CollisionRequestd(), result) >
        0)
      first = std::min(first, i / (fcl_samples - 1.0));
  }
  return first;
}

}  // namespace

bool suits_fcl(const space::Query& query) {
  const auto suits = [](const space::Body& body) {
    const std::span<const space::Part> parts = body.shape.parts();
    const space::Motion& motion = body.motion;
    return parts.size() == 1 && !parts[0].triangles.empty() && parts[0].radius == 0 &&
           motion.acceleration == Vec3{} && motion.centre == Vec3{} &&
           std::sqrt(dot(motion.angular_velocity, motion.angular_velocity)) < std::numbers::pi;
  };
  const Settings& settings = query.settings;
  return suits(query.a) && suits(query.b) && settings.window.lo == 0 && settings.window.hi == 1 &&
         settings.separation == 0 && settings.slop == 0;
}

FclPeers make_fcl(std::span<const space::Query> queries) {
  std::map<const space::Part*, std::shared_ptr<FclMesh>> meshes;
  const auto bodies = std::make_shared<std::vector<FclBody>>();
  for (const space::Query& query : queries) {
    for (const space::Body* body : {&query.a, &query.b}) {
      const space::Part& part = body->shape.parts().front();
      if (!meshes.contains(&part)) meshes[&part] = fcl_mesh_of(part);
      bodies->push_back({meshes[&part], fcl_poses_of(body->motion)});
    }
  }
  const auto each_by = [&bodies](double (*time_of)(const FclBody&, const FclBody&)) {
    return [bodies, time_of](std::span<double> times) {
      for (std::size_t i = 0; i < times.size(); ++i)
        times[i] = time_of((*bodies)[2 * i], (*bodies)[2 * i + 1]);
    };
  };
  return {{"advancement", each_by(time_by_advancement)},
          {"oriented", each_by(time_by_oriented_advancement)},
          {"sampling", each_by(time_by_sampling)}};
}

}  // namespace osculate::benchmark
