#include "support.hpp"

#include <osculate/chebyshev_function.hpp>

namespace osculate::test {
namespace {

using Function = ChebyshevFunction<double>;

/// Each root is given with its multiplicity.
testing::AssertionResult has_roots(const Function& f, const std::vector<std::pair<double, int>>& want,
                                   double within = 1e-12) {
  const Function::Roots got = f.roots();
  bool same = got.resolved && got.roots.size() == want.size();
  testing::Message text;
  for (std::size_t i = 0; i < got.roots.size(); ++i) {
    text << ' ' << got.roots[i].x << " (" << got.roots[i].multiplicity << ')';
    same = same && std::abs(got.roots[i].x - want[i].first) <= within &&
           got.roots[i].multiplicity == want[i].second;
  }
  return same ? testing::AssertionSuccess()
              : testing::AssertionFailure() << (got.resolved ? "found" : "unresolved") << text;
}

TEST(ChebyshevFunction, HasValuesDerivativesAndIntegrals) {
  const ChebyshevFunction f([](double x) { return std::exp(x) * std::sin(5 * x); }, 0, 2);
  EXPECT_TRUE(f.resolved() && f.pieces().size() == 1 && f.pieces()[0].coefficients.size() < 30);
  EXPECT_NEAR(f(0.7), std::exp(0.7) * std::sin(3.5), 1e-14);
  EXPECT_NEAR(f.derivative()(0), 5, 1e-11);
  const auto integral = [](double x) {
    return (std::exp(x) * (std::sin(5 * x) - 5 * std::cos(5 * x)) + 5) / 26;
  };
  EXPECT_NEAR(f.antiderivative()(1.3), integral(1.3), 1e-14);
  EXPECT_NEAR(f.integral(), integral(2), 1e-14);
  EXPECT_THROW(static_cast<void>(f(2.1)), Error);
  EXPECT_THROW(Function(f, 1, 1), Error);
}

TEST(ChebyshevFunction, IsNotFooledByItsOwnGrid) {
  const Function f([](double x) { return std::cos(64 * std::acos(x)); }, -1, 1);
  EXPECT_NEAR(f(0.3), std::cos(64 * std::acos(0.3)), 1e-12);
  EXPECT_EQ(f.roots().roots.size(), 64U);
}

TEST(ChebyshevFunction, SplitsAtKinksAndJumps) {
  const Function kink([](double x) { return std::abs(x - 0.3); }, -1, 1);
  EXPECT_EQ(kink.pieces().size(), 2U);
  EXPECT_NEAR(kink.integral(), 1.09, 1e-14);
  EXPECT_TRUE(has_roots(kink, {{0.3, 1}}));
  const Function jump([](double x) { return x < 0.3 ? -1 : std::exp(x); }, -1, 1);
  EXPECT_EQ(jump.pieces().size(), 2U);
  EXPECT_TRUE(has_roots(jump, {}));
  EXPECT_TRUE(has_roots(Function([](double x) { return std::abs(std::sin(x)); }, 0, 7),
                        {{0, 1}, {pi, 1}, {2 * pi, 1}}));
  EXPECT_TRUE(has_roots(Function([](double x) { return 0.5 - std::abs(x - 0.5); }, 0, 1), {{0, 1}, {1, 1}}));
}

TEST(ChebyshevFunction, KeepsItsDigitsWhereTheScaleVaries) {
  const Function f([](double x) { return std::exp(x) - std::exp(-400); }, -450, -350);
  EXPECT_TRUE(has_roots(f, {{-400, 1}}, 1e-9));
  EXPECT_TRUE(has_roots(Function([](double x) { return x * x * x * x - 1; }, 0, 1e4), {{1, 1}}, 1e-9));
  const Function bell([](double x) { return std::exp(-x * x); }, -20, 20);
  EXPECT_NEAR(bell(15) / std::exp(-225), 1, 1e-8);
  EXPECT_TRUE(has_roots(bell, {}));
}

TEST(ChebyshevFunction, FindsMultipleRootsOnce) {
  EXPECT_TRUE(has_roots(Function([](double x) { return 1 + std::sin(x); }, 0, 12),
                        {{1.5 * pi, 2}, {3.5 * pi, 2}}, 1e-9));
  EXPECT_TRUE(has_roots(Function([](double x) { return std::sin(x) - x; }, -1, 2), {{0, 3}}, 1e-7));
  EXPECT_TRUE(has_roots(Function([](double x) { return std::pow(x * x - 2, 2); }, -2, 2),
                        {{-std::sqrt(2), 2}, {std::sqrt(2), 2}}, 1e-9));
  EXPECT_TRUE(has_roots(Function([](double x) { return 1 + std::sin(x) + 1e-12; }, 0, 12), {}));
  EXPECT_TRUE(has_roots(
      Function([](double x) { return 2 * std::pow(x + 0.5, 2) * std::pow(x, 2) * (x - 0.25); }, -1.125, 1),
      {{-0.5, 2}, {0, 2}, {0.25, 1}}, 1e-9));
  const Function many([](double x) { return 1 + std::sin(300 * x); }, 0, 1);
  EXPECT_EQ(std::ranges::count(many.roots().roots, 2, &Function::Root::multiplicity), 47);
}

TEST(ChebyshevFunction, FindsThousandsOfRoots) {
  std::vector<std::pair<double, int>> want(3184);
  for (std::size_t k = 0; k < want.size(); ++k) want[k] = {static_cast<double>(k) * pi / 10'000, 1};
  EXPECT_TRUE(has_roots(Function([](double x) { return std::sin(10'000 * x); }, 0, 1), want));
}

TEST(ChebyshevFunction, ListsTheExtremaInOrder) {
  const std::vector<Function::Extremum> got =
      Function([](double x) { return std::abs(std::sin(x)); }, 1, 6).extrema().extrema;
  const std::vector<double> want{1, pi / 2, pi, 1.5 * pi, 6};
  ASSERT_EQ(got.size(), want.size());
  for (std::size_t i = 0; i < got.size(); ++i) {
    EXPECT_NEAR(got[i].x, want[i], 1e-10);
    EXPECT_NEAR(got[i].value, std::abs(std::sin(want[i])), 1e-13);
    EXPECT_EQ(got[i].is_maximum, i % 2 == 1);
  }
  EXPECT_EQ(Function([](double x) { return x * x * x; }, -1, 1).extrema().extrema.size(), 2U);
}

TEST(ChebyshevFunction, SaysWhatItCouldNotResolve) {
  static_assert(!Function::Roots::proved);
  const Function pole([](double x) { return std::tan(x); }, 1, 4);
  EXPECT_FALSE(pole.resolved() || pole.roots().resolved);
  ASSERT_EQ(pole.roots().roots.size(), 1U);
  EXPECT_NEAR(pole.roots().roots[0].x, pi, 1e-12);
  EXPECT_FALSE(Function([](double x) { return 1 / x; }, -1, 1).resolved());
  const Function half([](double x) { return std::log(x); }, -1, 2);
  EXPECT_TRUE(!half.resolved() && !half.extrema().resolved && std::isnan(half.derivative()(-0.5)));
  EXPECT_FALSE(Function([](double) { return NAN; }, 0, 1).resolved());
  const Function endless([](double x) { return std::sin(1e9 * x); }, 0, 1, 50);
  EXPECT_TRUE(!endless.resolved() && endless.pieces().size() <= 51);
  const Function zero([](double) { return 0; }, 0, 1);
  EXPECT_TRUE(zero.resolved() && !zero.roots().resolved);
}

}  // namespace
}  // namespace osculate::test
