#include "dynamics/solver/one_contact.hpp"
#include "dynamics/solver/support.hpp"

#include <osculate/budget.hpp>

#include <Eigen/LU>

#include <random>

namespace osculate::solver::test {
namespace {

/// W = B Bᵀ with a banded B, so that it is sparse, and definite or of lower rank. q is in its range, so that
/// a solution exists.
Problem random_problem(unsigned seed, int dimension, std::size_t contacts, bool redundant) {
  std::mt19937 bits(seed);
  const auto draw = [&] { return static_cast<double>(bits()) / 0x1p31 - 1; };
  Problem problem{dimension, {}, std::vector<double>(contacts * dimension + 5), std::vector<double>(contacts),
                  2,         3};
  for (double& mu : problem.mu) mu = bits() % 5 == 0 ? 0 : 0.5 + draw() / 2;
  const auto rows = static_cast<std::uint32_t>(problem.q.size());
  for (std::uint32_t first = 0; first < rows; first += redundant ? 2 : 1) {
    std::array<double, 5> column{redundant ? 1.0 : 2.0, draw(), draw(), draw(), draw()};
    const double velocity = draw();
    for (std::uint32_t i = 0; i < 5; ++i) {
      problem.q[(first + i) % rows] += column[i] * velocity;
      for (std::uint32_t j = 0; j < 5; ++j)
        problem.W.push_back({(first + i) % rows, (first + j) % rows, column[i] * column[j]});
    }
  }
  return problem;
}

Problem one_contact(std::vector<double> q, double mu) {
  Problem problem{static_cast<int>(q.size()), {}, std::move(q), {mu}};
  for (std::uint32_t i = 0; i < problem.q.size(); ++i) problem.W.push_back({i, i, 2});
  return problem;
}

/// Signorini's and Coulomb's conditions as they are written, with no projection.
testing::AssertionResult obeys_the_laws(const Problem& problem, const Solution& solution) {
  constexpr double slack = 1e-6;
  const auto d = static_cast<std::size_t>(problem.dimension);
  for (std::size_t i = 0; i < problem.q.size();) {
    const double* r = &solution.r[i];
    const double* u = &solution.u[i];
    bool right = i >= problem.q.size() - problem.bilateral ? std::abs(u[0]) < slack
                                                           : std::abs(std::min(r[0], u[0])) < slack;
    if (i < d * problem.mu.size()) {
      const Vec3 friction{r[1], d == 3 ? r[2] : 0};
      const Vec3 slip{u[1], d == 3 ? u[2] : 0};
      const double most = problem.mu[i / d] * r[0];
      right = right && std::sqrt(dot(friction, friction)) < most + slack &&
              std::abs(dot(friction, slip) + most * std::sqrt(dot(slip, slip))) < slack;
    }
    if (!right) return testing::AssertionFailure() << "row " << i;
    i += i < d * problem.mu.size() ? d : 1;
  }
  return testing::AssertionSuccess();
}

class EachMethod : public testing::TestWithParam<Method> {};
INSTANTIATE_TEST_SUITE_P(Solver, EachMethod,
                         testing::Values(Method::automatic, Method::newton, Method::admm, Method::pgs,
                                         Method::nsgs, Method::nsgs_bisection, Method::prox));

TEST_P(EachMethod, OneContactOpensSticksOrSlides) {
  const auto impulse = [](std::vector<double> q) {
    Solution solution = solve(one_contact(std::move(q), 0.5), {GetParam(), 1e-12});
    EXPECT_TRUE(solution.converged());
    solution.r.resize(3);
    return Vec3{solution.r[0], solution.r[1], solution.r[2]};
  };
  EXPECT_TRUE(near(impulse({1, 5, 5}), {}));
  EXPECT_TRUE(near(impulse({-4, 1, -1}), {2, -0.5, 0.5}));
  EXPECT_TRUE(near(impulse({-4, 3, -4}), {2, -0.6, 0.8}));
  EXPECT_TRUE(near(impulse({-4, -9}), {2, 1, 0}));
}

TEST_P(EachMethod, ObeysTheLawsOnRandomProblemsAndKeepsASolution) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    const Problem problem = random_problem(seed, 2 + static_cast<int>(seed % 2), 3 + 3 * seed, false);
    const Solution solution = solve(problem, {.method = GetParam(), .relaxation = seed < 4 ? 1 : 0.8});
    ASSERT_TRUE(solution.converged()) << seed;
    EXPECT_TRUE(obeys_the_laws(problem, solution)) << seed;
    EXPECT_EQ(solution.residual, residual(problem, solution.r));
    EXPECT_EQ(solve(problem, {GetParam(), 2e-8}, solution.r).iterations, 0U);
  }
}

TEST_P(EachMethod, SaysWhenItHasNotConverged) {
  const Problem problem = random_problem(1, 3, 20, true);
  const Solution few = solve(problem, {.method = GetParam(), .max_iterations = 2});
  EXPECT_TRUE(few.stop == Stop::iterations && few.iterations == 2 && few.residual > 1e-8);
  EXPECT_EQ(solve(problem, {.method = GetParam(), .max_seconds = 0}).stop, Stop::time);
  {
    const BudgetScope scope({.deadline = std::chrono::steady_clock::now()});
    EXPECT_EQ(solve(problem, {.method = GetParam()}).stop, Stop::time);
  }
  // Nothing can stop a contact that no impulse moves.
  const Solution none = solve({3, {}, {-1, 0, 0}, {0.5}}, {.method = GetParam(), .max_iterations = 300});
  EXPECT_TRUE(!none.converged() && none.residual > 0.4 && std::isfinite(none.r[0]));
  const Solution wrong_sign =
      solve({2, {{0, 0, -1}, {1, 1, 1}}, {-1, 0}, {0.5}}, {.method = GetParam(), .max_iterations = 300});
  EXPECT_TRUE(!wrong_sign.converged() && std::isfinite(wrong_sign.residual));
}

