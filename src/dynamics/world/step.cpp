// A step is RATTLE's, with contacts and friction: half of the forces' impulse, so that the contacts and
// joints hold at the step's end; the move; and the other half, so that their velocities hold there.
// docs/world.md has the rest.

#include "dynamics/world/step.hpp"

#include "dynamics/world/prediction.hpp"
#include "dynamics/world/stack.hpp"

namespace osculate::world::detail {
namespace {

using solver::detail::ConstraintRows;
using solver::detail::Screw;

Screw screw_of(Twist twist) { return {lifted(twist.velocity), {0, 0, twist.spin}}; }

double rate_of(const solver::detail::ConstraintRow& row, const Twists& twists) {
  return row.rate(screw_of(twists[row.a]), screw_of(twists[row.b]));
}

/// The first positive root of the parabola through three gaps, at 0, 1/2 and 1. @pre The first is positive,
/// and another not.
double first_zero(double start, double middle, double end) {
  const double curve = 2 * (start + end - 2 * middle);
  const double slope = end - start - curve;
  return 2 * start / (std::sqrt(std::max(slope * slope - 4 * curve * start, 0.0)) - slope);
}

class Planner {
 public:
  explicit Planner(const Group& group) : group_(group), cast_(group.cast), crowded_(group.members > crowd) {
    for (std::uint32_t k = 0; k < group.points.size(); ++k) {
      const Group::Point& point = group.points[k];
      (point.touches() || (crowded_ && point.restitution == 0) ? held_ : watched_).push_back(k);
    }
    start_ = group.system(group.frames, group.twists, held_, false);
    rows_ = solver::detail::build_rows(start_, {});
    problem_ = assemble_problem(start_, rows_);
    if (crowded_ && !group.actor(0).island) hand_down_loads(group, start_);
    for (std::size_t k = 0; k < held_.size(); ++k) {
      const Island::Load* load = group.last_load(group.points[held_[k]]);
      if (load != nullptr) start_.contacts[k].reaction = lifted(load->contact.force * (1 / group.unit_mass));
    }
    for (std::size_t k = 0; k < group.links.size(); ++k) {
      const Link& link = cast_.links[group.links[k]];
      start_.joints[k].reaction = lifted(link.force * (1 / group.unit_mass));
      start_.joints[k].moment.z = link.moment / group.unit_mass;
    }
    forces_ = warm_start_of(start_, rows_);
  }

  Step plan() {
    double wanted = cast_.max_step;
    for (std::size_t i = 0; i < group_.members; ++i)
      wanted = std::min({wanted, group_.actor(i).step, most_radians / std::abs(group_.twists[i].spin)});
    for (double tried = wanted;; ++cast_.statistics.rejected_steps) {
      const double end = cast_.now + tried;
      h_ = end - cast_.now;
      if (!(h_ > std::max(1e-13 * cast_.max_step, 0x1p-50 * end))) group_.fail();
      const Trial trial = attempt();
      if (trial.verdict == Trial::asleep) return finish(never, cast_.max_step);
      if (trial.verdict == Trial::taken)
        return finish(end, std::min(h_ < wanted * 0.99 && trial.factor >= 2 ? wanted : h_ * trial.factor,
                                    cast_.max_step));
      tried = h_ * trial.factor;
      if (trial.verdict != Trial::past_an_impact) wanted = tried;
      // Depenetration may be what closed a gap, and it does not shrink with the step by itself.
      if (trial.verdict == Trial::too_coarse) continue;
      for (Twist& move : moves_) move = trial.factor * move;
    }
  }

 private:
  struct Trial {
    enum Verdict : std::uint8_t { taken, asleep, too_coarse, past_an_impact, unproved };

    Verdict verdict;
    double factor = 1;  ///< For the length of the next try.
  };

  Trial attempt() {
    if (!first_half()) return {Trial::too_coarse, 0.25};
    if (is_at_rest()) return {Trial::asleep};
    const Frames ends = moved(middle_);
    if (!second_half(ends)) return {Trial::too_coarse, 0.25};
    lay_paths();
    const Frames halfway = on_paths(h_ / 2);
    if (const double share = share_before_impact(halfway, on_paths(h_)); share < 1)
      return {Trial::past_an_impact, share};
    const double error = coarseness(halfway);
    const double factor = std::clamp(0.9 / std::sqrt(error), 0.05, 2.0);
    if (!(error <= 1)) return {Trial::too_coarse, std::isnan(factor) ? 0.25 : factor};
    const std::optional<double> sunk = time_proved();
    return sunk ? Trial{Trial::unproved, std::clamp(*sunk / h_ / 2, 0.01, 0.5)} : Trial{Trial::taken, factor};
  }

