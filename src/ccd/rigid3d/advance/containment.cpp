// A point is in a solid mesh if a ray from it crosses an odd number of its triangles. docs/mesh-filter.md
// derives the error bounds.

#include "ccd/rigid3d/advance/containment.hpp"

#include "ccd/rigid3d/advance/box_sweep.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// Any directions no longer than 1 are right. If a ray passes too near an edge, the next is tried.
constexpr std::array<Vec3, 3> ray_directions{{{0.74, 0.53, 0.37}, {-0.41, 0.79, -0.43}, {0.29, -0.47, 0.82}}};

class CrossingCount {
 public:
  CrossingCount(const RelativePath& path, const ShapeData& shape, Vec3 start, Allowance& allowance)
      : shape_(shape), start_(start), error_(2 * path.error), length_(4 * path.size), allowance_(allowance) {}

  [[nodiscard]] bool proves_outside() {
    const BoxNode& root = shape_.hierarchy().nodes[shape_.hierarchy().root_count - 1];
    if (!may_meet(root, {})) return true;
    for (const Vec3 direction : ray_directions) {
      odd_.clear();
      if (count(root, direction)) return odd_.empty();
    }
    return false;
  }

 private:
  [[nodiscard]] bool may_meet(const BoxNode& box, Vec3 direction) const {
    const double pad = box_skew * taxicab(box.half) + 2 * error_;
    const std::array half{box.half.x, box.half.y, box.half.z};
    Interval span{0, length_};
    for (std::size_t i = 0; i < 3; ++i)
      clip_span(dot(box.axis(i), start_ - box.centre), dot(box.axis(i), direction), half[i] + pad, span);
    return span.lo <= span.hi;
  }

  /// Nothing if rounding leaves it unclear.
  [[nodiscard]] std::optional<bool> crosses(const std::array<Vec3, 3>& corners, Vec3 direction) const {
    const std::array<Vec3, 3> to{corners[0] - start_, corners[1] - start_, corners[2] - start_};
    const double reach = std::max({taxicab(to[0]), taxicab(to[1]), taxicab(to[2])}) + error_;
    const double side_error = 4 * error_ * reach;
    int left = 0;
    int right = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      const double side = dot(direction, cross(to[i], to[(i + 1) % 3]));
      left += side > side_error ? 1 : 0;
      right += side < -side_error ? 1 : 0;
    }
    if (left > 0 && right > 0) return false;
    const double volume = dot(to[0], cross(to[1], to[2]));
    if (left + right < 3 || !(std::abs(volume) > 2 * side_error * reach)) return std::nullopt;
    return (volume > 0) == (left > 0);
  }

  /// Returns whether every crossing in the node is clear.
  bool count(const BoxNode& node, Vec3 direction) {
    if (!allowance_.spend(1 + odd_.size() / 64)) return false;
    if (!may_meet(node, direction)) return true;
    const std::vector<BoxNode>& nodes = shape_.hierarchy().nodes;
    if (node.is_leaf == 0)
      return count(nodes[node.index], direction) && count(nodes[node.index + 1], direction);
    if (node.index < shape_.convex_pieces().size()) return true;
    const TriangleMesh& mesh = shape_.mesh_of(node.index);
    const std::optional<bool> is_crossed =
        mesh.is_solid ? crosses(mesh.corners_of(node.index - mesh.first_piece), direction) : false;
    if (is_crossed.value_or(false) && std::erase(odd_, &mesh) == 0) odd_.push_back(&mesh);
    return is_crossed.has_value();
  }

  const ShapeData& shape_;
  Vec3 start_;
  double error_;  ///< At least the distance of `start_` from the true point.
  double length_;
  Allowance& allowance_;
  std::vector<const TriangleMesh*> odd_;  ///< The meshes that the ray has crossed an odd number of times.
};

}  // namespace

bool starts_outside_meshes(const RelativePath& path, Allowance& allowance) {
  const RelativePose pose = path.at(path.window.lo);
  return std::ranges::all_of(std::array{0, 1}, [&](int body) {
    const ShapeData& own = *path.bodies[body].shape;
    const ShapeData& other = *path.bodies[1 - body].shape;
    const auto is_outside = [&](Vec3 vertex) {
      const Vec3 placed = body == 1 ? pose.placed(vertex) : pose.turn.turned_back(vertex - pose.offset);
      return allowance.spend(1) && CrossingCount(path, other, placed, allowance).proves_outside();
    };
    return !other.has_solid_mesh() ||
           std::ranges::all_of(own.one_point_of_each_part(PointOfPart::vertex), is_outside);
  });
}

}  // namespace osculate::detail::rigid3d
