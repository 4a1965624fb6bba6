#include "ccd/rigid3d/shape/hierarchy.hpp"

#include "ccd/rigid3d/shape/shape_data.hpp"
#include "numeric/rounding.hpp"

#include <Eigen/Eigenvalues>

namespace osculate::detail::rigid3d {
namespace {

using Frame = std::array<Vec3, 3>;

/// The ranges of some points along the axes of a frame.
struct Extents {
  void add(const Extents& other) {
    for (std::size_t i = 0; i < 3; ++i)
      spans[i] = {std::min(spans[i].lo, other.spans[i].lo), std::max(spans[i].hi, other.spans[i].hi)};
  }
  void add(const Frame& frame, Vec3 point, double radius) {
    for (std::size_t i = 0; i < 3; ++i) {
      const double x = dot(frame[i], point);
      spans[i] = {std::min(spans[i].lo, x - radius), std::max(spans[i].hi, x + radius)};
    }
  }
  [[nodiscard]] double width(std::size_t i) const { return spans[i].hi - spans[i].lo; }
  /// Half the area of the box's surface, which measures how often a query meets it.
  [[nodiscard]] double area() const { return width(0) * (width(1) + width(2)) + width(1) * width(2); }

  std::array<Interval, 3> spans{{{infinity, -infinity}, {infinity, -infinity}, {infinity, -infinity}}};
};

/// The frame whose first axis is along one vector, and whose last is near another.
Frame frame_along(Vec3 first, Vec3 last) {
  first = unit(first);
  const Vec3 across = cross(first, unit(last));
  if (!(length(across) > 0.5)) return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  return {first, unit(across), cross(first, unit(across))};
}

class HierarchyBuilder {
 public:
  struct Item {
    Vec3 middle;
    std::uint32_t piece;
  };

  HierarchyBuilder(const ShapeData& shape, std::vector<BoxNode>& nodes) : shape_(shape), nodes_(nodes) {}

  void build(std::size_t node, std::span<Item> items) {
    take_sample(items);
    const Frame frame = tightest_frame();
    BoxNode& box = nodes_[node] = box_around(items, frame);
    box.is_leaf = items.size() == 1 ? 1 : 0;
    const std::size_t children = nodes_.size();
    box.index = (items.size() == 1 ? items[0].piece : children) & 0x7fffffffU;
    if (items.size() == 1) return;
    const std::size_t first = items.size() == 2 ? 1 : split(items, frame);
    nodes_.resize(children + 2);
    build(children, items.first(first));
    build(children + 1, items.subspan(first));
  }

 private:
  /// A node's axes and its split are chosen for at most this many of its pieces, at a cost that does not grow
  /// with the node.
  static constexpr std::size_t most_sampled = 32;

  struct SampledPiece {
    Vec3 middle;
    std::size_t first;  ///< Its run of `points_`.
    std::size_t end;
    Extents extents;
  };

  void take_sample(std::span<const Item> items) {
    sample_.clear();
    points_.clear();
    const std::size_t count = std::min(items.size(), most_sampled);
    for (std::size_t i = 0; i < count; ++i) {
      const Item& item = items[i * items.size() / count];
      const std::size_t first = points_.size();
      shape_.visit_vertices(
          item.piece, [&](Vec3 vertex, double /*radius*/) { points_.push_back(vertex - items[0].middle); });
      sample_.push_back({item.middle, first, points_.size(), {}});
    }
  }

  [[nodiscard]] Frame principal_axes() const {
    Eigen::Vector3d sum = Eigen::Vector3d::Zero();
    Eigen::Matrix3d squares = Eigen::Matrix3d::Zero();
    for (const Vec3 v : points_) {
      const Eigen::Vector3d p(v.x, v.y, v.z);
      sum += p;
      squares += p * p.transpose();
    }
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    solver.computeDirect(squares - sum * sum.transpose() / static_cast<double>(points_.size()));
    const Eigen::Matrix3d& e = solver.eigenvectors();
    return frame_along({e(0, 2), e(1, 2), e(2, 2)}, {e(0, 0), e(1, 0), e(2, 0)});
  }

