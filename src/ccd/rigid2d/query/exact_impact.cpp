#include "ccd/rigid2d/query/exact_impact.hpp"

#include "ccd/rigid2d/classify/contact_classifier.hpp"
#include "ccd/rigid2d/context/query_context.hpp"
#include "ccd/rigid2d/depth/piece_depth.hpp"
#include "ccd/rigid2d/query/safe_time.hpp"
#include "ccd/rigid2d/slop/point_depth.hpp"
#include "ccd/rigid2d/slop/slop_search.hpp"
#include "ccd/search/refusal.hpp"

#include <cfloat>

namespace osculate::detail {
namespace {

/// The precision for a depth that is too small to resolve at the first precision. It reaches down to the
/// least double.
constexpr int tiny_depth_bits = 1536;

/// Returns false if no translation separates the bodies.
bool report_minimum_translation(const BodyPair& bodies, const Instant& start, Impact& impact) {
  MinimumTranslation translation =
      find_minimum_translation(bodies, start.lo(), bodies.budget().capped(translation_bits));
  if (translation.kind == MinimumTranslation::Kind::shortest &&
      translation.move.least <= (translation.move.most - translation.move.least).scaled(56))
    translation = find_minimum_translation(bodies, start.lo(), bodies.budget().capped(tiny_depth_bits));
  if (translation.kind == MinimumTranslation::Kind::none) return false;
  impact.depth = std::max(translation.move.most.enclosure().hi, DBL_TRUE_MIN);
  impact.normal = world_direction_of(translation, bodies.motion_bounds(start.bounds()));
  return true;
}

void report_overlap(BodyPair& bodies, const Instant& start, Impact& impact) {
  if (has_several_pieces(bodies) && report_minimum_translation(bodies, start, impact)) return;
  const auto is_lost = [](const Ball& depth) { return depth.middle <= depth.radius.scaled(56); };
  Depth depth = depth_at(bodies, start.lo(), bodies.budget().capped(first_bits));
  if (is_lost(depth.value)) depth = depth_at(bodies, start.lo(), bodies.budget().capped(tiny_depth_bits));
  const Dyadic most = depth.value.middle + (is_lost(depth.value) ? depth.value.radius : Dyadic());
  impact.depth = std::max(most.enclosure().hi, DBL_TRUE_MIN);
  impact.normal = depth.normal;
}

/// Examines the candidates until one ends the query. It does not set the safe time.
Impact search(QueryContext& context) {
  context.skip_repeats();
  return scan_for_impact<Impact, ContactClassifier>(context, report_overlap);
}

Impact search_pairs(QueryContext& context, double clear_until) {
  Impact impact = search(context);
  if (impact.status == Status::hit && context.threshold_error()) {
    QueryContext deep(context.bodies().body(0), context.bodies().body(1), context.settings(), clear_until,
                      context.bodies().budget(), context.recorder(), Threshold::deep);
    join_with_deep_threshold(impact, search(deep), context.settings().window, context.threshold_error());
  }
  return impact;
}

/// No pair of pieces is deeper than the whole bodies. So a pair can end a query earlier only by the rules
/// that keep points and segments from passing through each other.
Impact search_with_slop(QueryContext& context, double clear_until) {
  const BodyPair& bodies = context.bodies();
  const double end = context.settings().window.hi;
  if (!bodies.shape(0).has_thin_piece || !bodies.shape(1).has_thin_piece ||
      context.starting_translation()->kind != MinimumTranslation::Kind::shortest) {
    return search_whole_depth(context, clear_until, end);
  }
  context.skip_to_first_touch();
  Impact pair = search_pairs(context, clear_until);
  const bool pair_hits = pair.status == Status::hit;
  Impact whole = search_whole_depth(context, clear_until, pair_hits ? pair.t.hi : end);
  if (pair_hits && (whole.status == Status::miss || pair.t.hi < whole.t.lo)) return pair;
  if (pair_hits) whole.t = {std::min(whole.t.lo, pair.t.lo), std::min(whole.t.hi, pair.t.hi)};
  return whole;
}

Impact answer(QueryContext& context, double clear_until) {
  const Interval window = context.settings().window;
  Impact impact = context.starting_translation() ? search_with_slop(context, clear_until)
                                                 : search_pairs(context, clear_until);
  impact.stage = context.bodies().budget().used_precise() ? Stage::precise : Stage::spectral;
  const bool hit = impact.status == Status::hit;
  if (std::optional<Touch> sunken = first_too_deep_point(context, hit ? impact.t.lo : window.hi);
      sunken && (!hit || sunken->t.hi < impact.t.lo)) {
    static_cast<Touch&>(impact) = std::move(*sunken);
    impact.status = Status::hit;
  }
  const BodyPair* const only = &context.bodies();
  impact.t_safe = impact.status == Status::hit    ? safe_time({&only, 1}, window.lo, impact.t.lo)
                  : impact.status == Status::miss ? window.hi
                                                  : window.lo;
  return impact;
}

}  // namespace

Impact solve_exactly(const Body& a, const Body& b, const Settings& settings, double clear_until,
                     Trace* trace) {
  BudgetMeter budget = budget_for(settings);
  TraceRecorder recorder(trace, budget);
  std::optional<QueryContext> context;
  try {
    return answer(context.emplace(a, b, settings, clear_until, budget, recorder.if_wanted()), clear_until);
  } catch (const OverBudget& error) {
    return unfinished<Impact>(error, context ? &*context : nullptr, settings, clear_until);
  } catch (const Error& error) {
    return refusal(error.what(), settings);
  }
}

}  // namespace osculate::detail
