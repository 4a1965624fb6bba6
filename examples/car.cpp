// A car with sprung wheels drives over a bump and through a gate. It brakes when a ray from its nose sees a
// wall. Then the run is repeated from a snapshot, and ends at the same bits.

#include <osculate/world.hpp>

#include <iostream>

namespace {

using namespace osculate::world;
using osculate::Shape;
using osculate::Vec2;

constexpr std::uint64_t scenery = 1;
constexpr std::uint64_t vehicle = 2;

struct Car {
  std::size_t chassis = 0;
  std::vector<std::size_t> wheels;  ///< The handles of their joints.
};

Car add_car(World& world) {
  Car car;
  car.chassis = world.add_body({.shape = Shape::box(1.2, 0.2), .state = {{0, 0.85}}, .category = vehicle});
  for (const double x : {-0.9, 0.9}) {
    const std::size_t tyre = world.add_body(
        {.shape = Shape::circle({}, 0.35), .state = {{x, 0.35}}, .friction = 1, .category = vehicle},
        IfInside::pass);
    car.wheels.push_back(world.add_joint({.kind = SceneJoint::Kind::wheel,
                                          .a = car.chassis,
                                          .b = tyre,
                                          .anchor = {x, 0.35},
                                          .axis = {0, 1},
                                          .stiffness = 80,
                                          .damping = 8}));
  }
  return car;
}

/// Drives until the time `end`, and returns how often the chassis entered the gate.
int drive(World& world, const Car& car, double end) {
  int passes = 0;
  bool brakes = false;
  while (world.time() < end) {
    const Vec2 nose = world.state(car.chassis).position;
    const osculate::CastResult seen =
        world.collision_scene().cast_ray(nose, nose + Vec2{5, 0}, {.mask = scenery});
    brakes = brakes || seen.status == osculate::Status::hit;
    for (const std::size_t wheel : car.wheels)
      world.set_motor(wheel, {.speed = brakes ? 0.0 : -12.0, .max_force = 1});
    world.advance_to(world.time() + 1.0 / 60, [&](const ContactEvent& event) {
      if (event.sensor && event.b == car.chassis && event.transition == osculate::Transition::entering)
        ++passes;
    });
  }
  return passes;
}

}  // namespace

int main() {
  const SceneBody road{
      .shape = Shape::half_plane({1, 0}, {0, 0}), .fixed = true, .friction = 1, .category = 4};
  const SceneBody bump{.shape = Shape::circle({6, -0.9}, 1), .fixed = true, .friction = 1};
  const SceneBody gate{
      .shape = Shape::segment({12, 0}, {12, 3}), .fixed = true, .category = 4, .sensor = true};
  const SceneBody wall{.shape = Shape::box(0.5, 2), .state = {{25, 2}}, .fixed = true};
  World world({.gravity = {0, -10}, .bodies = {road, bump, gate, wall}, .max_penetration = 1e-3});
  const Car car = add_car(world);

  drive(world, car, 1);
  const std::string saved = world.snapshot();
  const int passes = drive(world, car, 12);
  World again = World::resume(saved);
  drive(again, car, 12);

  const Vec2 place = world.state(car.chassis).position;
  std::cout << "the car stops at x = " << place.x << '\n';
  const bool has_stopped = world.is_asleep(car.chassis) && place.x > 20 && place.x < 23.2;
  return passes == 1 && has_stopped && again.state(car.chassis).position == place ? 0 : 1;
}
