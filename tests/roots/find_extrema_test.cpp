#include "roots/support.hpp"

namespace osculate::test {
namespace {

/// The minimum and then the maximum, each as "value at places", with "near" for a value that is only
/// approached.
std::string extrema_of(std::string_view text, const IntervalEnd& lo, const IntervalEnd& hi) {
  const Extrema found = find_extrema(formula_in(text), lo, hi);
  if (found.status != Extrema::Status::found) return found.message;
  std::ostringstream out;
  const auto write = [&out](Interval x) {
    const double one = std::isinf(x.lo) ? x.lo : x.hi;
    if (std::min(std::abs(x.lo), std::abs(x.hi)) > 1e300 || x.hi - x.lo < 1e-12) {
      out << (std::abs(one) < 1e-30 ? 0 : one);
    } else {
      out << '[' << x.lo << ',' << x.hi << ']';
    }
  };
  for (const Extremum* extremum : {&found.minimum, &found.maximum}) {
    write(extremum->value);
    out << (extremum->is_attained ? " at" : " near");
    for (const Interval x : extremum->at) {
      out << ' ';
      write(x);
    }
    if (extremum == &found.minimum) out << "; ";
  }
  return out.str();
}

TEST(FindExtrema, GivesEveryPlaceOfATie) {
  EXPECT_EQ(extrema_of("sin(x)", 0, 12), "-1 at 4.71239 10.9956; 1 at 1.5708 7.85398");
  EXPECT_EQ(extrema_of("sin(x)+1e-20*x", 0, 12), "-1 at 4.71239; 1 at 7.85398");
  EXPECT_EQ(extrema_of("x^3-x", -2, 2), "-6 at -2; 6 at 2");
  EXPECT_EQ(extrema_of("1-2*exp(-1e8*(x-0.3)^2)+x", -0.25, 1), "-0.7 at 0.3; 2 at 1");
}

TEST(FindExtrema, ValuesAreAFewUlpWide) {
  const Interval least = find_extrema(formula_in("gamma(x)"), 1, 2).minimum.value;
  EXPECT_TRUE(holds(least, 0.8856031944108887) && least.hi - least.lo < 3e-16);
}

TEST(FindExtrema, LooksAtKinksJumpsAndFlatStretches) {
  EXPECT_EQ(extrema_of("abs(x^2-2)", 0, 3), "0 at 1.41421; 7 at 3");
  EXPECT_EQ(extrema_of("max(sin(x),cos(x))", 1, 5), "-0.707107 at 3.92699; 1 at 1.5708");
  EXPECT_EQ(extrema_of("x-floor(x)", 0.5, 2.5), "0 at 1 2; 1 near 1 2");
  EXPECT_EQ(extrema_of("floor(x)", -1.5, 2.5), "-2 at [-1.5,-1]; 2 at [2,2.5]");
  EXPECT_EQ(extrema_of("1-sign(x)^2+x/4", -1, 1), "-0.25 at -1; 1 at 0");
  EXPECT_EQ(extrema_of("sqrt(1-x^2)", -2, 2), "0 at -1 1; 1 at 0");
}

TEST(FindExtrema, TakesLimitsAtPolesAndAtInfinity) {
  EXPECT_EQ(extrema_of("sin(x)/x", -1, 6), "-0.217234 at 4.49341; 1 near 0");
  EXPECT_EQ(extrema_of("1/x", -1, 1), "-inf near 0; inf near 0");
  EXPECT_EQ(extrema_of("x*log(x)", -1, inf), "-0.367879 at 0.367879; inf near inf");
  EXPECT_EQ(extrema_of("atan(x)", -inf, inf), "-1.5708 near -inf; 1.5708 near inf");
  EXPECT_EQ(extrema_of("x*sin(1/x)", 0, 1), "-0.217234 at 0.222548; 0.841471 at 1");
  EXPECT_EQ(extrema_of("j0(x)", 0, inf), "-0.402759 at 3.83171; 1 at 0");
}

TEST(FindExtrema, PassesPolesThatMeetAnEndOrARootOfTheDerivative) {
  EXPECT_EQ(extrema_of("tan(x)", 0, Expression::pi() / 2), "0 at 0; inf near 1.5708");
  EXPECT_EQ(extrema_of("(2^x-1)/x", -1, 1), "0.5 at -1; 1 at 1");
  EXPECT_EQ(extrema_of("sin(x/3)/x", -1, 1), "0.327195 at -1 1; 0.333333 near 0");
}

TEST(FindExtrema, ClaimsNoValueInAClusterThatMayHaveNone) {
  EXPECT_FALSE(find_extrema(formula_in("sqrt(x-pi-erfc(30))"), 3, Expression::pi()).minimum.is_attained);
  EXPECT_FALSE(find_extrema(formula_in("x*(floor(x+erfc(30))-floor(x))"), {0.5, 1.5}).maximum.is_attained);
}

TEST(FindExtrema, RefusesWithACause) {
  EXPECT_EQ(extrema_of("sqrt(x)", -2, -1), "the function has no real value on the interval");
  EXPECT_EQ(extrema_of("x", 1, 0), "the interval is reversed");
  EXPECT_TRUE(contains(extrema_of("sin(x)^2+cos(x)^2", 0, 1), "cannot be told from a constant"));
}

}  // namespace
}  // namespace osculate::test
