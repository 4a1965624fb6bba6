// The first touch of two primitives, in exact arithmetic. Their Minkowski difference is a polygon: a triangle
// for a vertex and a face, and a parallelogram for two edges. Their distance is that of the polygon from the
// origin.
//
// Suppose that the distance exceeds the separation s at the start. It is continuous, so it equals s at the
// first touch. The nearest point is then a corner, or inside a side that has a length, or inside a polygon
// that has an area. So the time is a root of a polynomial G, which compares s with the distance of that
// point, line or plane. G is not zero throughout, or the nearest point would have been as near a moment
// before. Conversely each root of a G is a touch if the foot of the perpendicular is in its feature. The
// least such root is the answer.

#include "ccd/linear/exact.hpp"

#include "roots/exact/polynomial.hpp"

#include <algorithm>
#include <cmath>

namespace osculate::detail::straight {
namespace {
namespace exact {

#include "ccd/linear/triple.inl"

using Point = Triple<Dyadic>;
using Trajectory = Triple<Polynomial>;

Point exactly(Vec3 a) { return {a.x, a.y, a.z}; }
bool is_zero(const Point& a) { return a.x.is_zero() && a.y.is_zero() && a.z.is_zero(); }

/// The polygon's corners, or their velocities.
std::vector<Point> corners_of(Kind kind, const Pair& pair, Vec3 linear::Path<Vec3>::*end) {
  std::vector<Point> corners(kind == Kind::vertex_face ? 3 : 4);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Corner corner = corner_of(kind, static_cast<int>(i));
    corners[i] = exactly(pair.vertex[corner.head].*end) - exactly(pair.vertex[corner.tail].*end);
  }
  return corners;
}

/// The polygon, with each corner on a straight path from t = 0 to 1.
struct MovingPolygon {
  MovingPolygon(Kind kind, const Pair& pair)
      : start(corners_of(kind, pair, &linear::Path<Vec3>::start)),
        velocity(corners_of(kind, pair, &linear::Path<Vec3>::end)) {
    for (std::size_t i = 0; i < start.size(); ++i) velocity[i] = velocity[i] - start[i];
  }

  [[nodiscard]] std::vector<Point> at(const Dyadic& t) const {
    std::vector<Point> corners = start;
    for (std::size_t i = 0; i < start.size(); ++i) corners[i] = corners[i] + t * velocity[i];
    return corners;
  }

  [[nodiscard]] std::vector<Trajectory> trajectories() const {
    std::vector<Trajectory> all;
    for (std::size_t i = 0; i < start.size(); ++i) {
      all.push_back({Polynomial({start[i].x, velocity[i].x}), Polynomial({start[i].y, velocity[i].y}),
                     Polynomial({start[i].z, velocity[i].z})});
    }
    return all;
  }

  std::vector<Point> start;
  std::vector<Point> velocity;
};

template <class Number>
Triple<Number> normal_of(const std::vector<Triple<Number>>& corners) {
  return cross(corners[1] - corners[0], corners.back() - corners[0]);
}

/// Whether the foot of the perpendicular from the origin is in the polygon. @pre The normal is not zero.
template <class Number, class SignOf>
bool contains_projection(const std::vector<Triple<Number>>& corners, const Triple<Number>& normal,
                         SignOf sign_of) {
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (sign_of(dot(cross(corners[i], corners[(i + 1) % corners.size()]), normal)) < 0) return false;
  }
  return true;
}

/// The point of the polygon that is nearest to the origin, its squared distance, and its coordinates (u, v)
/// in the polygon. Each is multiplied by `scale`, which avoids a division.
struct NearestPoint {
  Point point;
  Dyadic square;
  Dyadic u;
  Dyadic v;
  Dyadic scale;
};

NearestPoint nearest_on_side(Kind kind, const std::vector<Point>& corners, std::size_t i) {
  const std::size_t k = (i + 1) % corners.size();
  const Point side = corners[k] - corners[i];
  const Dyadic scale = is_zero(side) ? 1 : dot(side, side);
  const Dyadic along = std::clamp(-dot(corners[i], side), Dyadic(0), scale);
  const Point point = scale * corners[i] + along * side;
  const Corner from = corner_of(kind, static_cast<int>(i));
  const Corner to = corner_of(kind, static_cast<int>(k));
  // At the far end the point is a corner. Elsewhere it is the near end, or perpendicular to the side.
  return {point, dot(point, corners[along == scale ? k : i]), from.u * scale + (to.u - from.u) * along,
          from.v * scale + (to.v - from.v) * along, scale};
}

NearestPoint nearest_point(Kind kind, const std::vector<Point>& corners) {
  const Point normal = normal_of(corners);
  if (!is_zero(normal) && contains_projection(corners, normal, [](const Dyadic& x) { return x.sign(); })) {
    const Dyadic height = dot(corners[0], normal);
    return {height * normal, height * height, dot(cross(corners.back(), corners[0]), normal),
            dot(cross(corners[0], corners[1]), normal), dot(normal, normal)};
  }
  NearestPoint best = nearest_on_side(kind, corners, 0);
  for (std::size_t i = 1; i < corners.size(); ++i) {
    NearestPoint other = nearest_on_side(kind, corners, i);
    if (other.square * best.scale < best.square * other.scale) best = std::move(other);
  }
  return best;
}

bool touches_at_start(Kind kind, const MovingPolygon& polygon, const Dyadic& squared_separation) {
  const Point normal = normal_of(polygon.start);
  const Dyadic height = dot(polygon.start[0], normal);
  if (height * height > squared_separation * dot(normal, normal)) return false;
  const NearestPoint nearest = nearest_point(kind, polygon.start);
  return nearest.square <= squared_separation * nearest.scale;
}

/// Finds the earliest touch over the interior, the sides and the corners of the polygon.
/// @pre The polygon does not touch at the start.
class FirstTouchSearch {
 public:
  FirstTouchSearch(std::vector<Trajectory> corners, const Dyadic& squared_separation, BudgetMeter& budget)
      : corners_(std::move(corners)), squared_separation_({squared_separation}), budget_(budget) {}

