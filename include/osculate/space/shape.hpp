#pragma once

// Shapes in space: unions of convex hulls and half-spaces, which may be rounded.

#include <osculate/vec3.hpp>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace osculate::detail::rigid3d {
class ShapeData;
}

namespace osculate::space {

/// The points x with `dot(normal, x) <= offset`. The normal may have any length but 0.
struct HalfSpace {
  Vec3 normal{0, 0, 1};
  double offset = 0;
};

/// One convex part of a shape, in the body's frame.
struct Part {
  /// The part is the convex hull of these exact doubles: a point, a segment, a flat polygon or a solid.
  /// Repeated, inner and coplanar points are accepted.
  std::vector<Vec3> vertices{};
  /// Rounds the part: everything within this distance belongs to it.
  double radius = 0;
  /// If set, the part is this half-space, and has no vertices.
  std::optional<HalfSpace> half_space{};
};

/// An immutable, validated union of parts. Copies share their data, and threads may share a shape.
///
/// Every constructor throws `Error` for a number that is not finite, a negative size, a part without
/// vertices, a half-space without a normal, or a size past `limits`.
class Shape {
 public:
  /// A point at the origin.
  Shape() noexcept = default;
  explicit Shape(std::vector<Part> parts);

  [[nodiscard]] static Shape point(Vec3 at);
  [[nodiscard]] static Shape sphere(Vec3 centre, double radius);
  /// A segment with a radius is a capsule.
  [[nodiscard]] static Shape segment(Vec3 from, Vec3 to, double radius = 0);
  [[nodiscard]] static Shape hull(std::vector<Vec3> vertices, double radius = 0);
  /// Centred on the origin, before it is rounded. Bits 0, 1 and 2 of a vertex's number are set where its x, y
  /// and z are positive.
  [[nodiscard]] static Shape box(Vec3 half_extents, double radius = 0);
  [[nodiscard]] static Shape half_space(Vec3 normal, double offset);

  /// The parts as they were given. Results number parts and vertices by this list.
  [[nodiscard]] std::span<const Part> parts() const;

 private:
  friend class detail::rigid3d::ShapeData;
  std::shared_ptr<const detail::rigid3d::ShapeData> data_;
};

/// The vertices of `Shape::box`, for a box that is one of several parts.
///
/// @throws Error if a half-extent is negative, not finite or past `limits`.
[[nodiscard]] std::vector<Vec3> box_vertices(Vec3 half_extents);

}  // namespace osculate::space
