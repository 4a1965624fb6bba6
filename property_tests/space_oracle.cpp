#include "space_oracle.hpp"

#include <array>

namespace osculate::oracle {
namespace in_space {
namespace {

using Point = std::array<Real, 3>;

Point point_of(Vec3 v) { return {v.x, v.y, v.z}; }
Point minus(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
Real inner(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Point normal_to(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// For the quaternion (w, q) of any length, R v = v + 2 (w (q × v) + q × (q × v)) / (w² + q²).
Point turned_by(const Real& w, const Point& q, Point v) {
  const Point once = normal_to(q, v);
  const Point twice = normal_to(q, once);
  const Real scale = 2 / (w * w + inner(q, q));
  for (std::size_t i = 0; i < 3; ++i) v[i] += scale * (w * once[i] + twice[i]);
  return v;
}

/// A body at one time.
class Placed {
 public:
  Placed(const space::Motion& motion, const Real& t)
      : motion_(motion), axis_(point_of(motion.angular_velocity)) {
    const Real rate = sqrt(inner(axis_, axis_));
    cosine_ = cos(rate * t / 2);
    if (rate > 0) {
      for (Real& x : axis_) x *= sin(rate * t / 2) / rate;
    }
    for (std::size_t i = 0; i < 3; ++i)
      position_[i] = point_of(motion.position)[i] +
                     t * (point_of(motion.velocity)[i] + t * point_of(motion.acceleration)[i] / 2);
  }

  [[nodiscard]] Point direction(const Point& v) const {
    const space::Quaternion& q = motion_.orientation;
    return turned_by(cosine_, axis_, turned_by(q.w, {q.x, q.y, q.z}, v));
  }

  [[nodiscard]] std::vector<Point> points(const std::vector<Vec3>& vertices) const {
    std::vector<Point> all;
    for (const Vec3 vertex : vertices) {
      all.push_back(direction(minus(point_of(vertex), point_of(motion_.centre))));
      for (std::size_t i = 0; i < 3; ++i) all.back()[i] += position_[i];
    }
    return all;
  }

 private:
  const space::Motion& motion_;
  Point axis_;
  Real cosine_;
  Point position_;
};

std::pair<Real, Real> extent_along(const Point& n, const std::vector<Point>& points) {
  std::pair<Real, Real> range(inner(n, points[0]), inner(n, points[0]));
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Real height = inner(n, points[i]);
    if (height < range.first) range.first = height;
    if (height > range.second) range.second = height;
  }
  return range;
}

/// The largest gap along any direction that the points suggest: across each two differences within the sets,
/// and from each point towards each point and each line of the other set.
Real signed_distance(const std::vector<Point>& a, const std::vector<Point>& b) {
  const Real tiny = ldexp(Real(1), -Real::get_default_prec());
  std::optional<Real> best;
  const auto try_direction = [&](const Point& n) {
    const Real square = inner(n, n);
    if (square < tiny) return;
    const auto [low_a, high_a] = extent_along(n, a);
    const auto [low_b, high_b] = extent_along(n, b);
    const Real along = max(low_b - high_a, low_a - high_b) / sqrt(square);
    if (!best || along > *best) best = along;
  };
  std::vector<Point> sides;
  for (const auto& [own, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    for (std::size_t i = 0; i < own->size(); ++i) {
      for (const Point& p : *other) try_direction(minus(p, (*own)[i]));
      for (std::size_t j = 0; j < i; ++j) {
        const Point side = minus((*own)[i], (*own)[j]);
        for (const Point& p : *other) try_direction(normal_to(side, normal_to(minus(p, (*own)[i]), side)));
        for (const Point& earlier : sides) try_direction(normal_to(side, earlier));
        sides.push_back(side);
        // Sets on one line have no other direction that shows that they are not deep.
        try_direction(normal_to(side, {1, sqrt(Real(2)), sqrt(Real(3))}));
      }
    }
  }
  return best.value_or(Real(0));
}

Real distance_from_half_space(const space::HalfSpace& half, const Placed& owner,
                              const std::vector<Point>& points) {
  const Point n = owner.direction(point_of(half.normal));
  return (extent_along(n, points).first - inner(n, owner.points({Vec3{}})[0]) - half.offset) /
         sqrt(inner(n, n));
}

}  // namespace
}  // namespace in_space

std::array<Real, 3> place(const space::Motion& motion, Vec3 r, const Real& t) {
  return in_space::Placed(motion, t).points({r})[0];
}

Real gap(const space::Query& query, const Real& t) {
  using namespace in_space;
  const Placed a(query.a.motion, t);
  const Placed b(query.b.motion, t);
  Real least = mpfr::const_infinity();
  for (const space::Part& x : query.a.shape.parts()) {
    for (const space::Part& y : query.b.shape.parts()) {
      const Real distance = x.half_space   ? distance_from_half_space(*x.half_space, a, b.points(y.vertices))
                            : y.half_space ? distance_from_half_space(*y.half_space, b, a.points(x.vertices))
                                           : signed_distance(a.points(x.vertices), b.points(y.vertices));
      least = min(least, distance - x.radius - y.radius - query.settings.separation);
    }
  }
  return least;
}

}  // namespace osculate::oracle
