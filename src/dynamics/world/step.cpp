// The time step is RATTLE (Andersen, 1983), extended to contacts and friction. It has three parts:
//
// 1. Apply half of the forces' impulse, with reactions that make the contacts and joints hold at the end.
// 2. Move the bodies.
// 3. Apply the other half, with reactions that make the velocities obey the contacts and joints.
//
// docs/world.md says how the length of a step is chosen.

#include "dynamics/world/step.hpp"

#include "dynamics/world/prediction.hpp"
#include "dynamics/world/warm_start.hpp"

namespace osculate::world::detail {
namespace {

using solver::detail::ConstraintRows;
using solver::detail::Screw;

Screw screw_of(Twist twist) { return {to_3d(twist.velocity), {0, 0, twist.spin}}; }

double rate_of(const solver::detail::ConstraintRow& row, const Twists& twists) {
  return row.rate(screw_of(twists[row.a]), screw_of(twists[row.b]));
}

/// The first positive root of the parabola through three gaps, at the times 0, 1/2 and 1.
/// @pre `start` is positive, and one of the other two is not.
double first_zero(double start, double middle, double end) {
  const double curve = 2 * (start + end - 2 * middle);
  const double slope = end - start - curve;
  return 2 * start / (std::sqrt(std::max(slope * slope - 4 * curve * start, 0.0)) - slope);
}

/// Tries ever shorter steps until one is accurate enough and is proved by the collision queries.
class StepPlanner {
 public:
  explicit StepPlanner(const Island& island)
      : island_(island), state_(island.state), is_large_(island.free_count > large_island_size) {
    for (std::uint32_t k = 0; k < island.points.size(); ++k) {
      const Island::Point& point = island.points[k];
      (point.touches() || (is_large_ && point.restitution == 0) ? solved_ : watched_).push_back(k);
    }
    start_ = island.system(island.frames, island.twists, solved_, false);
    rows_ = solver::detail::build_rows(start_, {});
    problem_ = assemble_problem(start_, rows_);
    if (is_large_ && !island.body(0).island_cache) warm_start_stack(island, start_);
    for (std::size_t k = 0; k < solved_.size(); ++k) {
      const IslandCache::CachedContact* cached = island.cached_contact(island.points[solved_[k]]);
      if (cached != nullptr)
        start_.contacts[k].reaction = to_3d(cached->contact.force * (1 / island.unit_mass));
    }
    for (std::size_t k = 0; k < island.joints.size(); ++k) {
      const WorldJoint& joint = state_.joints[island.joints[k]];
      start_.joints[k].reaction = to_3d(joint.force * (1 / island.unit_mass));
      start_.joints[k].moment.z = joint.moment / island.unit_mass;
    }
    forces_ = warm_start_of(start_, rows_);
  }

  Step plan() {
    double wanted = state_.max_step;
    for (std::size_t i = 0; i < island_.free_count; ++i)
      wanted = std::min({wanted, island_.body(i).step, most_radians / std::abs(island_.twists[i].spin)});
    for (double tried = wanted;; ++state_.statistics.rejected_steps) {
      const double end = state_.now + tried;
      h_ = end - state_.now;
      if (!(h_ > std::max(1e-13 * state_.max_step, 0x1p-50 * end))) island_.fail();
      const Trial trial = attempt();
      if (trial.verdict == Trial::asleep) return finish(never, state_.max_step);
      if (trial.verdict == Trial::taken)
        return finish(end, std::min(h_ < wanted * 0.99 && trial.factor >= 2 ? wanted : h_ * trial.factor,
                                    state_.max_step));
      tried = h_ * trial.factor;
      if (trial.verdict != Trial::past_an_impact) wanted = tried;
      // Depenetration may be what closed a gap. It does not shrink with the step by itself, so it is scaled
      // here.
      if (trial.verdict == Trial::too_coarse) continue;
      for (Twist& move : moves_) move = trial.factor * move;
    }
  }

