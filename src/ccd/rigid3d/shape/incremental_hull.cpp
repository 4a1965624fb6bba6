#include "ccd/rigid3d/shape/incremental_hull.hpp"

#include "ccd/rigid3d/shape/predicates.hpp"

#include <limits>
#include <numeric>

namespace osculate::detail::rigid3d {
namespace {

using Index = std::uint32_t;

/// The hull of the points so far. A triangle's *conflicts* are the later points that are strictly outside its
/// plane, in rising order. So a triangle lasts until the first of them is added, and that point *sees* it.
class IncrementalHull {
 public:
  explicit IncrementalHull(std::span<const Vec3> points)
      : points_(points), seen_by_(points.size(), none), starting_at_(points.size()) {
    triangles_ = {
        {{0, 1, 2}, {1, 2, 3}}, {{1, 0, 3}, {0, 3, 2}}, {{2, 1, 3}, {0, 1, 3}}, {{0, 2, 3}, {0, 2, 1}}};
    conflicts_.resize(4);
    std::vector<Index> others(points.size() - 4);
    std::iota(others.begin(), others.end(), 4);
    for (Index triangle = 0; triangle < 4; ++triangle) find_conflicts(triangle, others, {});
    for (const Index point : others) {
      if (seen_by_[point] != none) add(point);
    }
  }

  /// The triangles that are in use, numbered without gaps.
  std::vector<HullTriangle> surface() const {
    std::vector<Index> numbers(triangles_.size());
    for (const Index triangle : unused_) numbers[triangle] = none;
    std::vector<HullTriangle> kept;
    for (Index triangle = 0; triangle < triangles_.size(); ++triangle) {
      if (numbers[triangle] == none) continue;
      numbers[triangle] = static_cast<Index>(kept.size());
      kept.push_back(triangles_[triangle]);
    }
    for (HullTriangle& triangle : kept) {
      for (Index& neighbour : triangle.neighbours) neighbour = numbers[neighbour];
    }
    return kept;
  }

 private:
  static constexpr Index none = std::numeric_limits<Index>::max();

  /// Replaces the triangles that `point` sees by a cone from it to their outline, the *horizon*.
  void add(Index point) {
    visible_.clear();
    cone_.clear();
    reach(seen_by_[point]);
    // The list grows while it is walked.
    for (std::size_t walked = 0; walked < visible_.size();) {
      const Index inner = visible_[walked++];
      for (int side = 0; side < 3; ++side) {
        const Index outer = triangles_[inner].neighbours[side];
        if (conflicts_[outer].empty() || conflicts_[outer][0] != point) {
          cover_horizon_edge(point, inner, side);
        } else if (!is_reached(outer)) {
          reach(outer);
        }
      }
    }
    for (const Index triangle : cone_) {
      const Index next = starting_at_[triangles_[triangle].corners[1]];
      triangles_[triangle].neighbours[1] = next;
      triangles_[next].neighbours[2] = triangle;
    }
    for (const Index triangle : visible_) {
      conflicts_[triangle] = std::vector<Index>();
      reached_[triangle] = false;
      unused_.push_back(triangle);
    }
  }

  bool is_reached(Index triangle) const { return triangle < reached_.size() && reached_[triangle]; }

  void reach(Index triangle) {
    if (triangle >= reached_.size()) reached_.resize(triangles_.capacity());
    reached_[triangle] = true;
    visible_.push_back(triangle);
  }

  /// Adds the triangle between `point` and one side of the visible triangle `inner`.
  void cover_horizon_edge(Index point, Index inner, int side) {
    const Index from = triangles_[inner].corners[side];
    const Index to = triangles_[inner].corners[(side + 1) % 3];
    const Index outer = triangles_[inner].neighbours[side];
    const Index added = allocate();
    triangles_[added] = {{from, to, point}, {outer, none, none}};
    HullTriangle& kept = triangles_[outer];
    kept.neighbours[std::ranges::find(kept.corners, to) - kept.corners.begin()] = added;
    starting_at_[from] = added;
    cone_.push_back(added);
    find_conflicts(added, std::span(conflicts_[inner]).subspan(1), conflicts_[outer]);
  }

  Index allocate() {
    if (unused_.empty()) {
      triangles_.emplace_back();
      conflicts_.emplace_back();
      return static_cast<Index>(triangles_.size() - 1);
    }
    const Index triangle = unused_.back();
    unused_.pop_back();
    return triangle;
  }

  /// A new triangle's plane lies between those of the two that met at its horizon edge. So a conflict of both
  /// is its conflict too, a conflict of neither is not, and only the others need a test.
  void find_conflicts(Index triangle, std::span<const Index> first, std::span<const Index> second) {
    if (first.empty() && second.empty()) return;
    const auto [a, b, c] = triangles_[triangle].corners;
    OrientedPlane plane(points_[a], points_[b], points_[c]);
    found_.clear();
    for (std::size_t i = 0, j = 0; i < first.size() || j < second.size();) {
      const Index p = i < first.size() ? first[i] : none;
      const Index q = j < second.size() ? second[j] : none;
      const Index point = std::min(p, q);
      if (p == q || plane.side_of(points_[point]) > 0) found_.push_back(point);
      i += p == point ? 1 : 0;
      j += q == point ? 1 : 0;
    }
    conflicts_[triangle] = found_;
    if (!found_.empty()) seen_by_[found_[0]] = triangle;
  }

  std::span<const Vec3> points_;
  std::vector<HullTriangle> triangles_;
  std::vector<std::vector<Index>> conflicts_;  ///< For each triangle.
  std::vector<Index> unused_;                  ///< The places in `triangles_` that are free.
  std::vector<Index> seen_by_;                 ///< For each point, a triangle that it will see.

  // These serve one addition, and are kept to save allocations.
  std::vector<Index> visible_;
  std::vector<bool> reached_;  ///< For each triangle, whether it is in `visible_`.
  std::vector<Index> cone_;
  std::vector<Index> starting_at_;  ///< For each point of the horizon, the cone's triangle that starts there.
  std::vector<Index> found_;
};

}  // namespace

std::vector<HullTriangle> triangulated_hull(std::span<const Vec3> points) {
  return IncrementalHull(points).surface();
}

}  // namespace osculate::detail::rigid3d
