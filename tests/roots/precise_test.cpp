#include "roots/exact/exp_poly_roots.hpp"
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
