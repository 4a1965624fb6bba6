#include "roots/support.hpp"

#include <cfenv>

namespace osculate::test {
namespace {

TEST(FindRoots, ProvesMultiplicitiesByFactorsAndAtExactPoints) {
  EXPECT_EQ(summary("(x^2-2)^2*(x-1)^100", -2, 2), "-1.41421:2 1:100 1.41421:2");
  EXPECT_EQ(summary("sin(x)-x", -1, 2), "0:3");
  EXPECT_EQ(summary("cos(x)-1+x^2/2", -1, 0.7), "0:4");
  EXPECT_EQ(summary("x^50+x^51", -2, 1), "-1:1 0:50");
  EXPECT_EQ(summary("x^3-3*x^2+3*x-1", 0, 2.3), "1:3");
  EXPECT_EQ(summary("sin(x)*sin(x)*x", -1, 4), "0:3 3.14159:2");
}

TEST(FindRoots, ReportsAClusterWithABound) {
  EXPECT_EQ(summary("1+2*sin(x)+sin(x)^2", 0, 10), "4.71239:4~");
  EXPECT_EQ(summary("x^2-x/5+1/100", 0, 1), "0.1:2~");
  EXPECT_EQ(summary("sin(x)*(x-pi)", 1, 4), "3.14159:2~");
  const Root touch = roots_of("1+sin(x)", 0, 10).roots.at(0);
  EXPECT_TRUE(holds(touch.x, 1.5 * pi) && touch.before == Sign::positive && touch.after == Sign::positive);
  EXPECT_LT(touch.bound.value(), 1e-70);
}

TEST(FindRoots, FindsManyMultipleRootsWithinTheBudget) {
  const BudgetScope scope({.work = 4'000'000});
  EXPECT_EQ(roots_of("1+sin(x)", 9000, 10000).roots.size(), 159U);
}

TEST(FindRoots, TellsANearMissFromADip) {
  EXPECT_EQ(summary("1+sin(x)+1e-300", 0, 10), "");
  EXPECT_EQ(summary("1+sin(x)-1e-300", 0, 10), "4.71239:1 4.71239:1");
  EXPECT_EQ(summary("(1+sin(x))^2+1e-100", 0, 10), "");
  EXPECT_EQ(summary("sin(x)^2+cos(x)^2-1+1e-30*x", -1, 1), "0:1");
  EXPECT_EQ(summary("1-2*exp(-1e8*(x-0.3)^2)", -1, 1), "0.299917:1 0.300083:1");
}

TEST(FindRoots, IncludesTheEndsAndNothingPastThem) {
  EXPECT_EQ(summary("1-x^2", -1, 1), "-1:1 1:1");
  EXPECT_EQ(summary("x-0.1", 0.1, 1), "0.1:1");
  EXPECT_EQ(summary("sin(pi*x)", 0, 1), "0:1 1:1");
  EXPECT_EQ(summary("sin(x)", 1, pi), "");
  const std::vector<Root> ends = roots_of("1-x^2", -1, 1).roots;
  EXPECT_TRUE(ends.at(0).before == Sign::unknown && ends.at(0).after == Sign::positive);
  EXPECT_TRUE(ends.at(1).before == Sign::positive && ends.at(1).after == Sign::unknown);
}

TEST(FindRoots, TakesAnyScale) {
  EXPECT_EQ(summary("exp(exp(x))-1e100", 0, 50), "5.4392:1");
  EXPECT_EQ(summary("exp(-1e12*x^2)", -1, 1), "");
  EXPECT_EQ(summary("tanh(x)-1", 0, 1000), "");
  EXPECT_EQ(summary("x^3-2", -1e100, 1e100), "1.25992:1");
  EXPECT_EQ(summary("x^2-1e-300", -1, 1), "-1e-150:1 1e-150:1");
  EXPECT_EQ(roots_of("sin(x)", 1e15, 1e15 + 10).roots.size(), 3U);
}

TEST(FindRoots, PassesKinksAndBranchPoints) {
  EXPECT_EQ(summary("abs(sin(x))+sin(x)^2", 1, 7), "3.14159:1 6.28319:1");
  EXPECT_EQ(summary("x*abs(x)+x^3", -1, 1), "0:2");
  EXPECT_EQ(summary("sqrt(x)-1e6*x", 0, 1), "0:0 1e-12:1");
  EXPECT_EQ(summary("sqrt(1-x^2)-x", -1, 1), "0.707107:1");
  EXPECT_EQ(summary("sqrt(2-x^2+abs(2-x^2))-1", -2, 2), "-1.22474:1 1.22474:1");
  EXPECT_EQ(summary("x^(1/3)-0.5", 0, 2), "0.125:1");
  EXPECT_EQ(summary("asin(x)*(acos(x)-3)", -1, 1), "-0.989992:1 0:1");
}

TEST(FindRoots, ListsPolesAndTakesNoneForARoot) {
  EXPECT_EQ(summary("tan(x)-x", 0, 5), "0:3 4.49341:1 !1.5708 !4.71239");
  EXPECT_EQ(summary("1/x-1/x^2", -1, 2), "1:1 !0");
  EXPECT_EQ(summary("sin(x)/x", -1, 4), "3.14159:1 !0");
  EXPECT_EQ(summary("log(x)+50", 0, 2), "1.92875e-22:1 !0");
  EXPECT_EQ(summary("x*log(x)+0.1", 0, 1), "0.0279552:1 0.894194:1 !0");
}

TEST(FindRoots, PassesPolesThatCancel) {
  EXPECT_EQ(summary("1/sin(x)-1/x-1", -1, 3), "2.36254:1 !0");
  EXPECT_EQ(summary("tan(x)-1/cos(x)", 0, 3), "!1.5708");
  EXPECT_EQ(summary("x/(x-1)-1/(x-1)+x-3", 0, 3), "2:1 !1");
  EXPECT_EQ(summary("1/x-1e-30/x^2", 0, 1), "1e-30:1 !0");
  EXPECT_EQ(summary("1/(1/x)/x-1/x+1/x-2*x", -1, 1), "0.5:1 !0");
}

// exp(-900) is past the deepest precision that the constants of these formulas lead to.
TEST(FindRoots, AssumesNothingInsideAClusterOfAGuard) {
  EXPECT_EQ(summary("abs(1+sin(x)-exp(-900))+2*(1+sin(x)-exp(-900))+exp(-950)", 4, 5), "4.71239:2~");
  EXPECT_EQ(summary("abs(x-pi)+abs(x-pi-exp(-900))-exp(-950)", 3, 4), "3.14159:1~");
  EXPECT_EQ(summary("1/(1+sin(x)-exp(-900))", 4, 5), "!4.71239~");
  EXPECT_EQ(summary("sqrt(1+sin(x))+x-x", 4, 5), "4.71239:0~");
  EXPECT_EQ(summary("sqrt(1+sin(x))-1e-10", 4, 5), "4.71239:1 4.71239:1");
  EXPECT_EQ(summary("1/(1+sin(x)+10^-200)", 4, 5), "");
}

TEST(FindRoots, NeverRoundsAnOrderOrAnInteger) {
  EXPECT_EQ(summary("(x^1e-200)^1e-200", 0, 1), "0:0");
  EXPECT_EQ(summary("x^(1+1e-20)", 0, 1), "0:0");
  const auto f = [](auto x) { return x - ((std::int64_t{1} << 53) + 1); };
  EXPECT_EQ(find_roots(f, {0, 1e17}, {.tolerance = 0}).roots.at(0).x, (Interval{0x1p53, 0x1p53 + 2}));
}

TEST(FindRoots, NamesAZeroFunctionAndADomainError) {
  EXPECT_EQ(summary("abs(x)-x", -1, 1), "the function is zero everywhere from x = 0 to 1");
  EXPECT_EQ(summary("sin(x)^2+cos(x)^2-1", -1, 1), "the function cannot be told from zero from x = -1 to 1");
  EXPECT_EQ(summary("sqrt(x)", -1, 1), "0:0 none(-1,0)");
  EXPECT_EQ(roots_of("0*x", 0, 1).status, Roots::Status::zero_function);
  for (const char* text : {"1+log(-x)", "1/(x-x)", "asin(2*x)", "(-x)^1.5", "0*sqrt(-1)"})
    EXPECT_EQ(roots_of(text, 0, 1).status, Roots::Status::domain_error) << text;
}

TEST(FindRoots, KeepsItsSettings) {
  const Interval x = roots_of("exp(x)-2", 0, 1, {.tolerance = 0}).roots.at(0).x;
  EXPECT_TRUE(holds(x, std::numbers::ln2) && x.hi - x.lo < 5e-16);
  EXPECT_EQ(summary(roots_of("sin(x)", 1, 4, {.max_precision = 53})), "3.14159:1");
  EXPECT_TRUE(contains(summary(roots_of("1+sin(x)", 0, 10, {.max_precision = 200})), "more than 200 bits"));
  EXPECT_EQ(summary("x", 1, 0), "the interval is reversed");
  EXPECT_EQ(roots_of("x", 0, NAN).status, Roots::Status::error);
  EXPECT_EQ(roots_of("x", 0, 1, {.tolerance = -1}).status, Roots::Status::error);
}

TEST(FindRoots, TakesLambdasAndPolynomialsInAnyRoundingMode) {
  const auto series = [](auto x) {
    decltype(x) sum = 0;
    for (int k = 1; k <= 3; ++k) sum += sin(k * x) / k;
    return sum;
  };
  std::fesetround(FE_UPWARD);
  const Roots found = find_roots(series, {-1, 4});
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(summary(found), "0:1 3.14159:1");
  EXPECT_EQ(summary(find_roots(Expression::polynomial(std::vector{0.0, 0.0, -2.0, 0.0, 1.0}), {-1, 2})),
            "0:2 1.41421:1");
  EXPECT_EQ(summary(find_roots([](auto x) { return (x - 1) * exp(-x) * cos(x); }, {0, 2})), "1:1 1.5708:1");
}

}  // namespace
}  // namespace osculate::test