 private:
  struct Trial {
    enum Verdict : std::uint8_t { taken, asleep, too_coarse, past_an_impact, unproved };

    Verdict verdict;
    double factor = 1;  ///< Multiplies the length of the step, for the next try.
  };

  Trial attempt() {
    if (!first_half()) return {Trial::too_coarse, 0.25};
    if (is_at_rest()) return {Trial::asleep};
    const Frames ends = moved(middle_);
    if (!second_half(ends)) return {Trial::too_coarse, 0.25};
    build_paths();
    const Frames halfway = on_paths(h_ / 2);
    if (const double fraction = fraction_before_impact(halfway, on_paths(h_)); fraction < 1)
      return {Trial::past_an_impact, fraction};
    const double error = step_error(halfway);
    const double factor = std::clamp(0.9 / std::sqrt(error), 0.05, 2.0);
    if (!(error <= 1)) return {Trial::too_coarse, std::isnan(factor) ? 0.25 : factor};
    const std::optional<double> too_deep_at = time_until_too_deep();
    return too_deep_at ? Trial{Trial::unproved, std::clamp(*too_deep_at / h_ / 2, 0.01, 0.5)}
                       : Trial{Trial::taken, factor};
  }

  [[nodiscard]] bool is_bilateral(std::size_t row) const { return row >= rows_.all.size() - rows_.bilateral; }
  [[nodiscard]] bool is_tangent(std::size_t row) const { return row < 2 * rows_.mu.size() && row % 2 == 1; }

  /// The part of a joint's position error that the step's velocities correct. A step that was cut short can
  /// leave more, and depenetration corrects the rest.
  [[nodiscard]] double joint_share(const solver::detail::ConstraintRow& row) const {
    return std::clamp(row.error, -island_.max_depth / 64, island_.max_depth / 64);
  }

  [[nodiscard]] Frames moved(const Twists& twists) const {
    Frames frames;
    frames.reserve(twists.size());
    for (std::size_t i = 0; i < twists.size(); ++i)
      frames.emplace_back(Pose{island_.frames[i].position + h_ * twists[i].velocity,
                               island_.frames[i].angle + h_ * twists[i].spin});
    return frames;
  }

  [[nodiscard]] ConstraintRows rows_at(const Frames& frames) const {
    return solver::detail::build_rows(island_.system(frames, island_.twists, solved_, false), {});
  }

  /// `twists` after the impulses r along the rows. The impulses are also stored as the reactions of `system`.
  Twists with_impulses(Twists twists, std::span<const double> r, solver::System& system) const {
    const std::vector<Screw> loads = write_reactions(rows_, r, system);
    for (std::size_t i = 0; i < island_.free_count; ++i) {
      const Screw change = response_of(start_.bodies[i], loads[i]);
      twists[i] = twists[i] + Twist{to_2d(change.linear), change.angular.z};
    }
    return twists;
  }

  /// Finds the velocities in the middle of the step, such that no contact ends deeper than it starts and no
  /// joint ends apart. The gaps are not linear in the move, so the solve is repeated with their measured
  /// curvature until that stops changing. Returns false if it does not.
  bool first_half() {
    Twists unforced = island_.twists;
    for (std::size_t i = 0; i < island_.free_count; ++i)
      unforced[i].velocity = unforced[i].velocity + h_ / 2 * state_.gravity;
    std::vector<double> r = forces_;
    for (double& value : r) value *= h_ / 2;
    middle_ = island_.twists;
    std::vector<double> curvatures(r.size());
    for (int round = 0; round < 6; ++round) {
      const ConstraintRows ends = rows_at(moved(middle_));
      double change = 0;
      for (std::size_t i = 0; i < r.size(); ++i) {
        const solver::detail::ConstraintRow& row = rows_.all[i];
        // Friction opposes the mean slip over the move. If it opposed the slip at the start, it would do work
        // on a body that pivots.
        const double curvature = is_tangent(i)
                                     ? h_ * (rate_of(ends.all[i], middle_) - rate_of(row, middle_)) / 2
                                     : ends.all[i].error - row.error - h_ * rate_of(row, middle_);
        const bool matters = r[i] != 0 || is_bilateral(i) || ends.all[i].error < 0;
        change = std::max(change, matters ? std::abs(curvature - curvatures[i]) : 0);
        curvatures[i] = curvature;
        problem_.q[i] = rate_of(row, unforced) +
                        ((is_bilateral(i) ? joint_share(row) : std::max(row.error, 0.0)) + curvature) / h_;
      }
      if (round > 0 && change <= (is_large_ ? 2e-2 : 1e-3) * island_.max_depth) return true;
      const solver::Solution solution = solve(problem_, options(), r);
      state_.count_solve(solution.r.size(), solution.iterations);
      if (!(solution.residual <= 10 * island_.max_depth)) return false;
      r = solution.r;
      for (std::size_t i = 0; i < r.size(); ++i) forces_[i] = r[i] * 2 / h_;
      middle_ = with_impulses(unforced, r, start_);
    }
    return false;
  }

