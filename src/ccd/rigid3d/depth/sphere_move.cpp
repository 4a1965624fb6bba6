// The centre must get further from each piece than their clearance. A piece is convex, so the plane through
// its nearest point cuts off a half-space in which that holds. The nearest point of all those half-spaces is
// free, and gives new planes. That is the convex-concave procedure, and it ends at a move that is locally
// shortest. An octree supplies its starting points: every cube that is nearer than the best move, and is not
// proved to be blocked.

#include "ccd/rigid3d/depth/sphere_move.hpp"

#include "ccd/rigid3d/classify/interior.hpp"

#include <queue>
#include <set>

namespace osculate::detail::rigid3d {
namespace {

/// Cubes are split until they are this fraction of the best move.
constexpr double finest_cube = 1.0 / 24;
/// The search ends after this much work, with the best move so far.
constexpr std::size_t most_search_work = 4'000'000;

/// The points x with `dot(normal, x) >= offset`.
struct Cut {
  Vec3 normal;
  double offset;
};

/// The cut by the plane that supports a core at its point nearest to `x`. The signed distance of `x` from the
/// core is its height above that plane.
Cut supporting_cut(const Polytope& piece, Vec3 x) {
  const auto height = [x](const Polytope::Face& face) { return dot(face.normal, x) - face.offset; };
  if (!piece.faces.empty()) {
    const auto top = std::ranges::max_element(piece.faces, {}, height);
    const std::span ring = piece.corners_of(static_cast<std::uint32_t>(top - piece.faces.begin()));
    bool is_over_face = true;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec3 from = piece.vertices[ring[i]];
      is_over_face &=
          dot(top->normal, cross(piece.vertices[ring[(i + 1) % ring.size()]] - from, x - from)) >= 0;
    }
    if (is_over_face || (piece.dimension == 3 && height(*top) <= 0)) return {top->normal, top->offset};
  }
  Vec3 away = x - piece.vertices[0];
  for (const Polytope::Edge& edge : piece.edges) {
    const Vec3 from = piece.vertices[edge.ends[0]];
    const Vec3 along = piece.vertices[edge.ends[1]] - from;
    const double share = std::clamp(dot(x - from, unit(along)), 0.0, length(along));
    Vec3 next = x - from - share * unit(along);
    // Very near the edge, the rounding would tilt the plane into it.
    if (share > 0 && share < length(along)) next = next - dot(next, unit(along)) * unit(along);
    if (length(next) < length(away)) away = next;
  }
  Cut cut{unit(away), -infinity};
  for (const Vec3 vertex : piece.vertices) cut.offset = std::max(cut.offset, dot(cut.normal, vertex));
  return cut;
}

/// The point nearest to `start` within all the cuts, by Seidel's incremental method. It may only move at
/// right angles to the unit vectors `fixed`, and may miss each cut by `slack`.
std::optional<Vec3> nearest_within(std::span<const Cut> cuts, Vec3 start, std::vector<Vec3>& fixed,
                                   double slack) {
  std::optional<Vec3> x = start;
  for (std::size_t i = 0; i < cuts.size() && x; ++i) {
    const auto [normal, offset] = cuts[i];
    if (dot(normal, *x) >= offset - slack) continue;
    Vec3 free = normal;
    for (const Vec3 axis : fixed) free = free - dot(free, axis) * axis;
    if (fixed.size() == 3 || length(free) < 0x1p-30) return std::nullopt;
    fixed.push_back(unit(free));
    x = nearest_within(cuts.first(i), start + (offset - dot(normal, start)) / length(free) * unit(free),
                       fixed, slack);
    fixed.pop_back();
  }
  return x;
}

/// Works in the frame of the other body.
class SphereSearch {
 public:
  SphereSearch(Snapshot& now, int body, Move known)
      : bodies_(now.bodies()), bounds_(now.motion_bounds()), interior_(now), other_(1 - body), best_(known) {
    const Polytope& sphere = bodies_.piece(body, 0);
    centre_ = bounds_.to_body(
        other_, bounds_.point(body, sphere.vertices[0]).value - bounds_.point(other_, {}).value);
    radius_ = sphere.radius + bodies_.separation();
    slack_ = 0x1p-48 * (taxicab(centre_) + radius_ + known.length + shape().reach() + shape().rounding());
  }

