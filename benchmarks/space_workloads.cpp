#include "space_workloads.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace osculate::benchmark {
namespace {

using std::numbers::pi;

double length(Vec3 v) { return std::sqrt(dot(v, v)); }

class SpaceGenerator {
 public:
  explicit SpaceGenerator(const SpaceRegime& regime) : regime_(regime) {}

  space::Query query() {
    space::Query q{body(), body()};
    const Vec3 heading = direction();
    const Vec3 side = cross(heading, direction());
    const double start = (reach_of(q.a.shape) + reach_of(q.b.shape)) * between(1.02, 1.4);
    const double off_aim = between(0, 0.7);
    const Vec3 aim = std::sin(off_aim) / length(side) * side - std::cos(off_aim) * heading;
    q.a.motion.position = {between(-10, 10), between(-10, 10), between(-10, 10)};
    q.a.motion.velocity = {between(-1, 1), between(-1, 1), between(-1, 1)};
    q.b.motion.position = q.a.motion.position + start * heading;
    q.b.motion.velocity = q.a.motion.velocity + between(0.25, 1) * regime_.travel * aim;
    return q;
  }

  space::Query query(Situation situation) {
    constexpr double slop = 1e-3;
    const bool is_tumbling = situation == Situation::overlap || situation == Situation::slop_hit;
    space::Query q = is_tumbling ? query() : stack();
    space::Motion& b = q.b.motion;
    if (situation == Situation::resting) return q;
    if (situation == Situation::landing) {
      b.position.z += between(0.05, 1);
      b.acceleration.z = -9.81;
      return q;
    }
    if (situation == Situation::overlap) {
      const space::GapSample gap = gap_at(q.a, q.b, 0);
      b.position = b.position - (gap.value.hi + between(0.001, 0.05)) * gap.normal;
      return q;
    }
    q.settings = {.first = First::penetration, .slop = slop};
    if (is_tumbling) return q;
    b.position.z += between(-slop / 2, slop / 2);
    if (situation == Situation::ramp) {
      const space::Motion tilt{.orientation = {1, between(-0.3, 0.3), between(-0.3, 0.3), 0}};
      b = {.position = point_at(tilt, b.position, 0),
           .velocity = point_at(tilt, b.velocity, 0),
           .orientation = tilt.orientation};
      q.a.motion = tilt;
    }
    return q;
  }

 private:
  /// Body b stands on a, and may overhang it. It moves sideways, and half the time it has a yaw and a spin.
  space::Query stack() {
    const double half = between(0.2, 0.8);
    const space::Shape floor = bits_() % 3 == 0 ? space::Shape::half_space({0, 0, 1}, 0.5)
                                                : space::Shape::box({between(1, 3), between(1, 3), 0.5});
    const space::Shape load = bits_() % 3 == 0 ? space::Shape::segment({-half, 0, 0}, {half, 0, 0}, 0.25)
                                               : space::Shape::box({half, between(0.2, 0.8), 0.25});
    space::Motion motion{.position = {between(-0.8, 0.8), between(-0.8, 0.8), 0.75},
                         .velocity = {between(-0.2, 0.2), between(-0.2, 0.2), 0}};
    if (bits_() % 2 == 0) {
      motion.orientation = {1, 0, 0, between(-1, 1)};
      motion.angular_velocity.z = between(-0.5, 0.5);
    }
    return {{floor}, {load, motion}};
  }

  static double reach_of(const space::Shape& shape) {
    double reach = 0;
    for (const Vec3 v : shape.parts()[0].vertices) reach = std::max(reach, length(v));
    return reach + shape.parts()[0].radius;
  }

  /// The standard's distributions differ between libraries, but its engines do not.
  double between(double lo, double hi) {
    return lo + (hi - lo) * static_cast<double>(bits_() >> 11U) * 0x1p-53;
  }

  static Vec3 on_sphere(double z, double angle) {
    const double ring = std::sqrt(1 - z * z);
    return {ring * std::cos(angle), ring * std::sin(angle), z};
  }

  Vec3 direction() {
    const double z = between(-1, 1);
    return on_sphere(z, between(0, 2 * pi));
  }

  space::Body body() {
    space::Body body{shape()};
    // Shoemake's method gives a uniform rotation.
    const double share = between(0, 1);
    const Vec3 first = std::sqrt(share) * on_sphere(0, between(0, 2 * pi));
    const Vec3 second = std::sqrt(1 - share) * on_sphere(0, between(0, 2 * pi));
    body.motion.orientation = {first.x, first.y, second.x, second.y};
    const double rate = between(0, regime_.turn);
    body.motion.angular_velocity = rate * direction();
    return body;
  }

  space::Shape shape() {
    if (regime_.solids == Solids::round) {
      const double radius = between(0.1, 0.6);
      const double half = between(0.2, 0.8);
      return bits_() % 3 == 0 ? space::Shape::sphere({}, radius)
                              : space::Shape::segment({-half, 0, 0}, {half, 0, 0}, radius);
    }
    const Vec3 extents{between(0.3, 1), between(0.2, 0.8), between(0.05, 0.8)};
    if (regime_.solids == Solids::boxes) return space::Shape::box(extents);
    // A jittered spiral on an ellipsoid, so that every point is a corner.
    const std::size_t fewest = regime_.solids == Solids::small_hulls ? 8 : 32;
    const std::size_t count = fewest + bits_() % (fewest + 1);
    std::vector<Vec3> vertices;
    for (std::size_t i = 0; i < count; ++i) {
      const auto k = static_cast<double>(i);
      const double z = 1 - 2 * (k + between(0.2, 0.8)) / static_cast<double>(count);
      const Vec3 way = on_sphere(z, k * pi * (3 - std::sqrt(5)) + between(-0.3, 0.3));
      vertices.push_back({extents.x * way.x, extents.y * way.y, extents.z * way.z});
      std::swap(vertices[i], vertices[bits_() % (i + 1)]);
    }
    return space::Shape::hull(std::move(vertices));
  }

  SpaceRegime regime_;
  std::mt19937_64 bits_{1};
};

}  // namespace

std::vector<space::Query> generate(const SpaceRegime& regime, std::size_t count) {
  SpaceGenerator generator(regime);
  std::vector<space::Query> queries(count);
  std::ranges::generate(queries, [&] { return generator.query(); });
  return queries;
}

std::vector<space::Query> generate(const ContactRegime& regime, std::size_t count) {
  SpaceGenerator generator(*std::ranges::find(space_regimes, Solids::boxes, &SpaceRegime::solids));
  std::vector<space::Query> queries(count);
  std::ranges::generate(queries, [&] { return generator.query(regime.situation); });
  return queries;
}

}  // namespace osculate::benchmark
