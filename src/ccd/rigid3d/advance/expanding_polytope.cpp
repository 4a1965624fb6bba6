#include "ccd/rigid3d/advance/expanding_polytope.hpp"

namespace osculate::detail::rigid3d {
namespace {

OSCULATE_SHARED std::uint32_t highest_vertex(const SupportTable& part, Vec3 direction) {
  std::uint32_t best = 0;
  double best_height = -infinity;
  for (std::uint32_t i = 0; i < part.count; ++i) {
    const double height = dot(direction, part.vertex(i));
    best = height > best_height ? i : best;
    best_height = std::max(height, best_height);
  }
  return best;
}

/// A vertex of a less a vertex of b.
struct Difference {
  Vec3 point;
  std::array<std::uint32_t, 2> vertices{};
};

OSCULATE_SHARED_CALL Difference furthest_along(const Approach& approach, Vec3 direction) {
  const std::uint32_t of_a = highest_vertex(*approach.a.part, direction);
  const std::uint32_t of_b = highest_vertex(*approach.b.part, -approach.turn.turned_back(direction));
  return {approach.place(0, of_a) - approach.place(1, of_b), {of_a, of_b}};
}

/// A closed surface. Only that and the tests in `surrounds_origin` need proof: it does not have to be convex.
class Surface {
 public:
  struct Triangle {
    [[nodiscard]] OSCULATE_SHARED Vec3 normal() const {
      return {unit_normal[0], unit_normal[1], unit_normal[2]};
    }

    std::array<double, 3> unit_normal;
    double height;  ///< The least of its corners' heights along the normal.
    std::array<std::uint8_t, 3> corners;
    bool is_final;
  };

