#include "core/budget.hpp"
#include "numeric/dyadic.hpp"
#include "numeric/phase.hpp"
#include "numeric/rounding.hpp"
#include "support.hpp"

#include <cfloat>

namespace osculate::test {
namespace {

using namespace detail;

TEST(Sign, HasNoTolerance) {
  EXPECT_EQ(certified_sign({1e-300, 2}), Sign::positive);
  EXPECT_EQ(certified_sign({-2, -DBL_TRUE_MIN}), Sign::negative);
  EXPECT_EQ(certified_sign({-0.0, 0}), Sign::zero);
  EXPECT_EQ(certified_sign({0, 1e-300}), Sign::unknown);
  EXPECT_EQ(certified_sign({1, NAN}), Sign::unknown);
  EXPECT_EQ(certified_sign({2, 1}), Sign::unknown);
}

TEST(Dyadic, IsExactAcrossTheWholeRangeOfDoubles) {
  EXPECT_EQ(((Dyadic(DBL_MAX) + DBL_TRUE_MIN) - DBL_MAX).nearest(), DBL_TRUE_MIN);
  EXPECT_EQ((Dyadic(0.1) + 0.2 - 0.3).nearest(), 0x1p-55);
  EXPECT_TRUE(Dyadic(DBL_TRUE_MIN) * DBL_TRUE_MIN > 0);
  EXPECT_TRUE(Dyadic(-3) < -2.5 && Dyadic(-0.0) == 0);
}

TEST(Dyadic, RoundsOutwardsAndToNearest) {
  const Dyadic above_one = Dyadic(1) + 0x1p-53 + 0x1p-200;
  EXPECT_EQ(above_one.enclosure(), (Interval{1, 1 + 0x1p-52}));
  EXPECT_EQ((-above_one).enclosure(), (Interval{-1 - 0x1p-52, -1}));
  EXPECT_EQ(above_one.nearest(), 1 + 0x1p-52);
  EXPECT_EQ((Dyadic(1) + 0x1p-53).nearest(), 1);
  EXPECT_EQ(power_of_two(-5000).enclosure(), (Interval{0, DBL_TRUE_MIN}));
  EXPECT_EQ(power_of_two(5000).enclosure(), (Interval{DBL_MAX, infinity}));
}

TEST(Dyadic, DividesAndTakesRootsTowardsZero) {
  const Dyadic third = quotient(1, 3, 5000);
  EXPECT_TRUE(third * 3 < 1 && third * 3 > 1 - power_of_two(-5000));
  const Dyadic root = square_root(2, 5000);
  EXPECT_TRUE(root * root < 2 && root * root > 2 - power_of_two(-4998));
  EXPECT_TRUE(square_root(Dyadic(0.1) * 0.1, 1) == 0.1);
  EXPECT_TRUE(floor(Dyadic(-2.5)) == -3 && floor(Dyadic(2.5)) == 2);
}

TEST(Dyadic, FindsTheSimplestFraction) {
  const Fraction f = simplest_between(-3.14159293, -3.14159291, 10).value();
  EXPECT_TRUE(f.numerator == -355 && f.denominator == 113);
  EXPECT_FALSE(simplest_between(3.14159291, 3.14159293, 6));
  EXPECT_TRUE(simplest_between(-1e-9, 1e-9, 1).value().numerator.is_zero());
}

TEST(Trig, ReducesHugeAnglesExactly) {
  EXPECT_NEAR(turn_by(Dyadic(1e22)).sin, -0.8522008497671888, 6 * roundoff);
  // The double nearest to π falls short of it by this much.
  EXPECT_EQ(exp_i(pi, 200).im.nearest(), 1.2246467991473532e-16);
}

TEST(Trig, KeepsItsIdentitiesAtThousandsOfBits) {
  const Complex product = exp_i(0.7, 4000) * exp_i(12345.25, 4000) - exp_i(Dyadic(0.7) + 12345.25, 4000);
  EXPECT_TRUE(abs(product.re) + abs(product.im) < power_of_two(-3996));
}

TEST(Rounding, TurnsOverflowAndNanIntoNoSign) {
  EXPECT_EQ(strict_sign(around(NAN, 1)), 0);
  EXPECT_EQ(strict_sign(around(infinity, 1)), 0);
  EXPECT_EQ(strict_sign(Interval{1, 2} / Interval{0, 1}), 0);
  EXPECT_TRUE(above(1) > 1 && below(0) < 0);
}

TEST(BudgetMeter, RefusesPastItsLimit) {
  BudgetMeter budget(10);
  budget.spend(10);
  EXPECT_THROW(budget.spend(1), Error);
}

}  // namespace
}  // namespace osculate::test
