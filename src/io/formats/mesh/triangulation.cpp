// Ear clipping, with exact predicates. An *ear* is a convex corner whose triangle holds no other corner.
//
// Why the result is right: however corners are clipped, the signed triangles add up to the winding number of
// the outline. No triangle here is clockwise, so nothing cancels, and each point is covered as often as the
// outline winds round it. That is once inside a face and never outside, also if the outline touches itself
// to reach a hole.

#include "io/formats/mesh/triangulation.hpp"

#include "ccd/rigid2d/shape/predicates.hpp"
#include "ccd/rigid3d/shape/predicates.hpp"
#include "core/budget.hpp"
#include "core/environment.hpp"

#include <fmt/core.h>

namespace osculate::io {
namespace {

/// Drops the coordinate in which `normal` is largest, so that a face with that normal runs anticlockwise.
Vec2 seen_against(Vec3 normal, Vec3 point) {
  const double largest = std::max({std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)});
  if (std::abs(normal.z) == largest) return {normal.z > 0 ? point.x : -point.x, point.y};
  if (std::abs(normal.y) == largest) return {normal.y > 0 ? point.z : -point.z, point.x};
  return {normal.x > 0 ? point.y : -point.y, point.z};
}

class EarClipper {
 public:
  EarClipper(std::vector<space::Triangle>& triangles, detail::BudgetMeter& meter)
      : triangles_(triangles), meter_(meter) {}

  /// Appends the triangles of a face. Returns false, with only some of them, if it runs out of ears.
  bool cut(std::span<const std::uint32_t> face, std::span<const Vec3> vertices, Vec3 normal) {
    left_ = face.size();
    ring_.clear();
    blockers_.clear();
    changed_.clear();
    for (std::size_t i = 0; i < left_; ++i) {
      ring_.push_back(
          {seen_against(normal, vertices[face[i]]), face[i], (i + left_ - 1) % left_, (i + 1) % left_});
      changed_.push_back(i);
    }
    at_ = 1;
    settle();
    while (left_ > 3) {
      if (!find([this](const Corner& corner) { return is_ear(corner); }) &&
          !find([](const Corner& corner) { return corner.turn == 0; })) {
        return false;
      }
      clip(at_);
      settle();
    }
    if (turn_at(ring_[at_]) < 0) return false;
    clip(at_);
    return true;
  }

 private:
  struct Corner {
    Vec2 point;
    std::uint32_t vertex;
    std::size_t previous;
    std::size_t next;
    int turn = 1;  ///< 1 if it is convex, 0 if it is straight, and -1 if it is reflex.
    bool is_clipped = false;
  };

  [[nodiscard]] int turn_at(const Corner& corner) const {
    return detail::orientation(ring_[corner.previous].point, corner.point, ring_[corner.next].point);
  }

  /// Goes once round the outline, and stops at the first corner that passes the test.
  template <class Test>
  bool find(Test passes) {
    for (std::size_t tried = 0; tried < left_; ++tried, at_ = ring_[at_].next) {
      meter_.spend(1);
      if (passes(ring_[at_])) return true;
    }
    return false;
  }

  bool is_ear(const Corner& corner) {
    if (corner.turn <= 0) return false;
    meter_.spend(blockers_.size() / 16);
    const Vec2 a = ring_[corner.previous].point;
    const Vec2 b = corner.point;
    const Vec2 c = ring_[corner.next].point;
    const Vec2 low{std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y})};
    const Vec2 high{std::max({a.x, b.x, c.x}), std::max({a.y, b.y, c.y})};
    return std::ranges::none_of(blockers_, [&](std::size_t i) {
      const Vec2 p = ring_[i].point;
      if (p.x < low.x || p.x > high.x || p.y < low.y || p.y > high.y) return false;
      // An outline passes twice through each end of the bridge to a hole.
      if (p == a || p == b || p == c) return false;
      meter_.spend(1);
      return detail::orientation(c, a, p) >= 0 && detail::orientation(a, b, p) >= 0 &&
             detail::orientation(b, c, p) >= 0;
    });
  }

  void clip(std::size_t i) {
    Corner& corner = ring_[i];
    triangles_.push_back({ring_[corner.previous].vertex, corner.vertex, ring_[corner.next].vertex});
    ring_[corner.previous].next = corner.next;
    ring_[corner.next].previous = corner.previous;
    changed_.insert(changed_.end(), {corner.previous, corner.next});
    set_turn(i, 1);
    corner.is_clipped = true;
    if (at_ == i) at_ = corner.next;
    --left_;
  }

  void set_turn(std::size_t i, int turn) {
    const bool blocked = std::exchange(ring_[i].turn, turn) <= 0;
    if (!blocked && turn <= 0) blockers_.push_back(i);
    if (!blocked || turn <= 0) return;
    meter_.spend(blockers_.size() / 256);
    std::erase(blockers_, i);
  }

  /// Finds the turns of the corners that have new neighbours. A repeated point or the tip of a spike has no
  /// inside, and would make the corners beside it look like ears, so it is clipped at once.
  void settle() {
    while (!changed_.empty() && left_ > 3) {
      const std::size_t i = changed_.back();
      changed_.pop_back();
      if (ring_[i].is_clipped) continue;
      set_turn(i, turn_at(ring_[i]));
      const Vec2 a = ring_[ring_[i].previous].point;
      const Vec2 b = ring_[i].point;
      const Vec2 c = ring_[ring_[i].next].point;
      const bool is_between = (detail::precedes(a, b) && detail::precedes(b, c)) ||
                              (detail::precedes(c, b) && detail::precedes(b, a));
      if (ring_[i].turn == 0 && !is_between) clip(i);
    }
  }

  std::vector<space::Triangle>& triangles_;
  detail::BudgetMeter& meter_;
  std::vector<Corner> ring_;
  /// The corners that are not convex. If a triangle holds any corner, it holds one of these.
  std::vector<std::size_t> blockers_;
  std::vector<std::size_t> changed_;
  std::size_t at_ = 0;
  std::size_t left_ = 0;
};

