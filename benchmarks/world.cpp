// Runs two scenes in osculate and in Box2D at 60 Hz, and judges both by the same code.

#include "scenes.hpp"
#include "timing.hpp"

#include <box2d/box2d.h>
#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace osculate::benchmark {
namespace {

using world::BodyState;
using States = std::vector<BodyState>;

/// With the settings that its manual recommends.
class Box2d {
 public:
  explicit Box2d(const world::Scene& scene) : world_(narrowed(scene.gravity)) {
    for (const world::SceneBody& body : scene.bodies) {
      b2BodyDef definition;
      definition.type = body.fixed ? b2_staticBody : b2_dynamicBody;
      definition.position = narrowed(body.state.position);
      definition.angle = static_cast<float>(body.state.angle);
      definition.linearVelocity = narrowed(body.state.velocity);
      definition.angularVelocity = static_cast<float>(body.state.angular_velocity);
      std::vector<b2Vec2> vertices;
      for (const Vec2 vertex : body.shape.parts()[0].vertices) vertices.push_back(narrowed(vertex));
      b2PolygonShape polygon;
      polygon.Set(vertices.data(), static_cast<int>(vertices.size()));
      b2FixtureDef fixture;
      fixture.shape = &polygon;
      fixture.density = 1;
      fixture.friction = static_cast<float>(body.friction);
      fixture.restitution = static_cast<float>(body.restitution);
      // The gas has no resting contacts for the threshold to protect.
      if (scene.gravity == Vec2{}) fixture.restitutionThreshold = 0;
      bodies_.emplace_back(world_.CreateBody(&definition))->CreateFixture(&fixture);
    }
  }

  void advance_to(double time) {
    for (; steps_ < std::lround(60 * time); ++steps_) world_.Step(1.0F / 60, 8, 3);
  }

  [[nodiscard]] BodyState state(std::size_t i) const {
    const b2Body& body = *bodies_[i];
    const b2Vec2 velocity = body.GetLinearVelocityFromLocalPoint({0, 0});
    return {{body.GetPosition().x, body.GetPosition().y},
            body.GetAngle(),
            {velocity.x, velocity.y},
            body.GetAngularVelocity()};
  }

 private:
  static b2Vec2 narrowed(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

  b2World world_;
  std::vector<b2Body*> bodies_;
  long steps_ = 0;
};

Vec2 turned(Vec2 v, double angle) {
  return {v.x * std::cos(angle) - v.y * std::sin(angle), v.x * std::sin(angle) + v.y * std::cos(angle)};
}

double energy_of(const world::Scene& scene, const States& states) {
  double sum = 0;
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (scene.bodies[i].fixed) continue;
    const auto [mass, inertia, centre] = world::mass_of(scene.bodies[i].shape, 1);
    const Vec2 arm = turned(centre, states[i].angle);
    const double spin = states[i].angular_velocity;
    const Vec2 velocity = states[i].velocity + spin * Vec2{-arm.y, arm.x};
    sum += mass * (dot(velocity, velocity) / 2 - dot(scene.gravity, states[i].position + arm)) +
           inertia * spin * spin / 2;
  }
  return sum;
}

/// The largest gap along a face of the first polygon.
double separation(const std::vector<Vec2>& a, const std::vector<Vec2>& b) {
  double widest = -HUGE_VAL;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Vec2 side = a[(i + 1) % a.size()] - a[i];
    double least = HUGE_VAL;
    for (const Vec2 vertex : b) least = std::min(least, dot({side.y, -side.x}, vertex - a[i]));
    widest = std::max(widest, least / std::hypot(side.x, side.y));
  }
  return widest;
}

/// By separating axes in plain doubles. Free bodies are less than 1.5 across.
double deepest_of(const world::Scene& scene, const States& states) {
  std::vector<std::vector<Vec2>> outlines(states.size());
  for (std::size_t i = 0; i < states.size(); ++i) {
    for (const Vec2 vertex : scene.bodies[i].shape.parts()[0].vertices)
      outlines[i].push_back(states[i].position + turned(vertex, states[i].angle));
  }
  double deepest = 0;
  for (std::size_t j = 0; j < states.size(); ++j) {
    for (std::size_t i = 0; i < j && !scene.bodies[j].fixed; ++i) {
      const Vec2 way = states[j].position - states[i].position;
      if (scene.bodies[i].fixed || dot(way, way) < 2.25)
        deepest = std::max(
            deepest, -std::max(separation(outlines[i], outlines[j]), separation(outlines[j], outlines[i])));
    }
  }
  return deepest;
}

