// A box walks from wall to wall, over tiles, slopes, steps and a spinning drum.
//
// usage: example_character_controller [FRAMES]. It fails if the box ever sticks or sinks.

#include <osculate/level_shapes.hpp>
#include <osculate/scene.hpp>

#include <cstdlib>
#include <iostream>

int main(int argc, char** argv) {
  using namespace osculate;
  constexpr double frame = 1.0 / 60;

  CollisionScene scene({0, frame});
  const Shape tile = Shape::box(0.65, 0.5);
  for (int x = 0; x < 20; ++x) scene.add({tile, {.position = {0.65 + 1.3 * x, -0.5}}});
  const std::vector<Vec2> hill{{0, 5}, {0, 0}, {4, 0}, {7, 1.9}, {9, 1.9}, {12, 0}};
  scene.add({open_chain(hill)});
  scene.add({Shape::box(1, 0.1), {.position = {21, 0.1}}});
  scene.add({Shape::half_plane({26, 1}, {26, 0})});
  const BodyId drum =
      scene.add({Shape::polygon({{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}, 2), {.position = {16, -2.9}}});

  Body walker{Shape::box(0.3, 0.5), {.position = {1, 0.5}}};
  const MoveSettings walking{
      .window = {0, frame}, .slop = 1e-4, .up = {0, 1}, .step_height = 0.3, .snap_distance = 0.1};
  double speed = 4;
  long crossings = 0;
  const long frames = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 10'000;
  for (long i = 0; i < frames; ++i) {
    scene.set_motion(drum, {.position = {16, -2.9}, .angle = 0.5 * frame * i, .angular_velocity = 0.5});

    walker.motion.velocity = {speed, walker.motion.velocity.y - 20 * frame};
    const MoveResult moved = scene.move_and_slide(walker, walking);
    walker.motion = {.position = moved.position, .velocity = moved.velocity};

    if (moved.error || moved.crushed || moved.position.y < 0.5) return 1;
    if (moved.hit_wall && (speed > 0 ? moved.position.x > 25 : moved.position.x < 1)) {
      speed = -speed;
      ++crossings;
    }
  }
  std::cout << frames << " frames, " << crossings << " crossings\n";
  // The level is 26 wide, which takes about 400 frames.
  return crossings >= frames / 600 ? 0 : 1;
}