TEST(Solver, TheResidualIsTheContracts) {
  // u = (-2, 3), so the modified velocity is (-0.5, 3), and (1.5, -3) projects to (2.4, -1.2).
  EXPECT_NEAR(residual(one_contact({-4, 3}, 0.5), std::vector{1.0, 0.0}), std::hypot(1.4, 1.2) / 6, 1e-15);
  EXPECT_EQ(residual({2, {}, {-3, 4}, {}, 1, 1}, {}), 5.0 / 6);
  EXPECT_TRUE(solve({}).converged());
  EXPECT_GT(
      residual({2, {{0, 0, 1}, {0, 1, -1}, {1, 0, -1}, {1, 1, 1}}, {-1, -1}, {}, 2}, std::vector{1e17, 1e17}),
      0.5);
}

TEST(Solver, TheConvexRelaxationLiftsASlidingContactAndSaysSo) {
  const Solution slides = solve(one_contact({-4, 3, -4}, 0.5), {Method::admm_convex});
  EXPECT_EQ(slides.stop, Stop::relaxed);
  EXPECT_NEAR(slides.u[0], 0.5 * std::hypot(slides.u[1], slides.u[2]), 1e-6);
  EXPECT_GT(slides.residual, 0.01);
  EXPECT_TRUE(solve(one_contact({-4, 1, -1}, 0.5), {Method::admm_convex}).converged());
}

TEST(Solver, AutoSolvesRedundantProblems) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Problem problem = random_problem(seed, 2 + static_cast<int>(seed % 2), 5 + seed, true);
    const Solution solution = solve(problem);
    ASSERT_TRUE(solution.converged()) << seed;
    EXPECT_TRUE(obeys_the_laws(problem, solution)) << seed;
  }
}

TEST(Solver, AutoReachesEveryMassRatio) {
  for (const study::MassRatioScene& scene : study::mass_ratio_scenes) {
    for (const double ratio : study::mass_ratios) {
      for (const double drag : study::drags) {
        const Problem problem = impulse_problem(scene.build(ratio, drag), {.step = study::study_step});
        EXPECT_LE(solve(problem).residual, 1e-8) << scene.name << ' ' << ratio << ' ' << drag;
      }
    }
  }
}

TEST(Solver, AToleranceBelowRoundingStallsSoon) {
  const Solution solution = solve(random_problem(3, 3, 10, false), {.tolerance = 0});
  EXPECT_TRUE(solution.stop == Stop::stalled && solution.residual < 1e-14 && solution.iterations < 300)
      << solution.iterations;
}

TEST(Solver, TheExactLocalSolveFindsASlideFromAnyStart) {
  std::mt19937 bits(5);
  const auto draw = [&] { return static_cast<double>(bits()) / 0x1p31 - 1; };
  int slides = 0;
  for (int i = 0; i < 300; ++i) {
    const detail::Matrix<3> b = detail::Matrix<3>::NullaryExpr(draw);
    const detail::Matrix<3> w = b * b.transpose() + 0.01 * detail::Matrix<3>::Identity();
    const detail::Vector<3> q(-1, 3 * draw(), 3 * draw());
    const detail::ContactLaw<3> law{true, {}, 1 + draw()};
    const detail::Vector<3> r =
        detail::solve_contact<3>(w, w.inverse(), q, law.mu, {1, draw(), draw()}, detail::SlipSearch::exact);
    ASSERT_LT(law.natural_map(r, w * r + q).norm(), 1e-9) << i;
    slides += (w * r + q).norm() > 1e-6 ? 1 : 0;
  }
  EXPECT_GT(slides, 100);
}

TEST(Solver, RefusesBadInputAndNamesIt) {
  const auto changed = [](auto change) {
    return [change] {
      Problem problem = one_contact({-1, 0, 0}, 0.5);
      change(problem);
      return solve(problem);
    };
  };
  EXPECT_TRUE(refuses(changed([](Problem& p) { p.q.pop_back(); }),
                      "q has 2 entries, but 1 contacts in dimension 3 need 3"));
  EXPECT_TRUE(refuses(changed([](Problem& p) { p.mu[0] = -1; }), "mu[0] is negative"));
  EXPECT_TRUE(refuses(changed([](Problem& p) { p.q[1] = NAN; }), "q[1] is not finite"));
  EXPECT_TRUE(refuses(changed([](Problem& p) { p.W[2].value = INFINITY; }), "W[2] is not finite"));
  EXPECT_TRUE(refuses(changed([](Problem& p) { p.W[1].column = 3; }), "W[1] is at (1, 3)"));
  EXPECT_TRUE(refuses(changed([](Problem& p) { p.dimension = 4; }), "dimension is 4"));
  EXPECT_TRUE(refuses(changed([](Problem& p) { p.bilateral = SIZE_MAX; }), "limit"));
  EXPECT_TRUE(refuses([] { return solve(one_contact({0, 0}, 0), {}, std::vector{1.0}); }, "r has 1 entries"));
  EXPECT_TRUE(refuses([] { return solve({}, {.relaxation = 2}); }, "relaxation"));
}

}  // namespace
}  // namespace osculate::solver::test
