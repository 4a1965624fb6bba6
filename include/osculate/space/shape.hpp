#pragma once

// Shapes in space: unions of convex hulls, half-spaces and triangle meshes, which may be rounded.

#include <osculate/vec3.hpp>

#include <array>
#include <cstdint>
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

/// The numbers of three vertices, in either winding.
using Triangle = std::array<std::uint32_t, 3>;

/// One part of a shape, in the body's frame.
struct Part {
  /// Without triangles, the part is the convex hull of these exact doubles: a point, a segment, a flat
  /// polygon or a solid. Repeated, inner and coplanar points are accepted.
  std::vector<Vec3> vertices{};
  /// Rounds the part: everything within this distance belongs to it.
  double radius = 0;
  /// If set, the part is this half-space, and has no vertices.
  std::optional<HalfSpace> half_space{};
  /// If there are any, the part is this mesh. Triangles without an area are accepted.
  std::vector<Triangle> triangles{};
  /// Whether a mesh is a solid, by the even-odd rule, or only a surface. By default it is a solid if it is
  /// closed: once equal vertices are merged, each edge is in an even number of triangles.
  std::optional<bool> solid{};
};

/// An immutable, validated union of parts. Copies share their data, and threads may share a shape.
///
/// Every constructor throws `Error` for a number that is not finite, a negative size, a part without
/// vertices, a half-space without a normal, an index that names no vertex, an open mesh that is to be solid,
/// or a size past `limits`.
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
  [[nodiscard]] static Shape mesh(std::vector<Vec3> vertices, std::vector<Triangle> triangles,
                                  std::optional<bool> solid = {});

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
