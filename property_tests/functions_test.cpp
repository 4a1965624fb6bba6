// The root finder, on functions with planted roots and on random formulas.

#include "generators.hpp"
#include "oracle.hpp"
#include "roots/expression/dominant_term.hpp"

#include <osculate/chebyshev_function.hpp>
#include <osculate/find_roots.hpp>

#include <map>

namespace osculate::test {
namespace {

using Planted = std::map<double, int>;

/// Draws roots at multiples of `unit` within [-1, 1], ends included.
Planted draw_planted(double unit, int most_multiplicity) {
  Planted roots;
  const int most = static_cast<int>(1 / unit);
  for (int count = draw_int(1, 4); count > 0; --count)
    roots[unit * draw_int(-most, most)] = draw_int(1, most_multiplicity);
  return roots;
}

/// The polynomial with these roots, multiplied out so that no factor shows. `Expression` keeps the
/// coefficients exact.
Expression expanded(const Planted& roots, const Expression& x, const Expression& scale) {
  std::vector<Expression> c{1};
  for (const auto& [at, multiplicity] : roots) {
    for (int i = 0; i < multiplicity; ++i) {
      c.insert(c.begin(), 0);
      for (std::size_t k = 0; k + 1 < c.size(); ++k) c[k] -= at * scale * c[k + 1];
    }
  }
  Expression sum = 0;
  for (std::size_t k = c.size(); k-- > 0;) sum = sum * x + c[k];
  return sum;
}

void assert_finds(const Roots& found, const Planted& roots, double divisor) {
  RC_ASSERT(found.message.empty());
  RC_ASSERT(found.roots.size() == roots.size());
  Sign sign = Sign::positive;
  auto root = found.roots.rbegin();
  for (auto planted = roots.rbegin(); planted != roots.rend(); ++planted, ++root) {
    const double x = planted->first / divisor;
    RC_ASSERT(root->x.lo <= x && x <= root->x.hi && root->x.hi - root->x.lo <= 2e-9);
    RC_ASSERT(root->multiplicity == planted->second && root->bound.value_or(0) < 1e-60);
    RC_ASSERT(root->after == (x == 1 ? Sign::unknown : sign));
    if (planted->second % 2 == 1) sign = sign == Sign::positive ? Sign::negative : Sign::positive;
    RC_ASSERT(root->before == (x == -1 ? Sign::unknown : sign));
  }
}

TEST(Functions, PlantedRootsOfAPolynomialAreFound) {
  EXPECT_TRUE(check_fewer(2, [] {
    Planted roots = draw_planted(0.125, 5);
    if (roots.begin()->first < 1 && draw_int(0, 1) == 0)
      roots[roots.begin()->first + std::ldexp(1, -draw_int(10, 45))] = draw_int(1, 3);
    const double divisor = draw_int(0, 1) == 0 ? 1 : 3;
    assert_finds(find_roots(expanded(roots, Expression::variable(), Expression(1) / divisor), {-1, 1}), roots,
                 divisor);
  }));
}

// Each wrapper passes through the origin with a slope of 1, and has no other root.
TEST(Functions, PlantedRootsSurviveInsideOtherFunctions) {
  EXPECT_TRUE(check_fewer(3, [] {
    const Planted roots = draw_planted(0.125, 3);
    const Expression x = Expression::variable();
    const Expression p = expanded(roots, x, Expression(1) / 3) * exp(draw_int(-3, 3) * x) *
                         (2 + sin(draw_int(0, 20) * x)) / 2000;
    const std::vector<Expression> wrapped{exp(p) - 1,        p + sin(p),      log(1 + p),
                                          tanh(p) + atan(p), sqrt(1 + p) - 1, p + abs(p) / 2};
    assert_finds(find_roots(wrapped[draw_int(0, 5)], {-1, 1}), roots, 3);
  }));
}

TEST(Functions, ABlackBoxFindsPlantedRootsThatLieApart) {
  EXPECT_TRUE(rc::check([] {
    const Planted roots = draw_planted(0.25, 3);
    const double rate = draw_real(30);
    const auto f = [&](double x) {
      double product = 2 + std::sin(rate * x);
      for (const auto& [at, multiplicity] : roots) product *= std::pow(x - at, multiplicity);
      return product;
    };
    const ChebyshevFunction<>::Roots found = ChebyshevFunction(f, -1.125, 1.0).roots();
    RC_ASSERT(found.resolved && found.roots.size() == roots.size());
    for (auto root = found.roots.begin(); const auto& [at, multiplicity] : roots) {
      RC_ASSERT(std::abs(root->x - at) < 1e-5);
      RC_ASSERT((root++)->multiplicity == multiplicity);
    }
  }));
}

/// One formula, for the library and for the oracle. It is smooth on all the line.
struct Twin {
  Expression ours;
  oracle::Function truth;
};

Twin draw_formula(int depth) {
  using oracle::Real;
  if (depth == 0) {
    const double k = draw_real(3);
    const double c = draw_real(2);
    return {k * Expression::variable() + c, [=](const Real& x) { return k * x + c; }};
  }
  const Twin a = draw_formula(depth - 1);
  const auto with = [&a](auto f) {
    return Twin{f(a.ours), [=, g = a.truth](const Real& x) { return Real(f(g(x))); }};
  };
  const auto with_another = [&](auto f) {
    const Twin b = draw_formula(draw_int(0, depth - 1));
    return Twin{f(a.ours, b.ours),
                [=, g = a.truth, h = b.truth](const Real& x) { return Real(f(g(x), h(x))); }};
  };
  switch (draw_int(0, 9)) {
    case 0: return with([](auto u) { return sin(u); });
    case 1: return with([](auto u) { return cos(u); });
    case 2: return with([](auto u) { return exp(atan(u) * 4) - 1; });
    case 3: return with([](auto u) { return log(u * u + 0.25); });
    case 4: return with([](auto u) { return sqrt(u * u + 0.5) - 1; });
    case 5: return with([](auto u) { return pow(u * u + 0.125, 0.75) - 1; });
    case 6: return with_another([](auto u, auto v) { return u * v; });
    case 7: return with_another([](auto u, auto v) { return u / (v * v + 1); });
    default: return with_another([](auto u, auto v) { return u - v; });
  }
}

TEST(Functions, TaylorCoefficientsHoldTheOracles) {
  EXPECT_TRUE(rc::check([] {
    oracle::use_bits(900);
    const Twin f = draw_formula(draw_int(1, 4));
    const int order = draw_int(0, 5);
    const double x = std::ldexp(draw_real(1), draw_int(-3, 3));
    const double reach = draw_int(0, 1) == 0 ? 0 : std::ldexp(1, -draw_int(0, 30));
    const oracle::Real truth = oracle::derivative(f.truth, order, x) / std::tgamma(order + 1);
    const detail::AnalyticBranch branch(f.ours);
    detail::BudgetMeter budget;
    RC_ASSERT(oracle::holds(
        branch.taylor<double>({x - reach / 3, x + reach}, order, budget)[order].in_doubles(), truth));
    const detail::Precision precision(draw_int(54, 160), budget);
    const detail::Enclosure<detail::Dyadic> precise =
        branch.taylor<detail::Dyadic>({x, x + reach}, order, budget)[order];
    RC_PRE(precise.is_bounded());
    // Differences are exact only for polynomials, so they are allowed a tiny error.
    const oracle::Real hair = ldexp(1 + abs(truth), -175);
    RC_ASSERT(oracle::real_of(precise.lo) <= truth + hair && truth - hair <= oracle::real_of(precise.hi));
  }));
}

/// A formula that grows, decays and cancels. It is smooth for every x but 0.
Twin draw_asymptotic_formula() {
  using oracle::Real;
  const Twin a = draw_formula(draw_int(0, 2));
  const Twin b = draw_formula(draw_int(0, 2));
  const int form = draw_int(0, 5);
  const auto f = [form](auto x, auto u, auto v) -> decltype(x) {
    if (form == 0) return log(exp(u) + 1) - u + v / (x * x);
    if (form == 1) return (exp(u) + v) / (exp(u) + x * x) - 1;
    if (form == 2) return sqrt(u * u + 1) - u + atan(v) / x;
    // This has more terms than an expansion keeps, and the first five cancel.
    if (form == 5) return pow(x + 1, 8) - pow(x, 4) * ((((x + 8) * x + 28) * x + 56) * x + 70);
    return form == 3 ? decltype(x)(u * log(x * x) + v * exp(-x)) : decltype(x)(u - v);
  };
  return {f(Expression::variable(), a.ours, b.ours),
          [=](const Real& x) { return f(x, a.truth(x), b.truth(x)); }};
}

void assert_holds(const detail::DominantTerm& found, const oracle::Real& truth) {
  // The oracle can overflow, and its own terms cancel too.
  if (!isfinite(truth)) return;
  const oracle::Real hair = ldexp(1 + abs(truth), -300);
  const detail::Enclosure<detail::Dyadic>& range = found.range;
  RC_ASSERT(is_infinite(range.lo) || oracle::real_of(range.lo) <= truth + hair);
  RC_ASSERT(is_infinite(range.hi) || truth - hair <= oracle::real_of(range.hi));
  RC_ASSERT(found.sign * truth >= -hair);
}

TEST(Functions, ADominantTermHoldsTheOracleOnATail) {
  EXPECT_TRUE(rc::check([] {
    oracle::use_bits(600);
    const Twin f = draw_asymptotic_formula();
    const double start = std::ldexp(draw_int(0, 1) == 0 ? 1.25 : -1.25, draw_int(-3, 10));
    const double end = draw_int(0, 1) == 0 ? start * detail::infinity : start * 1.125;
    detail::RootContext context{detail::BudgetMeter(), 256};
    const detail::DominantTerm found =
        dominant_term_on(detail::AnalyticBranch(f.ours),
                         detail::in_dyadics({std::min(start, end), std::max(start, end)}), context);
    for (const double factor : {1.0, 1.0625, 1.125, 1.5, 4.0, 100.0}) {
      if (std::abs(start * factor) <= std::abs(end)) assert_holds(found, f.truth(start * factor));
    }
  }));
}

TEST(Functions, ADominantTermHoldsTheOracleBesideAPole) {
  EXPECT_TRUE(rc::check([] {
    oracle::use_bits(600);
    const Twin f = draw_asymptotic_formula();
    const int side = draw_int(0, 1);
    const double reach = std::ldexp(side == 0 ? 1.25 : -1.25, draw_int(-12, 2));
    // The critical operands that vanish at 0 are x and its square.
    const auto branch = std::make_shared<detail::AnalyticBranch>(f.ours);
    detail::Stretch stretch{branch, {}};
    stretch.ends[side] = {{std::make_shared<detail::ExpressionRoot>(0)}, detail::Endpoint::Kind::singular};
    stretch.ends[1 - side] = {{std::make_shared<detail::ExpressionRoot>(reach)}};
    detail::RootContext context{detail::BudgetMeter(), 256};
    for (const detail::Tape::Step& step : branch->tape().steps) {
      if (step.at_zero == detail::Break::none) continue;
      const detail::Tape::Step& critical = branch->tape().steps[step.critical];
      const bool is_x = critical.op == detail::Tape::Op::variable;
      branch->assume(step.critical, is_x && side == 1 ? Sign::negative : Sign::positive);
      if (is_x || critical.op == detail::Tape::Op::square)
        stretch.ends[side].vanishing.push_back({step.critical, is_x ? 1.0 : 2.0});
    }
    const detail::DominantTerm found = dominant_term_beside(stretch, side, context);
    for (const double factor : {1.0, 0.75, 0.25, 0x1p-10}) assert_holds(found, f.truth(reach * factor));
  }));
}

TEST(Functions, TheSignsBetweenRootsAreTheOracles) {
  EXPECT_TRUE(check_fewer(2, [] {
    oracle::use_bits(160);
    const Twin f = draw_formula(draw_int(1, 4));
    const Roots found = find_roots(f.ours, {-1, 1}, {.tolerance = 0});
    RC_ASSERT(found.message.empty() && found.singularities.empty());
    for (const Root& root : found.roots)
      RC_ASSERT(root.multiplicity % 2 == 0 || f.truth(root.x.lo) * f.truth(root.x.hi) <= 0);
    for (int i = 0; i <= 32; ++i) {
      const double x = i / 16.0 - 1;
      const auto next = std::ranges::find_if(found.roots, [x](const Root& root) { return root.x.hi >= x; });
      if (next != found.roots.end() && next->x.lo <= x) continue;
      const Sign sign = next != found.roots.end() ? next->before
                        : !found.roots.empty()    ? found.roots.back().after
                        : f.truth(-1) > 0         ? Sign::positive
                                                  : Sign::negative;
      RC_ASSERT(sign == (f.truth(x) > 0 ? Sign::positive : Sign::negative));
    }
  }));
}

}  // namespace
}  // namespace osculate::test