  /// A large island in motion needs its velocities only accurately enough to keep the gaps.
  [[nodiscard]] solver::Options options() const {
    solver::Options wanted = island_.solver_options();
    if (is_large_)
      wanted.tolerance =
          std::max(wanted.tolerance, std::min(1e-3 * fastest(island_.twists), island_.max_depth));
    return wanted;
  }

  [[nodiscard]] double fastest(const Twists& twists) const {
    double speed = 0;
    for (std::size_t i = 0; i < island_.free_count; ++i)
      speed = std::max(speed, island_.body(i).speed(twists[i]));
    return speed;
  }

  /// The island is at rest if it starts at rest, and half a step of its forces does not move it.
  [[nodiscard]] bool is_at_rest() const {
    const double slow = island_.max_depth / 10;
    const double start = fastest(island_.twists);
    return !island_.is_driven() && start <= slow &&
           fastest(middle_) <= start + std::min(slow / state_.max_step, 5e-8 * length(state_.gravity)) * h_;
  }

  /// Finds the velocities at the step's end, such that no contact closes and the joints hold.
  bool second_half(const Frames& ends) {
    std::vector<std::uint32_t> closed;
    std::vector<Vec3> guesses;
    for (std::size_t k = 0; k < solved_.size(); ++k) {
      const Island::Point& point = island_.points[solved_[k]];
      if (point.at(ends).gap > point.tolerances.margin()) continue;
      closed.push_back(solved_[k]);
      guesses.push_back(start_.contacts[k].reaction);
    }
    solver::System system = island_.system(ends, middle_, closed, true);
    for (std::size_t k = 0; k < closed.size(); ++k) system.contacts[k].reaction = guesses[k];
    for (std::size_t k = 0; k < system.joints.size(); ++k) {
      system.joints[k].reaction = start_.joints[k].reaction;
      system.joints[k].moment = start_.joints[k].moment;
    }
    const solver::Solution solution = apply_impulses(system, {h_ / 2, 0, false, options()});
    state_.count_solve(solution.r.size(), solution.iterations);
    last_ = Island::twists_of(system);
    // A body that is being crushed has no such velocities. The next impact reports that.
    return solution.residual <= 10 * island_.max_depth;
  }

