// Between two neighbouring breakpoints of a function and of its derivative, the function is monotone. So its
// extrema are among its values at those points, and its limits towards them. A stretch on which the sign of
// the derivative is unknown is enclosed as a whole.

#include "core/environment.hpp"
#include "roots/expression/derivative.hpp"
#include "roots/expression/dominant_term.hpp"
#include "roots/expression/root_problem.hpp"
#include "roots/expression/stretch_walk.hpp"

#include <osculate/find_extrema.hpp>

namespace osculate {
namespace {

using namespace detail;
using Number = Enclosure<Dyadic>;

/// A place that may hold an extremum.
struct Candidate {
  enum class Kind : std::uint8_t {
    value,  ///< `values` contains all the values that the function takes here, and it takes some.
    limit,  ///< `values` contains a number that the function approaches, and all its values here.
    maybe,  ///< `values` contains all the values here, but the function may have none.
  };

  std::array<Breakpoint, 2> ends;
  Number values;
  Kind kind;
};

class CandidateSearch {
 public:
  explicit CandidateSearch(RootProblem& problem) : problem_(problem), context_(problem.context()) {}

  /// The tape's first result is the derivative, and its second the function.
  void run(const StepTables& tables) {
    StretchWalk walk(tables.tape, tables.tape.results[1], tables.tables, tables.of_first_result(), context_);
    while (walk.advance()) {
      poles_ = {poles_[1], walk.point().undefined ? walk.proved_root_of_operands() : nullptr};
      if (walk.stretch().branch) add_stretch(walk);
      const Breakpoint& point = walk.point();
      if (is_infinite(*point.at) || (point.undefined && (point.proved || poles_[1]))) continue;
      // In a cluster where the domain ends or the function jumps, and at the end of an undecided stretch, the
      // function may take no value, or not its extreme one.
      const bool is_unsure =
          point.undefined || point.own_sign == SignState::undecided || (point.own_sign && !point.proved);
      candidates.push_back({{point, point},
                            values_at(walk.branch_at_point(), point),
                            is_unsure ? Candidate::Kind::maybe : Candidate::Kind::value});
    }
  }

  std::vector<Candidate> candidates;
  std::vector<Interval> undefined;

 private:
  void add_stretch(const StretchWalk& walk) {
    const Stretch& stretch = walk.stretch();
    const std::array ends{stretch.ends[0].point, stretch.ends[1].point};
    if (walk.obstacle() == SignState::undefined) return problem_.add_stretch(undefined, ends[0], ends[1]);
    if (walk.obstacle() || !is_searched(walk.sign_of_stops())) {
      candidates.push_back({ends, dominant_term_on(stretch, context_).range,
                            walk.has_values() ? Candidate::Kind::limit : Candidate::Kind::maybe});
    } else if (walk.sign_of_stops() == SignState::zero) {
      candidates.push_back({ends, values_at(*stretch.branch, point_inside(stretch)), Candidate::Kind::value});
    } else if (walk.sign_of_stops() == SignState::near_zero) {
      throw Error("the function cannot be told from a constant" +
                  from_to({problem_.bracket(ends[0]).lo, problem_.bracket(ends[1]).hi}));
    } else {
      for (const int side : {0, 1}) add_limit(stretch, side);
    }
  }

  /// Adds the limit towards one end of a monotone stretch, unless it is simply the value there.
  void add_limit(const Stretch& stretch, int side) {
    const Endpoint& end = stretch.ends[side];
    const Breakpoint& point = end.point;
    if (end.kind == Endpoint::Kind::singular) {
      candidates.push_back({{point, point}, singular_limit(stretch, side), Candidate::Kind::limit});
    } else if (end.may_jump || point.undefined) {
      const Number limit = values_at(point.proved ? end.limit_of(*stretch.branch) : *stretch.branch, point);
      candidates.push_back({{point, point}, limit, Candidate::Kind::limit});
    }
  }

  /// Contains the limit towards a singular end, and the values in its cluster on that side.
  Number singular_limit(Stretch stretch, int side) {
    Breakpoint& point = stretch.ends[side].point;
    if (point.proved) return dominant_term_in_limit(stretch, side, context_).range;
    if (!poles_[side]) return values_at(*stretch.branch, point);
    // Only the derivative has a cluster here, as that of (2ˣ - 1)/x has at 0.
    const Enclosure<Dyadic> cluster = point.extent();
    const Dyadic reach = cluster.hi - cluster.lo + power_of_two(-200);
    point = {poles_[side]};
    stretch.ends[1 - side] = {
        {std::make_shared<ExpressionRoot>(side == 0 ? cluster.hi + reach : cluster.lo - reach)}};
    return dominant_term_beside(stretch, side, context_).range;
  }

