// Chooses the length of a step. docs/world-proofs.md describes the rules.

#include "dynamics/world/step.hpp"

#include "dynamics/world/resting_forces.hpp"
#include "dynamics/world/step_energy.hpp"
#include "dynamics/world/step_paths.hpp"
#include "dynamics/world/watched_constraints.hpp"

namespace osculate::world::detail {
namespace {

/// The length of step that the island's bodies ask for.
double wanted_step(const Island& island) {
  double wanted = island.state.settings.max_step;
  for (std::size_t i = 0; i < island.free_count; ++i)
    wanted = std::min({wanted, island.body(i).step, most_radians / std::abs(island.twists[i].spin)});
  return wanted;
}

/// The end of a step of at most h. Steps end on the multiples of `max_step`, so that islands meet there, and
/// divide the time up to the next one evenly.
double end_of_step(const WorldState& state, double h) {
  const double frame = state.settings.max_step;
  const double next = (std::floor(state.now / frame + 1e-6) + 1) * frame;
  const double count = std::ceil((next - state.now) / h - 1e-5);
  return count > 1e6 || !(next > state.now) ? state.now + h
         : count <= 1                       ? next
                                            : state.now + (next - state.now) / count;
}

/// A large island is solved roughly, unless it was built at rest and so may fall asleep at once.
bool is_solved_roughly(const Island& island) {
  return island.is_large() && (island.body(0).island_cache || island.fastest(island.twists) > 0);
}

/// Tries ever shorter steps until one is accurate enough and its depth is proved.
class StepPlanner {
 public:
  StepPlanner(const Island& island, const IslandSolver& solver)
      : island_(island),
        state_(island.state),
        tally_(solver.tally),
        wanted_(wanted_step(island)),
        is_rough_(is_solved_roughly(island)),
        watched_(island),
        rattle_(island, solver, watched_.divide(wanted_), is_rough_),
        energy_(island, rattle_),
        paths_(island, rattle_) {}

  Step plan() {
    if (rattle_.rounding > 4 * island_.max_depth && !rattle_.constraints.empty()) island_.fail();
    double end = std::min(end_of_step(state_, wanted_),
                          state_.now + std::max(watched_.time_to_first_impact(), 1e-6 * wanted_));
    int failures = 0;
    for (int tries = 1;; ++tries, ++tally_.rejected_steps) {
      h_ = end - state_.now;
      if (!(h_ > std::max(1e-13 * state_.settings.max_step, 0x1p-50 * end))) island_.fail();
      const Trial trial = attempt();
      if (trial.verdict == Trial::asleep) return sleep();
      if (trial.verdict == Trial::taken) return finish(end, next_step(trial.factor));
      const double shorter = h_ * trial.factor;
      if (trial.verdict != Trial::past_an_impact) wanted_ = shorter;
      end = trial.verdict == Trial::past_an_impact ? state_.now + shorter : end_of_step(state_, shorter);
      if (trial.verdict == Trial::too_long) rattle_.prepare_to_retry(++failures);
      // Depenetration may be what closed a gap, or why no step is accurate.
      if (trial.verdict == Trial::past_an_impact || tries > 2) rattle_.scale_moves(trial.factor);
    }
  }

 private:
  struct Trial {
    enum Verdict : std::uint8_t { taken, asleep, too_long, past_an_impact };

    Verdict verdict;
    double factor = 1;  ///< Multiplies the length of the step, for the next try.
  };

  static constexpr double safety = 0.9;

  /// The factor on the step that would just remove an error, which grows as the square of the step.
  static double factor_for(double error) {
    return std::isnan(error) ? 0.25 : std::max(safety / std::sqrt(error), 0.05);
  }

  [[nodiscard]] double next_step(double factor) const {
    // A step that was cut very short says little about the length of the next.
    const double by_error = h_ < wanted_ / 4 && factor >= 2 ? wanted_ : h_ * factor;
    return std::min({by_error, 2 * wanted_, state_.settings.max_step});
  }