  [[nodiscard]] bool is_bilateral(std::size_t row) const { return row >= rows_.all.size() - rows_.bilateral; }
  [[nodiscard]] bool is_tangent(std::size_t row) const { return row < 2 * rows_.mu.size() && row % 2 == 1; }

  /// The part of a joint's error that the velocities take out. A step that was cut short leaves more, for
  /// depenetration.
  [[nodiscard]] double joint_share(const solver::detail::ConstraintRow& row) const {
    return std::clamp(row.error, -group_.bound / 64, group_.bound / 64);
  }

  [[nodiscard]] Frames moved(const Twists& twists) const {
    Frames frames;
    frames.reserve(twists.size());
    for (std::size_t i = 0; i < twists.size(); ++i)
      frames.emplace_back(Pose{group_.frames[i].position + h_ * twists[i].velocity,
                               group_.frames[i].angle + h_ * twists[i].spin});
    return frames;
  }

  [[nodiscard]] ConstraintRows rows_at(const Frames& frames) const {
    return solver::detail::build_rows(group_.system(frames, group_.twists, held_, false), {});
  }

  /// The velocities that impulses along the rows add to those given.
  Twists pushed(Twists twists, std::span<const double> r, solver::System& system) const {
    const std::vector<Screw> loads = write_reactions(rows_, r, system);
    for (std::size_t i = 0; i < group_.members; ++i) {
      const Screw change = response_of(start_.bodies[i], loads[i]);
      twists[i] = twists[i] + Twist{flat(change.linear), change.angular.z};
    }
    return twists;
  }

  /// No contact ends deeper than it starts, and no joint ends apart. The gaps are not linear in the move, so
  /// what their bends add is measured, and the solve repeated until that stops changing.
  bool first_half() {
    Twists unforced = group_.twists;
    for (std::size_t i = 0; i < group_.members; ++i)
      unforced[i].velocity = unforced[i].velocity + h_ / 2 * cast_.gravity;
    std::vector<double> r = forces_;
    for (double& value : r) value *= h_ / 2;
    middle_ = group_.twists;
    std::vector<double> bends(r.size());
    for (int round = 0; round < 6; ++round) {
      const ConstraintRows ends = rows_at(moved(middle_));
      double change = 0;
      for (std::size_t i = 0; i < r.size(); ++i) {
        const solver::detail::ConstraintRow& row = rows_.all[i];
        // Friction opposes the slip over the whole move. Were it that at the start, it would do work on a
        // pivot.
        const double bend = is_tangent(i) ? h_ * (rate_of(ends.all[i], middle_) - rate_of(row, middle_)) / 2
                                          : ends.all[i].error - row.error - h_ * rate_of(row, middle_);
        const bool matters = r[i] != 0 || is_bilateral(i) || ends.all[i].error < 0;
        change = std::max(change, matters ? std::abs(bend - bends[i]) : 0);
        bends[i] = bend;
        problem_.q[i] = rate_of(row, unforced) +
                        ((is_bilateral(i) ? joint_share(row) : std::max(row.error, 0.0)) + bend) / h_;
      }
      if (round > 0 && change <= (crowded_ ? 2e-2 : 1e-3) * group_.bound) return true;
      const solver::Solution solution = solve(problem_, options(), r);
      cast_.count_solve(solution.r.size(), solution.iterations);
      if (!(solution.residual <= 10 * group_.bound)) return false;
      r = solution.r;
      for (std::size_t i = 0; i < r.size(); ++i) forces_[i] = r[i] * 2 / h_;
      middle_ = pushed(unforced, r, start_);
    }
    return false;
  }

  /// A crowd that moves needs its velocities only well enough for the gaps.
  [[nodiscard]] solver::Options options() const {
    solver::Options wanted = group_.solver_options();
    if (crowded_)
      wanted.tolerance = std::max(wanted.tolerance, std::min(1e-3 * fastest(group_.twists), group_.bound));
    return wanted;
  }

  [[nodiscard]] double fastest(const Twists& twists) const {
    double speed = 0;
    for (std::size_t i = 0; i < group_.members; ++i)
      speed = std::max(speed, group_.actor(i).speed(twists[i]));
    return speed;
  }

  /// It is at rest if it starts so, and half a step of its forces does not move it.
  [[nodiscard]] bool is_at_rest() const {
    const double slow = group_.bound / 10;
    const double start = fastest(group_.twists);
    return !group_.is_driven() && start <= slow &&
           fastest(middle_) <= start + std::min(slow / cast_.max_step, 5e-8 * length(cast_.gravity)) * h_;
  }

