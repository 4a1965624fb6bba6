// Bullet's `btContinuousConvexCollision` as an adapter for `osculate fuzz --space`: a query on each line in,
// an answer on each line out. Bullet stops within about 0.001 of a touch, so give it `--margin 0.01`.
//
// Bullet moves a body from one pose to another, and clamps its turn to a quarter of π. So the window is cut
// into steps in which neither body turns further, as a game would have to do.
//
// Checked alone, since it has the same names as box2d_adapter.cpp.

#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/NarrowPhaseCollision/btContinuousConvexCollision.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>
#include <rapidjson/document.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <iomanip>
#include <iostream>
#include <string>

namespace {

using Json = rapidjson::Value;

/// What Bullet's convex cast does not claim to do.
struct Unsupported {};

/// Floats cannot hold Bullet's tolerances far from the origin.
btScalar narrowed(double x) {
  if (std::abs(x) > 1000) throw Unsupported();
  return static_cast<btScalar>(x);
}

btScalar number(const Json& object, const char* key) {
  return object.HasMember(key) ? narrowed(object[key].GetDouble()) : 0;
}

btVector3 vector(const Json& list) {
  return {narrowed(list[0].GetDouble()), narrowed(list[1].GetDouble()), narrowed(list[2].GetDouble())};
}

btVector3 vector(const Json& object, const char* key) {
  return object.HasMember(key) ? vector(object[key]) : btVector3(0, 0, 0);
}

struct Body {
  Body(const Json& body, btScalar separation)
      : position(vector(body, "position")),
        velocity(vector(body, "velocity")),
        spin(vector(body, "angular_velocity")) {
    if (body.HasMember("acceleration") || body.HasMember("centre")) throw Unsupported();
    if (body.HasMember("orientation")) {
      const Json& q = body["orientation"];
      orientation = btQuaternion(narrowed(q[1].GetDouble()), narrowed(q[2].GetDouble()),
                                 narrowed(q[3].GetDouble()), narrowed(q[0].GetDouble()))
                        .normalized();
    }
    if (!body.HasMember("parts")) {
      add(body, separation);
      return;
    }
    for (const Json& part : body["parts"].GetArray()) add(part, separation);
  }

  /// A hull's margin is its radius.
  void add(const Json& part, btScalar separation) {
    if (part.HasMember("triangles") || part.HasMember("half_space")) throw Unsupported();
    btConvexHullShape& hull = parts.emplace_back();
    hull.setMargin(number(part, "radius") + separation);
    for (const Json& vertex : part["vertices"].GetArray()) hull.addPoint(vector(vertex));
  }

  [[nodiscard]] btTransform pose(btScalar t) const {
    const btQuaternion turn =
        spin.isZero() ? btQuaternion::getIdentity() : btQuaternion(spin, t * spin.length());
    return btTransform(turn * orientation, position + t * velocity);
  }

  std::deque<btConvexHullShape> parts;
  btVector3 position;
  btVector3 velocity;
  btVector3 spin;
  btQuaternion orientation = btQuaternion::getIdentity();
};

/// The share of the step after which the bodies first touch. It is above 1 if they do not.
double first_touch(const Body& a, const Body& b, btScalar from, btScalar to) {
  double first = HUGE_VAL;
  for (const btConvexHullShape& part_a : a.parts) {
    for (const btConvexHullShape& part_b : b.parts) {
      btVoronoiSimplexSolver simplex;
      btGjkEpaPenetrationDepthSolver depth;
      btConvexCast::CastResult result;
      if (btContinuousConvexCollision(&part_a, &part_b, &simplex, &depth)
              .calcTimeOfImpact(a.pose(from), a.pose(to), b.pose(from), b.pose(to), result))
        first = std::min<double>(first, result.m_fraction);
    }
  }
  return first;
}

void answer(const Json& query) {
  const double start = query["window"][0].GetDouble();
  const double length = query["window"][1].GetDouble() - start;
  const Body a(query["a"], number(query, "separation"));
  const Body b(query["b"], 0);
  const int steps =
      1 + static_cast<int>(narrowed(length) * std::max(a.spin.length(), b.spin.length()) / (SIMD_PI / 4));
  const auto time = [&](double step) { return start + length * step / steps; };
  for (int step = 0; step < steps; ++step) {
    const double share = first_touch(a, b, narrowed(time(step)), narrowed(time(step + 1)));
    if (share > 1) continue;
    std::cout << R"({"status":"hit","t":)" << std::setprecision(17) << time(step + share) << '}';
    return;
  }
  std::cout << R"({"status":"miss"})";
}

}  // namespace

int main() {
  for (std::string line; std::getline(std::cin, line); std::cout << std::endl) {
    rapidjson::Document query;
    if (query.Parse<rapidjson::kParseFullPrecisionFlag>(line.c_str()).HasParseError()) return 1;
    try {
      answer(query);
    } catch (const Unsupported&) {
      std::cout << R"({"status":"unsupported"})";
    }
  }
}