  Trial attempt() {
    if (!rattle_.first_half(h_)) return {Trial::too_long, 0.4};
    if (is_at_rest()) return {Trial::asleep};
    if (const double fraction = watched_.fraction_before_impact(h_, rattle_.ends); fraction < 1)
      return {Trial::past_an_impact, fraction};
    if (!rattle_.second_half(h_)) return {Trial::too_long, 0.25};
    paths_.build(h_);
    double error = paths_.error();
    error = std::max(error, energy_.rise(h_, paths_.at_halfway));
    if (!(error <= 1)) return {Trial::too_long, factor_for(error)};
    if (!paths_.is_depth_proved(tally_)) return {Trial::too_long, 0.5};
    // The next step is kept well within the length at which the first half would stop converging.
    error = std::max(error, rattle_.contraction / 0.4);
    // The solver's work grows faster than the step, so a step that was hard to solve is not made longer.
    if (is_rough_)
      error = std::max(error, std::min(static_cast<double>(rattle_.sweeps) / 40, safety * safety));
    return {Trial::taken, factor_for(error)};
  }

  /// The island is at rest if it starts at rest, and half a step of its forces does not move it.
  [[nodiscard]] bool is_at_rest() const {
    const double slow = island_.max_depth / 10;
    const double start = island_.fastest(island_.twists);
    if (start > slow || island_.is_driven()) return false;
    const double faint = std::clamp(island_.max_depth / 20, 5e-8, 1e-4) * length(state_.settings.gravity);
    return island_.fastest(rattle_.middle) <= start + std::min(slow / state_.settings.max_step, faint) * h_;
  }

  Step finish(double end, double next) {
    ++tally_.steps;
    tally_.deepest = std::max(tally_.deepest, paths_.deepest);
    tally_.joint_error = std::max(tally_.joint_error, paths_.joint_error);
    const double distance = island_.fastest(rattle_.moves);
    tally_.depenetrations += distance > 0 ? 1 : 0;
    tally_.depenetration_distance += distance;
    const double energy_gain = energy_.limit_gain(h_, rattle_.last);
    for (std::size_t i = 0; i < island_.free_count; ++i) {
      tally_.depenetration_energy -=
          island_.body(i).mass.mass * dot(state_.settings.gravity, rattle_.moves[i].velocity);
    }
    Step step = step_with(end, next, rattle_.forces);
    step.paths = paths_.take();
    step.energy_gain = energy_gain;
    step.island_cache->accuracy = rattle_.effort(h_).tolerance;
    return step;
  }

  Step sleep() {
    std::vector<double> forces = resting_impulses(island_, rattle_.constraints, rattle_.rows, rattle_.middle);
    for (double& force : forces) force *= 2 / h_;
    Step step = step_with(never, state_.settings.max_step, forces);
    for (std::size_t i = 0; i < island_.free_count; ++i) {
      const Frame& frame = island_.frames[i];
      step.paths.push_back(
          {state_.now,
           {.position = frame.position, .angle = frame.angle, .centre = island_.body(i).mass.centre}});
    }
    return step;
  }

  /// A step without its paths, from the force of each constraint.
  [[nodiscard]] Step step_with(double end, double next, std::span<const double> forces) const {
    Step step;
    step.end = end;
    step.next = next;
    step.island_cache = std::make_shared<IslandCache>();
    step.impulses.resize(island_.points.size());
    IslandCache& cache = *step.island_cache;
    cache.members.assign(island_.members().begin(), island_.members().end());
    cache.asleep = end == never;
    cache.is_stressed = rattle_.is_stressed;
    cache.contacts.reserve(island_.points.size());
    step.joint_forces.resize(island_.joints.size());
    for (std::size_t i = 0; i < forces.size(); ++i) {
      const Constraint& constraint = rattle_.constraints[i];
      if (constraint.is_of_joint()) step.joint_forces[constraint.source][constraint.rule] = forces[i];
      if (constraint.law != Law::contact) continue;
      const Island::Point& point = island_.points[constraint.source];
      if (!island_.touches(point) && (forces[i] == 0 || cache.asleep)) continue;
      const double friction = island_.pairs[point.pair].friction > 0 ? forces[i + 1] : 0;
      const Vec2 force = forces[i] * point.now.normal + friction * perpendicular(point.now.normal);
      cache.contacts.push_back({point.key, island_.touches(point), point.now.point, point.now.normal, force});
      step.impulses[constraint.source] = h_ * force;
    }
    return step;
  }

  const Island& island_;
  const WorldState& state_;
  Tally& tally_;
  double wanted_;  ///< The length of step that the errors allow, as far as is known.
  bool is_rough_;
  WatchedConstraints watched_;
  Rattle rattle_;
  StepEnergy energy_;
  StepPaths paths_;
  double h_ = 0;  ///< The length of the step that is being tried.
};

}  // namespace

Step plan_step(const Island& island, const IslandSolver& solver) {
  return StepPlanner(island, solver).plan();
}

}  // namespace osculate::world::detail
