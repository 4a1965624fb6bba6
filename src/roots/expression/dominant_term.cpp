#include "roots/expression/dominant_term.hpp"

#include "roots/expression/expansion.hpp"

namespace osculate::detail {
namespace {

using Op = Tape::Op;
using Number = Enclosure<Dyadic>;

/// The expansions of some steps of a tape, from which those of the others follow.
using Given = std::vector<std::optional<Expansion>>;

/// The steps between the given ones and the result. Of a selection, only the chosen side is needed.
std::vector<bool> needed_steps(const AnalyticBranch& branch, const Given& given) {
  const std::vector<Tape::Step>& tape = branch.tape().steps;
  std::vector<bool> is_needed(tape.size());
  is_needed.back() = true;
  for (std::size_t i = tape.size(); i-- > 0;) {
    const Tape::Step& step = tape[i];
    if (!is_needed[i] || given[i] || !step.has_operands()) continue;
    const Sign chosen = step.op == Op::select ? branch.sign_of_step(step.critical) : Sign::unknown;
    if (chosen != Sign::negative) is_needed[step.a] = true;
    if (chosen == Sign::negative || chosen == Sign::unknown) is_needed[step.b] = true;
    if (step.op == Op::select && chosen == Sign::unknown) is_needed[step.critical] = true;
  }
  return is_needed;
}

/// Gives only the variable.
Given given_variable(const AnalyticBranch& branch, const Expansion& x) {
  Given given(branch.tape().steps.size());
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (branch.tape().steps[i].op == Op::variable) given[i] = x;
  }
  return given;
}

DominantTerm dominant_term_of(const AnalyticBranch& branch, Given given, ExpansionArithmetic& arithmetic) {
  const std::vector<Tape::Step>& tape = branch.tape().steps;
  const std::vector<bool> is_needed = needed_steps(branch, given);
  std::vector<Expansion> steps(tape.size());
  for (std::uint32_t i = 0; i < tape.size(); ++i) {
    if (!is_needed[i] || branch.sign_of_step(i) == Sign::zero) continue;
    steps[i] = given[i] ? std::move(*given[i])
                        : arithmetic.apply(tape[i], steps, branch.sign_of_step(tape[i].critical));
  }

  DominantTerm result{.range = arithmetic.range(steps.back())};
  if (const std::optional<ExpansionArithmetic::Factored> factored = arithmetic.dominant(steps.back())) {
    result.sign = factored->cofactor.sign();
    const Monomial& m = factored->term->monomial;
    if (factored->cofactor.is_bounded() && m.size() <= 1) result.order = m.empty() ? 0 : -m[0];
  }
  return result;
}

/// The power of two by which a quantity that is at least `least` must be multiplied to be at least 16.
int shift_to_sixteen(const Dyadic& least) { return std::max(0, 5 - least.top_bit()); }

/// Expands in X = 2ⁿ |x|. A span that holds zero has no such X, and x is then only an interval.
DominantTerm expand_in_x(const AnalyticBranch& branch, const Number& span, bool is_limit,
                         BudgetMeter& budget) {
  const bool has_scale = is_limit || span.sign() != 0;
  const int shift = has_scale && !is_limit ? shift_to_sixteen(span.absolute().lo) : 0;
  ExpansionArithmetic arithmetic(
      has_scale && !is_limit ? Monomials(span.absolute().times_power_of_two(shift)) : Monomials(), budget);
  const Dyadic unit = power_of_two(-shift) * (sign_of(span.hi) > 0 ? 1 : -1);
  const Expansion x = has_scale ? Expansion{{{{unit, unit}}, {1}}} : arithmetic.constant(span);
  return dominant_term_of(branch, given_variable(branch, x), arithmetic);
}

/// For each step, whether it is analytic at the endpoint as well as on the stretch.
std::vector<bool> analytic_steps(const AnalyticBranch& branch, const Endpoint& end) {
  std::vector<bool> is_analytic;
  for (const Tape::Step& step : branch.tape().steps) {
    const bool is_at_edge = step.at_zero >= Break::closed_edge &&
                            std::ranges::count(end.vanishing, step.critical, &Endpoint::Vanishing::step) > 0;
    const bool is_unknown =
        step.at_zero != Break::none && branch.sign_of_step(step.critical) == Sign::unknown;
    is_analytic.push_back(!step.has_operands() || (is_analytic[step.a] && is_analytic[step.b] &&
                                                   is_analytic[step.critical] && !is_at_edge && !is_unknown));
  }
  return is_analytic;
}

/// For each step, how many of its Taylor coefficients at the endpoint are known to be zero.
std::vector<int> known_zeros(const Tape& tape, const Endpoint& end) {
  std::vector<int> zeros(tape.steps.size());
  for (const auto& [step, order] : end.vanishing)
    zeros[step] = order >= 1 && order == std::floor(order) ? static_cast<int>(std::min(order, 32.0)) : 1;
  return zeros;
}

/// Expands about a finite end c, in X = 2ⁿ / |x - c|. The steps that are analytic there are given by their
/// Taylor polynomials, whose last coefficient is Lagrange's remainder.
DominantTerm expand_about_point(const Stretch& stretch, int side, bool is_limit, BudgetMeter& budget) {
  const AnalyticBranch& branch = *stretch.branch;
  const Endpoint& end = stretch.ends[side];
  const Number centre = bracket_of(*end.point.at);
  Number span = hull(centre, stretch.ends[1 - side].point.extent());
  if (is_limit) span = centre + Number(-1, 1).times_power_of_two(-1100 - Precision::bits());
  const Dyadic width = span.width();
  const int shift = is_limit ? 0 : shift_to_sixteen(ratio(Dyadic(1), width, -1));
  ExpansionArithmetic arithmetic(
      is_limit ? Monomials() : Monomials({ratio(power_of_two(shift), width, -1), dyadic_infinity()}), budget);

  const std::vector<Tape::Step>& tape = branch.tape().steps;
  const std::vector<bool> is_analytic = analytic_steps(branch, end);
  const std::vector<int> zeros = known_zeros(branch.tape(), end);
  const bool is_exact = centre.lo == centre.hi;
  const int order = 6 + (is_exact ? 0 : *std::ranges::max_element(zeros));
  const std::vector<std::vector<Number>> at_centre = branch.taylor_of_steps(centre, order - 1, budget);
  const std::vector<std::vector<Number>> over_span = branch.taylor_of_steps(span, order, budget);
  Given given(tape.size());
  for (std::size_t i = 0; i < tape.size(); ++i) {
    // A product keeps a zero of any order if it is multiplied out as an expansion, and so does a constant its
    // name.
    const bool is_product = tape[i].op == Op::multiply || tape[i].op == Op::square;
    const bool is_better_later = (is_product && (is_exact || zeros[i] == 0)) || tape[i].degree == 0;
    if (!is_analytic[i] || is_better_later) continue;
    std::vector<Term> terms;
    for (int k = std::min(zeros[i], order); k < std::ssize(over_span[i]); ++k) {
      const Number c = (k < order ? at_centre : over_span)[i][k].times_power_of_two(k * shift);
      terms.push_back({{side == 1 && k % 2 == 1 ? -c : c}, times_power({}, {1}, -k)});
    }
    given[i] = arithmetic.collected(std::move(terms));
  }
  return dominant_term_of(branch, std::move(given), arithmetic);
}

/// The deepest precision lets constants of any size cancel, but special functions are too slow there.
int bits_for(const AnalyticBranch& branch, const RootContext& context) {
  const bool has_special = std::ranges::count(branch.tape().steps, Op::special, &Tape::Step::op) > 0;
  return context.budget.capped(has_special ? 128 : context.deepest_bits);
}

/// Runs an expansion. It proves nothing if it outgrows its monomials.
template <class Expand>
DominantTerm attempt(const AnalyticBranch& branch, RootContext& context, Expand expand) {
  const Precision precision(bits_for(branch, context), context.budget);
  try {
    return expand();
  } catch (const BeyondMonomials&) {
    return {};
  }
}

Number span_of(const Stretch& stretch) {
  return {stretch.ends[0].point.extent().lo, stretch.ends[1].point.extent().hi};
}

DominantTerm expand_beside(const Stretch& stretch, int side, bool is_limit, RootContext& context) {
  ExpressionRoot& end = *stretch.ends[side].point.at;
  end.refine(bits_for(*stretch.branch, context), context.budget);
  return attempt(*stretch.branch, context, [&] {
    if (!is_infinite(end)) return expand_about_point(stretch, side, is_limit, context.budget);
    return expand_in_x(*stretch.branch, is_limit ? bracket_of(end) : span_of(stretch), is_limit,
                       context.budget);
  });
}

}  // namespace

