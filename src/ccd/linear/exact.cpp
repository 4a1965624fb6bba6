// The first touch, in exact arithmetic.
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
using Track = Triple<Polynomial>;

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

struct Sweep {
  Sweep(Kind kind, const Pair& pair)
      : start(corners_of(kind, pair, &linear::Path<Vec3>::start)),
        velocity(corners_of(kind, pair, &linear::Path<Vec3>::end)) {
    for (std::size_t i = 0; i < start.size(); ++i) velocity[i] = velocity[i] - start[i];
  }

  [[nodiscard]] std::vector<Point> at(const Dyadic& t) const {
    std::vector<Point> corners = start;
    for (std::size_t i = 0; i < start.size(); ++i) corners[i] = corners[i] + t * velocity[i];
    return corners;
  }

  [[nodiscard]] std::vector<Track> tracks() const {
    std::vector<Track> all;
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
bool covers_foot(const std::vector<Triple<Number>>& corners, const Triple<Number>& normal, SignOf sign_of) {
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (sign_of(dot(cross(corners[i], corners[(i + 1) % corners.size()]), normal)) < 0) return false;
  }
  return true;
}

/// The polygon's nearest point, its squared distance and its coordinates, each times `scale`.
struct Nearest {
  Point point;
  Dyadic square;
  Dyadic u;
  Dyadic v;
  Dyadic scale;
};

Nearest nearest_on_side(Kind kind, const std::vector<Point>& corners, std::size_t i) {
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

Nearest nearest_point(Kind kind, const std::vector<Point>& corners) {
  const Point normal = normal_of(corners);
  if (!is_zero(normal) && covers_foot(corners, normal, [](const Dyadic& x) { return x.sign(); })) {
    const Dyadic height = dot(corners[0], normal);
    return {height * normal, height * height, dot(cross(corners.back(), corners[0]), normal),
            dot(cross(corners[0], corners[1]), normal), dot(normal, normal)};
  }
  Nearest best = nearest_on_side(kind, corners, 0);
  for (std::size_t i = 1; i < corners.size(); ++i) {
    Nearest other = nearest_on_side(kind, corners, i);
    if (other.square * best.scale < best.square * other.scale) best = std::move(other);
  }
  return best;
}

bool touches_at_start(Kind kind, const Sweep& sweep, const Dyadic& squared_separation) {
  const Point normal = normal_of(sweep.start);
  const Dyadic height = dot(sweep.start[0], normal);
  if (height * height > squared_separation * dot(normal, normal)) return false;
  const Nearest nearest = nearest_point(kind, sweep.start);
  return nearest.square <= squared_separation * nearest.scale;
}

/// Keeps the earliest touch over the features of a polygon that starts apart.
class Search {
 public:
  Search(std::vector<Track> corners, const Dyadic& squared_separation, BudgetMeter& budget)
      : corners_(std::move(corners)), square_({squared_separation}), budget_(budget) {}

  std::optional<Interval> run() {
    if (!search_face()) {
      for (std::size_t i = 0; i < corners_.size(); ++i) {
        search_side(corners_[i], corners_[(i + 1) % corners_.size()]);
        search(dot(corners_[i], corners_[i]) - square_, [](const AlgebraicNumber&) { return true; });
      }
    }
    return first_;
  }

 private:
  void search(const Polynomial& gap, const std::function<bool(const AlgebraicNumber&)>& is_touch) {
    // The enclosures are as narrow as doubles allow, so that of an earlier time is never later.
    const double end = first_ ? first_->hi : 1;
    const std::optional<Interval> t = first_root(gap, end, is_touch, budget_);
    if (t && (!first_ || t->lo < first_->lo || t->hi < first_->hi)) first_ = t;
  }

  /// True if that leaves nothing for the boundary. With no separation every touch is a root of the height.
  bool search_face() {
    const Track normal = normal_of(corners_);
    const Polynomial height = dot(corners_[0], normal);
    const bool separated = square_.degree() >= 0;
    bool complete = !separated && height.degree() >= 0;
    search(
        separated ? height * height - square_ * dot(normal, normal) : height, [&](const AlgebraicNumber& t) {
          const auto sign_of = [&t](const Polynomial& p) { return t.sign_of(p); };
          const bool collapsed = sign_of(normal.x) == 0 && sign_of(normal.y) == 0 && sign_of(normal.z) == 0;
          complete = complete && !collapsed;
          return !collapsed && covers_foot(corners_, normal, sign_of);
        });
    return complete;
  }

  void search_side(const Track& from, const Track& to) {
    const Track side = to - from;
    const Track area = cross(from, to);
    const Polynomial length = dot(side, side);
    search(dot(area, area) - square_ * length, [&](const AlgebraicNumber& t) {
      return t.sign_of(dot(from, side)) <= 0 && t.sign_of(dot(to, side)) >= 0 && t.sign_of(length) > 0;
    });
  }

  std::vector<Track> corners_;
  Polynomial square_;
  BudgetMeter& budget_;
  std::optional<Interval> first_;
};

/// @pre Not zero.
Vec3 unit_along(const Point& a) {
  const int shift = -(abs(a.x) + abs(a.y) + abs(a.z)).top_bit();
  const Vec3 v{a.x.scaled(shift).nearest(), a.y.scaled(shift).nearest(), a.z.scaled(shift).nearest()};
  const double length = std::sqrt(dot(v, v));
  return {v.x / length, v.y / length, v.z / length};
}

/// For primitives that meet at the start: against the motion there, and across all that the polygon spans.
Point normal_at_start(const Sweep& sweep, const Nearest& nearest) {
  const std::vector<Point>& v = sweep.velocity;
  const Point back = nearest.u * (v[0] - v[1]) + nearest.v * (v[0] - v.back()) - nearest.scale * v[0];
  if (const Point normal = normal_of(sweep.start); !is_zero(normal))
    return Dyadic(dot(normal, back).sign() < 0 ? -1 : 1) * normal;
  Point side = sweep.start[1] - sweep.start[0];
  if (is_zero(side)) side = sweep.start.back() - sweep.start[0];
  if (is_zero(side)) return is_zero(back) ? Point{1, 0, 0} : back;
  Point normal = cross(side, cross(back, side));
  if (is_zero(normal)) normal = cross(side, {0, 1, 0});
  return is_zero(normal) ? Point{1, 0, 0} : normal;
}

}  // namespace exact
}  // namespace

std::optional<Interval> first_touch(Kind kind, const Pair& pair, double separation, BudgetMeter& budget) {
  const exact::Sweep sweep(kind, pair);
  const Dyadic square = Dyadic(separation) * separation;
  if (exact::touches_at_start(kind, sweep, square)) return Interval{0, 0};
  return exact::Search(sweep.tracks(), square, budget).run();
}

Approach approach_at(Kind kind, const Pair& pair, Interval t) {
  const exact::Sweep sweep(kind, pair);
  const exact::Nearest nearest = exact::nearest_point(kind, sweep.at(t.lo));
  exact::Point way = nearest.point;
  if (is_zero(way)) {
    way = t.lo == 0 ? normal_at_start(sweep, nearest)
                    : exact::nearest_point(kind, sweep.at(t.lo - Dyadic(t.lo).scaled(-60))).point;
  }
  return {quotient(nearest.u, nearest.scale, 60).nearest(), quotient(nearest.v, nearest.scale, 60).nearest(),
          unit_along(way)};
}

}  // namespace osculate::detail::straight