  std::optional<Interval> run() {
    if (!search_face()) {
      for (std::size_t i = 0; i < corners_.size(); ++i) {
        search_side(corners_[i], corners_[(i + 1) % corners_.size()]);
        search(dot(corners_[i], corners_[i]) - squared_separation_,
               [](const PolynomialRoot&) { return true; });
      }
    }
    return first_;
  }

 private:
  void search(const Polynomial& gap, const std::function<bool(const PolynomialRoot&)>& is_touch) {
    // The enclosures are as narrow as doubles allow, so an earlier time never has a later enclosure.
    const double end = first_ ? first_->hi : 1;
    const std::optional<Interval> t = first_root(gap, end, is_touch, budget_);
    if (t && (!first_ || t->lo < first_->lo || t->hi < first_->hi)) first_ = t;
  }

  /// Searches the interior, and returns true if the sides and corners need no search. With no separation,
  /// every touch is a root of the height, so they need one only if the height is always zero or the polygon
  /// collapses.
  bool search_face() {
    const Trajectory normal = normal_of(corners_);
    const Polynomial height = dot(corners_[0], normal);
    const bool separated = squared_separation_.degree() >= 0;
    bool complete = !separated && height.degree() >= 0;
    search(separated ? height * height - squared_separation_ * dot(normal, normal) : height,
           [&](const PolynomialRoot& t) {
             const auto sign_of = [&](const Polynomial& p) { return sign_at(p, 0, t, budget_); };
             const bool collapsed =
                 sign_of(normal.x) == 0 && sign_of(normal.y) == 0 && sign_of(normal.z) == 0;
             complete = complete && !collapsed;
             return !collapsed && contains_projection(corners_, normal, sign_of);
           });
    return complete;
  }

  void search_side(const Trajectory& from, const Trajectory& to) {
    const Trajectory side = to - from;
    const Trajectory area = cross(from, to);
    const Polynomial length = dot(side, side);
    search(dot(area, area) - squared_separation_ * length, [&](const PolynomialRoot& t) {
      const auto sign_of = [&](const Polynomial& p) { return sign_at(p, 0, t, budget_); };
      return sign_of(dot(from, side)) <= 0 && sign_of(dot(to, side)) >= 0 && sign_of(length) > 0;
    });
  }

  std::vector<Trajectory> corners_;
  Polynomial squared_separation_;
  BudgetMeter& budget_;
  std::optional<Interval> first_;
};

/// @pre `a` is not zero.
Vec3 unit_along(const Point& a) {
  const int shift = -(abs(a.x) + abs(a.y) + abs(a.z)).top_bit();
  const Vec3 v{a.x.scaled(shift).nearest(), a.y.scaled(shift).nearest(), a.z.scaled(shift).nearest()};
  const double length = std::sqrt(dot(v, v));
  return {v.x / length, v.y / length, v.z / length};
}

/// A normal for primitives that meet at the start. It is perpendicular to the polygon, or to the segment that
/// the polygon has collapsed to, and points against the motion of the nearest point.
Point normal_at_start(const MovingPolygon& polygon, const NearestPoint& nearest) {
  const std::vector<Point>& v = polygon.velocity;
  const Point back = nearest.u * (v[0] - v[1]) + nearest.v * (v[0] - v.back()) - nearest.scale * v[0];
  if (const Point normal = normal_of(polygon.start); !is_zero(normal))
    return Dyadic(dot(normal, back).sign() < 0 ? -1 : 1) * normal;
  Point side = polygon.start[1] - polygon.start[0];
  if (is_zero(side)) side = polygon.start.back() - polygon.start[0];
  if (is_zero(side)) return is_zero(back) ? Point{1, 0, 0} : back;
  Point normal = cross(side, cross(back, side));
  if (is_zero(normal)) normal = cross(side, {0, 1, 0});
  return is_zero(normal) ? Point{1, 0, 0} : normal;
}

}  // namespace exact
}  // namespace

std::optional<Interval> first_touch(Kind kind, const Pair& pair, double separation, BudgetMeter& budget) {
  const exact::MovingPolygon polygon(kind, pair);
  const Dyadic square = Dyadic(separation) * separation;
  if (exact::touches_at_start(kind, polygon, square)) return Interval{0, 0};
  return exact::FirstTouchSearch(polygon.trajectories(), square, budget).run();
}

Approach approach_at(Kind kind, const Pair& pair, Interval t) {
  const exact::MovingPolygon polygon(kind, pair);
  const exact::NearestPoint nearest = exact::nearest_point(kind, polygon.at(t.lo));
  exact::Point direction = nearest.point;
  if (is_zero(direction)) {
    direction = t.lo == 0 ? normal_at_start(polygon, nearest)
                          : exact::nearest_point(kind, polygon.at(t.lo - Dyadic(t.lo).scaled(-60))).point;
  }
  return {quotient(nearest.u, nearest.scale, 60).nearest(), quotient(nearest.v, nearest.scale, 60).nearest(),
          unit_along(direction)};
}

}  // namespace osculate::detail::straight
