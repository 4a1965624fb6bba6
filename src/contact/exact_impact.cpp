#include "contact/exact_impact.hpp"

#include "contact/depth.hpp"
#include "contact/encounter.hpp"
#include "contact/inquiry.hpp"
#include "contact/point_depth.hpp"
#include "contact/refusal.hpp"
#include "contact/safe_time.hpp"
#include "contact/slop_search.hpp"

#include <cfloat>

namespace osculate::detail {
namespace {

/// The precision for a depth that is lost in the first one. It reaches down to the least double.
constexpr int tiny_depth_bits = 1536;

/// False if no translation frees the bodies.
bool report_way_out(const Scene& scene, const Instant& start, Impact& impact) {
  WayOut way = find_way_out(scene, start.lo(), scene.budget().capped(way_out_bits));
  if (way.kind == WayOut::Kind::shortest && way.move.least <= (way.move.most - way.move.least).scaled(56))
    way = find_way_out(scene, start.lo(), scene.budget().capped(tiny_depth_bits));
  if (way.kind == WayOut::Kind::none) return false;
  impact.depth = std::max(way.move.most.enclosure().hi, DBL_TRUE_MIN);
  impact.normal = world_heading(way, scene.passage(start.bounds()));
  return true;
}

void report_overlap(Scene& scene, const Instant& start, Impact& impact) {
  impact.status = Status::overlap;
  if (has_several_pieces(scene) && report_way_out(scene, start, impact)) return;
  const auto is_lost = [](const Ball& depth) { return depth.middle <= depth.radius.scaled(56); };
  Depth depth = depth_at(scene, start.lo(), scene.budget().capped(first_bits));
  if (is_lost(depth.value)) depth = depth_at(scene, start.lo(), scene.budget().capped(tiny_depth_bits));
  const Dyadic most = depth.value.middle + (is_lost(depth.value) ? depth.value.radius : Dyadic());
  impact.depth = std::max(most.enclosure().hi, DBL_TRUE_MIN);
  impact.normal = depth.normal;
}

/// Examines the candidates until one ends the query. Of a hit, it leaves out the safe time.
Impact search(Inquiry& inquiry) {
  const Settings& settings = inquiry.settings();
  Impact impact;
  impact.status = Status::miss;
  inquiry.skip_repeats();
  while (Instant* instant = inquiry.next()) {
    Encounter encounter(inquiry.scene(), *instant);
    const State state = encounter.state(Side::at);
    if (state == State::apart) continue;
    if (state == State::penetrating) {
      if (!inquiry.at_start()) throw Error("the deepest precision left the first touch unclear");
      report_overlap(inquiry.scene(), *instant, impact);
      break;
    }
    if (settings.first == First::contact || encounter.state(Side::after) == State::penetrating) {
      impact.status = Status::hit;
      encounter.describe(impact);
      impact.t = inquiry.bracket(*instant);
      break;
    }
    impact.depth_bound = std::max(impact.depth_bound, encounter.depth_bound());
  }
  return impact;
}

/// The true threshold lies between two rounded ones, so its time lies between theirs. A miss of the shallow
/// one is a proof. If only the shallow one is hit there, the gap came within rounding of the threshold.
void check_against_deep(Inquiry& shallow, double clear_until, Impact& impact) {
  const Settings& settings = shallow.settings();
  Inquiry inquiry(shallow.scene().body(0), shallow.scene().body(1), settings, clear_until,
                  shallow.scene().budget(), shallow.recorder(), Threshold::deep);
  Impact deep = search(inquiry);
  const double near = impact.t.hi + 0x1p-40 * (settings.window.hi - settings.window.lo);
  if (deep.status == Status::hit && deep.t.lo <= near) {
    impact.t.hi = std::max(impact.t.hi, deep.t.hi);
    return;
  }
  if (deep.status == Status::miss && settings.window.hi <= near) {
    impact.t.hi = settings.window.hi;
  } else {
    impact = std::move(deep);
  }
  impact.depth_bound = std::max(impact.depth_bound, shallow.threshold_error());
}

Impact search_pairs(Inquiry& inquiry, double clear_until) {
  Impact impact = search(inquiry);
  if (impact.status == Status::hit && inquiry.threshold_error())
    check_against_deep(inquiry, clear_until, impact);
  return impact;
}

/// No pair of pieces is deeper than the whole bodies. So the pairs can stop a query earlier only by the rules
/// that keep points and segments from passing through each other.
Impact search_with_slop(Inquiry& inquiry, double clear_until) {
  const Scene& scene = inquiry.scene();
  const double end = inquiry.settings().window.hi;
  if (!scene.model(0).has_thin_piece || !scene.model(1).has_thin_piece ||
      inquiry.starting_way_out()->kind != WayOut::Kind::shortest) {
    return search_whole_depth(inquiry, clear_until, end);
  }
  inquiry.skip_to_first_touch();
  Impact pair = search_pairs(inquiry, clear_until);
  const bool pair_hits = pair.status == Status::hit;
  Impact whole = search_whole_depth(inquiry, clear_until, pair_hits ? pair.t.hi : end);
  if (pair_hits && (whole.status == Status::miss || pair.t.hi < whole.t.lo)) return pair;
  if (pair_hits) whole.t = {std::min(whole.t.lo, pair.t.lo), std::min(whole.t.hi, pair.t.hi)};
  return whole;
}

Impact answer(Inquiry& inquiry, double clear_until) {
  const Interval window = inquiry.settings().window;
  Impact impact = inquiry.starting_way_out() ? search_with_slop(inquiry, clear_until)
                                             : search_pairs(inquiry, clear_until);
  impact.stage = inquiry.scene().budget().used_precise() ? Stage::precise : Stage::spectral;
  const bool hit = impact.status == Status::hit;
  if (std::optional<Touch> sunken = first_sunken_point(inquiry, hit ? impact.t.lo : window.hi);
      sunken && (!hit || sunken->t.hi < impact.t.lo)) {
    static_cast<Touch&>(impact) = std::move(*sunken);
    impact.status = Status::hit;
  }
  const Scene* const only = &inquiry.scene();
  impact.t_safe = impact.status == Status::hit    ? safe_time({&only, 1}, window.lo, impact.t.lo)
                  : impact.status == Status::miss ? window.hi
                                                  : window.lo;
  return impact;
}

}  // namespace

Impact solve_exactly(const Body& a, const Body& b, const Settings& settings, double clear_until,
                     Trace* trace) {
  BudgetMeter budget = budget_for(settings);
  Recorder recorder(trace, budget);
  std::optional<Inquiry> inquiry;
  try {
    return answer(inquiry.emplace(a, b, settings, clear_until, budget, recorder.if_wanted()), clear_until);
  } catch (const OverBudget& error) {
    return unfinished(error, inquiry ? &*inquiry : nullptr, settings, clear_until);
  } catch (const Error& error) {
    return refusal(error.what(), settings);
  }
}

}  // namespace osculate::detail
