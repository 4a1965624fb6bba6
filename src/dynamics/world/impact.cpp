#include "dynamics/world/impact.hpp"

namespace osculate::world::detail {
namespace {

struct Blow {
  Twists twists;
  std::vector<Vec2> impulses;  ///< At the chosen points, in the solver's units.
  double work = 0;             ///< The energy that those add, whatever the fixed bodies' motion.
};

Blow strike(const Group& group, std::span<const std::uint32_t> chosen, bool elastic) {
  solver::System system = group.system(group.frames, group.twists, chosen, true);
  for (std::size_t k = 0; elastic && k < chosen.size(); ++k) {
    const Group::Point& point = group.points[chosen[k]];
    if (dot(point.now.normal, group.velocity(point, group.twists)) < 0)
      system.contacts[k].restitution = point.restitution;
  }
  const solver::Solution solution =
      apply_impulses(system, {.least_norm = false, .solver = group.solver_options()});
  group.cast.count_solve(solution.r.size(), solution.iterations);
  Blow blow{Group::twists_of(system), {}, solution.residual > 10 * group.bound ? never : 0};
  for (std::size_t k = 0; k < chosen.size(); ++k) {
    const Group::Point& point = group.points[chosen[k]];
    blow.work += dot(blow.impulses.emplace_back(flat(system.contacts[k].reaction)),
                     group.velocity(point, group.twists) + group.velocity(point, blow.twists)) /
                 2;
  }
  return blow;
}

/// With friction, Newton's law of restitution can add energy, and a blow without restitution cannot. The work
/// is convex along the line between the two, so the point where its chord is 0 adds none. A wedged body may
/// allow no bounce at all.
Blow strike_without_gain(const Group& group, std::span<const std::uint32_t> chosen, bool elastic) {
  Blow blow = strike(group, chosen, elastic);
  const auto any = [&](double Group::Point::*property) {
    return std::ranges::any_of(chosen, [&](std::uint32_t k) { return group.points[k].*property > 0; });
  };
  if (blow.work <= 0 || !elastic || !any(&Group::Point::restitution) ||
      (blow.work < never && !any(&Group::Point::friction)))
    return blow;
  Blow dull = strike(group, chosen, false);
  if (!(dull.work < 0 && blow.work < never)) return dull;
  const double share = dull.work / (dull.work - blow.work);
  for (std::size_t i = 0; i < dull.twists.size(); ++i)
    dull.twists[i] = dull.twists[i] + share * (blow.twists[i] - dull.twists[i]);
  for (std::size_t k = 0; k < chosen.size(); ++k)
    dull.impulses[k] = dull.impulses[k] + share * (blow.impulses[k] - dull.impulses[k]);
  return dull;
}

/// An elastic contact that is opening sits out a round, since Newton's law would add energy there. In the
/// `early` rounds, so does one between free bodies that is still and bears no load: a blow then passes along
/// a row of balls. Either is in the next round if it closes.
bool sits_out(const Group& group, const Group::Point& point, double opening, bool early) {
  if (point.restitution == 0 || opening < -point.depths.creep()) return false;
  if (opening > point.depths.creep()) return true;
  if (!early || std::max(point.a, point.b) >= group.members) return false;
  const Island::Load* load = group.last_load(point);
  return load == nullptr ||
         length(load->contact.force) <= 1e-6 * group.unit_mass * length(group.cast.gravity);
}

/// Whether the velocities pull a joint apart, or drive it into a limit.
bool strains_joints(const Group& group) {
  if (group.links.empty()) return false;
  const solver::Problem problem = impulse_problem(group.system(group.frames, group.twists, {}, true));
  for (std::size_t i = 0; i < problem.q.size(); ++i) {
    if ((i < problem.unilateral ? -problem.q[i] : std::abs(problem.q[i])) > creep_for(group.bound))
      return true;
  }
  return false;
}

}  // namespace

std::vector<Vec2> resolve_impacts(Group& group) {
  // After so many rounds at one instant, contacts no longer bounce.
  const std::size_t elastic_rounds = 32 + 2 * std::min<std::size_t>(group.members, 100);
  std::vector<Vec2> impulses(group.points.size());
  std::vector<std::uint32_t> chosen;
  for (std::size_t round = 0; round <= elastic_rounds; ++round) {
    const bool elastic = round < elastic_rounds;
    bool closes = round == 0 && strains_joints(group);
    chosen.clear();
    for (std::uint32_t k = 0; k < group.points.size(); ++k) {
      const Group::Point& point = group.points[k];
      const double opening = dot(point.now.normal, group.velocity(point, group.twists));
      if (!point.touches() || (elastic && sits_out(group, point, opening, round < elastic_rounds / 2)))
        continue;
      chosen.push_back(k);
      closes = closes || opening < -point.depths.creep();
    }
    if (!closes) break;
    const Blow blow = strike_without_gain(group, chosen, elastic);
    if (blow.work == never) group.fail();
    std::copy_n(blow.twists.begin(), group.members, group.twists.begin());
    for (std::size_t k = 0; k < chosen.size(); ++k)
      impulses[chosen[k]] = impulses[chosen[k]] + group.unit_mass * blow.impulses[k];
  }
  return impulses;
}

bool is_lasting(const Group& group) {
  return !group.links.empty() || std::ranges::any_of(group.points, [&](const Group::Point& point) {
    if (!point.touches()) return false;
    // About the most that its normal acceleration can be in free flight.
    const Vec2 velocity = group.velocity(point, group.twists);
    double pull = std::max(point.a, point.b) >= group.members ? length(group.cast.gravity) : 0;
    for (const std::uint32_t i : {point.a, point.b}) {
      const double spin = std::abs(group.twists[i].spin);
      pull += spin * (spin * length(point.now.point - group.frames[i].position) + 2 * length(velocity));
    }
    const double opening = std::max(dot(point.now.normal, velocity), 0.0);
    const double hop = point.depths.margin() / 16 + 2 * std::max(-point.now.gap, 0.0);
    return opening * opening < 2 * pull * hop || point.now.gap < -2 * point.depths.margin();
  });
}

}  // namespace osculate::world::detail
