// A box walks from wall to wall, over tiles, slopes and a spinning drum. The loop is an engine's: push out of
// any overlap, move to the safe time, slide along what was hit, and use up the rest of the frame.
//
// usage: example_character_controller [FRAMES]. It fails if the box ever sticks or sinks.

#include <osculate/toi.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <numbers>
#include <stdexcept>
#include <vector>

namespace {

using namespace osculate;

constexpr double frame_time = 1.0 / 60;
constexpr double gravity = 20;
constexpr double pace = 4;
/// A velocity projected on a slope points inward half the time, by rounding. The slop lets it slide anyway.
constexpr double slop = 1e-4;
constexpr int most_slides = 8;

/// Columns of ground with these heights at their sides, a wall at each end, and a sunken drum.
std::vector<Body> make_level() {
  const std::vector<double> heights{0, 0, 0, 0, 0.7, 1.9,  1.9,  1.9, 0.3, 0,  0,
                                    0, 0, 0, 0, 0,   -0.9, -0.2, 0.1, 0.1, 0.1};
  const double width = 1.3;
  std::vector<Part> ground;
  double x = 0;
  for (std::size_t i = 0; i + 1 < heights.size(); ++i, x += width) {
    ground.push_back({{{x, -3}, {x + width, -3}, {x + width, heights[i + 1]}, {x, heights[i]}}});
  }
  ground.push_back({.vertices = {{0, 0}, {0, 1}}, .half_plane = true});
  ground.push_back({.vertices = {{x, 1}, {x, 0}}, .half_plane = true});

  std::vector<Vec2> drum;
  drum.reserve(12);
  for (int i = 0; i < 12; ++i)
    drum.push_back({3 * std::cos(i * std::numbers::pi / 6), 3 * std::sin(i * std::numbers::pi / 6)});
  return {{Shape(ground), {}}, {Shape::polygon(drum), {.position = {15.6, -2.3}, .angular_velocity = 0.7}}};
}

class Game {
 public:
  void play_frame() {
    push_out();
    walker_.motion.velocity = {heading_ * pace, walker_.motion.velocity.y - gravity * frame_time};
    double left = frame_time;
    for (int slides = 0; left > 0; ++slides) {
      if (slides == most_slides) throw std::runtime_error("stuck: the frame's time was not used up");
      const FirstImpact impact =
          first_impact(walker_, level_, {.window = {0, left}, .first = First::penetration, .slop = slop});
      if (impact.status == Status::error) throw std::runtime_error(impact.message);
      advance(impact.t_safe);
      left -= impact.t_safe;
      if (impact.status == Status::hit) slide(impact, level_[impact.body.value()].motion);
    }
  }

  [[nodiscard]] int crossings() const { return crossings_; }
  [[nodiscard]] int drum_hits() const { return drum_hits_; }
  [[nodiscard]] double deepest() const { return deepest_; }
  [[nodiscard]] Vec2 position() const { return walker_.motion.position; }

 private:
  /// Each slide may sink by the slop, so undo that before it adds up.
  void push_out() {
    for (int tries = 0; tries < 4; ++tries) {
      const FirstImpact now = first_impact(walker_, level_, {.window = {0, 0}});
      if (now.status != Status::overlap) return;
      deepest_ = std::max(deepest_, now.depth);
      // The normal is the way out for `b`, and the walker is `a`.
      walker_.motion.position = walker_.motion.position - now.depth * now.normal;
    }
  }

  /// Moves every body on, and makes that moment t = 0.
  void advance(double t) {
    const auto move = [t](Motion& motion) {
      const Pose pose = pose_at(motion, t);
      motion.position = pose.position;
      motion.angle = pose.angle;
    };
    move(walker_.motion);
    for (Body& body : level_) move(body.motion);
  }

  void slide(const Impact& impact, const Motion& surface) {
    const Vec2 arm = impact.point - surface.position;
    const Vec2 surface_velocity = surface.velocity + surface.angular_velocity * Vec2{-arm.y, arm.x};
    Vec2& velocity = walker_.motion.velocity;
    velocity = velocity - dot(velocity - surface_velocity, impact.normal) * impact.normal;
    drum_hits_ += surface.angular_velocity != 0 ? 1 : 0;
    if (impact.normal.x * heading_ < 0.999) return;
    // Only a wall has an upright face. Anywhere else, the walker has caught on a seam.
    if (position().x > 1 && position().x < 25) throw std::runtime_error("stuck: caught on a seam");
    heading_ = -heading_;
    ++crossings_;
  }

  std::vector<Body> level_ = make_level();
  Body walker_{Shape::box(0.3, 0.5), {.position = {1, 0.5}}};
  double heading_ = 1;
  int crossings_ = 0;
  int drum_hits_ = 0;
  double deepest_ = 0;
};

void play(long frames) {
  Game game;
  long last_crossing = 0;
  for (long frame = 0; frame < frames; ++frame) {
    const int before = game.crossings();
    game.play_frame();
    if (game.crossings() > before) last_crossing = frame;
    // The level is 26 wide, which takes about 400 frames.
    if (frame - last_crossing > 1200) throw std::runtime_error("stuck: no wall was reached in 20 seconds");
    if (game.position().y < -0.5 || game.deepest() > most_slides * slop)
      throw std::runtime_error("sank into the ground");
  }
  std::cout << frames << " frames, " << game.crossings() << " crossings, " << game.drum_hits()
            << " hits on the drum, never deeper than " << game.deepest() << '\n';
  if (frames > 1200 && game.drum_hits() == 0) throw std::runtime_error("never met the drum");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    play(argc > 1 ? std::strtol(argv[1], nullptr, 10) : 10'000);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
