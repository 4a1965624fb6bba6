#include "world_runs.hpp"

#include "timing.hpp"
#include "world_box2d.hpp"
#include "world_geometry.hpp"

#include <algorithm>
#include <type_traits>

namespace osculate::benchmark::worlds {
namespace {

using States = std::vector<world::BodyState>;

double energy_of(const world::Scene& scene, const States& states) {
  double sum = 0;
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (scene.bodies[i].fixed) continue;
    const world::Mass mass = plain::mass(scene.bodies[i]);
    sum += plain::kinetic_energy(mass, states[i]) + plain::potential_energy(mass, states[i], scene.gravity);
  }
  return sum;
}

/// Sweeps the pieces from left to right.
double deepest_of(const world::Scene& scene, const States& states) {
  struct Owned {
    plain::Piece piece;
    std::size_t body;
  };
  std::vector<Owned> all;
  for (std::size_t i = 0; i < states.size(); ++i) {
    for (plain::Piece& piece : plain::pieces_of(scene.bodies[i].shape, states[i]))
      all.push_back({std::move(piece), i});
  }
  std::ranges::sort(all, {}, [](const Owned& owned) { return owned.piece.lo.x; });
  double deepest = 0;
  for (auto a = all.begin(); a != all.end(); ++a) {
    for (auto b = a + 1; b != all.end() && b->piece.lo.x <= a->piece.hi.x; ++b) {
      const double depth = plain::depth({&a->piece, 1}, {&b->piece, 1});
      if (depth > deepest && plain::collide(scene, a->body, b->body)) deepest = depth;
    }
  }
  return deepest;
}

double seconds_for(const std::function<void()>& work) { return time_in_turns({work}, 1, 1)[0] / 1e9; }

template <class Engine>
JudgedRun run_in(const TimedScene& timed, int looks) {
  const world::Scene& scene = timed.scene;
  std::optional<Engine> engine;
  JudgedRun judged{.seconds = seconds_for([&] { engine.emplace(scene); })};
  States states(scene.bodies.size());
  double first_energy = 0;
  for (int look = 0; look <= looks; ++look) {
    judged.seconds += seconds_for([&] { engine->advance_to(timed.duration * look / looks); });
    for (std::size_t i = 0; i < states.size(); ++i) states[i] = engine->state(i);
    if (look == 0) first_energy = energy_of(scene, states);
    judged.deepest = std::max(judged.deepest, deepest_of(scene, states));
  }
  judged.drift = energy_of(scene, states) / first_energy - 1;
  for (std::size_t i = 0; i < states.size(); ++i)
    judged.moved = std::max(judged.moved, plain::norm(states[i].position - scene.bodies[i].state.position));
  if constexpr (std::is_same_v<Engine, world::World>) judged.statistics = engine->statistics();

  for (int round = 1; round < 3 && judged.seconds < 2; ++round) {
    engine.reset();
    judged.seconds =
        std::min(judged.seconds, seconds_for([&] { engine.emplace(scene).advance_to(timed.duration); }));
  }
  return judged;
}

}  // namespace

JudgedRun run_in_osculate(const TimedScene& timed, int looks) { return run_in<world::World>(timed, looks); }

JudgedRun run_in_box2d(const TimedScene& timed, int looks) { return run_in<Box2dWorld>(timed, looks); }

}  // namespace osculate::benchmark::worlds
