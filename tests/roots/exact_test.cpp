#include "roots/exact/derivative_cascade.hpp"
#include "roots/exact/exp_poly_roots.hpp"
#include "roots/exact/polynomial.hpp"
#include "support.hpp"

namespace osculate::test {
namespace {

using namespace detail;

std::shared_ptr<const ExpPoly> sum_of(std::vector<Wave> waves, Surd surd = {}) {
  return std::make_shared<const ExpPoly>(std::move(waves), std::move(surd));
}

Wave polynomial(const std::vector<double>& coefficients) {
  Wave wave;
  for (const double c : coefficients) wave.polynomial.push_back({c, 0});
  return wave;
}

Wave cosine(double size, double phase, double rate) { return {phase, rate, {{size, 0}}}; }

TEST(ExpPoly, IsZeroOnlyWhenEveryCoefficientCancels) {
  EXPECT_TRUE(sum_of({cosine(2, 0.3, 5), cosine(-2, -0.3, -5)})->is_zero());
  EXPECT_FALSE(sum_of({cosine(1, 0, 5), cosine(1, pi, 5)})->is_zero());
  EXPECT_TRUE(sum_of({polynomial({10})}, {-2, 25})->is_zero());
  EXPECT_FALSE(sum_of({polynomial({std::sqrt(2)})}, {-1, 2})->is_zero());
}

TEST(ExpPoly, VanishesExactlyAtAThird) {
  const auto f = sum_of({cosine(1, -1, 3), polynomial({-1})});
  EXPECT_TRUE(f->vanishes(0, {1, 3}) && f->vanishes(1, {1, 3}));
  EXPECT_FALSE(f->vanishes(2, {1, 3}) || f->vanishes(0, {1.0 / 3}));
}

TEST(ExpPoly, KnowsItsMultiples) {
  const auto f = sum_of({cosine(1, 0, 3), polynomial({0, 2})}, {1, 2});
  EXPECT_TRUE(f->is_multiple_of(*sum_of({cosine(-3, 0, 3), polynomial({0, -6})}, {-1, 18})));
  EXPECT_FALSE(f->is_multiple_of(*sum_of({cosine(-3, 0, 3), polynomial({0, -6})}, {1, 18})));
}

SurdSum square_root_of(double radicand, double factor = 1) { return SurdSum(Surd{factor, radicand}); }

TEST(SurdSum, MergesCommensurateRoots) {
  EXPECT_TRUE((square_root_of(18, 5) - square_root_of(50, 3)).is_zero());
  EXPECT_TRUE(square_root_of(0.5) + square_root_of(3) + square_root_of(4.5) ==
              square_root_of(3) + square_root_of(8));
  EXPECT_TRUE(square_root_of(2.25) == 1.5);
  EXPECT_EQ((square_root_of(17) + square_root_of(33) + square_root_of(17 * 33)).surds().size(), 3U);
}

TEST(SurdSum, SeesThroughCancellation) {
  // The square root is concave, so this second difference is about -x^(-3/2) / 4.
  const Dyadic x = power_of_two(200) + 2;
  const SurdSum difference = SurdSum(Surd{1, x - 1}) + SurdSum(Surd{1, x + 1}) - SurdSum(Surd{2, x});
  EXPECT_EQ(difference.sign(), -1);
  EXPECT_EQ(difference.nearest(), -0x1p-302);
  EXPECT_EQ(square_root_of(2).nearest(), std::sqrt(2));
}

TEST(ExpPoly, CancelsWavesWhoseRatesAreWrittenDifferently) {
  const Wave wave{0, square_root_of(18, 5), {{0, 5}}, 27};
  EXPECT_TRUE(sum_of({wave, {0, square_root_of(50, -3), {{0, 3}}, 75}})->is_zero());
  EXPECT_FALSE(sum_of({wave, {0, square_root_of(50, -3), {{0, 3}}, 76}})->is_zero());
  EXPECT_TRUE(sum_of({wave})->is_multiple_of(*sum_of({{0, square_root_of(450), {{0, 7}}, 75}})));
  EXPECT_FALSE(sum_of({wave})->is_multiple_of(*sum_of({{0, square_root_of(450), {{0, 7}}, 2}})));
}

TEST(ExpPoly, VanishesWhereIrrationalAnglesMeet) {
  // cos(√2 t) - cos(√8 (1 - t)) has equal angles at t = 2/3, and opposite ones at t = 2.
  const auto f =
      sum_of({{0, square_root_of(2), {{1, 0}}}, {square_root_of(8), square_root_of(8, -1), {{-1, 0}}}});
  EXPECT_TRUE(f->vanishes(0, {2, 3}) && f->vanishes(0, {2}));
  EXPECT_FALSE(f->vanishes(0, {1}) || f->vanishes(1, {2, 3}));
  EXPECT_TRUE(f->may_have_rational_root(0, 0.66, 0.67));
  EXPECT_FALSE(f->may_have_rational_root(0, 0.7, 0.8));
}

TEST(ExpPoly, TakesAnyDegree) {
  std::vector<double> coefficients(41);
  coefficients.front() = -2;
  coefficients.back() = 1;
  const auto f = sum_of({polynomial(coefficients)});
  EXPECT_TRUE(holds(f->derivative(3, 1), std::ldexp(40 * 39 * 38, -f->exponent())));
  BudgetMeter budget;
  const std::vector<Instant> roots = find_roots(f, {0, 1.5}, budget);
  ASSERT_EQ(roots.size(), 1U);
  EXPECT_NEAR(roots[0].bounds().lo, std::exp2(1.0 / 40), 1e-13);
}

TEST(RealRoot, ComparesRootsOfPolynomialsExactly) {
  BudgetMeter budget;
  const auto root_of = [](const Polynomial& p) {
    return PolynomialRoot(std::make_shared<Polynomial>(p), 0, 1, 2, -1);
  };
  const Polynomial two({-2, 0, 1});
  PolynomialRoot root = root_of(two);
  PolynomialRoot same = root_of(two * Polynomial({1, 3}));
  PolynomialRoot larger = root_of(two - Polynomial({1e-200}));
  EXPECT_EQ(compare(root, same, budget), 0);
  EXPECT_EQ(compare(root, larger, budget), -1);
  EXPECT_EQ(nearest_doubles(root, budget), (Interval{std::nextafter(std::sqrt(2), 0), std::sqrt(2)}));
}

TEST(DerivativeCascade, CountsTheMultiplicitiesOfAPolynomial) {
  BudgetMeter budget;
  const Polynomial two({-2, 0, 1});
  const auto p = std::make_shared<const Polynomial>(two * two * two * Polynomial({-1, 3}));
  const auto read_sign = [&](CascadePoint<Polynomial>& point, int order) {
    point.at->refine(64, budget);  // So narrow that the sign holds on the whole bracket.
    point.set_sign(sign_at(*p, order, *point.at, budget));
  };
  std::vector<int> multiplicities;
  for (const CascadePoint<Polynomial>& point :
       derivative_cascade(p, std::make_shared<PolynomialRoot>(-2), std::make_shared<PolynomialRoot>(2),
                          p->degree(), read_sign)) {
    if (point.multiplicity > 0) multiplicities.push_back(point.multiplicity);
  }
  EXPECT_EQ(multiplicities, (std::vector{3, 1, 3}));
}

TEST(FindRoots, GivesMultiplicitiesAtTimesThatAreNoDoubles) {
  BudgetMeter budget;
  const auto f = sum_of({polynomial({2, -19, 63, -81, 27})});  // (3t - 1)³ (t - 2)
  std::vector<Instant> roots = find_roots(f, {0, 2}, budget);
  ASSERT_EQ(roots.size(), 2U);
  const TaylorTerm triple = leading_term_at(*f, roots[0], budget);
  EXPECT_TRUE(holds(roots[0].bounds(), 1.0 / 3));
  EXPECT_TRUE(triple.order == 3 && triple.sign == -1 && !triple.doubt);
  EXPECT_EQ(roots[1].bounds(), (Interval{2, 2}));
}

TEST(FindRoots, DoubtsOnlyADoubleRootAtAnIrrationalTime) {
  BudgetMeter budget;
  const auto f = sum_of({cosine(1, 0, 2), polynomial({1})});
  std::vector<Instant> roots = find_roots(f, {0, 2}, budget);
  ASSERT_EQ(roots.size(), 1U);
  const TaylorTerm term = leading_term_at(*f, roots[0], budget);
  EXPECT_EQ(term.order, 2);
  EXPECT_LT(term.depth_bound().value(), 1e-90);
  EXPECT_TRUE(
      find_roots(sum_of({cosine(1, 0, 2), polynomial({1}), polynomial({1e-300})}), {0, 2}, budget).empty());
  EXPECT_EQ(
      find_roots(sum_of({cosine(1, 0, 2), polynomial({1}), polynomial({-1e-300})}), {0, 2}, budget).size(),
      2U);
}

TEST(FindRoots, SeesThroughWavesThatCancelToRounding) {
  BudgetMeter budget;
  // cos 2t - cos(2t + 1e-200) is about 1e-200 sin 2t.
  std::vector<Instant> roots = find_roots(sum_of({cosine(1, 0, 2), cosine(-1, 1e-200, 2)}), {0.5, 2}, budget);
  ASSERT_EQ(roots.size(), 1U);
  EXPECT_TRUE(holds(roots[0].bounds(), pi / 2));
}

TEST(Instant, OneStepTakesASimpleRootPastDoubles) {
  BudgetMeter budget;
  Instant root = find_roots(sum_of({cosine(1, 0, 1)}), {1, 2}, budget).at(0);
  BudgetMeter one_evaluation;
  one_evaluation.spend_precise(first_bits);
  const std::size_t before = budget.spent();
  root.refine(80, budget);
  EXPECT_EQ(budget.spent() - before, one_evaluation.spent());
}

TEST(Instant, OrdersRootsThatDoublesCannot) {
  BudgetMeter budget;
  const auto root_of = [&](std::vector<Wave> waves) {
    return find_roots(sum_of(std::move(waves)), {1, 2}, budget).at(0);
  };
  Instant quarter_turn = root_of({cosine(1, 0, 1)});
  Instant same = root_of({cosine(-7, 0, 1)});
  Instant later = root_of({cosine(1, -1e-60, 1)});
  Instant rounded(pi / 2);
  EXPECT_EQ(compare(quarter_turn, same, budget), 0);
  EXPECT_EQ(compare(quarter_turn, later, budget), -1);
  EXPECT_EQ(compare(quarter_turn, rounded, budget), 1);
}

}  // namespace
}  // namespace osculate::test
