#include "ccd/rigid3d/shape/polytope.hpp"

#include "ccd/rigid3d/shape/hull.hpp"
#include "ccd/rigid3d/shape/predicates.hpp"
#include "ccd/search/input_checks.hpp"
#include "numeric/rounding.hpp"

#include <osculate/limits.hpp>

#include <numeric>

namespace osculate::detail::rigid3d {
namespace {

using Index = std::uint32_t;

void check_half_space(const space::HalfSpace& half_space) {
  check_vector(half_space.normal, "", "the normal of the half-space");
  check_number(half_space.offset, "", "the offset of the half-space");
  if (half_space.normal == Vec3{}) throw Error("the normal of the half-space is zero");
  const ExactVector farthest = Dyadic(limits::magnitude) * exact(half_space.normal);
  if (Dyadic(half_space.offset) * half_space.offset > dot(farthest, farthest))
    throw Error("the distance of the half-space from the origin is beyond the limit of 1e100");
}

void check(const space::Part& part) {
  check_size(part.radius, "", "the radius");
  for (const Vec3 vertex : part.vertices) check_vector(vertex, "", "a coordinate");
  if (part.solid) throw Error("only a mesh can be said to be solid or not, and this part has no triangles");
  if (part.half_space) {
    if (!part.vertices.empty()) throw Error("a half-space cannot have vertices");
    check_half_space(*part.half_space);
  } else if (part.vertices.empty()) {
    throw Error("a part needs at least one vertex");
  }
}

/// The signed distance of a plane from the origin. The numerator and the quotient each add an error of u, and
/// the square root 1.5u. Both operands are scaled to about 1 first, so only the result can underflow.
double distance_of(const ExactPlane& plane) {
  const Dyadic square = dot(plane.normal, plane.normal);
  const int half_scale = square.top_bit() / 2;
  const int scale = plane.offset.top_bit();
  return std::ldexp(
      plane.offset.scaled(-scale).nearest() / std::sqrt(square.scaled(-2 * half_scale).nearest()),
      scale - half_scale);
}

/// At least the distance of every point from `centre`, even where that is subnormal. 0 if all are at
/// `centre`.
double radius_about(Vec3 centre, std::span<const Vec3> points) {
  double farthest = 0;
  for (const Vec3 point : points) farthest = std::max(farthest, length(point - centre));
  return farthest > 0 ? above(inflated(farthest)) : 0;
}

/// Pairs up the sides of the faces. Each edge is run once in each direction, and the rising run comes first.
std::vector<Polytope::Edge> edges_between_faces(const Polytope& polytope) {
  struct Side {
    std::array<Index, 3> key;  ///< The lower end, the higher end, and the end at which the side starts.
    Index face;
    Index wing;
  };
  std::vector<Side> sides;
  sides.reserve(polytope.face_corners.size());
  for (Index face = 0; face < polytope.faces.size(); ++face) {
    const std::span<const Index> ring = polytope.corners_of(face);
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Index from = ring[i];
      const Index to = ring[(i + 1) % ring.size()];
      sides.push_back({{std::min(from, to), std::max(from, to), from}, face, ring[(i + 2) % ring.size()]});
    }
  }
  std::ranges::sort(sides, {}, &Side::key);
  std::vector<Polytope::Edge> edges;
  edges.reserve(sides.size() / 2);
  for (std::size_t i = 0; i < sides.size(); i += 2) {
    const Side& rising = sides[i];
    const Side& falling = sides[i + 1];
    edges.push_back(
        {{rising.key[0], rising.key[1]}, {rising.face, falling.face}, {rising.wing, falling.wing}});
  }
  return edges;
}

void link_vertices(Polytope& polytope) {
  std::vector<Index>& first = polytope.first_link;
  first.assign(polytope.vertices.size() + 1, 0);
  for (const Polytope::Edge& edge : polytope.edges) {
    for (const Index end : edge.ends) ++first[end];
  }
  // Each entry starts at the end of its vertex's run, and moves back as the run is filled.
  std::partial_sum(first.begin(), first.end(), first.begin());
  polytope.links.resize(first.back());
  for (auto edge = static_cast<Index>(polytope.edges.size()); edge-- > 0;) {
    const auto [low, high] = polytope.edges[edge].ends;
    polytope.links[--first[low]] = {high, edge};
    polytope.links[--first[high]] = {low, edge};
  }
}

void build_from_points(Polytope& polytope, std::span<const Vec3> points) {
  ConvexHull hull = convex_hull(points);
  polytope.dimension = hull.dimension;
  polytope.input_numbers = std::move(hull.corners);
  std::vector<Index> vertex_of(points.size());
  Vec3 sum;
  polytope.vertices.reserve(polytope.input_numbers.size());
  for (const Index number : polytope.input_numbers) {
    vertex_of[number] = static_cast<Index>(polytope.vertices.size());
    polytope.vertices.push_back(points[number]);
    sum = sum + points[number];
  }
  const auto count = static_cast<double>(polytope.vertices.size());
  polytope.centre = {sum.x / count, sum.y / count, sum.z / count};
  polytope.size = radius_about(polytope.centre, polytope.vertices);
  polytope.reach = radius_about({}, polytope.vertices);

  polytope.faces.reserve(hull.faces.size());
  for (const std::vector<Index>& ring : hull.faces) {
    polytope.faces.push_back(
        {{}, 0, static_cast<Index>(polytope.face_corners.size()), static_cast<Index>(ring.size())});
    for (const Index number : ring) polytope.face_corners.push_back(vertex_of[number]);
  }
  polytope.edges = edges_between_faces(polytope);
  if (hull.dimension == 1) polytope.edges.push_back({{0, 1}, {}, {}});
}

void place_faces(Polytope& polytope) {
  for (Index face = 0; face < polytope.faces.size(); ++face) {
    const ExactPlane plane = polytope.plane_of(face);
    polytope.faces[face].normal = direction_of(plane.normal);
    polytope.faces[face].offset = distance_of(plane);
  }
}

}  // namespace