  /// The least moves, weighted by mass, that bring each contact back to a depth of half its margin and close
  /// each joint. They are spread over the step, and change no velocity.
  [[nodiscard]] Twists depenetration() const {
    Twists moves(island_.ids.size());
    const double margin = margin_for(island_.max_depth);
    const auto is_deep = [&](std::size_t i) {
      return (is_bilateral(i) ? std::abs(rows_.all[i].error) : -rows_.all[i].error) > margin;
    };
    bool needed = false;
    for (std::size_t i = 0; i < rows_.all.size(); ++i) needed = needed || is_deep(i);
    if (!needed) return moves;
    solver::Problem problem = problem_;
    std::ranges::fill(problem.mu, 0);
    // Lengths are in units of the margin.
    for (std::size_t i = 0; i < problem.q.size(); ++i) {
      const solver::detail::ConstraintRow& row = rows_.all[i];
      problem.q[i] = is_bilateral(i) ? (row.error - joint_share(row)) / margin
                     : is_tangent(i) ? 0
                                     : std::min(row.error / margin + 0.5, 100.0);
    }
    const solver::Solution solution = solve(problem, {.tolerance = 1e-6, .max_iterations = 100});
    if (!solution.converged()) return moves;
    solver::System scratch = start_;
    moves = with_impulses(moves, solution.r, scratch);
    // Contacts with nearly opposite normals can ask for a move far longer than their depth, so it is capped.
    const double scale = std::min(1.0, 64 / fastest(moves)) * margin;
    for (Twist& move : moves) move = scale * move;
    return moves;
  }

  /// Each centre follows a parabola to the step's end. In a large island, whose velocities may jump within
  /// the step, it follows a straight line.
  void build_paths() {
    if (moves_.empty()) moves_ = depenetration();
    paths_.resize(island_.ids.size());
    for (std::size_t i = 0; i < paths_.size(); ++i) {
      const Vec2 acceleration =
          is_large_ ? Vec2{} : (last_[i].velocity - island_.twists[i].velocity) * (1 / h_);
      const Twist mean = middle_[i] + 1 / h_ * moves_[i];
      const Motion motion{island_.frames[i].position,
                          mean.velocity - h_ / 2 * acceleration,
                          acceleration,
                          island_.frames[i].angle,
                          mean.spin,
                          island_.body(i).mass.centre};
      paths_[i] = {state_.now, motion, h_, {island_.twists[i], middle_[i], last_[i]}};
    }
  }

  [[nodiscard]] Frames on_paths(double time) const {
    Frames frames;
    frames.reserve(paths_.size());
    for (const Path& path : paths_) frames.emplace_back(pose_at(path.motion, time));
    return frames;
  }

  /// The fraction of the step after which a watched point closes, or 1 if none does.
  [[nodiscard]] double fraction_before_impact(const Frames& halfway, const Frames& ends) const {
    double fraction = 1;
    for (const std::uint32_t k : watched_) {
      const Island::Point& point = island_.points[k];
      const double middle = point.at(halfway).gap;
      const double end = point.at(ends).gap;
      if (std::min(middle, end) < -point.tolerances.margin() / 2)
        fraction = std::min({fraction, first_zero(point.now.gap, middle, end), 1 - 1e-12});
    }
    return std::max(fraction, 1e-6);
  }

  /// An estimate of the step's error, which grows as the square of its length. At most 1 means that the step
  /// is short enough. Halfway through it, no contact has then sunk or lifted by a quarter of `max_depth`, and
  /// no joint is apart by `max_depth`. Nor do the velocities curve enough to put a position off by half of
  /// `max_depth`.
  double step_error(const Frames& halfway) {
    const ConstraintRows rows = rows_at(halfway);
    double error = 0;
    deepest_ = joint_error_ = 0;
    for (std::size_t i = 0; i < rows.all.size(); ++i) {
      const solver::detail::ConstraintRow& row = rows.all[i];
      const double off = is_bilateral(i) ? std::abs(row.error) : -row.error;
      const double start = rows_.all[i].error;
      const double lift = forces_[i] > 0 && !is_large_ ? row.error - std::max(start, 0.0) : 0;
      error =
          std::max(error, is_bilateral(i) ? off / std::max(1.0, 1.01 * std::abs(start) / island_.max_depth)
                                          : 4 * std::max(std::min(start, 0.0) - row.error, lift));
      double& worst = row.of_joint ? joint_error_ : deepest_;
      worst = std::max(worst, off - (row.of_joint ? 0 : island_.points[solved_[row.source]].tolerances.skin));
    }
    for (std::size_t i = 0; i < island_.free_count && !is_large_; ++i)
      error = std::max(error, 2 * h_ * island_.body(i).speed(last_[i] + island_.twists[i] - 2 * middle_[i]));
    return error / island_.max_depth;
  }

