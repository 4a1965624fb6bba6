#include "ccd/rigid3d/classify/interior.hpp"

#include "ccd/rigid3d/classify/manifold.hpp"
#include "ccd/rigid3d/shape/predicates.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// Any direction is right. This one is seldom parallel to a face, which saves exact arithmetic.
constexpr Vec3 ray_direction{0x0.c3a5b1p0, 0x0.8b7d2fp0, 0x0.5e19c7p0};

Location inner_point(int body, const std::array<Vec3, 3>& corners) {
  return {Location::Kind::point, body,
          Dyadic(0.25) * (exact(corners[0]) + exact(corners[1])) + Dyadic(0.5) * exact(corners[2])};
}

Location direction_in(int body, ExactVector direction) {
  return {Location::Kind::direction, body, std::move(direction)};
}

/// A point in the interior of a piece, or for a thin piece inside its face or edge.
PerturbedPoint inside_piece(int body, const Polytope& piece) {
  PerturbedPoint point;
  const auto add = [&](std::uint32_t vertex) { point.push_back(Location::of(body, piece.vertices[vertex])); };
  const Polytope::Edge edge = piece.dimension > 0 ? piece.edges[0] : Polytope::Edge{};
  const std::array vertices{edge.ends[0], edge.ends[1], edge.wings[0], edge.wings[1]};
  for (int i = 0; i <= piece.dimension; ++i) add(vertices[i]);
  return point;
}

/// A sphere that holds a location throughout the span, in the frame of a body.
std::pair<Vec3, double> sphere_around(const Location& location, int body, const MotionBounds& bounds) {
  if (location.kind == Location::Kind::crossing) {
    const auto [from, to] = location.edges[body];
    return {0.5 * (from + to), length(to - from) + 4 * roundoff * (taxicab(from) + taxicab(to))};
  }
  const Vec3 rounded = nearest(location.vector);
  const double rounding = 2 * roundoff * taxicab(rounded) + underflow_pad;
  if (location.body == body) return {rounded, rounding};
  const VectorModel offset = bounds.point(location.body, rounded) - bounds.point(body, {});
  return {bounds.to_body(body, offset.value),
          inflated(rounding + taxicab(offset.slope) + offset.error +
                   taxicab(offset.value) * (bounds.half_turn(body) + bounds.rotation_error()))};
}

/// Whether a box is proved to be further than `reach` from the ray that starts at `start`.
bool is_off_ray(const BoxNode& box, Vec3 start, double reach) {
  const Vec3 offset = box.centre - start;
  const double rounding = 32 * roundoff * (taxicab(offset) + box.size()) + underflow_pad;
  if (-dot(ray_direction, offset) > box.extent(ray_direction) + 2 * reach + rounding) return true;
  for (std::size_t i = 0; i < 3; ++i) {
    // It is at right angles to the ray within 8u, and the ray can meet the box only within their distance.
    const Vec3 across = cross(ray_direction, box.axis(i));
    if (std::abs(dot(across, offset)) > box.extent(across) + 2 * reach + rounding) return true;
  }
  return false;
}

}  // namespace

std::vector<std::uint32_t> MeshInterior::near_ray(int body, const TriangleMesh& mesh,
                                                  const Location& start) const {
  const ShapeData& shape = now_.bodies().shape(body);
  const auto [centre, radius] = sphere_around(start, body, now_.motion_bounds());
  std::vector<std::uint32_t> triangles;
  std::vector<std::uint32_t> stack{shape.hierarchy().root_count - 1};
  while (!stack.empty()) {
    const BoxNode& box = shape.hierarchy().nodes[stack.back()];
    stack.pop_back();
    now_.bodies().budget().spend(1);
    if (is_off_ray(box, centre, radius)) continue;
    if (box.is_leaf == 0) {
      stack.insert(stack.end(), {box.index, box.index + 1U});
    } else if (const std::uint32_t triangle = box.index - mesh.first_piece;
               triangle < mesh.triangles.size()) {
      triangles.push_back(triangle);
    }
  }
  return triangles;
}

int MeshInterior::side_of(const FixedPlane& plane, const PerturbedPoint& point, Side side) {
  for (const Location& term : point) {
    if (const int sign = now_.side_of(plane, term, side); sign != 0) return sign;
  }
  return 0;
}