Polytope::Polytope(const space::Part& given, std::uint32_t number)
    : part(number), radius(given.radius), half_space(given.half_space) {
  check(given);
  if (half_space) {
    dimension = 3;
    faces.emplace_back();
  } else {
    build_from_points(*this, given.vertices);
  }
  link_vertices(*this);
  place_faces(*this);
}

Polytope::Polytope(const TriangleMesh& of, std::uint32_t number)
    : part(of.part), mesh(&of), triangle(number), radius(of.radius) {
  space::Triangle corners = of.triangles[number];
  std::ranges::sort(corners);
  build_from_points(*this,
                    std::array{of.vertices[corners[0]], of.vertices[corners[1]], of.vertices[corners[2]]});
  for (Index& input_number : input_numbers) input_number = corners[input_number];
  link_vertices(*this);
  place_faces(*this);
}

ExactPlane Polytope::plane_of(std::uint32_t face) const {
  if (half_space) return {exact(half_space->normal), half_space->offset};
  const std::span<const Index> ring = corners_of(face);
  ExactVector normal = exact_normal(vertices[ring[0]], vertices[ring[1]], vertices[ring[2]]);
  Dyadic offset = dot(normal, exact(vertices[ring[0]]));
  return {std::move(normal), std::move(offset)};
}

space::Feature Polytope::vertex_feature(std::uint32_t vertex) const {
  return {part, space::Feature::Kind::vertex, {input_numbers[vertex], 0, 0}, triangle};
}

space::Feature Polytope::edge_feature(std::uint32_t edge) const {
  const auto [low, high] = edges[edge].ends;
  return {part, space::Feature::Kind::edge, {input_numbers[low], input_numbers[high], 0}, triangle};
}

space::Feature Polytope::face_feature(std::uint32_t face) const {
  if (half_space) return {part, space::Feature::Kind::face, {}};
  const std::span<const Index> ring = corners_of(face);
  return {part,
          space::Feature::Kind::face,
          {input_numbers[ring[0]], input_numbers[ring[1]], input_numbers[ring[2]]},
          triangle};
}

}  // namespace osculate::detail::rigid3d
