#include "ccd/rigid2d/shape/shape_data.hpp"
#include "ccd/search/part_checks.hpp"
#include "core/environment.hpp"
#include "numeric/rounding.hpp"

#include <osculate/limits.hpp>

#include <oneapi/tbb/tbb_allocator.h>

#include <algorithm>

namespace osculate {
namespace detail {

ShapeData::ShapeData(std::vector<Part> parts) : parts_(std::move(parts)) {
  const detail::DefaultEnvironment environment;
  outlines_.reserve(parts_.size());
  build_each_part(parts_, [this](const Part& part) {
    outlines_.emplace_back(part);
    for (const Vec2 vertex : part.vertices) hull_.reach = std::max(hull_.reach, inflated(length(vertex)));
    hull_.radius = std::max(hull_.radius, part.radius);
    hull_.half_plane = hull_.half_plane || part.half_plane;
  });
  hull_.as_given = std::ranges::equal(parts_, outlines_, [](const Part& part, const Outline& outline) {
    return outline.corners.size() == part.vertices.size() && !outline.reversed;
  });
  build_hull();
  if (hull_.count == 0 && !hull_.half_plane) edge_blocks_ = build_edge_tree(parts_, outlines_);
}

void ShapeData::build_hull() {
  const Outline& outline = outlines_[0];
  const int count = static_cast<int>(outline.corners.size());
  if (parts_.size() > 1 || !outline.pieces.empty() || count > Hull::most_corners) return;
  const int stride = std::max(count, Hull::few_corners);
  if (count > Hull::few_corners) many_corners_.resize(HullCorners::rows * outline.corners.size());
  double* const numbers = many_corners_.empty() ? few_corners_.data() : many_corners_.data();
  hull_.corners = {numbers, stride};
  hull_.count = hull_.half_plane ? 1 : count;
  const auto vertex = [&](int i) { return parts_[0].vertices[outline.corners[i % count]]; };
  for (int i = 0; i < count; ++i) {
    const Vec2 normal = unit(perpendicular(vertex(i) - vertex(i + 1)));
    HullCorners::write(numbers, stride, i, {vertex(i).x, vertex(i).y, normal.x, normal.y});
  }
  for (int i = count; i < stride; ++i) HullCorners::write(numbers, stride, i, hull_.corners[count - 1]);
}

void ShapeData::prefetch_details() const {
  constexpr std::size_t most_bytes = 4096;
  const std::span<const std::byte> bytes =
      hull_.count == 0 ? std::as_bytes(std::span(edge_blocks_)) : std::as_bytes(std::span(many_corners_));
  if (!bytes.empty() && bytes.size() <= most_bytes) prefetch(bytes.data(), bytes.size());
}

EdgeTree ShapeData::edge_tree() const {
  if (hull_.count > 0)
    std::call_once(tree_built_, [this] { edge_blocks_ = build_edge_tree(parts_, outlines_); });
  return edge_tree_of(edge_blocks_);
}

const ConvexPieces& ShapeData::convex_pieces() const {
  std::call_once(model_built_, [this] { model_ = std::make_unique<const ConvexPieces>(parts_, outlines_); });
  return *model_;
}

const ShapeData& ShapeData::origin() {
  static const ShapeData point({Part{{Vec2{}}}});
  return point;
}

}  // namespace detail

namespace {

Shape single_part_shape(Part part) {
  std::vector<Part> parts;
  parts.push_back(std::move(part));
  return Shape(std::move(parts));
}

}  // namespace

// TBB's allocator keeps blocks of one size together, so the hulls that a batch reads share pages and cache
// lines.
Shape::Shape(std::vector<Part> parts)
    : data_(std::allocate_shared<detail::ShapeData>(tbb::tbb_allocator<detail::ShapeData>(),
                                                    std::move(parts))) {}

Shape Shape::point(Vec2 at) { return circle(at, 0); }

Shape Shape::circle(Vec2 centre, double radius) { return single_part_shape({{centre}, radius}); }

Shape Shape::segment(Vec2 from, Vec2 to, double radius) { return single_part_shape({{from, to}, radius}); }

Shape Shape::polygon(std::vector<Vec2> vertices, double radius) {
  return single_part_shape({std::move(vertices), radius});
}

Shape Shape::box(double half_width, double half_height) {
  if (half_width < 0 || half_height < 0) throw Error("a side of the box is negative");
  return polygon({{-half_width, -half_height},
                  {half_width, -half_height},
                  {half_width, half_height},
                  {-half_width, half_height}});
}

Shape Shape::half_plane(Vec2 from, Vec2 to) { return single_part_shape({{from, to}, 0, true}); }

std::span<const Part> Shape::parts() const { return detail::ShapeData::of(*this).parts(); }

}  // namespace osculate
