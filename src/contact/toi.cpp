#include "contact/toi.hpp"

#include "contact/depth.hpp"
#include "contact/encounter.hpp"
#include "contact/filtered.hpp"
#include "contact/inquiry.hpp"
#include "contact/safe_time.hpp"
#include "kernel/filter.hpp"

#include <cfloat>

namespace osculate {
namespace detail {
namespace {

void report_overlap(Scene& scene, const Instant& start, Impact& impact) {
  impact.status = Status::overlap;
  Depth depth = depth_at(scene, start.lo(), 1e300);
  // A depth that is lost in that precision is measured again, against the least double.
  if (depth.value <= Dyadic(scene.passage(start.bounds()).error()).scaled(-90))
    depth = depth_at(scene, start.lo(), DBL_TRUE_MIN);
  impact.depth = depth.value.enclosure().hi;
  impact.normal = depth.normal;
}

void search(Inquiry& inquiry, const Settings& settings, Impact& impact) {
  Scene& scene = inquiry.scene();
  while (Instant* instant = inquiry.next()) {
    Encounter encounter(scene, *instant);
    const State state = encounter.state(Side::at);
    if (state == State::apart) continue;
    if (state == State::penetrating) {
      if (!inquiry.at_start()) throw Error("the deepest precision left the first touch unclear");
      return report_overlap(scene, *instant, impact);
    }
    if (settings.first == First::penetration && encounter.state(Side::after) != State::penetrating) {
      impact.depth_bound = std::max(impact.depth_bound, encounter.depth_bound());
      continue;
    }
    impact.status = Status::hit;
    encounter.describe(impact);
    impact.t = inquiry.bracket(*instant);
    const Scene* const only = &scene;
    impact.t_safe = safe_time({&only, 1}, settings.window.lo, impact.t.lo);
    return;
  }
  impact.status = Status::miss;
  impact.t_safe = settings.window.hi;
}

std::optional<Verdict> try_filter(const Body& a, const Body& b, const Settings& settings) {
  Task task{};
  return make_task(a, b, settings, task) ? std::optional(run_filter(task)) : std::nullopt;
}

}  // namespace

Impact solve_after(const Body& a, const Body& b, const Settings& settings, double clear_until) {
  Impact impact;
  impact.t_safe = settings.window.lo;
  try {
    Inquiry inquiry(a, b, settings, clear_until);
    search(inquiry, settings, impact);
    impact.stage = inquiry.used_precise() ? Stage::precise : Stage::spectral;
  } catch (const Error& error) {
    impact = {};
    impact.t_safe = settings.window.lo;
    impact.message = error.what();
  }
  return impact;
}

Impact solve(const Body& a, const Body& b, const Settings& settings, Method method) {
  const std::optional<Verdict> verdict =
      method == Method::spectral ? std::nullopt : try_filter(a, b, settings);
  if (Impact impact; verdict && accept_verdict(a, b, settings, *verdict, impact)) return impact;
  return solve_after(a, b, settings, verdict ? verdict->lo : settings.window.lo);
}

std::optional<double> filter_until(const Body& a, const Body& b, const Settings& settings) {
  const std::optional<Verdict> verdict = try_filter(a, b, settings);
  if (!verdict) return settings.window.lo;
  return verdict->outcome == Outcome::miss ? std::nullopt : std::optional(verdict->lo);
}

}  // namespace detail

Impact time_of_impact(const Query& query, Method method) {
  return detail::solve(query.a, query.b, query.settings, method);
}

}  // namespace osculate
