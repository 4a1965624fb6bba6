#include "support.hpp"

#include <cfenv>

namespace osculate::test {
namespace {

Roots roots_of(std::string_view text, double lo, double hi, const RootSettings& settings = {}) {
  return find_roots(Expression::parse(text), {lo, hi}, settings);
}

/// Each root as "x:multiplicity", with "~" for a cluster; then each singularity as "!x". A refusal gives its
/// message.
std::string story(const Roots& found) {
  std::ostringstream out;
  const auto shown = [](Interval x) { return holds(x, 0) ? 0 : x.lo; };
  for (const Root& root : found.roots)
    out << ' ' << shown(root.x) << ':' << root.multiplicity << (root.bound ? "~" : "");
  for (const Singularity& point : found.singularities)
    out << " !" << shown(point.x) << (point.proved ? "" : "~");
  return found.status != Roots::Status::found ? found.message : out.str().erase(0, 1);
}

std::string story(std::string_view text, double lo, double hi) { return story(roots_of(text, lo, hi)); }

std::string refusal(std::string_view text) {
  try {
    static_cast<void>(Expression::parse(text));
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(FindRoots, ProvesMultiplicitiesByFactorsAndAtExactPoints) {
  EXPECT_EQ(story("(x^2-2)^2*(x-1)^100", -2, 2), "-1.41421:2 1:100 1.41421:2");
  EXPECT_EQ(story("sin(x)-x", -1, 2), "0:3");
  EXPECT_EQ(story("cos(x)-1+x^2/2", -1, 0.7), "0:4");
  EXPECT_EQ(story("x^50+x^51", -2, 1), "-1:1 0:50");
  EXPECT_EQ(story("x^3-3*x^2+3*x-1", 0, 2.3), "1:3");
  EXPECT_EQ(story("sin(x)*sin(x)*x", -1, 4), "0:3 3.14159:2");
}

TEST(FindRoots, ReportsAClusterWithABound) {
  EXPECT_EQ(story("1+2*sin(x)+sin(x)^2", 0, 10), "4.71239:4~");
  EXPECT_EQ(story("x^2-x/5+1/100", 0, 1), "0.1:2~");
  EXPECT_EQ(story("sin(x)*(x-pi)", 1, 4), "3.14159:2~");
  const Root touch = roots_of("1+sin(x)", 0, 10).roots.at(0);
  EXPECT_TRUE(holds(touch.x, 1.5 * pi) && touch.before == Sign::positive && touch.after == Sign::positive);
  EXPECT_LT(touch.bound.value(), 1e-70);
}

TEST(FindRoots, TellsANearMissFromADip) {
  EXPECT_EQ(story("1+sin(x)+1e-300", 0, 10), "");
  EXPECT_EQ(story("1+sin(x)-1e-300", 0, 10), "4.71239:1 4.71239:1");
  EXPECT_EQ(story("(1+sin(x))^2+1e-100", 0, 10), "");
  EXPECT_EQ(story("sin(x)^2+cos(x)^2-1+1e-30*x", -1, 1), "0:1");
  EXPECT_EQ(story("1-2*exp(-1e8*(x-0.3)^2)", -1, 1), "0.299917:1 0.300083:1");
}

TEST(FindRoots, IncludesTheEndsAndNothingPastThem) {
  EXPECT_EQ(story("1-x^2", -1, 1), "-1:1 1:1");
  EXPECT_EQ(story("x-0.1", 0.1, 1), "0.1:1");
  EXPECT_EQ(story("sin(pi*x)", 0, 1), "0:1 1:1~");
  EXPECT_EQ(story("sin(x)", 1, pi), "");
  const std::vector<Root> ends = roots_of("1-x^2", -1, 1).roots;
  EXPECT_TRUE(ends.at(0).before == Sign::unknown && ends.at(0).after == Sign::positive);
  EXPECT_TRUE(ends.at(1).before == Sign::positive && ends.at(1).after == Sign::unknown);
}

TEST(FindRoots, TakesAnyScale) {
  EXPECT_EQ(story("exp(exp(x))-1e100", 0, 50), "5.4392:1");
  EXPECT_EQ(story("exp(-1e12*x^2)", -1, 1), "");
  EXPECT_EQ(story("tanh(x)-1", 0, 1000), "");
  EXPECT_EQ(story("x^3-2", -1e100, 1e100), "1.25992:1");
  EXPECT_EQ(story("x^2-1e-300", -1, 1), "-1e-150:1 1e-150:1");
  EXPECT_EQ(roots_of("sin(x)", 1e15, 1e15 + 10).roots.size(), 3U);
}

TEST(FindRoots, PassesKinksAndBranchPoints) {
  EXPECT_EQ(story("abs(sin(x))+sin(x)^2", 1, 7), "3.14159:1 6.28319:1");
  EXPECT_EQ(story("x*abs(x)+x^3", -1, 1), "0:2");
  EXPECT_EQ(story("sqrt(x)-1e6*x", 0, 1), "0:0 1e-12:1");
  EXPECT_EQ(story("sqrt(1-x^2)-x", -1, 1), "0.707107:1");
  EXPECT_EQ(story("sqrt(2-x^2+abs(2-x^2))-1", -2, 2), "-1.22474:1 1.22474:1");
  EXPECT_EQ(story("x^(1/3)-0.5", 0, 2), "0.125:1");
  EXPECT_EQ(story("asin(x)*(acos(x)-3)", -1, 1), "-0.989992:1 0:1");
}

TEST(FindRoots, ListsPolesAndTakesNoneForARoot) {
  EXPECT_EQ(story("tan(x)-x", 0, 5), "0:3 4.49341:1 !1.5708 !4.71239");
  EXPECT_EQ(story("1/x-1/x^2", -1, 2), "1:1 !0");
  EXPECT_EQ(story("sin(x)/x", -1, 4), "3.14159:1 !0");
  EXPECT_EQ(story("log(x)+50", 0, 2), "1.92875e-22:1 !0");
  EXPECT_EQ(story("x*log(x)+0.1", 0, 1), "0.0279552:1 0.894194:1 !0");
}

TEST(FindRoots, PassesPolesThatCancel) {
  EXPECT_EQ(story("1/sin(x)-1/x-1", -1, 3), "2.36254:1 !0");
  EXPECT_EQ(story("tan(x)-1/cos(x)", 0, 3), "!1.5708");
  EXPECT_EQ(story("x/(x-1)-1/(x-1)+x-3", 0, 3), "2:1 !1");
  EXPECT_EQ(story("1/x-1e-30/x^2", 0, 1), "1e-30:1 !0");
  EXPECT_EQ(story("1/(1/x)/x-1/x+1/x-2*x", -1, 1), "0.5:1 !0");
}

// exp(-900) is past the deepest precision that the constants of these formulas lead to.
TEST(FindRoots, AssumesNothingInsideAClusterOfAGuard) {
  EXPECT_EQ(story("abs(1+sin(x)-exp(-900))+2*(1+sin(x)-exp(-900))+exp(-950)", 4, 5), "4.71239:2~");
  EXPECT_EQ(story("abs(x-pi)+abs(x-pi-exp(-900))-exp(-950)", 3, 4), "3.14159:1~");
  EXPECT_EQ(story("1/(1+sin(x)-exp(-900))", 4, 5), "!4.71239~");
  EXPECT_EQ(story("sqrt(1+sin(x))+x-x", 4, 5), "4.71239:0~");
  EXPECT_EQ(story("sqrt(1+sin(x))-1e-10", 4, 5), "4.71239:1 4.71239:1");
  EXPECT_EQ(story("1/(1+sin(x)+10^-200)", 4, 5), "");
}

TEST(FindRoots, NeverRoundsAnOrderOrAnInteger) {
  EXPECT_EQ(story("(x^1e-200)^1e-200", 0, 1), "0:0");
  EXPECT_EQ(story("x^(1+1e-20)", 0, 1), "0:0");
  const auto f = [](auto x) { return x - ((std::int64_t{1} << 53) + 1); };
  EXPECT_EQ(find_roots(f, {0, 1e17}, {.tolerance = 0}).roots.at(0).x, (Interval{0x1p53, 0x1p53 + 2}));
}

TEST(FindRoots, NamesAZeroFunctionAndADomainError) {
  EXPECT_EQ(story("abs(x)-x", -1, 1), "the function is zero everywhere from x = 0 to 1");
  EXPECT_EQ(story("sin(x)^2+cos(x)^2-1", -1, 1), "the function cannot be told from zero from x = -1 to 1");
  EXPECT_EQ(story("sqrt(x)", -1, 1), "the argument of a square root is negative from x = -1 to 0");
  EXPECT_EQ(roots_of("0*x", 0, 1).status, Roots::Status::zero_function);
  for (const char* text : {"1+log(-x)", "1/(x-x)", "asin(2*x)", "(-x)^1.5", "0*sqrt(-1)"})
    EXPECT_EQ(roots_of(text, 0, 1).status, Roots::Status::domain_error) << text;
}

TEST(FindRoots, KeepsItsSettings) {
  const Interval x = roots_of("exp(x)-2", 0, 1, {.tolerance = 0}).roots.at(0).x;
  EXPECT_TRUE(holds(x, std::numbers::ln2) && x.hi - x.lo < 5e-16);
  EXPECT_EQ(story(roots_of("sin(x)", 1, 4, {.max_precision = 53})), "3.14159:1");
  EXPECT_TRUE(contains(story(roots_of("1+sin(x)", 0, 10, {.max_precision = 200})), "more than 200 bits"));
  EXPECT_EQ(story("x", 1, 0), "the interval is reversed");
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
  EXPECT_EQ(story(found), "0:1 3.14159:1");
  EXPECT_EQ(story(find_roots(Expression::polynomial(std::vector{0.0, 0.0, -2.0, 0.0, 1.0}), {-1, 2})),
            "0:2 1.41421:1");
  EXPECT_EQ(story(find_roots([](auto x) { return (x - 1) * exp(-x) * cos(x); }, {0, 2})), "1:1 1.5708:1");
}

TEST(Expression, ReadsAsMathematicsDoes) {
  const auto value = [](std::string_view text) { return Expression::parse(text).enclose({3, 3}); };
  for (const auto& [text, want] : {std::pair("-x^2", -9.0),
                                   {"2^x^2", 512},
                                   {"2**-x", 0.125},
                                   {"12/x/2", 2},
                                   {"1-x-1", -3},
                                   {" .5e1 *\t+x", 15},
                                   {"(-x)^(1+2)", -27},
                                   {"log2(8)+log10(1e3)+ln(e)", 7},
                                   {"x^0", 1},
                                   {"cosh(x)^2-sinh(x)^2", 1},
                                   {"4*atan(1)/pi", 1}}) {
    EXPECT_TRUE(holds(value(text), want)) << text;
    EXPECT_LT(value(text).hi - value(text).lo, 1e-9) << text;
  }
}

TEST(Expression, ErrorsPointAtTheColumn) {
  EXPECT_EQ(refusal("2x"), R"(column 2: expected an operator, found "x")");
  EXPECT_TRUE(
      contains(refusal("1 + sin(x"), "column 10: expected an operator, or \")\" for the \"(\" in column 8"));
  EXPECT_TRUE(contains(refusal("x + system(1)"), R"(column 5: unknown name "system")"));
  EXPECT_TRUE(
      contains(refusal("x \u2212 1"), "column 3: expected an operator, found a character that is not"));
  EXPECT_TRUE(contains(refusal("x-1e999"), "column 3: the number is too large"));
  for (const char* text : {"", "x)", "x+", "sin x", "x^^2", ".", "nan", "0x10", "x^1e10"})
    EXPECT_TRUE(contains(refusal(text), "column ")) << text;
}

TEST(Expression, HasLimits) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '(').append("x").append(depth, ')');
  };
  EXPECT_EQ(refusal(nested(limits::expression_nesting)), "accepted");
  EXPECT_TRUE(contains(refusal(nested(limits::expression_nesting + 1)), "nested deeper"));
  EXPECT_TRUE(contains(refusal(std::string(50'000, '-')), "nested deeper"));
  EXPECT_TRUE(contains(refusal(std::string(limits::expression_length + 1, ' ')), "longer than"));
  Expression sum = Expression::variable();
  for (std::size_t i = 0; i < limits::expression_depth; ++i) sum += 1;
  EXPECT_EQ(story(find_roots(sum, {-1e5, 0})), "-10000:1");
  EXPECT_THROW(sum += 1, Error);
  EXPECT_THROW(static_cast<void>(Expression(NAN)), Error);
}

}  // namespace
}  // namespace osculate::test
