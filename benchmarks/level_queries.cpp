// Times the queries of a scene beside Box2D and Bullet, on one thread.
//
// usage: osculate_scene_benchmark [--small]. It fails if a peer finds a hit far from ours, or a character
// sinks.

#include "level_peers.hpp"
#include "program.hpp"
#include "timing.hpp"

#include <osculate/level_shapes.hpp>
#include <osculate/scene.hpp>

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace osculate::benchmark {
namespace {

/// Each tile is a body, as it is a fixture in Box2D.
CollisionScene scene_of(const TileLevel& level) {
  CollisionScene scene({0, frame_time});
  const Shape tile = Shape::box(0.5, 0.5);
  for (const Vec2 centre : level.tiles) scene.add({tile, {.position = centre}});
  scene.rebuild_index();
  return scene;
}

space::CollisionScene scene_of(const Terrain& terrain) {
  space::CollisionScene scene({0, frame_time});
  scene.add({space::height_field(terrain.heights, Terrain::side)});
  return scene;
}

Shape character_for(const TileLevel& /*level*/, bool is_box) {
  const double core = character_half_height - character_radius;
  return is_box ? Shape::box(character_radius, character_half_height)
                : Shape::segment({0, -core}, {0, core}, character_radius);
}

space::Shape character_for(const Terrain& /*terrain*/, bool is_box) {
  const double core = character_half_height - character_radius;
  return is_box ? space::Shape::box({character_radius, character_radius, character_half_height})
                : space::Shape::segment({0, 0, -core}, {0, 0, core}, character_radius);
}

template <class Result>
std::optional<double> fraction_of(const Result& result, double duration) {
  if (result.status == Status::error) throw Error(result.message);
  return result.status == Status::miss ? std::nullopt : std::optional(result.t.lo / duration);
}

Caster<Vec2> bullets_in(const CollisionScene& scene) {
  return [&scene, bullet = Body{Shape::circle({}, bullet_radius)}](const Line<Vec2>& path) mutable {
    bullet.motion = {.position = path.from, .velocity = (1 / frame_time) * (path.to - path.from)};
    return fraction_of(scene.cast(bullet, {.window = {0, frame_time}}), frame_time);
  };
}

/// Each frame's bullets are one batch.
std::function<void()> bullet_batches(const CollisionScene& scene, const std::vector<Line<Vec2>>& paths) {
  constexpr std::size_t in_a_frame = 2000;
  return
      [&scene, &paths,
       casts = std::vector(in_a_frame, Cast{{Shape::circle({}, bullet_radius)}, {.window = {0, frame_time}}}),
       results = std::vector<CastResult>(in_a_frame)]() mutable {
        for (auto path = paths.begin(); paths.end() - path >= std::ssize(casts);) {
          for (Cast& cast : casts) {
            cast.body.motion.position = path->from;
            cast.body.motion.velocity = (1 / frame_time) * (path->to - path->from);
            ++path;
          }
          if (scene.cast(casts, results, 1).errors > 0) throw Error("a bullet was refused");
        }
      };
}

template <class Scene, class Vector = typename Scene::Vector>
Caster<Vector> rays_in(const Scene& scene) {
  return [&scene](const Line<Vector>& ray) { return fraction_of(scene.cast_ray(ray.from, ray.to), 1); };
}

/// It does more than the peers' loops: it finds the floor, climbs steps and snaps to the ground.
template <class Scene, class Shape, class Vector = typename Scene::Vector>
Controller<Vector> controller_in(const Scene& scene, const Shape& shape) {
  typename Scene::MoveSettings settings{
      .window = {0, frame_time}, .slop = 1e-4, .step_height = 0.3, .snap_distance = 0.2};
  if constexpr (std::is_same_v<Vector, Vec2>) {
    settings.up.y = 1;
  } else {
    settings.up.z = 1;
  }
  return [&scene, settings, body = typename Scene::Body{shape}](Walker<Vector>& walker) mutable {
    body.motion.position = walker.position;
    body.motion.velocity = walker.velocity;
    const auto moved = scene.move_and_slide(body, settings);
    if (moved.error || moved.crushed) throw Error(moved.error.value_or("a character was crushed"));
    walker = {moved.position, moved.velocity, moved.floor.has_value()};
  };
}

std::function<void()> crowd_in(CollisionScene scene, const std::vector<std::vector<Vec2>>& positions) {
  const Shape shape = Shape::box(0.5, 0.5);
  std::vector<BodyId> bodies;
  for (const Vec2 at : positions[0]) bodies.push_back(scene.add({shape, {.position = at}}));
  return [scene = std::move(scene), bodies, &positions]() mutable {
    for (std::size_t frame = 0; frame + 1 < positions.size(); ++frame) {
      for (std::size_t i = 0; i < bodies.size(); ++i) {
        const Vec2 from = positions[frame][i];
        scene.set_motion(bodies[i],
                         {.position = from, .velocity = (1 / frame_time) * (positions[frame + 1][i] - from)});
      }
    }
  };
}

template <class Vector>
std::function<void()> casting(Caster<Vector> cast, const std::vector<Line<Vector>>& lines) {
  return [cast, &lines] {
    for (const Line<Vector>& line : lines) static_cast<void>(cast(line));
  };
}

class LevelBenchmark {
 public:
  explicit LevelBenchmark(bool is_small)
      : rounds_(is_small ? 1 : 9), frames_(is_small ? 50 : 1000), repeats_(is_small ? 2 : 10) {}

  void run() const {
    fmt::print("| work | ours, ns | peer, ns | result | must reach |\n|---|---|---|---|---|\n");
    print_ratio("2,000 bullets in a batch, against Box2D",
                {bullet_batches(tiles_, level_.bullets), casting(box2d_bullets(level_), level_.bullets)},
                level_.bullets.size(), "2×");
    compare_casts("the same one by one", bullets_in(tiles_), box2d_bullets(level_), level_.bullets, "");
    compare_casts("long rays, against Box2D", rays_in(tiles_), box2d_rays(level_), level_.rays, "1.5×");
    compare_casts("long rays in space, against Bullet", rays_in(hills_), bullet_rays(terrain_), terrain_.rays,
                  "1.5×");
    for (const bool is_box : {false, true}) {
      compare_moves(level_, is_box, "against b2TimeOfImpact",
                    box2d_controller(level_, is_box, Box2dSweep::time_of_impact));
      compare_moves(level_, is_box, "against b2ShapeCast",
                    box2d_controller(level_, is_box, Box2dSweep::shape_cast));
      print_worst_move(level_, is_box);
      compare_moves(terrain_, is_box, "in space, against Bullet", bullet_controller(terrain_, is_box));
      print_worst_move(terrain_, is_box);
    }
    const auto crowd = crowd_positions(level_, 1000, frames_ / 4);
    print_ratio("moving a body, against Box2D", {crowd_in(tiles_, crowd), box2d_crowd(level_, crowd)},
                1000 * (frames_ / 4), "1×");
    compare_sizes();
  }

 private:
  void print_ratio(std::string_view work, const std::vector<std::function<void()>>& both, std::size_t count,
                   std::string_view goal) const {
    const std::vector<double> ns = time_in_turns(both, count, rounds_);
    fmt::print("| {} | {:.0f} | {:.0f} | **{:.1f}×** as fast | {} |\n", work, ns[0], ns[1], ns[1] / ns[0],
               goal);
  }

  /// The peers round their shapes and compute in floats, so they differ on the lines that graze a corner.
  template <class Vector>
  void compare_casts(std::string_view work, Caster<Vector> ours, Caster<Vector> peer,
                     const std::vector<Line<Vector>>& lines, std::string_view goal) const {
    const auto differing = std::ranges::count_if(lines, [&](const Line<Vector>& line) {
      return std::abs(ours(line).value_or(1) - peer(line).value_or(1)) > 0.05;
    });
    if (differing > std::ssize(lines) / 200)
      throw Error(fmt::format("{}: {} answers differ", work, differing));
    print_ratio(work, {casting(ours, lines), casting(peer, lines)}, lines.size(), goal);
  }

  template <class Level, class Vector>
  void compare_moves(const Level& level, bool is_box, std::string_view against,
                     Controller<Vector> peer) const {
    const auto scene = scene_of(level);
    const auto shape = character_for(level, is_box);
    const Controller<Vector> ours = controller_in(scene, shape);
    const std::string work = fmt::format("a {}'s move, {}", is_box ? "box" : "capsule", against);
    print_ratio(work,
                {[&] { walk(level.spawns, frames_, ours); }, [&] { walk(level.spawns, frames_, peer); }},
                level.spawns.size() * frames_, "1×");
    walk(level.spawns, frames_ / 10, [&](Walker<Vector>& walker) {
      ours(walker);
      if (!scene.overlapping({shape, {.position = walker.position}}).empty()) throw Error(work + ": it sank");
    });
  }

  /// Each run builds the scene and the character anew, so that its first move is a first. A move's time is
  /// its least over the runs, which leaves out the interrupts of the system.
  template <class Level>
  void print_worst_move(const Level& level, bool is_box) const {
    std::vector<double> ns(level.spawns.size() * frames_, INFINITY);
    for (int run = 0; run < std::min(rounds_, 5); ++run) {
      const auto scene = scene_of(level);
      const auto move = controller_in(scene, character_for(level, is_box));
      auto next = ns.begin();
      walk(level.spawns, frames_, [&](Walker<typename decltype(scene)::Vector>& walker) {
        const auto start = std::chrono::steady_clock::now();
        move(walker);
        *next = std::min(
            *next,
            std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
        ++next;
      });
    }
    const double worst = std::ranges::max(ns);
    fmt::print("| the worst of those moves | {:.0f} | | **{:.1f}×** our mean | at most 30× |\n", worst,
               worst * static_cast<double>(ns.size()) / std::accumulate(ns.begin(), ns.end(), 0.0));
  }

  void compare_sizes() const {
    const TileLevel large(repeats_);
    const CollisionScene many = scene_of(large);
    const auto print = [&](std::string_view work, std::function<void()> in_large,
                           std::function<void()> in_small, std::size_t count) {
      const std::vector<double> ns = time_in_turns({in_large, in_small}, count, rounds_);
      fmt::print("| {}, with {} times the tiles | {:.0f} | | **{:.2f}×** the time | at most 2× |\n", work,
                 repeats_ * repeats_, ns[0], ns[0] / ns[1]);
    };
    print("bullets in a batch", bullet_batches(many, large.bullets), bullet_batches(tiles_, level_.bullets),
          large.bullets.size());
    print("long rays", casting(rays_in(many), large.rays), casting(rays_in(tiles_), level_.rays),
          large.rays.size());
    print("the same rays within one room", casting(rays_in(many), level_.rays),
          casting(rays_in(tiles_), level_.rays), level_.rays.size());
    const Shape capsule = character_for(large, false);
    print(
        "a capsule's move", [&] { walk(large.spawns, frames_, controller_in(many, capsule)); },
        [&] { walk(level_.spawns, frames_, controller_in(tiles_, capsule)); }, large.spawns.size() * frames_);
    const std::array crowds{crowd_positions(large, 1000, frames_ / 4),
                            crowd_positions(level_, 1000, frames_ / 4)};
    print("moving a body", crowd_in(many, crowds[0]), crowd_in(tiles_, crowds[1]), 1000 * (frames_ / 4));
    const auto churning = [&capsule](CollisionScene scene, const TileLevel& level) -> std::function<void()> {
      return [scene = std::move(scene), &level, &capsule]() mutable {
        for (const Line<Vec2>& place : level.rays)
          scene.remove(scene.add({capsule, {.position = place.from}}));
      };
    };
    print("adding and removing a body", churning(many, large), churning(tiles_, level_), large.rays.size());
  }

  int rounds_;
  int frames_;
  int repeats_;
  TileLevel level_{1};
  Terrain terrain_;
  CollisionScene tiles_ = scene_of(level_);
  space::CollisionScene hills_ = scene_of(terrain_);
};

int time_scenes(std::span<char*> arguments) {
  const bool is_small = arguments.size() == 2 && std::string_view(arguments[1]) == "--small";
  if (arguments.size() > 1 && !is_small) {
    std::cerr << "usage: osculate_scene_benchmark [--small]\n";
    return 2;
  }
  LevelBenchmark(is_small).run();
  return 0;
}

}  // namespace
}  // namespace osculate::benchmark

int main(int argc, char** argv) {
  return osculate::benchmark::run_program(osculate::benchmark::time_scenes, argc, argv);
}
