#include "ccd/rigid3d/shape/shape_data.hpp"
#include "ccd/search/input_checks.hpp"
#include "ccd/search/part_checks.hpp"
#include "core/environment.hpp"

namespace osculate {
namespace detail::rigid3d {

namespace {

void check_size_of_meshes(std::span<const space::Part> parts) {
  std::size_t triangles = 0;
  std::size_t vertices = 0;
  for (const space::Part& part : parts) {
    triangles += part.triangles.size();
    if (!part.triangles.empty()) vertices += part.vertices.size();
  }
  const auto check = [](std::size_t count, std::size_t limit, const char* what) {
    if (count > limit) {
      throw Error("the shape's meshes have " + std::to_string(count) + what + ", beyond the limit of " +
                  std::to_string(limit));
    }
  };
  check(triangles, limits::triangles, " triangles");
  check(vertices, 3 * limits::triangles, " vertices");
}

}  // namespace

ShapeData::ShapeData(std::vector<space::Part> parts) : parts_(std::move(parts)) {
  const DefaultEnvironment environment;
  check_size_of_meshes(parts_);
  build_each_part(parts_, [this](const space::Part& part) {
    const auto number = static_cast<std::uint32_t>(pieces_.size() + meshes_.size());
    const double reach = part.triangles.empty() ? pieces_.emplace_back(part, number).reach
                                                : meshes_.emplace_back(part, number).reach;
    reach_ = std::max(reach_, reach);
    rounding_ = std::max(rounding_, part.radius);
    least_rounding_ = std::min(least_rounding_, part.radius);
    has_half_space_ = has_half_space_ || part.half_space;
  });
  piece_count_ = static_cast<std::uint32_t>(pieces_.size());
  for (TriangleMesh& mesh : meshes_) {
    mesh.first_piece = piece_count_;
    piece_count_ += static_cast<std::uint32_t>(mesh.triangles.size());
    has_solid_mesh_ = has_solid_mesh_ || mesh.is_solid;
  }
  if (pieces_.size() == 1 && meshes_.empty()) {
    only_table_.emplace(pieces_[0]);
  } else {
    tables_ = std::vector<OwnedSupportTable>(pieces_.begin(), pieces_.end());
  }
  hierarchy_ = build_hierarchy(*this);
}

std::vector<Vec3> ShapeData::one_point_of_each_part(PointOfPart which) const {
  std::vector<Vec3> points;
  for (const Polytope& piece : pieces_) {
    if (!piece.half_space) points.push_back(which == PointOfPart::centre ? piece.centre : piece.vertices[0]);
  }
  for (const TriangleMesh& mesh : meshes_) {
    for (const std::uint32_t triangle : mesh.shells) points.push_back(mesh.corners_of(triangle)[0]);
  }
  return points;
}

const ShapeData& ShapeData::origin() {
  static const ShapeData point({space::Part{{Vec3{}}}});
  return point;
}

}  // namespace detail::rigid3d

namespace space {

Shape::Shape(std::vector<Part> parts)
    : data_(std::make_shared<detail::rigid3d::ShapeData>(std::move(parts))) {}

Shape Shape::point(Vec3 at) { return sphere(at, 0); }

Shape Shape::sphere(Vec3 centre, double radius) { return hull({centre}, radius); }

Shape Shape::segment(Vec3 from, Vec3 to, double radius) { return hull({from, to}, radius); }

Shape Shape::hull(std::vector<Vec3> vertices, double radius) {
  std::vector<Part> parts;
  parts.push_back({std::move(vertices), radius});
  return Shape(std::move(parts));
}

Shape Shape::box(Vec3 half_extents, double radius) { return hull(box_vertices(half_extents), radius); }

Shape Shape::half_space(Vec3 normal, double offset) {
  return Shape({Part{.half_space = HalfSpace{normal, offset}}});
}

Shape Shape::mesh(std::vector<Vec3> vertices, std::vector<Triangle> triangles, std::optional<bool> solid) {
  if (triangles.empty()) throw Error("a mesh needs at least one triangle");
  std::vector<Part> parts;
  parts.push_back({.vertices = std::move(vertices), .triangles = std::move(triangles), .solid = solid});
  return Shape(std::move(parts));
}

std::span<const Part> Shape::parts() const { return detail::rigid3d::ShapeData::of(*this).parts(); }

std::vector<Vec3> box_vertices(Vec3 half_extents) {
  const detail::DefaultEnvironment environment;
  const auto [x, y, z] = half_extents;
  for (const double extent : {x, y, z}) detail::check_size(extent, "", "a half-extent of the box");
  return {{-x, -y, -z}, {x, -y, -z}, {-x, y, -z}, {x, y, -z}, {-x, -y, z}, {x, -y, z}, {-x, y, z}, {x, y, z}};
}

}  // namespace space
}  // namespace osculate
