#include "ccd/rigid3d/candidates/trace_recorder.hpp"

#include "ccd/rigid3d/gap/axis_features.hpp"
#include "ccd/rigid3d/motion/kinematics.hpp"
#include "ccd/search/root_condition.hpp"
#include "numeric/rounding.hpp"

namespace osculate::detail::rigid3d {
namespace {

using TracedMeasure = space::SearchTrace::Measure;

TracedMeasure traced_measure(const Axis& axis, const Dyadic& clearance) {
  if (axis.kind == Axis::Kind::face_vertex) return TracedMeasure::height;
  if (axis.kind != Axis::Kind::edge_edge) return TracedMeasure::squared_distance;
  return clearance.is_zero() ? TracedMeasure::triple_product : TracedMeasure::squared_triple_product;
}

/// About log₂ of how much a measure changes near its root at `t`, if each input changes by half an ulp.
double log_rounding_of(TracedMeasure measure, const BodyPair& bodies, const Dyadic& clearance, double t) {
  // The error of a pose allows for eight roundings of each term.
  const Dyadic moved = Dyadic(pose_error(bodies.body(0), t) + pose_error(bodies.body(1), t)).scaled(-3);
  const bool is_length = measure == TracedMeasure::height || measure == TracedMeasure::triple_product;
  return log_size(is_length ? moved : moved * (moved + abs(clearance).scaled(1)));
}

}  // namespace

std::vector<Instant> traced_roots(TraceRecorder& recorder, BodyPair& bodies, const Axis& axis,
                                  Interval span) {
  const ScaledFunction gap = bodies.function({axis, Measure::Kind::gap});
  const Dyadic clearance = bodies.clearance(axis.pair).exact;
  const TracedMeasure measure = traced_measure(axis, clearance);
  const LocalTime& local_time = bodies.local_time();
  const double measure_unit = std::exp2(gap.log_unit);

  const auto describe = [&](Instant& root, Interval window, BudgetMeter& budget) {
    TaylorTerm term = leading_term_at(*gap.f, root, budget);
    if (term.doubt) *term.doubt += static_cast<int>(std::ceil(gap.log_unit)) + 1;
    const Interval t = local_time.bracket(root, window, 0, budget);
    const double log_change = log_rounding_of(measure, bodies, clearance, t.lo) - gap.log_unit;
    return GapRoot{
        t, {term.order, term.sign}, term.depth_bound(), root_condition(*gap.f, root, log_change, local_time)};
  };
  space::SearchTrace log;
  log.a = feature_of(axis, bodies.pieces(axis.pair), 0);
  log.b = feature_of(axis, bodies.pieces(axis.pair), 1);
  log.measure = measure;
  return recorder.search(std::move(log), gap.f, span, local_time, describe, [measure_unit](Interval value) {
    using detail::operator*;  // The products of Taylor models hide it.
    return value == Interval{} ? value : value * Interval{measure_unit, measure_unit};
  });
}

}  // namespace osculate::detail::rigid3d

std::string_view osculate::space::name(SearchTrace::Measure measure) noexcept {
  constexpr std::array names{"height", "triple-product", "squared-triple-product", "squared-distance"};
  const auto i = static_cast<std::size_t>(measure);
  return i < names.size() ? names[i] : "";
}
