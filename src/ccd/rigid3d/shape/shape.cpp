#include "ccd/rigid3d/shape/shape_data.hpp"
#include "ccd/search/input_checks.hpp"
#include "ccd/search/part_checks.hpp"
#include "core/environment.hpp"

namespace osculate {
namespace detail::rigid3d {

ShapeData::ShapeData(std::vector<space::Part> parts) : parts_(std::move(parts)) {
  const DefaultEnvironment environment;
  pieces_.reserve(parts_.size());
  build_each_part(parts_, [this](const space::Part& part) {
    const Polytope& piece = pieces_.emplace_back(part, static_cast<std::uint32_t>(pieces_.size()));
    reach_ = std::max(reach_, piece.reach);
    rounding_ = std::max(rounding_, piece.radius);
    has_half_space_ = has_half_space_ || piece.half_space;
  });
  if (pieces_.size() == 1) {
    only_table_.emplace(pieces_[0]);
  } else {
    tables_ = std::vector<SupportTable>(pieces_.begin(), pieces_.end());
  }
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

std::span<const Part> Shape::parts() const { return detail::rigid3d::ShapeData::of(*this).parts(); }

std::vector<Vec3> box_vertices(Vec3 half_extents) {
  const detail::DefaultEnvironment environment;
  const auto [x, y, z] = half_extents;
  for (const double extent : {x, y, z}) detail::check_size(extent, "", "a half-extent of the box");
  return {{-x, -y, -z}, {x, -y, -z}, {-x, y, -z}, {x, y, -z}, {-x, -y, z}, {x, -y, z}, {-x, y, z}, {x, y, z}};
}

}  // namespace space
}  // namespace osculate
