#include "support.hpp"

namespace osculate::test {
namespace {

/// cos(rate t) + lift, written as a user would.
class Cosine final : public SmoothFunction {
 public:
  Cosine(double rate, double lift) : rate_(rate), lift_(lift) {}

  [[nodiscard]] Interval derivative(int order, double t) const override {
    const double size = std::pow(rate_, order);
    const double value = size * std::cos(rate_ * t + order * pi / 2) + (order == 0 ? lift_ : 0);
    const double error = 1e-15 * size * (2 + order + std::abs(rate_ * t));
    return {value - error, value + error};
  }

  [[nodiscard]] double bound(int order, Interval /*span*/) const override {
    return 1.001 * std::pow(rate_, order) + (order == 0 ? std::abs(lift_) : 0);
  }

 private:
  double rate_;
  double lift_;
};

TEST(Interpolate, GivesTheBesselCoefficientsOfACosine) {
  const Interpolant p = interpolate(Cosine(1, 0), {-1, 1}, 16);
  EXPECT_NEAR(p.coefficients[0], 0.7651976865579666, 1e-15);
  EXPECT_NEAR(p.coefficients[1], 0, 1e-15);
  EXPECT_NEAR(p.coefficients[2], -2 * 0.11490348493190048, 1e-15);
  EXPECT_LT(p.error, 1e-12);
  EXPECT_EQ(sign_on_domain(p), Sign::positive);
}

TEST(Interpolate, IsNotFooledByAFunctionThatLooksConstantAtTheNodes) {
  // Both nodes of degree 1 fall on crests.
  const Interpolant p = interpolate(Cosine(2 * pi * std::sqrt(2), 0), {-1, 1}, 1);
  EXPECT_NEAR(p.coefficients[0], 1, 1e-12);
  EXPECT_GE(p.error, 2);
  EXPECT_EQ(sign_on_domain(p), Sign::unknown);
}

TEST(Interpolate, RefusesBadArguments) {
  EXPECT_THROW((void)interpolate(Cosine(1, 0), {1, 0}, 4), Error);
  EXPECT_THROW((void)interpolate(Cosine(1, 0), {0, NAN}, 4), Error);
  EXPECT_THROW((void)interpolate(Cosine(1, 0), {0, 1}, 129), Error);
}

TEST(Colleague, FindsRealAndComplexRoots) {
  const auto of_t5 = colleague_eigenvalues(std::vector<double>{0, 0, 0, 0, 0, 1, 1e-30});
  ASSERT_EQ(of_t5.size(), 5U);
  for (int k = 0; k < 5; ++k) EXPECT_LT(std::abs(of_t5[k] + std::cos(pi * (k + 0.5) / 5)), 1e-14);
  const auto of_square_plus_one = colleague_eigenvalues(std::vector<double>{1.5, 0, 0.5});
  ASSERT_EQ(of_square_plus_one.size(), 2U);
  EXPECT_NEAR(std::abs(of_square_plus_one[0].imag()), 1, 1e-14);
  EXPECT_EQ(colleague_eigenvalues(std::vector<double>{1, 2}).at(0), -0.5);
  EXPECT_TRUE(colleague_eigenvalues(std::vector<double>{0, 0}).empty());
}

TEST(Polish, NarrowsToTheNoise) {
  const Interval x = polish(Cosine(1, 0), {0, 3});
  EXPECT_TRUE(holds(x, pi / 2));
  EXPECT_LT(x.hi - x.lo, 1e-13);
}

TEST(Polish, BisectsWhereNewtonWouldLeave) {
  // The slope at the middle is zero, and three roots are in the bracket.
  const Interval x = polish(Cosine(1, -0.5), {-2, 2 + 4 * pi - 2.5});
  EXPECT_NEAR(std::cos(x.lo), 0.5, 1e-12);
  EXPECT_THROW((void)polish(Cosine(1, 0), {0, 1}), Error);
}

TEST(Isolate, ProvesEveryRootOfAFastWave) {
  const std::vector<RootBracket> roots = isolate_roots(Cosine(1000, 0), {0, 1});
  ASSERT_EQ(roots.size(), 318U);
  for (std::size_t k = 0; k < roots.size(); ++k) {
    EXPECT_TRUE(roots[k].simple);
    EXPECT_TRUE(holds(roots[k].x, (static_cast<double>(k) + 0.5) * pi / 1000));
    EXPECT_EQ(roots[k].after, k % 2 == 0 ? Sign::negative : Sign::positive);
  }
}

TEST(Isolate, KeepsADoubleRootThatChangesNoSign) {
  const std::vector<RootBracket> roots = isolate_roots(Cosine(1, 1), {0, 5});
  ASSERT_EQ(roots.size(), 1U);
  EXPECT_FALSE(roots[0].simple);
  EXPECT_TRUE(holds(roots[0].x, pi));
  EXPECT_LT(roots[0].x.hi - roots[0].x.lo, 1e-5);
  EXPECT_TRUE(roots[0].before == Sign::positive && roots[0].after == Sign::positive);
}

TEST(Isolate, TellsANearMissFromANarrowDip) {
  EXPECT_TRUE(isolate_roots(Cosine(1, 1 + 1e-11), {0, 5}).empty());
  const std::vector<RootBracket> roots = isolate_roots(Cosine(1, 1 - 1e-11), {0, 5});
  ASSERT_EQ(roots.size(), 2U);
  EXPECT_TRUE(roots[0].simple && roots[1].simple);
}

TEST(Isolate, LeavesTheZeroFunctionUndecided) {
  const std::vector<RootBracket> roots = isolate_roots(Cosine(0, -1), {0, 5});
  ASSERT_EQ(roots.size(), 1U);
  EXPECT_EQ(roots[0].x, (Interval{0, 5}));
  EXPECT_FALSE(roots[0].simple);
}

}  // namespace
}  // namespace osculate::test