DominantTerm dominant_term_on(const AnalyticBranch& branch, const Number& span, RootContext& context) {
  return attempt(branch, context, [&] { return expand_in_x(branch, span, false, context.budget); });
}

bool cancels_at(const AnalyticBranch& branch, const ExpressionRoot& point, RootContext& context) {
  return attempt(branch, context,
                 [&] {
                   ExpansionArithmetic arithmetic(Monomials(), context.budget);
                   Expansion x = arithmetic.constant(bracket_of(point));
                   for (const auto& [end, constant] : context.constant_ends) {
                     if (end == &point) x = arithmetic.substituted(constant, {});
                   }
                   return dominant_term_of(branch, given_variable(branch, x), arithmetic);
                 })
      .range.is_zero();
}

DominantTerm dominant_term_beside(const Stretch& stretch, int side, RootContext& context) {
  return expand_beside(stretch, side, false, context);
}

DominantTerm dominant_term_in_limit(const Stretch& stretch, int side, RootContext& context) {
  return expand_beside(stretch, side, true, context);
}

DominantTerm dominant_term_on(const Stretch& stretch, RootContext& context) {
  const Number span = span_of(stretch);
  for (const int side : {0, 1}) {
    const Endpoint& end = stretch.ends[side];
    if (span.is_bounded() && end.kind != Endpoint::Kind::smooth && end.point.proved)
      return dominant_term_beside(stretch, side, context);
  }
  return dominant_term_on(*stretch.branch, span, context);
}

}  // namespace osculate::detail