  /// The best of the principal axes, and of those along each side of the largest triangle. Machined parts and
  /// grids line up with their triangles.
  [[nodiscard]] Frame tightest_frame() const {
    Frame best = principal_axes();
    const auto area_in = [this](const Frame& frame) {
      Extents extents;
      for (const Vec3 point : points_) extents.add(frame, point, 0);
      return extents.area();
    };
    Vec3 normal;
    const Vec3* corners = nullptr;
    for (const SampledPiece& piece : sample_) {
      if (piece.end - piece.first < 3) continue;
      const Vec3* const own = &points_[piece.first];
      const Vec3 product = cross(own[1] - own[0], own[2] - own[0]);
      if (taxicab(product) > taxicab(normal)) std::tie(normal, corners) = std::pair(product, own);
    }
    double least = area_in(best);
    for (std::size_t i = 0; i < 3 && corners != nullptr; ++i) {
      const Frame frame = frame_along(corners[(i + 1) % 3] - corners[i], normal);
      if (const double area = area_in(frame); area < least) std::tie(least, best) = std::pair(area, frame);
    }
    return best;
  }

  /// Orders the items so that the first child's come first, and returns their number. The split has the least
  /// sum of each child's area times its number of pieces. Each child gets about a quarter of them or more.
  std::size_t split(std::span<Item> items, const Frame& frame) {
    for (SampledPiece& piece : sample_) {
      for (std::size_t i = piece.first; i < piece.end; ++i) piece.extents.add(frame, points_[i], 0);
    }
    const std::size_t count = sample_.size();
    const std::size_t fewest = (count + 3) / 4;
    double least = infinity;
    Vec3 best_axis = frame[0];
    std::size_t best_count = count / 2;
    std::array<std::pair<double, const Extents*>, most_sampled> order;
    std::array<double, most_sampled> later_areas{};
    for (const Vec3 axis : frame) {
      for (std::size_t i = 0; i < count; ++i) order[i] = {dot(axis, sample_[i].middle), &sample_[i].extents};
      std::ranges::sort(std::span(order).first(count));
      Extents later;
      for (std::size_t i = count; i-- > fewest;) {
        later.add(*order[i].second);
        later_areas[i] = later.area();
      }
      Extents earlier;
      for (std::size_t i = 1; i <= count - fewest; ++i) {
        earlier.add(*order[i - 1].second);
        const double cost =
            earlier.area() * static_cast<double>(i) + later_areas[i] * static_cast<double>(count - i);
        if (i >= fewest && cost < least) std::tie(least, best_axis, best_count) = std::tuple(cost, axis, i);
      }
    }
    const std::size_t first = items.size() * best_count / count;
    std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(first), {},
                             [best_axis](const Item& item) { return dot(best_axis, item.middle); });
    return first;
  }

  // Rounding the axes to floats changes a point's coordinates along them by less than 2^-23 of its distance
  // from the centre. Twice that also covers the rounding of the projections. The centre is rounded to 4u.
  [[nodiscard]] BoxNode box_around(std::span<const Item> items, const Frame& frame) const {
    Extents extents;
    extents.add(frame, {}, 0);
    for (const Item& item : items) {
      shape_.visit_vertices(item.piece, [&](Vec3 vertex, double radius) {
        extents.add(frame, vertex - items[0].middle, radius - shape_.least_rounding());
      });
    }
    const std::array<Interval, 3>& spans = extents.spans;
    std::array<std::size_t, 3> order{0, 1, 2};
    std::ranges::sort(order, {}, [&extents](std::size_t i) { return -extents.width(i); });
    BoxNode box;
    box.centre = items[0].middle +
                 (middle(spans[0]) * frame[0] + middle(spans[1]) * frame[1] + middle(spans[2]) * frame[2]);
    box.half = {radius(spans[order[0]]), radius(spans[order[1]]), radius(spans[order[2]])};
    const double pad = 0x1p-22 * taxicab(box.half) + 8 * roundoff * taxicab(box.centre) + underflow_pad;
    box.half = box.half + Vec3{pad, pad, pad};
    for (std::size_t i = 0; i < 3; ++i) {
      const auto [x, y, z] = frame[order[i]];
      box.axes[i] = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    }
    return box;
  }

  const ShapeData& shape_;
  std::vector<BoxNode>& nodes_;
  std::vector<SampledPiece> sample_;
  std::vector<Vec3> points_;  ///< The vertices of the sample, from the middle of the node's first piece.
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
