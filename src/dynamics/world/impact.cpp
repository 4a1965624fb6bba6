#include "dynamics/world/impact.hpp"

namespace osculate::world::detail {
namespace {

/// A body that has had so many events in very quick succession is rattling.
constexpr int most_rattles = 64;

/// The acceleration with which the forces on two bodies may press them together.
double pull_between(const Island& island, const Island::Pair& pair) {
  const Vec2 gravity = island.state.settings.gravity;
  return length(island.body(pair.a).acceleration(gravity).velocity -
                island.body(pair.b).acceleration(gravity).velocity);
}

/// Whether a pair has stopped bouncing because one of its bodies rattles. Between a wall and a press it would
/// bounce ever faster, without end. If it has joints and only a few bounds of play, each bounce would take a
/// step.
bool is_rattled_out(const Island& island, const Island::Pair& pair) {
  const std::uint32_t free = std::min(pair.a, pair.b);
  const WorldBody& body = island.body(free);
  if (body.rattles <= most_rattles) return false;
  const double travel = body.speed(island.twists[free]) * (island.state.now - body.path.start);
  const bool has_no_play = !island.joints.empty() && travel <= 8 * pair.tolerances.max_depth;
  return has_no_play || island.has_driver(pair.a, pair.b);
}

/// One round of an impact: the chosen contacts, the joints, and the limits that are closed, all at once.
class ImpactRound {
 public:
  struct Solution {
    Twists twists;
    std::vector<Row> rows;
    /// The energy that the impulses add, apart from the work of moving fixed bodies and surfaces. It is
    /// `never` if the constraints contradict each other.
    double work = 0;
  };

  ImpactRound(const Island& island, const IslandSolver& solver, const Constraints& constraints)
      : island_(island), solver_(solver), constraints_(constraints) {
    measure(island, constraints, island.frames, rows_);
  }

  /// Whether the velocities pull a joint apart, or drive it into a limit.
  [[nodiscard]] bool strains_joints() const {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const double rate = rows_[i].rate(island_.twists);
      if (constraints_[i].is_of_joint() && (constraints_[i].has_gap() ? -rate : std::abs(rate)) >
                                               creep_speed_for(island_.max_depth) + island_.noise)
        return true;
    }
    return false;
  }

  /// With friction or a joint's limit, Newton's law of restitution can add energy, while an inelastic impact
  /// cannot. The work is a convex function along the line between the two solutions, so it is at most 0 where
  /// its chord is 0. That blend is returned. For a wedged body, which may allow no bounce at all, it is the
  /// inelastic solution.
  [[nodiscard]] Solution solve_without_gain(bool elastic) const {
    Solution solved = solve(elastic);
    double energy = 0;
    for (std::size_t i = 0; i < rows_.size(); ++i)
      energy += std::abs(solved.rows[i].impulse * rows_[i].rate(island_.twists));
    if (!elastic || (solved.work < never && solved.work <= 1e-13 * energy)) return solved;
    Solution inelastic = solve(false);
    if (!(inelastic.work < 0 && solved.work < never)) return inelastic;
    const double weight = inelastic.work / (inelastic.work - solved.work);
    for (std::size_t i = 0; i < inelastic.twists.size(); ++i)
      inelastic.twists[i] = inelastic.twists[i] + weight * (solved.twists[i] - inelastic.twists[i]);
    for (std::size_t i = 0; i < rows_.size(); ++i)
      inelastic.rows[i].impulse += weight * (solved.rows[i].impulse - inelastic.rows[i].impulse);
    return inelastic;
  }

 private:
  [[nodiscard]] double bounce_of(std::size_t i) const {
    if (constraints_[i].law != Law::contact) return 0;
    const Island::Pair& pair = island_.pairs[island_.points[constraints_[i].source].pair];
    return is_rattled_out(island_, pair) ? 0
                                         : pair.restitution * std::min(rows_[i].rate(island_.twists), 0.0);
  }

  [[nodiscard]] Solution solve(bool elastic) const {
    Solution solved{island_.twists, {}};
    double speed = 0;
    for (const MeasuredRow& row : rows_) speed = std::max(speed, std::abs(row.rate(island_.twists)));
    solved.rows.reserve(rows_.size());
    bool has_friction = false;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      Row& row = solved.rows.emplace_back(velocity_row(island_, constraints_[i], rows_[i], 0));
      if (elastic) row.bias += bounce_of(i);
      if (row.friction == 0) row.allowed = (island_.is_large() ? 1e-2 : 1e-6) * speed + island_.max_depth;
      has_friction = has_friction || row.friction > 0;
    }
    // Without friction the problem is piecewise linear, so a tight tolerance costs little.
    Effort effort{has_friction ? 1e-3 * island_.max_depth : 1e-14 * speed, island_.is_large() ? 64 : 0};
    if (has_friction && island_.free_count > few_bodies && !island_.is_waking)
      effort = {
          .tolerance = 2 * island_.max_depth, .rough_sweeps = effort.rough_sweeps, .friction_rounds = 6};
    const Outcome outcome = solver_.solve(island_, solved.rows, solved.twists, effort);
    for (const Row& row : solved.rows) {
      const double mean_rate = (row.rate(island_.twists) + row.rate(solved.twists)) / 2;
      solved.work += row.impulse * (mean_rate + (row.friction > 0 ? row.bias : 0));
    }
    // Unless a fixed body drives it, an island can always stop, so its constraints cannot contradict.
    if (!outcome.is_allowed && (elastic || island_.is_driven())) solved.work = never;
    return solved;
  }

