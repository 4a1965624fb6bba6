#pragma once

// Shapes in the plane: unions of points, segments, simple polygons and half-planes, which may be rounded.

#include <osculate/vec2.hpp>

#include <memory>
#include <span>
#include <vector>

namespace osculate {

/// One connected part of a shape, in the body's frame.
struct Part {
  /// One vertex is a point, and two are a segment. More are a solid simple polygon, convex or not, in either
  /// winding. Repeated neighbours, a repeated first vertex and collinear vertices are accepted.
  std::vector<Vec2> vertices{};
  /// Rounds the part: everything within this distance belongs to it.
  double radius = 0;
  /// If set, the part has two vertices, and is everything to the left of the line from the first to the
  /// second.
  bool half_plane = false;
};

namespace detail {
class ShapeData;
}

/// An immutable, validated union of parts. Copies share their data, and threads may share a shape.
///
/// Every constructor throws `Error` for a number that is not finite, a negative radius, a polygon that
/// crosses or touches itself or has no area, or a size past `limits`.
class Shape {
 public:
  /// A point at the origin.
  Shape() noexcept = default;
  explicit Shape(std::vector<Part> parts);

  [[nodiscard]] static Shape point(Vec2 at);
  [[nodiscard]] static Shape circle(Vec2 centre, double radius);
  /// A segment with a radius is a capsule.
  [[nodiscard]] static Shape segment(Vec2 from, Vec2 to, double radius = 0);
  [[nodiscard]] static Shape polygon(std::vector<Vec2> vertices, double radius = 0);
  /// Centred on the origin. Its vertices run anticlockwise from the lower left.
  [[nodiscard]] static Shape box(double half_width, double half_height);
  /// Everything left of the line from `from` to `to`.
  [[nodiscard]] static Shape half_plane(Vec2 from, Vec2 to);

  /// The parts as they were given. Results number parts, vertices and edges by this list.
  [[nodiscard]] std::span<const Part> parts() const;

 private:
  friend class detail::ShapeData;
  std::shared_ptr<const detail::ShapeData> data_;
};

}  // namespace osculate
