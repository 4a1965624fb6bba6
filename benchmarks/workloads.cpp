#include "workloads.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace osculate::benchmark {
namespace {

using std::numbers::pi;

Vec2 polar(double radius, double angle) { return {radius * std::cos(angle), radius * std::sin(angle)}; }

double reach_of(const Shape& shape) {
  double reach = 0;
  for (const Vec2 v : shape.parts()[0].vertices) reach = std::max(reach, std::hypot(v.x, v.y));
  return reach + shape.parts()[0].radius;
}

class Generator {
 public:
  explicit Generator(const Regime& regime) : regime_(regime) {}

  Query query() { return aimed({body(), body()}); }

  Query query(Traffic kind) {
    if (kind == Traffic::ray) return ray();
    if (kind == Traffic::landing) return landing();
    if (kind == Traffic::slope) return slope();
    Query q{body(), body()};
    for (Body* each : {&q.a, &q.b}) {
      if (kind == Traffic::large) each->shape = ring(40 + bits_() % 25, 0);
      if (kind == Traffic::concave) each->shape = ring(10 + 2 * (bits_() % 8), 0.6);
    }
    q = aimed(std::move(q));
    if (kind == Traffic::slop) q.settings = {.first = First::penetration, .slop = 1e-3};
    if (kind == Traffic::overlap) q.b.motion.position = q.a.motion.position + Vec2{within(0.1), within(0.1)};
    for (Body* each : {&q.a, &q.b}) {
      if (kind == Traffic::far) each->motion.position = each->motion.position + Vec2{1e5, 1e5};
    }
    return q;
  }

  /// Places the bodies apart, and aims one near the other.
  Query aimed(Query q) {
    const double heading = within(pi);
    const double distance = (reach_of(q.a.shape) + reach_of(q.b.shape)) * between(1.02, 1.4);
    const double speed = regime_.travel * between(0.25, 1);
    q.a.motion.position = {within(10), within(10)};
    q.a.motion.velocity = {within(1), within(1)};
    q.b.motion.position = q.a.motion.position + polar(distance, heading);
    q.b.motion.velocity = q.a.motion.velocity - polar(speed, heading + within(0.7));
    q.b.motion.acceleration = {0, -between(0, regime_.pull)};
    return q;
  }

  Query query(Lasting kind) {
    const Vec2 half{between(0.3, 1), between(0.3, 1)};
    Query q{
        {Shape::box(8, 1), {.position = {within(10), -1}}},
        {Shape::box(half.x, half.y), {.velocity = {within(2), 0}}},
        {.first = kind == Lasting::sliding || kind == Lasting::slop ? First::penetration : First::contact}};
    Motion& a = q.a.motion;
    Motion& b = q.b.motion;
    b.position = {a.position.x + within(4), half.y};
    if (kind == Lasting::together) {
      a = {.position = a.position,
           .velocity = {within(1), within(1)},
           .angle = within(pi),
           .angular_velocity = within(3)};
      b = a;
      b.centre = {within(4), -(1 + half.y + 1e-6)};
    } else if (kind == Lasting::slop) {
      a.angle = b.angle = within(0.6);
      b.position = point_at(a, {within(4), 1 + half.y}, 0);
      b.velocity = polar(within(2), a.angle);
      q.settings.slop = 1e-6;
    } else {
      if (bits_() % 4 == 0) q.a.shape = Shape::half_plane({1, 1}, {0, 1});
      if (bits_() % 4 == 0)
        q.b = {Shape::circle({}, half.y), {b.position, b.velocity, {}, 0, -b.velocity.x / half.y}};
    }
    return q;
  }

 private:
  double between(double lo, double hi) {
    return lo + (hi - lo) * static_cast<double>(bits_() >> 11U) * 0x1p-53;
  }
  double within(double most) { return between(-most, most); }

  Body body() { return {shape(), {.angle = within(pi), .angular_velocity = within(regime_.turn)}}; }