/// Whether both triangles of a quadrilateral's fan face the same way. The rounded normal only picks the view.
bool is_cut_by_first_diagonal(std::span<const std::uint32_t> face, std::span<const Vec3> vertices) {
  const Vec3 normal = cross(vertices[face[2]] - vertices[face[0]], vertices[face[3]] - vertices[face[1]]);
  const auto seen = [&](std::size_t i) { return seen_against(normal, vertices[face[i]]); };
  return detail::orientation(seen(0), seen(1), seen(2)) > 0 &&
         detail::orientation(seen(0), seen(2), seen(3)) > 0;
}

/// The sum of the normals of a face's fan, which is twice its area, or nothing if none of them has an area.
std::optional<detail::rigid3d::ExactVector> area_normal(std::span<const std::uint32_t> face,
                                                        std::span<const Vec3> vertices) {
  std::optional<detail::rigid3d::ExactVector> sum;
  for (std::size_t i = 2; i < face.size(); ++i) {
    const auto normal =
        detail::rigid3d::exact_normal(vertices[face[0]], vertices[face[i - 1]], vertices[face[i]]);
    if (!normal.is_zero()) sum = sum ? *sum + normal : normal;
  }
  return sum;
}

/// Appends the triangles of a face. Returns false if it crosses itself and cannot be cut.
bool cut_face(std::span<const std::uint32_t> face, std::span<const Vec3> vertices, EarClipper& clipper,
              std::vector<space::Triangle>& triangles) {
  const std::size_t first = triangles.size();
  const bool is_fan = face.size() == 3 || (face.size() == 4 && is_cut_by_first_diagonal(face, vertices));
  if (const auto normal = is_fan ? std::nullopt : area_normal(face, vertices)) {
    if (!normal->is_zero() && clipper.cut(face, vertices, direction_of(*normal))) return true;
    // Smoothing and skinning leave some twisted quadrilaterals, which renderers draw as a fan.
    if (face.size() > 4) return false;
    triangles.resize(first);
  }
  for (std::size_t i = 2; i < face.size(); ++i) triangles.push_back({face[0], face[i - 1], face[i]});
  return true;
}

}  // namespace

std::vector<space::Triangle> triangulate(const PolygonMesh& mesh) {
  const detail::DefaultEnvironment environment;
  std::vector<space::Triangle> triangles;
  triangles.reserve(mesh.corners.size() - 2 * mesh.face_count());
  // A small budget for each query should not make a file unreadable.
  detail::BudgetMeter meter(detail::BudgetMeter().nominal_limit());
  EarClipper clipper(triangles, meter);
  for (std::size_t i = 0; i < mesh.face_count(); ++i) {
    try {
      if (!cut_face(mesh.face(i), mesh.vertices, clipper, triangles))
        throw Error(fmt::format("face {} (counted from 0) crosses itself; mend it, or export triangles", i));
    } catch (const detail::OverBudget& error) {
      if (error.was_stopped) throw;
      throw Error(fmt::format("cutting its polygons takes more than {} units of work; export triangles",
                              meter.limit()));
    }
  }
  return triangles;
}

}  // namespace osculate::io
