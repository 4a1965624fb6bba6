#pragma once

// One convex part of a shape or one triangle of a mesh, with its vertices, edges and faces and how they are
// joined.

#include "ccd/rigid3d/shape/triangle_mesh.hpp"
#include "ccd/rigid3d/shape/vectors.hpp"

#include <osculate/space/contact.hpp>
#include <osculate/space/shape.hpp>

#include <span>
#include <vector>

namespace osculate::detail::rigid3d {

/// The points x with `dot(normal, x) = offset`. The normal points out of the part, and has any length.
struct ExactPlane {
  ExactVector normal;
  Dyadic offset;
};

/// The exact convex hull of a part's points, without its radius. That is also called the part's *core*.
///
/// Every vertex is a true corner, and coplanar faces are merged. A point has no edges, and a segment has one
/// edge and no faces. A flat polygon has two faces, one for each side. A half-space has one face with no
/// corners, and no vertices.
struct Polytope {
  struct Edge {
    std::array<std::uint32_t, 2> ends;   ///< The lower number first.
    std::array<std::uint32_t, 2> faces;  ///< On either side. A segment's edge has none, and leaves these 0.
    std::array<std::uint32_t, 2>
        wings;  ///< For each of those faces, a corner of it that is not on this edge.
  };

  struct Face {
    Vec3 normal;    ///< The outward unit normal, within 8u.
    double offset;  ///< The signed distance of the face's plane from the origin, within 4u of itself.
    /// Its run of `face_corners`. That starts at the lowest number, and goes anticlockwise as seen from
    /// outside.
    std::uint32_t first;
    std::uint32_t count;
  };

  /// An edge as one of its ends sees it.
  struct Link {
    std::uint32_t neighbour;  ///< The vertex at the other end.
    std::uint32_t edge;
  };

  /// @throws Error if the part is invalid. `number` is its place in its shape.
  Polytope(const space::Part& given, std::uint32_t number);
  /// One triangle, which is a segment or a point if it has no area.
  Polytope(const TriangleMesh& of, std::uint32_t number);

  [[nodiscard]] std::span<const std::uint32_t> corners_of(std::uint32_t face) const {
    return std::span(face_corners).subspan(faces[face].first, faces[face].count);
  }
  [[nodiscard]] std::span<const Link> links_of(std::uint32_t vertex) const {
    return std::span(links).subspan(first_link[vertex], first_link[vertex + 1] - first_link[vertex]);
  }
  [[nodiscard]] ExactPlane plane_of(std::uint32_t face) const;

  /// The names of features in results.
  [[nodiscard]] space::Feature vertex_feature(std::uint32_t vertex) const;
  [[nodiscard]] space::Feature edge_feature(std::uint32_t edge) const;
  [[nodiscard]] space::Feature face_feature(std::uint32_t face) const;

  std::uint32_t part;                  ///< Its place in its shape.
  const TriangleMesh* mesh = nullptr;  ///< Set for a triangle, along with its number.
  std::uint32_t triangle = 0;
  int dimension = 0;  ///< From 0 for a point to 3 for a solid or a half-space.
  double radius = 0;
  double reach = 0;  ///< At least the distance of every vertex from the origin. 0 for a half-space.
  /// A sphere that holds every vertex. The centre is the rounded mean of the vertices. Both are 0 for a
  /// half-space.
  Vec3 centre;
  double size = 0;
  std::optional<space::HalfSpace> half_space;

  std::vector<Vec3> vertices;  ///< In the order of their numbers in the input.
  std::vector<std::uint32_t> input_numbers;
  std::vector<Edge> edges;
  std::vector<Face> faces;
  std::vector<std::uint32_t> face_corners;
  std::vector<Link> links;
  std::vector<std::uint32_t> first_link;  ///< For each vertex, and one more for the end.
};

}  // namespace osculate::detail::rigid3d