  bool second_half(const Frames& ends) {
    std::vector<std::uint32_t> closed;
    std::vector<Vec3> guesses;
    for (std::size_t k = 0; k < held_.size(); ++k) {
      const Group::Point& point = group_.points[held_[k]];
      if (point.at(ends).gap > point.depths.margin()) continue;
      closed.push_back(held_[k]);
      guesses.push_back(start_.contacts[k].reaction);
    }
    solver::System system = group_.system(ends, middle_, closed, true);
    for (std::size_t k = 0; k < closed.size(); ++k) system.contacts[k].reaction = guesses[k];
    for (std::size_t k = 0; k < system.joints.size(); ++k) {
      system.joints[k].reaction = start_.joints[k].reaction;
      system.joints[k].moment = start_.joints[k].moment;
    }
    const solver::Solution solution = apply_impulses(system, {h_ / 2, 0, false, options()});
    cast_.count_solve(solution.r.size(), solution.iterations);
    last_ = Group::twists_of(system);
    // A body that is being crushed has no such velocities. The next impact says so.
    return solution.residual <= 10 * group_.bound;
  }

  /// Depenetration: the least moves, weighted by mass, that bring every contact back to half its margin, and
  /// every joint together.
  /// They are spread over the step, and change no velocity.
  [[nodiscard]] Twists depenetration() const {
    Twists moves(group_.bodies.size());
    const double margin = margin_for(group_.bound);
    const auto is_deep = [&](std::size_t i) {
      return (is_bilateral(i) ? std::abs(rows_.all[i].error) : -rows_.all[i].error) > margin;
    };
    bool needed = false;
    for (std::size_t i = 0; i < rows_.all.size(); ++i) needed = needed || is_deep(i);
    if (!needed) return moves;
    solver::Problem problem = problem_;
    std::ranges::fill(problem.mu, 0);
    // In units of the margin.
    for (std::size_t i = 0; i < problem.q.size(); ++i) {
      const solver::detail::ConstraintRow& row = rows_.all[i];
      problem.q[i] = is_bilateral(i) ? (row.error - joint_share(row)) / margin
                     : is_tangent(i) ? 0
                                     : std::min(row.error / margin + 0.5, 100.0);
    }
    const solver::Solution solution = solve(problem, {.tolerance = 1e-6, .max_iterations = 100});
    if (!solution.converged()) return moves;
    solver::System scratch = start_;
    moves = pushed(moves, solution.r, scratch);
    // Nearly opposite contacts can ask for far more than their depth.
    const double scale = std::min(1.0, 64 / fastest(moves)) * margin;
    for (Twist& move : moves) move = scale * move;
    return moves;
  }

  /// Each centre follows a parabola to the step's end; in a crowd, whose velocities may jump, a straight
  /// line.
  void lay_paths() {
    if (moves_.empty()) moves_ = depenetration();
    paths_.resize(group_.bodies.size());
    for (std::size_t i = 0; i < paths_.size(); ++i) {
      const Vec2 acceleration =
          crowded_ ? Vec2{} : (last_[i].velocity - group_.twists[i].velocity) * (1 / h_);
      const Twist mean = middle_[i] + 1 / h_ * moves_[i];
      const Motion motion{group_.frames[i].position,
                          mean.velocity - h_ / 2 * acceleration,
                          acceleration,
                          group_.frames[i].angle,
                          mean.spin,
                          group_.actor(i).mass.centre};
      paths_[i] = {cast_.now, motion, h_, {group_.twists[i], middle_[i], last_[i]}};
    }
  }

  [[nodiscard]] Frames on_paths(double time) const {
    Frames frames;
    frames.reserve(paths_.size());
    for (const Path& path : paths_) frames.emplace_back(pose_at(path.motion, time));
    return frames;
  }

  /// The share of the step after which an open point closes, or 1.
  [[nodiscard]] double share_before_impact(const Frames& halfway, const Frames& ends) const {
    double share = 1;
    for (const std::uint32_t k : watched_) {
      const Group::Point& point = group_.points[k];
      const double middle = point.at(halfway).gap;
      const double end = point.at(ends).gap;
      if (std::min(middle, end) < -point.depths.margin() / 2)
        share = std::min({share, first_zero(point.now.gap, middle, end), 1 - 1e-12});
    }
    return std::max(share, 1e-6);
  }

