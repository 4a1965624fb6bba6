// Each rule is an identity, or Taylor's theorem with Lagrange's remainder. The order of the terms only guides
// the choice of a rule. Where none applies, the step falls back to interval arithmetic on its operand's
// range.

#include "roots/expression/expansion.hpp"

#include "numeric/elementary.hpp"

namespace osculate::detail {
namespace {

using Op = Tape::Op;
using Number = Enclosure<Dyadic>;

/// The terms that an expansion keeps. So at most one fewer can cancel.
constexpr std::size_t kept_terms = 6;

/// The function that a unary step applies. `Op::divide` stands for the reciprocal.
AnalyticBranch function_of(const Tape::Step& step) {
  const Expression x = Expression::variable();
  return AnalyticBranch(step.op == Op::divide ? 1 / x : step.applied_to(x, x, x));
}

Expansion one_term(Coefficient c, Monomial m = {}) {
  return c.factor.is_zero() ? Expansion() : Expansion{{std::move(c), std::move(m)}};
}

}  // namespace

Expansion ExpansionArithmetic::collected(std::vector<Term> terms) {
  Precision::spend(terms.size());
  Expansion result;
  for (Term& term : terms) {
    const auto equal = std::ranges::find(result, term.monomial, &Term::monomial);
    if (equal != result.end()) {
      equal->coefficient = equal->coefficient + term.coefficient;
      continue;
    }
    auto place = result.end();
    while (place != result.begin() &&
           monomials_.growth(times_power(term.monomial, place[-1].monomial, -1)) > 0)
      --place;
    result.insert(place, std::move(term));
  }
  std::erase_if(result, [](const Term& term) { return term.coefficient.factor.is_zero(); });
  if (result.size() > kept_terms) {
    Term& last = result[kept_terms - 1];
    last.coefficient = {cofactor({result.begin() + kept_terms - 1, result.end()}, last.monomial)};
    result.resize(kept_terms);
  }
  return result;
}

Expansion ExpansionArithmetic::sum(Expansion a, const Expansion& b, double factor) {
  for (const Term& term : b) a.push_back({term.coefficient * Coefficient{factor}, term.monomial});
  return collected(std::move(a));
}

Expansion ExpansionArithmetic::product(const Expansion& a, const Expansion& b) {
  std::vector<Term> terms;
  terms.reserve(a.size() * b.size());
  for (const Term& p : a) {
    for (const Term& q : b) {
      const bool is_square = &p == &q && !p.coefficient.is_fixed();
      terms.push_back(
          {is_square ? Coefficient{p.coefficient.value().squared()} : p.coefficient * q.coefficient,
           times_power(p.monomial, q.monomial, 1)});
    }
  }
  return collected(std::move(terms));
}

Number ExpansionArithmetic::cofactor(const Expansion& a, const Monomial& m) {
  Number total;
  for (const Term& term : a)
    total = total + term.coefficient.value() * monomials_.range(times_power(term.monomial, m, -1));
  return total;
}

auto ExpansionArithmetic::dominant(const Expansion& a) -> std::optional<Factored> {
  for (const Term& term : a) {
    if (term.coefficient.value().sign() == 0) continue;
    Number rest = cofactor(a, term.monomial);
    if (rest.sign() == term.coefficient.value().sign()) return Factored{&term, std::move(rest)};
  }
  return std::nullopt;
}

Number ExpansionArithmetic::range(const Expansion& a) {
  Number plain = cofactor(a, {});
  if (a.size() < 2) return plain;
  return intersection(plain, cofactor(a, a.front().monomial) * monomials_.range(a.front().monomial));
}

auto ExpansionArithmetic::normalised(const Expansion& a) -> std::optional<Normalised> {
  for (const Term& term : a) {
    if (term.coefficient.value().sign() == 0) continue;
    const Coefficient reciprocal = value_at({Op::divide}, term.coefficient);
    Expansion rest;
    for (const Term& other : a) {
      if (&other != &term)
        rest.push_back({other.coefficient * reciprocal, times_power(other.monomial, term.monomial, -1)});
    }
    const Number size = range(rest);
    if (size.lo > -1 && size.hi < 16) return Normalised{term, std::move(rest)};
  }
  return std::nullopt;
}

Sign ExpansionArithmetic::sign(const Expansion& a, Sign assumed) {
  if (assumed != Sign::unknown) return assumed;
  const std::optional<Factored> factored = dominant(a);
  return !factored ? Sign::unknown : factored->cofactor.sign() > 0 ? Sign::positive : Sign::negative;
}

int ExpansionArithmetic::growth(const Expansion& a) {
  return a.empty() ? 0 : monomials_.growth(a.front().monomial);
}

const Number* ExpansionArithmetic::pi() {
  return &constants_.try_emplace({Op::pi, nullptr, 0, 0}, Elementary<Dyadic>::pi()).first->second;
}

/// A unary step at a number. At an exact one, the result is a named constant.
Coefficient ExpansionArithmetic::value_at(const Tape::Step& step, const Coefficient& x) {
  const auto compute = [&] {
    return step.op == Op::divide ? Number(1) / x.value() : function_of(step).taylor(x.value(), 0, budget_)[0];
  };
  if ((step.op == Op::sin || step.op == Op::cos) && x.constant == pi()) {
    const Elementary<Dyadic>::CosSin turn = Elementary<Dyadic>::cos_sin_pi(x.factor);
    return {step.op == Op::sin ? turn.sin : turn.cos};
  }
  if (!x.is_exact()) return {compute()};
  // Thus log(1/2) + log 2 cancels.
  if (const Dyadic& y = x.factor.lo; step.op == Op::log && y != 2 && y == power_of_two(y.low_bit()))
    return value_at(step, {2}) * Coefficient{y.low_bit()};
  const auto [entry, is_new] = constants_.try_emplace({step.op, step.function, step.value, x.factor.lo});
  if (is_new) entry->second = compute();
  const Number& value = entry->second;
  return value.lo == value.hi || !value.is_bounded() ? Coefficient{value} : Coefficient{1, &value};
}

/// A unary step, by its Taylor series about the operand's constant term.
Expansion ExpansionArithmetic::series(const Tape::Step& step, const Expansion& a) {
  Expansion small = a;
  Coefficient centre{0};
  if (const auto term = std::ranges::find(small, Monomial(), &Term::monomial); term != small.end()) {
    centre = term->coefficient;
    small.erase(term);
  }
  if (small.empty()) return one_term(value_at(step, centre));
  const AnalyticBranch f = function_of(step);
  constexpr int order = kept_terms - 1;
  const Number reach = range(small);
  const Number remainder = reach.magnitude() <= 0.75 && centre.value().is_bounded()
                               ? f.taylor(centre.value() + hull(reach, Number(0)), order, budget_)[order]
                               : Number::whole();
  if (!remainder.is_bounded()) return constant(f.taylor(range(a), 0, budget_)[0]);
  const TaylorTerms<Dyadic> terms = f.taylor(centre.value(), order - 1, budget_);
  Expansion result = constant(remainder);
  for (int k = order - 1; k >= 0; --k)
    result = sum(product(result, small), one_term(k == 0 ? value_at(step, centre) : Coefficient{terms[k]}));
  return result;
}

/// A reciprocal or a square root: (c m (1 + r))ᵖ = cᵖ mᵖ (1 + r)ᵖ.
Expansion ExpansionArithmetic::power(const Tape::Step& step, const Expansion& a, double exponent) {
  const std::optional<Normalised> parts = normalised(a);
  if (!parts || (step.op == Op::sqrt && parts->term.coefficient.value().sign() < 0))
    return series(step, constant(range(a)));
  return product(
      one_term(value_at(step, parts->term.coefficient), times_power({}, parts->term.monomial, exponent)),
      series(step, sum(constant(1), parts->rest)));
}

/// Each term that grows becomes a monomial, and the others a series.
Expansion ExpansionArithmetic::exp(const Expansion& a) {
  Monomial large;
  Expansion bounded;
  for (const Term& term : a) {
    const bool is_large =
        monomials_.growth(term.monomial) > 0 ||
        (!(term.monomial.empty() && term.coefficient.is_fixed()) && range({term}).magnitude() > 4);
    if (is_large) {
      large = times_power(large, monomials_.exponential(term), 1);
    } else {
      bounded.push_back(term);
    }
  }
  return product(one_term({1}, large), series({Op::exp}, bounded));
}

/// log(c m (1 + r)) = log c + log m + log(1 + r).
Expansion ExpansionArithmetic::log(const Expansion& a) {
  const Tape::Step step{Op::log};
  const std::optional<Normalised> parts = normalised(a);
  if (!parts || parts->term.coefficient.value().sign() < 0) return series(step, constant(range(a)));
  Expansion result = monomials_.logarithm(parts->term.monomial);
  result.push_back({value_at(step, parts->term.coefficient)});
  return sum(std::move(result), series(step, sum(constant(1), parts->rest)));
}

/// For a large operand, atan a = ±π/2 - atan(1/a).
Expansion ExpansionArithmetic::atan(const Expansion& a) {
  const Sign side = growth(a) > 0 ? sign(a, Sign::unknown) : Sign::unknown;
  if (side == Sign::unknown) return series({Op::atan}, a);
  return sum(one_term({side == Sign::positive ? 0.5 : -0.5, pi()}),
             series({Op::atan}, power({Op::divide}, a, -1)), -1);
}

Expansion ExpansionArithmetic::floor(const Expansion& a, Sign branch) {
  const Number all = range(a);
  if (!all.is_bounded() || all.width() > 2) return sum(a, constant({-1, 0}));
  return constant(Elementary<Dyadic>::floor(all, branch));
}

Expansion ExpansionArithmetic::special(const Tape::Step& step, const Expansion& a) {
  const int trend = growth(a);
  const bool has_edge = step.at_zero != Break::none;
  const std::optional<Expression> form =
      trend > 0 || (trend < 0 && has_edge)
          ? step.function->asymptotic_form(step.value, range(a).in_doubles(), /*is_small=*/trend < 0)
          : std::nullopt;
  return form ? substituted(*form, a) : series(step, a);
}

Expansion ExpansionArithmetic::substituted(const Expression& f, const Expansion& x) {
  const Tape tape(f);
  std::vector<Expansion> steps;
  steps.reserve(tape.steps.size());
  for (const Tape::Step& step : tape.steps)
    steps.push_back(step.op == Op::variable ? x : apply(step, steps, Sign::unknown));
  return std::move(steps.back());
}

Expansion ExpansionArithmetic::apply(const Tape::Step& step, std::span<const Expansion> steps, Sign branch) {
  Precision::spend(8);
  if (step.op == Op::constant) return constant(step.value);
  if (step.op == Op::unknown_fraction) return constant({0, 1});
  if (step.op == Op::pi) return one_term({1, pi()});
  if (step.at_zero == Break::closed_edge && branch == Sign::zero)
    return constant(step.op == Op::special ? step.function->value_at_edge() : 0);
  const Expansion& a = steps[step.a];
  const Expansion& b = steps[step.b];
  switch (step.op) {
    case Op::add: return sum(a, b);
    case Op::subtract: return step.a == step.b ? Expansion() : sum(a, b, -1);
    case Op::multiply:
    case Op::square: return product(a, b);
    case Op::divide: return product(a, power({Op::divide}, b, -1));
    case Op::sqrt: return power(step, a, 0.5);
    case Op::power: return exp(product(b, log(a)));
    case Op::exp: return exp(a);
    case Op::log: return log(a);
    case Op::atan: return atan(a);
    case Op::floor: return floor(a, branch);
    case Op::special: return special(step, a);
    case Op::abs: {
      const Sign side = sign(a, branch);
      return side == Sign::unknown ? constant(range(a).absolute())
                                   : sum({}, a, side == Sign::negative ? -1 : 1);
    }
    case Op::select: {
      const Sign side = sign(steps[step.critical], branch);
      return side == Sign::unknown ? constant(hull(range(a), range(b))) : side == Sign::negative ? b : a;
    }
    default: return series(step, a);
  }
}

}  // namespace osculate::detail
