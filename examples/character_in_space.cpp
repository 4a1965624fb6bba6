// A capsule walks over hills and up three steps, waits on a lift until it is at the top, and looks down from
// there. It fails if the capsule sticks on the way.

#include <osculate/level_shapes.hpp>
#include <osculate/scene.hpp>

#include <cmath>
#include <iostream>

int main() {
  using osculate::space::Body, osculate::space::Shape, osculate::space::CollisionScene;
  using osculate::space::CastResult, osculate::space::MoveResult, osculate::space::MoveSettings;
  constexpr double frame = 1.0 / 60;

  CollisionScene scene({0, frame});
  std::vector<double> heights;
  for (int y = 0; y < 10; ++y) {
    for (int x = 0; x < 30; ++x) heights.push_back(x < 16 ? 0.4 * std::sin(x) * std::cos(y) : 0);
  }
  const osculate::BodyId terrain = scene.add({osculate::space::height_field(heights, 30)});
  for (int step = 1; step <= 3; ++step)
    scene.add({Shape::box({0.5, 2, 0.2 * step}), {.position = {17.5 + step, 5, 0}}});
  const osculate::BodyId lift = scene.add({Shape::box({1, 1, 0.1}), {.position = {22, 5, 0.5}}});

  Body walker{Shape::segment({0, 0, 0.3}, {0, 0, 1.5}, 0.3), {.position = {1, 4.7, 2}}};
  const MoveSettings walking{
      .window = {0, frame}, .slop = 1e-4, .up = {0, 0, 1}, .step_height = 0.25, .snap_distance = 0.1};
  for (int i = 0; i < 1000 && walker.motion.position.z < 5; ++i) {
    const bool has_arrived = walker.motion.position.x > 22;
    if (has_arrived)
      scene.set_motion(lift,
                       {.position = pose_at(scene.body(lift).motion, frame).position, .velocity = {0, 0, 2}});

    walker.motion.velocity = {has_arrived ? 0.0 : 3.0, 0, walker.motion.velocity.z - 20 * frame};
    const MoveResult moved = scene.move_and_slide(walker, walking);
    walker.motion = {.position = moved.position, .velocity = moved.velocity};
    if (moved.error || moved.crushed) return 1;
  }

  const osculate::Vec3 eye = walker.motion.position + osculate::Vec3{0, 0, 1.6};
  const CastResult seen = scene.cast_ray(eye, {3, 3, -5});
  if (seen.status != osculate::Status::hit) return 1;
  std::cout << "from a height of " << eye.z << ", it sees the ground at x = " << seen.point.x << '\n';
  return seen.body == terrain && eye.z > 6.5 ? 0 : 1;
}
