#include "oracle.hpp"

#include <cmath>

#include <vector>

namespace osculate::oracle {
namespace {

struct Point {
  Real x;
  Real y;
};

using Ring = std::vector<Point>;

Ring placed(std::span<const Vec2> vertices, const Motion& m, const Real& t) {
  const Real angle = m.angle + m.angular_velocity * t;
  const Real c = cos(angle);
  const Real s = sin(angle);
  const Point centre{m.position.x + t * (m.velocity.x + t * m.acceleration.x / 2),
                     m.position.y + t * (m.velocity.y + t * m.acceleration.y / 2)};
  Ring ring;
  ring.reserve(vertices.size());
  for (const Vec2 v : vertices) {
    const Point arm{Real(v.x) - m.centre.x, Real(v.y) - m.centre.y};
    ring.push_back({centre.x + c * arm.x - s * arm.y, centre.y + s * arm.x + c * arm.y});
  }
  return ring;
}

Real left_of(const Point& a, const Point& b, const Point& p) {
  return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

Real right_of_line(const Point& a, const Point& b, const Point& p) {
  return -left_of(a, b, p) / hypot(b.x - a.x, b.y - a.y);
}

Real squared_distance(const Point& a, const Point& b, const Point& p) {
  const Point way{b.x - a.x, b.y - a.y};
  const Point off{p.x - a.x, p.y - a.y};
  const Real along = off.x * way.x + off.y * way.y;
  const Real whole = sqr(way.x) + sqr(way.y);
  if (along <= 0) return sqr(off.x) + sqr(off.y);
  return along >= whole ? sqr(p.x - b.x) + sqr(p.y - b.y) : sqr(way.x * off.y - way.y * off.x) / whole;
}

Real signed_distance(const Point& p, const Ring& ring, bool half_plane) {
  if (half_plane) return right_of_line(ring[0], ring[1], p);
  Real least = mpfr::const_infinity();
  bool inside = false;
  const Point* a = &ring.back();
  for (const Point& b : ring) {
    least = min(least, squared_distance(*a, b, p));
    if ((a->y > p.y) != (b.y > p.y) && (left_of(*a, b, p) > 0) == (b.y > a->y)) inside = !inside;
    a = &b;
  }
  return inside && ring.size() > 2 ? -sqrt(least) : sqrt(least);
}

/// If edges cross, minus how far they must move to part; if none do, infinity.
Real crossing(const Ring& one, const Ring& other) {
  Real least = mpfr::const_infinity();
  const Point* a = &one.back();
  for (const Point& b : one) {
    const Point* c = &other.back();
    for (const Point& d : other) {
      if (left_of(*a, b, *c) * left_of(*a, b, d) < 0 && left_of(*c, d, *a) * left_of(*c, d, b) < 0) {
        least = min(least, -sqrt(min(min(squared_distance(*a, b, *c), squared_distance(*a, b, d)),
                                     min(squared_distance(*c, d, *a), squared_distance(*c, d, b)))));
      }
      c = &d;
    }
    a = &b;
  }
  return least;
}

Real gap_of(const Part& a, const Ring& of_a, const Part& b, const Ring& of_b) {
  Real least = a.half_plane || b.half_plane ? mpfr::const_infinity() : crossing(of_a, of_b);
  for (const Point& p : a.half_plane ? Ring() : of_a)
    least = min(least, signed_distance(p, of_b, b.half_plane));
  for (const Point& p : b.half_plane ? Ring() : of_b)
    least = min(least, signed_distance(p, of_a, a.half_plane));
  return least - a.radius - b.radius;
}

double length(Vec2 v) { return std::hypot(v.x, v.y); }

}  // namespace

Real real_of(const detail::Dyadic& x) {
  if (x.is_zero()) return 0;
  const int exponent = x.top_bit();
  const double head = x.scaled(-exponent).nearest();
  return ldexp(Real(head), exponent) + real_of(x - detail::Dyadic(head).scaled(exponent));
}

Real clearance(const Query& query, const Real& t) {
  Real least = mpfr::const_infinity();
  for (const Part& a : query.a.shape.parts()) {
    const Ring of_a = placed(a.vertices, query.a.motion, t);
    for (const Part& b : query.b.shape.parts())
      least = min(least, gap_of(a, of_a, b, placed(b.vertices, query.b.motion, t)));
  }
  return least - query.settings.separation;
}

// No point that matters is further from a centre than the two bodies' arms and their centres' distance.
double top_speed(const Query& query) {
  const Motion& a = query.a.motion;
  const Motion& b = query.b.motion;
  const double speed = length(b.velocity - a.velocity) + length(b.acceleration - a.acceleration);
  double arm = 0;
  for (const Body* body : {&query.a, &query.b}) {
    for (const Part& part : body->shape.parts()) {
      for (const Vec2 v : part.vertices) arm = std::max(arm, length(v - body->motion.centre));
    }
  }
  const double far = query.a.shape.parts()[0].half_plane ? length(b.position - a.position) + speed : 0;
  return speed + std::abs(a.angular_velocity) * (arm + far) + std::abs(b.angular_velocity) * arm + 1e-9;
}

Real height(const Query& query, Vec2 from, Vec2 to, Vec2 point, const Real& t) {
  const Ring line = placed(std::vector{from, to}, query.a.motion, t);
  return right_of_line(line[0], line[1], placed({&point, 1}, query.b.motion, t)[0]);
}

Real derivative(const Function& f, int order, const Real& t) {
  const Real step = ldexp(Real(1), -100);
  Real sum = 0;
  double weight = 1;
  for (int i = 0; i <= order; weight = -weight * (order - i) / (i + 1), ++i)
    sum += weight * f(t + step * (order / 2.0 - i));
  return ldexp(sum, 100 * order);
}

Real lowest_point(const Function& f, Interval span) {
  const Real share = (3 - sqrt(Real(5))) / 2;
  Real near = span.lo;
  Real far = span.hi;
  Real best = near + share * (far - near);
  Real least = f(best);
  for (int i = 0; i < 68; ++i) {
    const Real t = best + share * (far - best);
    if (const Real value = f(t); value < least) {
      near = best;
      best = t;
      least = value;
    } else {
      far = near;
      near = t;
    }
  }
  return best;
}

}  // namespace osculate::oracle
