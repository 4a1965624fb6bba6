#pragma once

// The gap of two convex pieces that do not turn, as a function of their offset.
//
// Along any unit vector n, the gap between them is n·offset plus a constant, and their signed distance is at
// least that. Such a *gap plane* is a proof however n was found. So the searches for n here need none: a poor
// n can stop a body early, and can never let it in.

#include "scene/index/path.hpp"

#include <memory_resource>
#include <optional>

namespace osculate::detail::scene {

/// A piece that is turned as it is in the world, but not moved.
struct Convex {
  /// It views the shape's arrays, or if the frame is turned, copies that it makes in `memory`.
  Convex(const PieceSet& shape, const Piece& piece, const Frame& frame, std::pmr::memory_resource& memory);

  /// The vertex that is furthest along a direction. @pre It is no half-space.
  [[nodiscard]] Vec3 support(const Vec3& direction) const;

  /// Whether a point is in the core or on it, within the tolerance. @pre It is a solid or a
  /// triangle.
  [[nodiscard]] bool contains(const Vec3& point, double tolerance) const;

  std::span<const Vec3> vertices;
  std::span<const Facet> facets;
  std::span<const Vec3> edges;
  Box core_box;
  double radius;
  Piece::Kind kind;
};

struct GapPlane {
  [[nodiscard]] double at(const Vec3& offset) const { return dot(normal, offset) + constant; }

  Vec3 normal{1, 0, 0};  ///< Out of the obstacle, towards the mover.
  double constant = -infinity;
};

/// A piece of the mover and a piece of an obstacle. The *offset* leads from the origin of the obstacle's
/// frame to that of the mover's.
class ConvexPair {
 public:
  /// The mover is rounded by `thickening` beyond its radius. Gaps are to be right within `accuracy`. The
  /// pieces must outlive the pair.
  ConvexPair(const Convex& mover, const Convex& obstacle, int axes, double thickening, double accuracy,
             std::pmr::memory_resource& memory);

  /// At the offsets outside this box, the pieces are further apart than `distance`.
  [[nodiscard]] static Box contact_box(const Convex& mover, const Convex& obstacle, double distance) {
    if (obstacle.kind == Piece::Kind::half_space) return {all_axes(-infinity), all_axes(infinity)};
    return Box{obstacle.core_box.lo - mover.core_box.hi, obstacle.core_box.hi - mover.core_box.lo}.grown(
        mover.radius + obstacle.radius + distance);
  }
  /// The same for a gap of 0, to rounding.
  [[nodiscard]] const Box& contact_box() const { return contact_box_; }
  /// Whether the box or the last plane already proves that the gap is at least `level` throughout a move.
  [[nodiscard]] bool stays_above(const Vec3& offset, const Vec3& move, double level) const {
    const Vec3 low = least(offset, offset + move) - contact_box_.hi;
    const Vec3 high = contact_box_.lo - greatest(offset, offset + move);
    const double by_box =
        std::max({low.x, low.y, high.x, high.y, axes_ == 2 ? -infinity : std::max(low.z, high.z)});
    return std::max(by_box, plane_.at(offset) + std::min(0.0, dot(plane_.normal, move))) >= level;
  }
  /// The last plane that was found.
  [[nodiscard]] const GapPlane& plane() const { return plane_; }
  [[nodiscard]] bool is_sharp() const { return radius_ < 0x1p20 * accuracy_; }
  [[nodiscard]] const Convex& obstacle() const { return *obstacle_; }

  /// Makes `plane` the one with the largest gap at this offset, and returns that gap.
  double refine(const Vec3& offset) { return prove_gap(offset, infinity); }
  /// The same, but it stops at any plane whose gap is at least `enough`.
  double prove_gap(const Vec3& offset, double enough);

  /// The first fraction of a move, below `limit`, at which the gap falls through `level`. Then `plane` is the
  /// one that is met there. If there is none, the gap is proved to stay at least `level`, or else to start no
  /// lower than `excused` and never to fall.
  [[nodiscard]] std::optional<double> first_fall(const Vec3& offset, const Vec3& move, double level,
                                                 double limit, double excused = -infinity);

  /// The planes of both pieces' faces, and unless the pieces are large, those of their pairs of edges.
  [[nodiscard]] std::span<const GapPlane> separating_axes();

  /// A point of the obstacle, relative to its origin, that is nearest to the mover along `normal`.
  [[nodiscard]] Vec3 contact_point(const Vec3& offset, const Vec3& normal) const;

 private:
  [[nodiscard]] GapPlane plane_along(const Vec3& normal) const;
  [[nodiscard]] double size_at(const Vec3& offset) const;
  /// Tries the direction between the cores' nearest points at `probe`. Returns their distance.
  double try_nearest_points(const Vec3& probe, const Vec3& offset);
  /// Tries the face of the obstacle that the mover is highest above. Returns it if it is now the plane.
  const Facet* try_best_face(const Vec3& offset);
  [[nodiscard]] bool is_best_plane(const Facet& face, const Vec3& offset) const;
  void search_all_directions(const Vec3& offset);
  /// Refines the plane and returns true, unless the best face `is_enough`.
  template <class IsEnough>
  bool refine_unless(const Vec3& offset, IsEnough is_enough);
  /// A point of the mover that is lowest along the normal and right over the obstacle, if one is easily
  /// found.
  [[nodiscard]] std::optional<Vec3> point_over_obstacle(const Vec3& offset, const Vec3& normal) const;
  /// About how many dot products it takes to list every separating axis.
  [[nodiscard]] std::size_t cost_of_all_axes() const;
  [[nodiscard]] bool has_all_axes() const { return cost_of_all_axes() <= std::size_t{1} << 17U; }
  void add_facets(const Convex& of, const Convex& other, double side);
  void add_both_ways(const Vec3& direction);
  void descend(const Vec3& offset);

  const Convex* mover_;
  const Convex* obstacle_;
  int axes_;
  double radius_;
  double accuracy_;
  Box contact_box_;
  GapPlane plane_;
  Vec3 refined_at_ = all_axes(infinity);
  std::pmr::vector<GapPlane> separating_axes_;
};

}  // namespace osculate::detail::scene