  /// The time at which the queries stop proving that some pair is within its allowed depth. Returns nothing
  /// if they prove the whole step.
  [[nodiscard]] std::optional<double> time_until_too_deep() const {
    const Island::Point* last = nullptr;
    for (const Island::Point& point : island_.points) {
      if (last != nullptr && last->a == point.a && last->b == point.b) continue;
      last = &point;
      if (const auto too_deep_at = time_to_max_depth(state_, point.key.a, paths_[point.a].from(state_.now),
                                                     point.key.b, paths_[point.b].from(state_.now), h_))
        return too_deep_at;
    }
    return std::nullopt;
  }

  Step finish(double end, double next) {
    const bool asleep = end == never;
    if (asleep) put_to_sleep();
    auto island_cache = std::make_shared<IslandCache>();
    island_cache->members.assign(island_.ids.begin(),
                                 island_.ids.begin() + static_cast<std::ptrdiff_t>(island_.free_count));
    island_cache->asleep = asleep;
    const double to_force = 2 / h_ * island_.unit_mass;
    for (std::size_t k = 0; k < solved_.size(); ++k) {
      const Island::Point& point = island_.points[solved_[k]];
      if (point.touches())
        island_cache->contacts.push_back({point.key,
                                          {point.key.a, point.key.b, point.now.point, point.now.normal,
                                           to_force * to_2d(start_.contacts[k].reaction)}});
    }
    for (std::size_t k = 0; k < island_.joints.size(); ++k) {
      state_.joints[island_.joints[k]].force = to_force * to_2d(start_.joints[k].reaction);
      state_.joints[island_.joints[k]].moment = to_force * start_.joints[k].moment.z;
    }
    if (!asleep) add_statistics();
    paths_.resize(island_.free_count);
    return {end, next, std::move(paths_), std::move(island_cache)};
  }

  void put_to_sleep() {
    paths_.clear();
    for (std::size_t i = 0; i < island_.free_count; ++i)
      paths_.push_back({state_.now,
                        {.position = island_.frames[i].position,
                         .angle = island_.frames[i].angle,
                         .centre = island_.body(i).mass.centre}});
    if (is_large_) return;
    std::vector<double> r = forces_;
    for (double& value : r) value *= h_ / 2;
    write_reactions(rows_, least_norm(problem_, {.r = r, .stop = solver::Stop::converged}, options()).r,
                    start_);
  }

  void add_statistics() const {
    Statistics& statistics = state_.statistics;
    ++statistics.steps;
    statistics.deepest = std::max(statistics.deepest, deepest_);
    statistics.joint_error = std::max(statistics.joint_error, joint_error_);
    const double distance = fastest(moves_);
    statistics.depenetrations += distance > 0 ? 1 : 0;
    statistics.depenetration_distance += distance;
    for (std::size_t i = 0; i < island_.free_count; ++i)
      statistics.depenetration_energy -= island_.body(i).mass.mass * dot(state_.gravity, moves_[i].velocity);
  }

  const Island& island_;
  WorldState& state_;
  bool is_large_;
  std::vector<std::uint32_t> solved_;   ///< The points that are given to the solver.
  std::vector<std::uint32_t> watched_;  ///< The open points. The step ends early if one closes.
  solver::System start_;  ///< The system at the step's start. Its reactions are those of the first half.
  ConstraintRows rows_;
  solver::Problem problem_;
  std::vector<double> forces_;  ///< The force of each row in the last solve.
  double h_ = 0;                ///< The length of the step that is being tried.
  Twists middle_;               ///< The velocities in the middle of the step.
  Twists last_;                 ///< The velocities at its end.
  Twists moves_;                ///< The displacements of depenetration.
  std::vector<Path> paths_;
  double deepest_ = 0;
  double joint_error_ = 0;
};

}  // namespace

Step plan_step(const Island& island) { return StepPlanner(island).plan(); }

}  // namespace osculate::world::detail