  /// Starts with a tetrahedron, each of whose corners is sought on the origin's side of those before it.
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the triangles in use are written
  OSCULATE_SHARED Surface(const Approach& approach, Vec3 direction)
      : error_(approach.epsilon * approach.size) {
    const Vec3 p = (points_[0] = furthest_along(approach, direction)).point;
    const Vec3 edge = (points_[1] = furthest_along(approach, -p)).point - p;
    Vec3 across = cross(cross(p, edge), edge);
    if (taxicab(across) <= error_ * dot(edge, edge))
      across = cross(edge, std::abs(edge.x) < std::abs(edge.y) ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
    const Vec3 normal = cross(edge, (points_[2] = furthest_along(approach, across)).point - p);
    const bool faces_origin = dot(normal, p) < 0;
    points_[3] = furthest_along(approach, faces_origin ? normal : -normal);
    if (faces_origin) std::swap(points_[1], points_[2]);
    is_whole_ = add({0, 1, 2}) && add({1, 0, 3}) && add({2, 1, 3}) && add({0, 2, 3});
  }

  /// The lowest triangle that is not final, if it is no higher than `level`.
  [[nodiscard]] OSCULATE_SHARED Triangle* lowest_up_to(double level) {
    Triangle* lowest = nullptr;
    for (Triangle& triangle : triangles()) {
      if (triangle.is_final || triangle.height > level) continue;
      lowest = &triangle;
      level = triangle.height;
    }
    return is_whole_ ? lowest : nullptr;
  }

  [[nodiscard]] OSCULATE_SHARED bool can_see(const Triangle& triangle, Vec3 point) const {
    return dot(triangle.normal(), point) > triangle.height + error_;
  }

  /// Replaces the triangles that can see a point by a cone from their border to it. Whichever they are, the
  /// surface stays closed.
  OSCULATE_SHARED_CALL void expand_to(const Difference& apex) {
    using Edge = std::array<std::uint8_t, 2>;
    std::array<Edge, 3 * most_triangles> border;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    auto* end = border.data();
    for (std::size_t i = triangle_count_; i-- > 0;) {
      if (!can_see(triangles_[i], apex.point)) continue;
      const auto [p, q, r] = triangles_[i].corners;
      for (const Edge edge : {Edge{p, q}, Edge{q, r}, Edge{r, p}}) {
        Edge* reverse = border.data();
        while (reverse != end && !((*reverse)[0] == edge[1] && (*reverse)[1] == edge[0])) ++reverse;
        if (reverse == end) {
          *end++ = edge;
        } else {
          *reverse = *--end;
        }
      }
      triangles_[i] = triangles_[--triangle_count_];
    }
    is_whole_ = point_count_ < most_points;
    if (!is_whole_) return;
    points_[point_count_] = apex;
    is_whole_ = holds_for_all(std::span(border.data(), end), [&](Edge edge) {
      return add({edge[0], edge[1], point_count_});
    });
    ++point_count_;
  }

  [[nodiscard]] OSCULATE_SHARED const Difference& point(std::uint8_t number) const { return points_[number]; }

  /// Whether every ray from the origin is proved to meet the surface, and every triangle is higher than
  /// `level`. A closed surface winds about the origin if all its triangles face away from it. As in
  /// `OrientedPlane`, the determinant errs by less than 9u of the sizes of its terms.
  [[nodiscard]] OSCULATE_SHARED_CALL bool surrounds_origin(double level) {
    return is_whole_ && triangle_count_ > 0 && holds_for_all(triangles(), [&](const Triangle& triangle) {
             const auto [p, q, r] = corners_of(triangle.corners);
             const double error = 9 * roundoff * taxicab(q - p) * taxicab(r - p) * taxicab(p) + underflow_pad;
             return triangle.height > level && dot(cross(q - p, r - p), p) > error;
           });
  }

 private:
  static constexpr std::size_t most_points = 48;
  static constexpr std::size_t most_triangles = 2 * most_points;

  [[nodiscard]] OSCULATE_SHARED std::span<Triangle> triangles() {
    return {triangles_.data(), triangle_count_};
  }
  [[nodiscard]] OSCULATE_SHARED std::array<Vec3, 3> corners_of(std::array<std::uint8_t, 3> numbers) const {
    return {points_[numbers[0]].point, points_[numbers[1]].point, points_[numbers[2]].point};
  }

  OSCULATE_SHARED_CALL bool add(std::array<std::uint8_t, 3> corners) {
    const auto [p, q, r] = corners_of(corners);
    const Vec3 product = cross(q - p, r - p);
    const double square = dot(product, product);
    if (triangle_count_ == most_triangles || !(square > 1e-280)) return false;
    const Vec3 n = 1 / std::sqrt(square) * product;
    triangles_[triangle_count_++] = {
        {n.x, n.y, n.z}, std::min(std::min(dot(n, p), dot(n, q)), dot(n, r)), corners, false};
    return true;
  }

  double error_;  ///< εL
  std::array<Difference, most_points> points_;
  std::array<Triangle, most_triangles> triangles_;
  std::uint8_t point_count_ = 4;
  std::size_t triangle_count_ = 0;
  bool is_whole_ = false;  ///< False once a triangle or a point could not be added.
};

}  // namespace

OSCULATE_SHARED double gap_along(const Approach& approach, Vec3 axis) {
  return -dot(axis, furthest_along(approach, axis).point);
}

OSCULATE_SHARED_CALL std::optional<CoreGap> gap_of_overlap(const Approach& approach) {
  const double error = approach.epsilon * approach.size;
  Surface surface(approach, approach.turn.turned(approach.b.part->polytope->centre) + approach.offset -
                                approach.a.part->polytope->centre);
  std::optional<CoreGap> best;
  while (Surface::Triangle* const lowest = surface.lowest_up_to(best ? 8 * error - best->value : infinity)) {
    const Vec3 normal = lowest->normal();
    const Difference apex = furthest_along(approach, normal);
    const double height = dot(normal, apex.point);
    if (!(height > 4 * error)) return {};
    if (surface.can_see(*lowest, apex.point)) {
      surface.expand_to(apex);
      continue;
    }
    // The triangle lies in a face of the Minkowski difference.
    if (best && taxicab(normal - best->normal) > 0x1p-30) return {};
    if (!best) best = {-height, normal};
    lowest->is_final = true;
  }
  return best && surface.surrounds_origin(-best->value - 3 * error) ? best : std::optional<CoreGap>();
}

OSCULATE_SHARED_CALL bool has_no_other_exit(const Approach& approach, const std::array<TopVertices, 2>& tops,
                                            double depth, double shift) {
  Surface surface(approach, approach.axis);
  const auto is_in_face = [&](std::uint8_t corner) {
    return holds_for_all(std::array{0, 1}, [&](int body) {
      const std::span<const std::uint32_t> numbers(tops[body].numbers.data(), tops[body].count);
      return is_among(numbers, surface.point(corner).vertices[body]);
    });
  };
  while (Surface::Triangle* const lowest = surface.lowest_up_to(depth + shift)) {
    lowest->is_final = holds_for_all(lowest->corners, is_in_face);
    if (lowest->is_final) continue;
    const Difference apex = furthest_along(approach, lowest->normal());
    if (!surface.can_see(*lowest, apex.point)) return false;
    surface.expand_to(apex);
  }
  // No triangle reaches the origin as it moves, so the surface winds about it throughout.
  return surface.surrounds_origin(shift);
}

}  // namespace osculate::detail::rigid3d