  Move run() {
    start_beside_triangles();
    std::priority_queue<Cube> cubes;
    cubes.push({0, centre_, best_.length});
    while (!cubes.empty() && cubes.top().distance < best_.length - slack_ && has_work_left()) {
      const Cube cube = cubes.top();
      cubes.pop();
      if (is_blocked(cube)) continue;
      descend_from(cube.centre, 2 * cube.half);
      if (cube.half < std::max(finest_cube * best_.length, slack_)) continue;
      for (unsigned corner = 0; corner < 8; ++corner) cubes.push(child_of(cube, corner));
    }
    return best_;
  }

 private:
  struct Cube {
    double distance;  ///< From the sphere's centre.
    Vec3 centre;
    double half;

    friend bool operator<(const Cube& a, const Cube& b) { return a.distance > b.distance; }
  };

  [[nodiscard]] const ShapeData& shape() const { return bodies_.shape(other_); }

  [[nodiscard]] bool has_work_left() const { return bodies_.budget().spent() < last_unit_; }

  [[nodiscard]] Cube child_of(const Cube& cube, unsigned corner) const {
    const double half = cube.half / 2;
    const auto step = [&](unsigned bit) { return (corner & bit) != 0 ? half : -half; };
    const Vec3 centre = cube.centre + Vec3{step(1), step(2), step(4)};
    const auto outside = [half](double x) { return std::max(0.0, std::abs(x) - half); };
    const Vec3 offset = centre - centre_;
    return {length({outside(offset.x), outside(offset.y), outside(offset.z)}), centre, half};
  }

  /// The pieces that may be within `reach` of the sphere when its centre is at `x`.
  [[nodiscard]] std::vector<const Polytope*> pieces_near(Vec3 x, double reach) const {
    const Hierarchy& hierarchy = shape().hierarchy();
    reach += radius_ + shape().least_rounding() + 32 * slack_;
    std::vector<const Polytope*> near;
    std::vector<std::uint32_t> stack;
    for (std::uint32_t root = 0; root < hierarchy.root_count; ++root) stack.push_back(root);
    while (!stack.empty()) {
      const BoxNode& box = hierarchy.nodes[stack.back()];
      stack.pop_back();
      bodies_.budget().spend(1);
      // The empty box of a half-space has no axes, so it is near every point.
      const auto outside = [&](std::size_t i, double half) {
        return std::max(0.0, std::abs(dot(box.axis(i), x - box.centre)) - half);
      };
      const double distance =
          length({outside(0, box.half.x), outside(1, box.half.y), outside(2, box.half.z)});
      if (distance > reach + 0x1p-20 * (distance + box.size())) continue;
      if (box.is_leaf != 0) {
        near.push_back(&bodies_.piece(other_, box.index));
      } else {
        stack.insert(stack.end(), {box.index, box.index + 1U});
      }
    }
    return near;
  }

  /// Without a clearance the centre must come clear of the piece, since it could otherwise still be in a
  /// seam.
  [[nodiscard]] Cut free_side_of(const Polytope& piece, Vec3 x) const {
    bodies_.budget().spend(2 + piece.edges.size() / 8);
    Cut cut = supporting_cut(piece, x);
    cut.offset += std::max(radius_ + piece.radius, 8 * slack_);
    return cut;
  }

  [[nodiscard]] double gap_of(const Polytope& piece, Vec3 x) const {
    const Cut cut = free_side_of(piece, x);
    return dot(cut.normal, x) - cut.offset;
  }

  bool is_in_solid(Vec3 x) {
    return shape().has_solid_mesh() && interior_.contains(other_, {Location::of(other_, x)}, Side::at);
  }

  /// Whether no point of the cube is free. A signed distance changes by no more than the point moves.
  bool is_blocked(const Cube& cube) {
    const double reach = std::sqrt(3.0) * cube.half;
    // From inside a solid, a free point is a whole radius beyond the nearest triangle.
    const auto is_near = [&](const Polytope* piece) {
      return gap_of(*piece, cube.centre) < reach - 2 * radius_;
    };
    const std::vector<const Polytope*> near = pieces_near(cube.centre, std::max(0.0, reach - 2 * radius_));
    if (std::ranges::any_of(near,
                            [&](const Polytope* piece) { return gap_of(*piece, cube.centre) < -reach; }))
      return true;
    return std::ranges::none_of(near, is_near) && is_in_solid(cube.centre);
  }