  const Island& island_;
  const IslandSolver& solver_;
  const Constraints& constraints_;
  MeasuredRows rows_;
};

/// Whether a contact is left out of this round. An elastic contact that is opening is left out, since
/// Newton's law would add energy there. In the `early` rounds, so is an elastic contact between free bodies
/// that is at rest and carries no load. That lets an impact travel along a row of balls, as in Newton's
/// cradle. A contact that was left out joins the next round if it then closes.
bool sits_out(const Island& island, const Island::Point& point, double opening, bool early) {
  const Island::Pair& pair = island.pairs[point.pair];
  if (pair.restitution == 0 || opening < -pair.tolerances.creep_speed()) return false;
  if (opening > pair.tolerances.creep_speed()) return true;
  if (!early || std::max(pair.a, pair.b) >= island.free_count) return false;
  return length(point.last_force) * std::max(island.masses[pair.a].linear, island.masses[pair.b].linear) <=
         1e-6 * length(island.state.settings.gravity);
}

Constraints constraints_of_round(const Island& island, bool elastic, bool early) {
  Constraints chosen;
  for (std::uint32_t k = 0; k < island.points.size(); ++k) {
    const Island::Point& point = island.points[k];
    const double opening = dot(point.now.normal, island.velocity(point));
    if (island.touches(point) && !(elastic && sits_out(island, point, opening, early)))
      add_contact(island, k, chosen);
  }
  add_joint_rules(island, chosen, [&](const Constraint& constraint, const MeasuredRow& row) {
    return constraint.law == Law::locked ||
           (constraint.law == Law::limit && row.value <= margin_for(island.max_depth));
  });
  return chosen;
}

bool is_an_impact(const Island& island, const Island::Point& point, double closing) {
  const Island::Pair& pair = island.pairs[point.pair];
  return island.touches(point) && closing > pair.tolerances.creep_speed() + island.noise &&
         (!island.is_large() || bounces(island, pair, closing));
}

}  // namespace

bool bounces(const Island& island, const Island::Pair& pair, double closing) {
  const double rebound = pair.restitution * closing;
  return rebound > 0 && rebound * rebound > length(island.state.settings.gravity) * pair.tolerances.max_depth;
}

bool defers_impacts(const Island& island) {
  return island.is_large() && std::ranges::none_of(island.points, [&](const Island::Point& point) {
           return is_an_impact(island, point, point.closing);
         });
}

void resolve_impacts(Island& island, const IslandSolver& solver, std::span<Vec2> impulses) {
  // After this many rounds at one instant, contacts no longer bounce.
  const std::size_t elastic_rounds = 32 + 2 * std::min<std::size_t>(island.free_count, 100);
  for (std::size_t round = 0; round <= elastic_rounds; ++round) {
    bool closes = false;
    bool elastic = false;
    for (const Island::Point& point : island.points) {
      const double closing = -dot(point.now.normal, island.velocity(point));
      if (!is_an_impact(island, point, closing)) continue;
      closes = true;
      elastic = elastic || (round < elastic_rounds && bounces(island, island.pairs[point.pair], closing));
    }
    if (!closes && (round > 0 || island.joints.empty())) return;

    const Constraints chosen = constraints_of_round(island, elastic, round < elastic_rounds / 2);
    const ImpactRound impact(island, solver, chosen);
    if (!closes && !impact.strains_joints()) return;
    ImpactRound::Solution solved = impact.solve_without_gain(elastic);
    if (solved.work == never) island.fail();
    island.twists = std::move(solved.twists);
    for (std::size_t i = 0; i < chosen.size() && !chosen[i].is_of_joint(); ++i)
      impulses[chosen[i].source] =
          impulses[chosen[i].source] + solved.rows[i].impulse * solved.rows[i].direction;
    // Nothing is left to close after an inelastic round, which includes every contact.
    if (!elastic) return;
  }
}

bool is_lasting(const Island& island) {
  const auto has_torque = [&](std::uint32_t id) { return island.state.bodies[id].torque != 0; };
  if (!island.joints.empty() || std::ranges::any_of(island.members(), has_torque)) return true;
  return std::ranges::any_of(island.points, [&](const Island::Point& point) {
    if (!island.touches(point)) return false;
    // An estimate of the greatest normal acceleration in free flight: that of the forces, and the centripetal
    // and Coriolis terms.
    const Island::Pair& pair = island.pairs[point.pair];
    const Vec2 velocity = island.velocity(point);
    double pull = pull_between(island, pair);
    for (const std::uint32_t i : {pair.a, pair.b}) {
      const double spin = std::abs(island.twists[i].spin);
      pull += spin * (spin * length(point.now.point - island.frames[i].position) + 2 * length(velocity));
    }
    const double opening = std::max(dot(point.now.normal, velocity), 0.0);
    const double hop = pair.tolerances.margin() / 16 + 2 * std::max(-point.now.gap, 0.0);
    return opening * opening < 2 * pull * hop || point.now.gap < -2 * pair.tolerances.margin() ||
           dot(point.now.normal, velocity) < -pair.tolerances.creep_speed();
  });
}

}  // namespace osculate::world::detail
