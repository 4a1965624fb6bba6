#include "dynamics/world/impact.hpp"

#include "dynamics/solver/constraint_rows.hpp"

namespace osculate::world::detail {
namespace {

struct ImpactSolution {
  Twists twists;
  std::vector<Vec2> impulses;  ///< One for each chosen point, in the solver's units.
  /// The energy that the impulses add, apart from the work of moving fixed bodies. It is `never` if the
  /// solver failed.
  double work = 0;
};

/// The work of the impulses `r` at the limits of joints. A limit that was opening and is driven shut does
/// positive work.
double work_of_limits(const solver::System& before, const solver::System& after, std::span<const double> r) {
  using namespace solver::detail;
  const ConstraintRows rows = build_rows(before, {.widest_gap = solver::ImpulseOptions().closed_gap});
  double work = 0;
  for (std::size_t i = 0; i < rows.all.size() - rows.bilateral; ++i) {
    const ConstraintRow& row = rows.all[i];
    const auto rate_in = [&row](const solver::System& system) {
      return row.rate(velocities_of(system.bodies[row.a]), velocities_of(system.bodies[row.b]));
    };
    if (row.of_joint) work += r[i] * (rate_in(before) + rate_in(after)) / 2;
  }
  return work;
}

ImpactSolution solve_impact(const Island& island, std::span<const std::uint32_t> chosen, bool elastic) {
  solver::System system = island.system(island.frames, island.twists, chosen, true);
  for (std::size_t k = 0; elastic && k < chosen.size(); ++k) {
    const Island::Point& point = island.points[chosen[k]];
    if (dot(point.now.normal, island.velocity(point, island.twists)) < 0)
      system.contacts[k].restitution = point.restitution;
  }
  const solver::System before = island.joints.empty() ? solver::System() : system;
  const solver::Solution solution =
      apply_impulses(system, {.least_norm = false, .solver = island.solver_options()});
  island.state.count_solve(solution.r.size(), solution.iterations);
  ImpactSolution solved{Island::twists_of(system), {}, solution.residual > 10 * island.max_depth ? never : 0};
  if (!island.joints.empty()) solved.work += work_of_limits(before, system, solution.r);
  for (std::size_t k = 0; k < chosen.size(); ++k) {
    const Island::Point& point = island.points[chosen[k]];
    solved.work += dot(solved.impulses.emplace_back(to_2d(system.contacts[k].reaction)),
                       island.velocity(point, island.twists) + island.velocity(point, solved.twists)) /
                   2;
  }
  return solved;
}

/// Solves an impact so that it adds no energy. With friction or a joint's limit, Newton's law of restitution
/// can add energy, while an inelastic impact cannot. The work is a convex function along the line between the
/// two solutions, so it is at most 0 where its chord is 0. That blend is returned. For a wedged body, which
/// may allow no bounce at all, it is the inelastic solution.
ImpactSolution solve_impact_without_gain(const Island& island, std::span<const std::uint32_t> chosen,
                                         bool elastic) {
  ImpactSolution solved = solve_impact(island, chosen, elastic);
  const auto any = [&](double Island::Point::*property) {
    return std::ranges::any_of(chosen, [&](std::uint32_t k) { return island.points[k].*property > 0; });
  };
  if (solved.work <= 0 || !elastic || !any(&Island::Point::restitution) ||
      (solved.work < never && !any(&Island::Point::friction) && island.joints.empty()))
    return solved;
  ImpactSolution inelastic = solve_impact(island, chosen, false);
  if (!(inelastic.work < 0 && solved.work < never)) return inelastic;
  const double weight = inelastic.work / (inelastic.work - solved.work);
  for (std::size_t i = 0; i < inelastic.twists.size(); ++i)
    inelastic.twists[i] = inelastic.twists[i] + weight * (solved.twists[i] - inelastic.twists[i]);
  for (std::size_t k = 0; k < chosen.size(); ++k)
    inelastic.impulses[k] = inelastic.impulses[k] + weight * (solved.impulses[k] - inelastic.impulses[k]);
  return inelastic;
}

/// Whether a contact is left out of this round. An elastic contact that is opening is left out, since
/// Newton's law would add energy there. In the `early` rounds, so is an elastic contact between free bodies
/// that is at rest and carries no load. That lets an impact travel along a row of balls, as in Newton's
/// cradle. A contact that was left out joins the next round if it then closes.
bool sits_out(const Island& island, const Island::Point& point, double opening, bool early) {
  if (point.restitution == 0 || opening < -point.tolerances.creep_speed()) return false;
  if (opening > point.tolerances.creep_speed()) return true;
  if (!early || std::max(point.a, point.b) >= island.free_count) return false;
  const IslandCache::CachedContact* cached = island.cached_contact(point);
  return cached == nullptr ||
         length(cached->contact.force) <= 1e-6 * island.unit_mass * length(island.state.gravity);
}

/// Whether the velocities pull a joint apart, or drive it into a limit.
bool strains_joints(const Island& island) {
  if (island.joints.empty()) return false;
  const solver::Problem problem = impulse_problem(island.system(island.frames, island.twists, {}, true));
  for (std::size_t i = 0; i < problem.q.size(); ++i) {
    if ((i < problem.unilateral ? -problem.q[i] : std::abs(problem.q[i])) > creep_speed_for(island.max_depth))
      return true;
  }
  return false;
}

}  // namespace

std::vector<Vec2> resolve_impacts(Island& island) {
  // After this many rounds at one instant, contacts no longer bounce.
  const std::size_t elastic_rounds = 32 + 2 * std::min<std::size_t>(island.free_count, 100);
  std::vector<Vec2> impulses(island.points.size());
  std::vector<std::uint32_t> chosen;
  for (std::size_t round = 0; round <= elastic_rounds; ++round) {
    const bool elastic = round < elastic_rounds;
    bool closes = round == 0 && strains_joints(island);
    chosen.clear();
    for (std::uint32_t k = 0; k < island.points.size(); ++k) {
      const Island::Point& point = island.points[k];
      const double opening = dot(point.now.normal, island.velocity(point, island.twists));
      if (!point.touches() || (elastic && sits_out(island, point, opening, round < elastic_rounds / 2)))
        continue;
      chosen.push_back(k);
      closes = closes || opening < -point.tolerances.creep_speed();
    }
    if (!closes) break;
    const ImpactSolution solved = solve_impact_without_gain(island, chosen, elastic);
    if (solved.work == never) island.fail();
    std::copy_n(solved.twists.begin(), island.free_count, island.twists.begin());
    for (std::size_t k = 0; k < chosen.size(); ++k)
      impulses[chosen[k]] = impulses[chosen[k]] + island.unit_mass * solved.impulses[k];
  }
  return impulses;
}

bool is_lasting(const Island& island) {
  return !island.joints.empty() || std::ranges::any_of(island.points, [&](const Island::Point& point) {
    if (!point.touches()) return false;
    // An estimate of the greatest normal acceleration in free flight: gravity against a fixed body, and the
    // centripetal and Coriolis terms.
    const Vec2 velocity = island.velocity(point, island.twists);
    double pull = std::max(point.a, point.b) >= island.free_count ? length(island.state.gravity) : 0;
    for (const std::uint32_t i : {point.a, point.b}) {
      const double spin = std::abs(island.twists[i].spin);
      pull += spin * (spin * length(point.now.point - island.frames[i].position) + 2 * length(velocity));
    }
    const double opening = std::max(dot(point.now.normal, velocity), 0.0);
    const double hop = point.tolerances.margin() / 16 + 2 * std::max(-point.now.gap, 0.0);
    return opening * opening < 2 * pull * hop || point.now.gap < -2 * point.tolerances.margin();
  });
}

}  // namespace osculate::world::detail