  /// For a small sphere, a narrow crack in a solid mesh is a way out. No cube need start in it.
  void start_beside_triangles() {
    std::set<const Polytope*> tried;
    for (double reach = 0x1p-12 * best_.length; reach < 2 * best_.length && radius_ < best_.length / 4;
         reach *= 2) {
      std::vector<std::pair<double, const Polytope*>> near;
      for (const Polytope* piece : pieces_near(centre_, std::min(reach, best_.length))) {
        if (piece->mesh != nullptr && piece->dimension == 2)
          near.emplace_back(gap_of(*piece, centre_), piece);
      }
      std::ranges::stable_sort(near, {}, &std::pair<double, const Polytope*>::first);
      for (const auto& [gap, piece] : near) {
        if (gap < best_.length && has_work_left() && tried.insert(piece).second) start_beside(*piece);
      }
    }
  }

  void start_beside(const Polytope& triangle) {
    const Cut cut = supporting_cut(triangle, centre_);
    const Vec3 foot = centre_ - (dot(cut.normal, centre_) - cut.offset) * cut.normal;
    for (const Polytope::Face& face : triangle.faces) {
      const Vec3 x = foot + (radius_ + triangle.radius + 16 * slack_) * face.normal;
      const auto is_clear = [&](const Polytope* piece) { return gap_of(*piece, x) >= 0; };
      if (std::ranges::all_of(pieces_near(x, 0), is_clear)) offer(x);
      descend_from(x + 0x1p-16 * (triangle.centre - foot), 0x1p-15 * triangle.size);
    }
  }

  /// Takes a point that is clear of all pieces, if it is the nearest so far. Returns false if that finds it
  /// to be in a solid.
  bool offer(Vec3 x) {
    const double distance = length(x - centre_);
    if (!(distance < best_.length - 8 * slack_ && distance > 0)) return true;
    if (is_in_solid(x)) return false;
    take(x);
    return true;
  }

  /// The point may miss a cut by the slack, which the length gives back.
  void take(Vec3 x) {
    best_ = {length(x - centre_) + 4 * slack_,
             (other_ == 0 ? 1 : -1) * bounds_.to_world(other_, unit(x - centre_))};
  }

  /// Starts with the pieces within `reach` of `x`, and adds those that are in the way of each new point.
  void descend_from(Vec3 x, double reach) {
    constexpr int most_rounds = 400;
    std::vector<const Polytope*> pieces = pieces_near(x, std::min(reach, best_.length / 8));
    double last_length = infinity;
    bool is_best = false;
    for (int round = 0; round < most_rounds && has_work_left(); ++round) {
      const std::optional<Vec3> next = nearest_free_point(x, pieces);
      if (!next) return;
      const double step = length(*next - std::exchange(x, *next));
      const double distance = length(x - centre_);
      const double gain = std::exchange(last_length, distance) - distance;
      // Near the end, the direction still improves when the length no longer shows it.
      if (is_best && gain <= 8 * slack_ && step < 0x1p-16 * distance) take(x);
      const double before = best_.length;
      if (!offer(x)) return;
      is_best = is_best || best_.length < before;
      // The gains fall off about geometrically, so a descent that is far behind cannot catch up.
      if (is_best ? step <= slack_ : gain <= slack_ || distance - 64 * gain > best_.length) return;
    }
  }

  /// The nearest point on the same sides of the pieces as `x`. Pieces that are in its way join the list.
  std::optional<Vec3> nearest_free_point(Vec3 x, std::vector<const Polytope*>& pieces) {
    std::vector<Cut> cuts;
    std::vector<Vec3> fixed;
    while (true) {
      for (std::size_t i = cuts.size(); i < pieces.size(); ++i) cuts.push_back(free_side_of(*pieces[i], x));
      bodies_.budget().spend(cuts.size());
      const std::optional<Vec3> next = nearest_within(cuts, centre_, fixed, slack_);
      if (!next) return std::nullopt;
      for (const Polytope* piece : pieces_near(*next, 0)) {
        if (gap_of(*piece, *next) >= -4 * slack_) continue;
        // Rounding can leave the point on the wrong side of a cut that is already there.
        if (std::find(pieces.begin(), pieces.end(), piece) != pieces.end()) return std::nullopt;
        pieces.push_back(piece);
      }
      if (pieces.size() == cuts.size()) return next;
    }
  }

  BodyPair& bodies_;
  const MotionBounds& bounds_;
  MeshInterior interior_;
  int other_;
  std::size_t last_unit_ = bodies_.budget().spent() + most_search_work;
  Move best_;
  Vec3 centre_;
  double radius_;
  double slack_;  ///< Somewhat more than the rounding error of a position.
};

}  // namespace

Move shortest_move_of_sphere(Snapshot& now, int body, Move known) {
  return SphereSearch(now, body, known).run();
}

}  // namespace osculate::detail::rigid3d