bool MeshInterior::is_along_ray(const std::array<Vec3, 3>& corners) {
  return dot(exact_normal(corners[0], corners[1], corners[2]), exact(ray_direction)).is_zero();
}

bool MeshInterior::ray_crosses(int body, const std::array<Vec3, 3>& corners, const PerturbedPoint& point,
                               Side side) {
  now_.bodies().budget().spend(16);
  const auto sign_at = [&](const ExactVector& normal, Vec3 through) {
    const int sign = side_of({body, normal, through}, point, side);
    return sign != 0 ? sign
                     : (!normal.x.is_zero()   ? normal.x
                        : !normal.y.is_zero() ? normal.y
                                              : normal.z)
                           .sign();
  };
  const ExactVector normal = exact_normal(corners[0], corners[1], corners[2]);
  const int facing = dot(normal, exact(ray_direction)).sign();
  if (facing == 0) return false;
  for (std::size_t i = 0; i < 3; ++i) {
    const ExactVector edge = exact(corners[(i + 1) % 3]) - exact(corners[i]);
    if (sign_at(cross(exact(ray_direction), edge), corners[i]) != facing) return false;
  }
  return sign_at(normal, corners[0]) != facing;
}

bool MeshInterior::lies_on(int body, const std::array<Vec3, 3>& corners, const PerturbedPoint& point,
                           Side side) {
  const ExactVector normal = exact_normal(corners[0], corners[1], corners[2]);
  if (normal.is_zero() || side_of({body, normal, corners[0]}, point, side) != 0) return false;
  for (std::size_t i = 0; i < 3; ++i) {
    const ExactVector edge = exact(corners[(i + 1) % 3]) - exact(corners[i]);
    if (side_of({body, cross(normal, edge), corners[i]}, point, side) < 0) return false;
  }
  return true;
}

bool MeshInterior::has_odd_crossings(int body, const TriangleMesh& mesh, const PerturbedPoint& point,
                                     Side side) {
  bool is_odd = false;
  for (const std::uint32_t triangle : near_ray(body, mesh, point[0]))
    is_odd = is_odd != ray_crosses(body, mesh.corners_of(triangle), point, side);
  return is_odd;
}

// A point on a triangle is still in the interior if the solid is on both sides, as at a wall between two
// cells.
bool MeshInterior::contains(int body, const TriangleMesh& mesh, PerturbedPoint point, Side side) {
  if (!has_odd_crossings(body, mesh, point, side)) return false;
  const std::size_t terms = point.size();
  for (const std::uint32_t triangle : near_ray(body, mesh, point[0])) {
    const std::array<Vec3, 3> corners = mesh.corners_of(triangle);
    point.resize(terms);
    if (!lies_on(body, corners, point, side)) continue;
    point.push_back(inner_point(body, corners));
    point.push_back(direction_in(body, exact_normal(corners[0], corners[1], corners[2])));
    if (!has_odd_crossings(body, mesh, point, side)) return false;
    point.back().vector = -point.back().vector;
    if (!has_odd_crossings(body, mesh, point, side)) return false;
  }
  return true;
}

bool MeshInterior::contains(int body, const PerturbedPoint& point, Side side) {
  return std::ranges::any_of(now_.bodies().shape(body).meshes(), [&](const TriangleMesh& mesh) {
    return mesh.is_solid && contains(body, mesh, point, side);
  });
}

bool MeshInterior::contains_any_part(Side side) {
  BodyPair& bodies = now_.bodies();
  for (const int body : {0, 1}) {
    if (!bodies.shape(1 - body).has_solid_mesh()) continue;
    for (const Polytope& piece : bodies.shape(body).convex_pieces()) {
      if (!piece.half_space && contains(1 - body, inside_piece(body, piece), side)) return true;
    }
    for (const TriangleMesh& mesh : bodies.shape(body).meshes()) {
      for (const std::uint32_t triangle : mesh.shells) {
        const auto [a, b, c] = mesh.corners_of(triangle);
        if (contains(1 - body, {Location::of(body, a), Location::of(body, b), Location::of(body, c)}, side))
          return true;
      }
    }
  }
  return false;
}