  Breakpoint point_inside(const Stretch& stretch) {
    for (int bits = 53;; bits = context_.next_bits(bits, 0)) {
      for (const Endpoint& end : stretch.ends) end.point.at->refine(bits, context_.budget);
      const Dyadic far = 4 * limits::magnitude * limits::magnitude * limits::magnitude;
      const Dyadic lo = std::max(stretch.ends[0].point.extent().hi, -far);
      const Dyadic hi = std::min(stretch.ends[1].point.extent().lo, far);
      if (lo < hi)
        return {std::make_shared<ExpressionRoot>(lo < 0 && hi > 0 ? Dyadic() : (lo + hi).scaled(-1))};
    }
  }

  /// The values on a point's bracket and cluster, with as many bits as it takes to know them to well below an
  /// ulp, or with the deepest precision.
  Number values_at(const AnalyticBranch& f, const Breakpoint& point) {
    for (int bits = context_.budget.capped(128);; bits = context_.next_bits(bits, context_.deepest_bits)) {
      point.at->refine(bits, context_.budget);
      const Precision precision(bits, context_.budget);
      Number values = f.taylor(point.extent(), 0, context_.budget)[0];
      if (values.is_bounded() && values.width() <= values.magnitude().scaled(-60)) return values;
      if (bits < context_.budget.capped(context_.deepest_bits)) continue;
      if (!point.proved || !point.at->exact()) return values;
      // Large terms may cancel exactly.
      return intersection(values, dominant_term_on(f, point.extent(), context_).range);
    }
  }

  RootProblem& problem_;
  RootContext& context_;
  /// At each end of the last stretch: the one point near it at which the function has no value, if that is
  /// proved.
  std::array<SharedRoot, 2> poles_;
};

/// The minimum of the candidates' values times `direction`, which is 1 or -1.
Extremum least_of(const std::vector<Candidate>& candidates, int direction, RootProblem& problem) {
  using Kind = Candidate::Kind;
  const auto values_of = [direction](const Candidate& c) { return direction > 0 ? c.values : -c.values; };
  Number least(dyadic_infinity(), dyadic_infinity());
  for (const Candidate& candidate : candidates) {
    const Number values = values_of(candidate);
    least = {std::min(least.lo, values.lo),
             candidate.kind == Kind::maybe ? least.hi : std::min(least.hi, values.hi)};
  }
  // If no place surely has a value, the least one is still at most the greatest that any may have.
  if (std::ranges::all_of(candidates, [](const Candidate& c) { return c.kind == Kind::maybe; })) {
    least.hi = least.lo;
    for (const Candidate& candidate : candidates) least.hi = std::max(least.hi, values_of(candidate).hi);
  }
  Extremum result{(direction > 0 ? least : -least).in_doubles(), {}};
  Dyadic least_taken = dyadic_infinity();
  Dyadic least_other = dyadic_infinity();
  for (const Candidate& candidate : candidates) {
    const Number values = values_of(candidate);
    if (values.lo > least.hi) continue;
    problem.add_stretch(result.at, candidate.ends[0], candidate.ends[1]);
    if (candidate.kind == Kind::value) {
      least_taken = std::min(least_taken, values.hi);
    } else {
      least_other = std::min(least_other, values.lo);
    }
  }
  result.is_attained = !is_infinite(least_taken) && least_taken <= least_other;
  return result;
}

Extrema extrema_of(RootProblem& problem) {
  CandidateSearch search(problem);
  search.run(problem.tables());
  if (search.candidates.empty()) throw Error("the function has no real value on the interval");
  return {Extrema::Status::found,
          least_of(search.candidates, 1, problem),
          least_of(search.candidates, -1, problem),
          std::move(search.undefined),
          {}};
}

}  // namespace

Extrema find_extrema(const Expression& f, const IntervalEnd& lo, const IntervalEnd& hi,
                     const RootSettings& settings) {
  const DefaultEnvironment environment;
  std::optional<RootProblem> problem;
  try {
    return extrema_of(problem.emplace(std::array{derivative_of(f), f}, lo, hi, settings));
  } catch (const Error& error) {
    Extrema refused;
    refused.message = problem ? problem->explained(error) : error.what();
    return refused;
  }
}

}  // namespace osculate
