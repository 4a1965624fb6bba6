#include "ccd/rigid3d/query/exact_impact.hpp"

#include "ccd/rigid3d/classify/contact_classifier.hpp"
#include "ccd/rigid3d/context/query_context.hpp"
#include "ccd/rigid3d/depth/depth.hpp"
#include "ccd/rigid3d/query/magnified.hpp"
#include "ccd/rigid3d/query/safe_time.hpp"

namespace osculate::detail::rigid3d {
namespace {

void report_overlap(BodyPair& bodies, const Instant& start, space::Impact& impact) {
  // A slop never starts too deep, unless its threshold was rounded across the sum of two radii.
  if (!bodies.allowed_depth().is_zero()) throw Error("the deepest precision left the starting depth unclear");
  const Move move = separating_move(bodies, start.lo());
  impact.depth = move.length;
  impact.normal = move.direction;
}

space::Impact search(QueryContext& context) {
  return scan_for_impact<space::Impact, ContactClassifier>(context, report_overlap);
}

space::Impact answer(QueryContext& context, double clear_until) {
  BodyPair& bodies = context.bodies();
  const Interval window = context.settings().window;
  space::Impact impact = search(context);
  if (impact.status == Status::hit && context.threshold_error()) {
    QueryContext deep(bodies.body(0), bodies.body(1), context.settings(), clear_until, bodies.budget(),
                      context.recorder(), Threshold::deep);
    join_with_deep_threshold(impact, search(deep), window, context.threshold_error());
  }
  impact.stage = bodies.budget().used_precise() ? Stage::precise : Stage::spectral;
  impact.t_safe = impact.status == Status::hit    ? safe_time(bodies, window.lo, impact.t.lo)
                  : impact.status == Status::miss ? window.hi
                                                  : window.lo;
  return impact;
}

}  // namespace

space::Impact solve_exactly(const space::Body& a, const space::Body& b, const Settings& settings,
                            double clear_until, space::Trace* trace) {
  BudgetMeter budget = budget_for(settings);
  TraceRecorder recorder(trace, budget);
  // A trace shows the functions of the query as it was given.
  const std::optional<Magnified> large = trace == nullptr ? Magnified::of(a, b, settings) : std::nullopt;
  std::optional<QueryContext> context;
  try {
    if (!large)
      return answer(context.emplace(a, b, settings, clear_until, budget, recorder.if_wanted()), clear_until);
    const space::Query& query = large->query;
    space::Impact impact =
        answer(context.emplace(query.a, query.b, query.settings, clear_until, budget), clear_until);
    large->restore(impact);
    if (impact.status == Status::hit) {
      BodyPair bodies(a, b, settings, budget);
      const double slop = settings.first == First::penetration ? settings.slop : 0;
      bodies.allow_depth(context->bodies().allowed_depth().scaled(-large->exponent) - slop, slop);
      impact.t_safe = safe_time(bodies, settings.window.lo, impact.t.lo);
    }
    return impact;
  } catch (const OverBudget& error) {
    return unfinished<space::Impact>(error, context ? &*context : nullptr, settings, clear_until);
  } catch (const Error& error) {
    return refusal<space::Impact>(error.what(), settings);
  }
}

}  // namespace osculate::detail::rigid3d