bool MeshInterior::faces_inward(const PairTouch& touch, int body, std::uint32_t face) {
  const Polytope& piece = now_.bodies().piece(body, touch.pair[body]);
  if (piece.mesh == nullptr || !piece.mesh->is_solid) return false;
  const auto [kept, is_new] = inward_.try_emplace({touch.pair, body, face});
  if (is_new) {
    PerturbedPoint in_front = contact_corners(now_, touch, Side::at);
    in_front.push_back(inner_point(body, piece.mesh->corners_of(piece.triangle)));
    in_front.push_back(direction_in(body, piece.plane_of(face).normal));
    kept->second = has_odd_crossings(body, *piece.mesh, in_front, Side::at);
  }
  return kept->second;
}

bool MeshInterior::is_beside_interior(int body, const TriangleMesh& mesh, const Location& point) {
  return std::ranges::any_of(near_ray(body, mesh, point), [&](std::uint32_t triangle) {
    const std::array<Vec3, 3> corners = mesh.corners_of(triangle);
    const auto is_inside = [&](const ExactVector& normal) {
      return has_odd_crossings(body, mesh, {point, inner_point(body, corners), direction_in(body, normal)},
                               Side::at);
    };
    const ExactVector normal = exact_normal(corners[0], corners[1], corners[2]);
    return lies_on(body, corners, {point}, Side::at) && (is_inside(normal) || is_inside(-normal));
  });
}

bool MeshInterior::bounds_solid(const PairTouch& touch, int body) {
  const TriangleMesh* mesh = now_.bodies().piece(body, touch.pair[body]).mesh;
  if (mesh == nullptr || !mesh->is_solid) return false;
  const auto [kept, is_new] = beside_solid_.try_emplace({touch.pair, body});
  if (is_new) {
    kept->second = std::ranges::all_of(contact_corners(now_, touch, Side::at), [&](const Location& corner) {
      return is_beside_interior(body, *mesh, corner);
    });
  }
  return kept->second;
}

// Every point that is tried lies in the piece itself, so a positive answer needs no further argument.
bool MeshInterior::is_entered_at(const PairTouch& touch, Side side) {
  const Pieces pieces = now_.bodies().pieces(touch.pair);
  const auto is_solid = [&](int body) {
    return pieces[body]->mesh != nullptr && pieces[body]->mesh->is_solid;
  };
  if (!(is_solid(0) || is_solid(1)) || !are_thin(pieces) ||
      !now_.bodies().clearance(touch.pair).exact.is_zero())
    return false;
  const std::vector<Location> corners = contact_corners(now_, touch, side);
  if (corners.size() >= 3) return is_entered_at_patch(pieces, {corners[0], corners[1], corners[2]}, side);
  return std::ranges::any_of(std::array{0, 1}, [&](int body) {
    return is_solid(body) && goes_on_into(body, *pieces[body]->mesh, *pieces[1 - body], corners, side);
  });
}

bool MeshInterior::is_entered_at_patch(const Pieces& pieces, const PerturbedPoint& in_patch, Side side) {
  if (contains(0, in_patch, side) || contains(1, in_patch, side)) return true;
  return std::ranges::any_of(std::array{0U, 1U}, [&](std::uint32_t face) {
    PerturbedPoint in_front = in_patch;
    in_front.push_back(direction_in(0, pieces[0]->plane_of(face).normal));
    return now_.bodies().shape(1).has_solid_mesh() && contains(0, in_front, side) &&
           contains(1, in_front, side);
  });
}

// A polygon goes on from a shared segment, and a segment from a shared point.
bool MeshInterior::goes_on_into(int body, const TriangleMesh& mesh, const Polytope& piece,
                                std::span<const Location> corners, Side side) {
  if (std::ssize(corners) < piece.dimension) return false;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    PerturbedPoint point{corners[i]};
    if (piece.dimension == 2) point.push_back(corners[1 - i]);
    for (const Vec3 vertex : piece.vertices) {
      point.push_back(Location::of(1 - body, vertex));
      if (contains(body, mesh, point, side)) return true;
      point.pop_back();
    }
  }
  return false;
}

}  // namespace osculate::detail::rigid3d
