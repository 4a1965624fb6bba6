#include "roots/support.hpp"

namespace osculate::test {
namespace {

TEST(PartialDomains, RootsAreFoundWhereverThereIsAValue) {
  EXPECT_EQ(summary("x-2-log(x)", -10, 10), "0.158594:1 3.14619:1 !0 none(-10,0)");
  EXPECT_EQ(summary("sqrt(sin(x))-0.5", -4, 4),
            "-3.39427:1 0.25268:1 2.88891:1 none(-3.14159,0) none(3.14159,4)");
  EXPECT_EQ(summary("log(log(x))", -1, 5), "2.71828:1 !1 none(-1,1)");
  EXPECT_EQ(summary("(x+2)*sqrt(x)*(x-1)", -3, 3), "0:0 1:1 none(-3,0)");
  EXPECT_EQ(summary("atanh(x)-2x", -2, 2), "-0.957504:1 0:1 0.957504:1 !-1 !1 none(-2,-1) none(1,2)");
  EXPECT_EQ(summary("sqrt(-1)", 0, 1), "none(0,1)");
}

TEST(PartialDomains, AnIsolatedPointOfTheDomainCanBeARoot) {
  EXPECT_EQ(summary("sqrt(-x^2)", -1, 1), "0:0 none(-1,1)");
  EXPECT_EQ(summary("sqrt(x)+sqrt(-x)+x", -1, 1), "0:0 none(-1,1)");
  EXPECT_EQ(summary("sqrt(x)+sqrt(-x)+1", -1, 1), "none(-1,1)");
  EXPECT_EQ(summary("sqrt(x)+x", -1, 0), "0:0 none(-1,0)");
}

TEST(PartialDomains, APieceOfTheDomainThatIsTooThinToResolveIsUndecided) {
  EXPECT_EQ(summary("log(cos(x)-1+exp(-x))+500", 400, 405), "none(400,405) open(402.124,402.124)");
  EXPECT_EQ(summary("1/sqrt(cos(x)-1+exp(-x))-exp(x)", 400, 405), "none(400,405) open(402.124,402.124)");
  EXPECT_EQ(roots_of("log(sin(log(x)/20))", 0, 1).undecided.at(0).lo, 0);
  // This cluster lies where the square root surely has no value.
  EXPECT_EQ(summary("sqrt(x)*log(1+sin(x))", -10, 1), "0:0 none(-10,0)");
}

TEST(PartialDomains, AnExponentThatIsExactlyWholeTakesANegativeBase) {
  EXPECT_EQ(summary("x^sqrt(4)-1", -2, 2), "-1:1 1:1");
  EXPECT_EQ(summary("x^(2+0*sqrt(-1))-1", -2, 2), "none(-2,2)");
}

TEST(PartialDomains, TheStatusAndItsPlaceAreAsInTheFirstRelease) {
  const Roots found = roots_of("sqrt(x)-0.5", -1, 1);
  EXPECT_TRUE(found.status == Roots::Status::domain_error && found.is_answered && found.roots.size() == 1);
  EXPECT_EQ(found.where, (Interval{-1, 0}));
  const Roots failed = roots_of("sqrt(x)*0", -1, 1);
  EXPECT_TRUE(failed.status == Roots::Status::domain_error && !failed.is_answered);
  EXPECT_EQ(failed.where, (Interval{-1, 0}));
  EXPECT_TRUE(contains(failed.message, "zero everywhere from x = 0 to 1"));
}

TEST(DominantTerms, ProveTheSignBesideAPole) {
  std::string annuity = "-10";
  for (int year = 1; year <= 12; ++year) annuity += "+1.5/(1+x)^" + std::to_string(year);
  EXPECT_EQ(summary(annuity, -2, 2), "-1.8073:1 0.104481:1 !-1");
  EXPECT_EQ(summary("5*x*(1-exp(1/x))+exp(1/x)", 0, 5), "0.201405:1 !0");
  EXPECT_EQ(summary("exp(1/x^2)-1/x^8", 0, 1), "0.340736:1 0.836356:1 !0");
  EXPECT_EQ(summary("1/cos(x)^3+1/cos(x)^2-20", 0, 3), "1.14456:1 !1.5708");
  for (const char* text : {"x*log(x)+1", "sin(x)/x-1", "x^x-2", "exp(-1/x)-x"})
    EXPECT_EQ(roots_of(text, 0, 1).singularities.at(0).x, (Interval{0, 0})) << text;
  EXPECT_EQ(summary("x^1.5-x", 0, 2), "0:1 1:1");
}

TEST(DominantTerms, DoNotHideARootThatIsVeryNearOrVeryFar) {
  EXPECT_EQ(summary("log(x)+1e-200/x+400", 0, 1), "1.54592e-202:1 1.91517e-174:1 !0");
  EXPECT_EQ(summary("log(x)-500", 0, inf), "1.40359e+217:1 !0");
  EXPECT_EQ(summary("exp(x/1000)-x^10", 2, inf), "116671:1");
  EXPECT_EQ(summary("tanh(x)-1+1e-60", 0, inf), "69.4241:1");
  // This root is past the range of doubles.
  const Roots found = roots_of("log(x)-1000", 1, inf);
  EXPECT_TRUE(found.status == Roots::Status::incomplete && found.undecided.at(0).hi == inf);
}

TEST(DominantTerms, SeeThroughCancellation) {
  EXPECT_EQ(summary("cosh(x)-sinh(x)-0.5", 0, 1000), "0.693147:1");
  EXPECT_EQ(summary("cosh(x)+sinh(x)-0.5", -1000, 1000), "-0.693147:1");
  EXPECT_EQ(summary("cosh(x)^2-sinh(x)^2-x", 0, 500), "1:1");
  for (const char* text : {"tanh(x)-1", "log(1+exp(x))-x", "log(1+exp(x/3))-x/3", "log(cosh(x))-x+log(2)",
                           "erf(x)-1", "sqrt(x^2+1)-x", "atan(x)-pi/2", "1-tanh(x)^2"}) {
    EXPECT_EQ(summary(text, 0, 1e5), "") << text;
    EXPECT_EQ(summary(text, -inf, inf), "") << text;
  }
}

TEST(DominantTerms, ProveInfiniteTails) {
  EXPECT_EQ(summary("exp(x)-x^10", -inf, inf), "-0.912765:1 1.11833:1 35.7715:1");
  EXPECT_EQ(summary("sin(x)-x/3", -inf, inf), "-2.27886:1 0:1 2.27886:1");
  EXPECT_EQ(summary("abs(sin(x))-x/2", 0, inf), "0:1 1.89549:1");
  EXPECT_EQ(summary("i1(x)/i0(x)-0.9", 0, inf), "5.30469:1");
  EXPECT_EQ(summary("x*k1(x)-0.5", 0, inf), "1.25715:1 !0");
  EXPECT_EQ(summary("j0(x)-0.5", -inf, inf), "-1.52114:1 1.52114:1");
  EXPECT_EQ(summary("lambertw(x)-1", -inf, inf), "2.71828:1 none(-inf,-0.367879)");
}

TEST(DominantTerms, SettleVeryWideIntervals) {
  const BudgetScope scope({.work = 4'000'000});
  EXPECT_EQ(summary("i0(x)-2", -1e100, 1e100), "-1.8079:1 1.8079:1");
  EXPECT_EQ(summary("j0(x)-0.5", -1e100, 1e100), "-1.52114:1 1.52114:1");
}

TEST(Slivers, EveryRootOutsideOneIsGiven) {
  const Roots found = roots_of("sin(1/x)", 0, 1);
  ASSERT_TRUE(found.status == Roots::Status::incomplete && found.undecided.size() == 1);
  const Interval sliver = found.undecided[0];
  EXPECT_TRUE(sliver.lo == 0 && sliver.hi < 1e-3);
  EXPECT_EQ(found.roots.size(), static_cast<std::size_t>(1 / (pi * sliver.hi)));
  EXPECT_EQ(found.roots.front().after, found.roots[1].before);
  const Roots tail = roots_of("sin(x)", 1, inf);
  EXPECT_EQ(tail.roots.size(), static_cast<std::size_t>(tail.undecided.at(0).lo / pi));
  EXPECT_EQ(summary("sin(1/x)+2", 0, 1), "!0");
}

TEST(Jumps, TheValueAtAJumpIsNotItsLimit) {
  EXPECT_EQ(summary("sign(x)", -1, 1), "0:0");
  EXPECT_EQ(summary("sign(x)+0.5", -1, 1), "");
  EXPECT_EQ(summary("x-floor(x)", -1, 1), "-1:1 0:1 1:0");
  EXPECT_EQ(summary("3x-floor(3x)-1", 0, 2), "");
  EXPECT_EQ(summary("(x-floor(x)-1)*(x-0.5)", 0, 2), "0.5:1");
  EXPECT_EQ(summary("1/(x-floor(x)-1)+2", 0, 2), "0.5:1 1.5:1");
  EXPECT_EQ(summary("(x-1)^3/(1-x+floor(x))", 0.5, 1.5), "1:0");
  EXPECT_EQ(summary("floor(3x)+floor(6x)-2.5", 0, 2), "");
  EXPECT_EQ(summary("floor(sin(x))-0.5", 0, 7), "");
  EXPECT_EQ(summary("ceil(x)-x/2-1.25", -5, 5), "1.5:1");
  EXPECT_EQ(summary("atan2(x,-1)-3", -2, 2), "0.142547:1");
  EXPECT_EQ(summary("atan2(x,x)+x", -1, 1), "!0");
  EXPECT_EQ(summary("1/(1.25-max(-x,0)^2)-max(x,0)^2-1", -1, 1), "-0.5:1");
}

TEST(SpecialFunctions, HaveTheirKnownRootsAndPoles) {
  EXPECT_EQ(summary("-j1(x)", 0, 8), "0:1 3.83171:1 7.01559:1");
  EXPECT_EQ(summary("jv(3,x)", -7, 1), "-6.38016:1 0:3");
  EXPECT_EQ(summary("jv(0.5,x)", -1, 4), "0:0 3.14159:1 none(-1,0)");
  EXPECT_EQ(summary("jv(65,x)", -1, 75), "0:65 72.7183:1");
  EXPECT_EQ(summary("jv(-1/3,x)", 0, 3), "1.86635:1 !0");
  EXPECT_EQ(summary("y0(x)", 0, 5), "0.893577:1 3.95768:1 !0");
  EXPECT_EQ(summary("gamma(x)-4", -2.5, 5), "-1.85208:1 -1.24472:1 0.227815:1 3.66403:1 !-2 !-1 !0");
  EXPECT_EQ(summary("gammaln(x)", -2.5, inf), "-2.45702:1 1:1 2:1 !-2 !-1 !0");
  EXPECT_EQ(summary("lambertw(x)-x", -0.3, 1), "0:2");
  EXPECT_EQ(summary("sinc(x)", -1.5, 2), "-1:1 1:1 2:1");
  EXPECT_EQ(summary("erfc(x)-1e-300", -inf, inf), "26.2095:1");
}

TEST(IntervalEnds, MayBeConstantsThatAreNotDoubles) {
  const Expression turn = 2 * Expression::pi();
  EXPECT_EQ(summary("sin(x)", 1, turn), "3.14159:1 6.28319:1");
  EXPECT_EQ(summary("exp(x)-3", 1, log(Expression(3))), "1.09861:1~");
  EXPECT_EQ(summary("sqrt(2pi-x)-1", 0, turn), "5.28319:1");
  EXPECT_EQ(summary("x", turn, 1), "the interval is reversed");
  EXPECT_EQ(summary("x", inf, inf), "the interval has no length");
  EXPECT_EQ(summary("x", 0, Expression::variable()), "an end of the interval depends on the variable");
  EXPECT_EQ(summary("x", 0, sqrt(Expression(-1))), "an end of the interval has no real value");
}

}  // namespace
}  // namespace osculate::test
