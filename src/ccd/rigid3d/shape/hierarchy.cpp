#include "ccd/rigid3d/shape/hierarchy.hpp"

#include "ccd/rigid3d/shape/shape_data.hpp"
#include "numeric/rounding.hpp"

#include <Eigen/Eigenvalues>

namespace osculate::detail::rigid3d {
namespace {

class HierarchyBuilder {
 public:
  struct Item {
    Vec3 middle;
    std::uint32_t piece;
  };

  HierarchyBuilder(const ShapeData& shape, std::vector<BoxNode>& nodes) : shape_(shape), nodes_(nodes) {}

  /// Fits a node's box, and splits its pieces at their median along the box's longest axis.
  void build(std::size_t node, std::span<Item> items) {
    BoxNode& box = nodes_[node] = box_around(items);
    box.is_leaf = items.size() == 1 ? 1 : 0;
    const std::size_t children = nodes_.size();
    box.index = (items.size() == 1 ? items[0].piece : children) & 0x7fffffffU;
    if (items.size() == 1) return;
    const auto [x, y, z] = box.half;
    const Vec3 longest = box.axis(x >= y && x >= z ? 0 : y >= z ? 1 : 2);
    const std::size_t half = items.size() / 2;
    std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [longest](const Item& item) { return dot(longest, item.middle); });
    nodes_.resize(children + 2);
    build(children, items.first(half));
    build(children + 1, items.subspan(half));
  }

 private:
  template <class Visit>
  void each_vertex(std::span<const Item> items, Visit visit) const {
    for (const Item& item : items) {
      shape_.visit_vertices(item.piece, [&](Vec3 vertex, double radius) {
        visit(vertex - items[0].middle, radius - shape_.least_rounding());
      });
    }
  }

  /// The principal axes of the vertices.
  [[nodiscard]] std::array<Vec3, 3> axes_of(std::span<const Item> items) const {
    Eigen::Vector3d sum = Eigen::Vector3d::Zero();
    Eigen::Matrix3d squares = Eigen::Matrix3d::Zero();
    double count = 0;
    each_vertex(items, [&](Vec3 v, double /*radius*/) {
      const Eigen::Vector3d p(v.x, v.y, v.z);
      sum += p;
      squares += p * p.transpose();
      ++count;
    });
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    const Eigen::Matrix3d& e = solver.computeDirect(squares - sum * sum.transpose() / count).eigenvectors();
    const Vec3 longest = unit({e(0, 2), e(1, 2), e(2, 2)});
    const Vec3 across = cross(longest, Vec3{e(0, 0), e(1, 0), e(2, 0)});
    if (!(length(across) > 0.5)) return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    return {longest, unit(across), cross(longest, unit(across))};
  }

  // Rounding the axes to floats changes a point's coordinates along them by less than 2^-23 of its distance
  // from the centre. Twice that also covers the rounding of the projections. The centre is rounded to 4u.
  [[nodiscard]] BoxNode box_around(std::span<const Item> items) const {
    const std::array<Vec3, 3> axes = axes_of(items);
    std::array<Interval, 3> spans{};
    each_vertex(items, [&](Vec3 v, double radius) {
      for (std::size_t i = 0; i < 3; ++i) {
        const double x = dot(axes[i], v);
        spans[i] = {std::min(spans[i].lo, x - radius), std::max(spans[i].hi, x + radius)};
      }
    });
    BoxNode box;
    box.centre = items[0].middle +
                 (middle(spans[0]) * axes[0] + middle(spans[1]) * axes[1] + middle(spans[2]) * axes[2]);
    box.half = {radius(spans[0]), radius(spans[1]), radius(spans[2])};
    const double pad = 0x1p-22 * taxicab(box.half) + 8 * roundoff * taxicab(box.centre) + underflow_pad;
    box.half = box.half + Vec3{pad, pad, pad};
    for (std::size_t i = 0; i < 3; ++i)
      box.axes[i] = {static_cast<float>(axes[i].x), static_cast<float>(axes[i].y),
                     static_cast<float>(axes[i].z)};
    return box;
  }

  const ShapeData& shape_;
  std::vector<BoxNode>& nodes_;
};

}  // namespace

Hierarchy build_hierarchy(const ShapeData& shape) {
  Hierarchy hierarchy;
  hierarchy.nodes.reserve(2 * std::size_t{shape.piece_count()} - 1);
  std::vector<HierarchyBuilder::Item> items;
  items.reserve(shape.piece_count());
  for (std::uint32_t piece = 0; piece < shape.piece_count(); ++piece) {
    Vec3 sum;
    double count = 0;
    shape.visit_vertices(piece, [&](Vec3 vertex, double /*radius*/) {
      sum = sum + vertex;
      ++count;
    });
    if (count > 0) {
      items.push_back({1 / count * sum, piece});
    } else {
      hierarchy.nodes.emplace_back().index = piece & 0x7fffffffU;
    }
  }
  if (!items.empty()) hierarchy.nodes.emplace_back();
  hierarchy.root_count = static_cast<std::uint32_t>(hierarchy.nodes.size());
  if (!items.empty()) HierarchyBuilder(shape, hierarchy.nodes).build(hierarchy.root_count - 1, items);
  return hierarchy;
}

}  // namespace osculate::detail::rigid3d