  /// At most 1 if the step is short enough, and growing as its square. Halfway, no contact has sunk or lifted
  /// off by a quarter of the bound, and no joint is apart by the bound. Nor do the velocities bend so much
  /// that a position is off by half of it.
  double coarseness(const Frames& halfway) {
    const ConstraintRows rows = rows_at(halfway);
    double error = 0;
    deepest_ = joint_error_ = 0;
    for (std::size_t i = 0; i < rows.all.size(); ++i) {
      const solver::detail::ConstraintRow& row = rows.all[i];
      const double off = is_bilateral(i) ? std::abs(row.error) : -row.error;
      const double start = rows_.all[i].error;
      const double lift = forces_[i] > 0 && !crowded_ ? row.error - std::max(start, 0.0) : 0;
      error = std::max(error, is_bilateral(i) ? off / std::max(1.0, 1.01 * std::abs(start) / group_.bound)
                                              : 4 * std::max(std::min(start, 0.0) - row.error, lift));
      double& worst = row.of_joint ? joint_error_ : deepest_;
      worst = std::max(worst, off - (row.of_joint ? 0 : group_.points[held_[row.source]].depths.skin));
    }
    for (std::size_t i = 0; i < group_.members && !crowded_; ++i)
      error = std::max(error, 2 * h_ * group_.actor(i).speed(last_[i] + group_.twists[i] - 2 * middle_[i]));
    return error / group_.bound;
  }

  /// Nothing if the queries prove the whole step.
  [[nodiscard]] std::optional<double> time_proved() const {
    const Group::Point* last = nullptr;
    for (const Group::Point& point : group_.points) {
      if (last != nullptr && last->a == point.a && last->b == point.b) continue;
      last = &point;
      if (const auto sunk = time_to_bound(cast_, point.key.a, paths_[point.a].from(cast_.now), point.key.b,
                                          paths_[point.b].from(cast_.now), h_))
        return sunk;
    }
    return std::nullopt;
  }

  Step finish(double end, double next) {
    const bool asleep = end == never;
    if (asleep) lay_to_rest();
    auto island = std::make_shared<Island>();
    island->members.assign(group_.bodies.begin(),
                           group_.bodies.begin() + static_cast<std::ptrdiff_t>(group_.members));
    island->asleep = asleep;
    const double to_force = 2 / h_ * group_.unit_mass;
    for (std::size_t k = 0; k < held_.size(); ++k) {
      const Group::Point& point = group_.points[held_[k]];
      if (point.touches())
        island->loads.push_back({point.key,
                                 {point.key.a, point.key.b, point.now.point, point.now.normal,
                                  to_force * flat(start_.contacts[k].reaction)}});
    }
    for (std::size_t k = 0; k < group_.links.size(); ++k) {
      cast_.links[group_.links[k]].force = to_force * flat(start_.joints[k].reaction);
      cast_.links[group_.links[k]].moment = to_force * start_.joints[k].moment.z;
    }
    if (!asleep) count();
    paths_.resize(group_.members);
    return {end, next, std::move(paths_), std::move(island)};
  }

  void lay_to_rest() {
    paths_.clear();
    for (std::size_t i = 0; i < group_.members; ++i)
      paths_.push_back({cast_.now,
                        {.position = group_.frames[i].position,
                         .angle = group_.frames[i].angle,
                         .centre = group_.actor(i).mass.centre}});
    if (crowded_) return;
    std::vector<double> r = forces_;
    for (double& value : r) value *= h_ / 2;
    write_reactions(rows_, least_norm(problem_, {.r = r, .stop = solver::Stop::converged}, options()).r,
                    start_);
  }

  void count() const {
    Statistics& statistics = cast_.statistics;
    ++statistics.steps;
    statistics.deepest = std::max(statistics.deepest, deepest_);
    statistics.joint_error = std::max(statistics.joint_error, joint_error_);
    const double distance = fastest(moves_);
    statistics.depenetrations += distance > 0 ? 1 : 0;
    statistics.depenetration_distance += distance;
    for (std::size_t i = 0; i < group_.members; ++i)
      statistics.depenetration_energy -= group_.actor(i).mass.mass * dot(cast_.gravity, moves_[i].velocity);
  }

  const Group& group_;
  Cast& cast_;
  bool crowded_;
  std::vector<std::uint32_t> held_;     ///< The points that the solver has,
  std::vector<std::uint32_t> watched_;  ///< and those at which the step ends if they close.
  solver::System start_;                ///< Its reactions are the first half's.
  ConstraintRows rows_;
  solver::Problem problem_;
  std::vector<double> forces_;  ///< Of the rows, in the last solve.
  double h_ = 0;
  Twists middle_;
  Twists last_;
  Twists moves_;
  std::vector<Path> paths_;
  double deepest_ = 0;
  double joint_error_ = 0;
};

}  // namespace

Step plan_step(const Group& group) { return Planner(group).plan(); }

}  // namespace osculate::world::detail