  Query ray() {
    const double heading = within(pi);
    return {{shape()}, {Shape::point({}), {polar(3, heading), polar(-20, heading + within(0.2))}}};
  }

  Query landing() {
    const Vec2 place{within(10), within(10)};
    return {{Shape::box(between(0.5, 2), 0.5), {place}},
            {Shape::box(0.3, between(0.2, 0.9)),
             {place + Vec2{within(1), 1.5}, {within(0.5), -between(0.5, 3)}}}};
  }

  Query slope() {
    const Motion ground{.angle = within(0.7)};
    const Motion slider{point_at(ground, {0, 0.8}, 0),
                        point_at(ground, {within(1), -between(0, 2e-3)}, 0),
                        {},
                        ground.angle,
                        within(1e-3)};
    return {{Shape::box(3, 0.5), ground},
            {Shape::box(0.4, 0.3), slider},
            {.first = First::penetration, .slop = 1e-3}};
  }

  /// An ellipse. Every other vertex is pulled in by up to `dent` of its distance.
  Shape ring(std::size_t count, double dent) {
    const Vec2 half{between(0.4, 1), between(0.3, 1)};
    std::vector<Vec2> vertices(count);
    for (std::size_t k = 0; k < count; ++k) {
      const Vec2 on_circle = polar(k % 2 == 0 ? 1 : 1 - dent * between(0.5, 1),
                                   2 * pi * static_cast<double>(k) / static_cast<double>(count));
      vertices[k] = {half.x * on_circle.x, half.y * on_circle.y};
    }
    return Shape::polygon(std::move(vertices));
  }

  Shape shape() {
    const Vec2 half{between(0.3, 1), between(0.05, 1)};
    if (regime_.shapes == Shapes::boxes) return Shape::box(half.x, half.y);
    if (regime_.shapes == Shapes::round)
      return bits_() % 2 == 0 ? Shape::circle({}, half.x)
                              : Shape::segment({-half.x, 0}, {half.x, 0}, 0.1 + half.y / 3);
    const bool stars = regime_.shapes == Shapes::stars;
    std::vector<Vec2> vertices(stars ? 10 + 2 * (bits_() % 4) : 3 + bits_() % 6);
    const auto count = static_cast<double>(vertices.size());
    double k = 0;
    for (Vec2& vertex : vertices) {
      const double radius = stars && std::fmod(k, 2) == 1 ? 0.5 : 1;
      const Vec2 on_circle = polar(radius, 2 * pi * (k++ + within(0.3)) / count);
      vertex = {half.x * on_circle.x, half.y * on_circle.y};
    }
    return Shape::polygon(std::move(vertices));
  }

  Regime regime_;
  std::mt19937_64 bits_{1};  // NOLINT(cert-msc32-c, cert-msc51-cpp): the workload is meant to repeat
};

template <class... Kind>
std::vector<Query> generate_with(const Regime& regime, std::size_t count, Kind... kind) {
  Generator generator(regime);
  std::vector<Query> queries(count);
  std::ranges::generate(queries, [&] { return generator.query(kind...); });
  return queries;
}

}  // namespace

std::vector<Query> generate(const Regime& regime, std::size_t count) { return generate_with(regime, count); }

std::vector<Query> generate(Lasting kind, std::size_t count) {
  return generate_with(regimes[0], count, kind);
}

std::vector<Query> generate(Traffic kind, std::size_t count) {
  return generate_with(regimes[0], count, kind);
}

Query saws(int vertices) {
  const int teeth = (vertices - 2) / 2;
  std::vector<Vec2> outline{{0, -1}, {2.0 * teeth, -1}};
  for (int i = 2 * teeth; i >= 0; --i) outline.push_back({1.0 * i, i % 2 == 1 ? 1 + 0.05 * std::sin(i) : 0});
  return {{Shape::polygon(outline)},
          {Shape::polygon(outline), {{2.0 * teeth + 1.1, 2.5}, {0.1, -2}, {}, pi, 0.1 / teeth}}};
}

}  // namespace osculate::benchmark