struct Judged {
  double seconds = 0;
  double deepest = 0;
  double drift = 0;  ///< Of the energy, as a part of the first.
  double moved = 0;  ///< The furthest that a body ends from its start.
};

/// It looks 20 times. The time includes building the world, and not the looking.
template <class Engine>
Judged judge(const world::Scene& scene, double duration, std::optional<Engine>& engine) {
  Judged judged;
  const auto timed = [&](const std::function<void()>& work) {
    judged.seconds += time_in_turns({work}, 1, 1)[0] / 1e9;
  };
  timed([&] { engine.emplace(scene); });
  States states(scene.bodies.size());
  double first_energy = 0;
  for (int look = 0; look <= 20; ++look) {
    timed([&] { engine->advance_to(duration * look / 20); });
    for (std::size_t i = 0; i < states.size(); ++i) states[i] = engine->state(i);
    if (look == 0) first_energy = energy_of(scene, states);
    judged.deepest = std::max(judged.deepest, deepest_of(scene, states));
  }
  judged.drift = energy_of(scene, states) / first_energy - 1;
  for (std::size_t i = 0; i < states.size(); ++i) {
    const Vec2 way = states[i].position - scene.bodies[i].state.position;
    judged.moved = std::max(judged.moved, std::hypot(way.x, way.y));
  }
  return judged;
}

/// False if osculate let a body in too far, gained energy, or lost some that it should have kept.
bool compare(const std::string& name, const world::Scene& scene, double duration) {
  std::optional<world::World> own;
  std::optional<Box2d> peer;
  const Judged ours = judge(scene, duration, own);
  const Judged theirs = judge(scene, duration, peer);
  const double restitution = scene.bodies.back().restitution;
  fmt::print("| {} | {} | {} / {} | {:.3g} s, **{:.2g}×** | {:.0e} / {:.0e} | {:+.0e} / {:+.0e} |\n", name,
             restitution, own->statistics().impacts, own->statistics().steps, ours.seconds,
             ours.seconds / theirs.seconds, ours.deepest, theirs.deepest, ours.drift, theirs.drift);
  std::fflush(stdout);
  const bool stands = scene.gravity == Vec2{} || ours.moved <= 1e-6;
  return stands && ours.deepest <= scene.max_penetration && ours.drift <= 1e-9 &&
         (restitution < 1 || ours.drift >= -1e-9);
}

struct Sizes {
  std::vector<int> gases;
  std::vector<int> pyramids;  ///< In rows.
  double elastic_time;
};

bool run(const Sizes& sizes) {
  fmt::print(
      "| scene | restitution | impacts / steps | time, and against Box2D's | deepest: ours / Box2D's | "
      "energy drift |\n|---|---|---|---|---|---|\n");
  bool right = true;
  for (const auto [restitution, time] : {Vec2{1, sizes.elastic_time}, Vec2{0, 5}}) {
    for (const int count : sizes.gases)
      right = compare(fmt::format("gas of {}, {} s", count, time), gas(count, restitution), time) && right;
    for (const int rows : sizes.pyramids)
      right =
          compare(fmt::format("pyramid of {}", rows * (rows + 1) / 2), pyramid(rows, restitution / 2), 10) &&
          right;
  }
  world::Scene loose = gas(sizes.gases.back(), 0);
  loose.max_penetration = 1e-3;
  return compare(fmt::format("gas of {}, 5 s, bound 1e-3", sizes.gases.back()), loose, 5) && right;
}

}  // namespace
}  // namespace osculate::benchmark

int main(int argc, char** argv) {
  using osculate::benchmark::Sizes;
  const bool small = argc == 2 && std::string_view(argv[1]) == "--small";
  if (argc > 1 && !small) {
    fmt::print(stderr, "usage: osculate_world_benchmark [--small]\n");
    return 2;
  }
  return run(small ? Sizes{{36}, {12}, 5} : Sizes{{100, 1000}, {29, 91}, 150}) ? 0 : 1;
}
