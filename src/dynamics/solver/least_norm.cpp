// All solutions with the velocities of r* are the r with W r = W r* that solve the convex problem whose De
// Saxcé terms are fixed at those of r*. Adding εI to W prefers the shorter of them. Adding each round's miss
// back to q, as in the method of multipliers, then takes out what ε changed.

#include "core/environment.hpp"
#include "dynamics/solver/problem.hpp"
#include "dynamics/solver/progress.hpp"

namespace osculate::solver {
namespace {

/// For each row, the least positive diagonal entry of its island.
std::vector<double> least_diagonals(const Problem& problem) {
  const auto rows = static_cast<std::uint32_t>(problem.q.size());
  const auto dimension = static_cast<std::uint32_t>(problem.dimension);
  detail::Sets islands(rows);
  std::vector<double> diagonal(rows);
  for (std::uint32_t i = 0; i < dimension * problem.mu.size(); ++i)
    islands.join(i, i / dimension * dimension);
  for (const Entry& entry : problem.W) {
    if (entry.row == entry.column) diagonal[entry.row] += entry.value;
    if (entry.value != 0) islands.join(entry.row, entry.column);
  }
  std::vector<double> least(rows, HUGE_VAL);
  for (std::uint32_t i = 0; i < rows; ++i) {
    if (diagonal[i] > 0) least[islands.find(i)] = std::min(least[islands.find(i)], diagonal[i]);
  }
  for (std::uint32_t i = 0; i < rows; ++i)
    diagonal[i] = std::isinf(least[islands.find(i)]) ? 1 : least[islands.find(i)];
  return diagonal;
}

/// The velocities with De Saxcé's term, and 0 where they are no more than `noise`.
std::vector<double> open_velocities(const Problem& problem, std::vector<double> u, double noise) {
  const auto dimension = static_cast<std::size_t>(problem.dimension);
  for (std::size_t i = 0; i < problem.mu.size(); ++i) {
    const std::span own(&u[i * dimension], dimension);
    const double slip = std::hypot(own[1], dimension == 3 ? own[2] : 0);
    if (slip <= noise) std::ranges::fill(own.subspan(1), 0);
    own[0] = (own[0] <= noise ? 0 : own[0]) + (slip <= noise ? 0 : problem.mu[i] * slip);
  }
  for (std::size_t i = problem.mu.size() * dimension; i < u.size(); ++i) {
    if (u[i] <= noise || i >= u.size() - problem.bilateral) u[i] = 0;
  }
  return u;
}

double norm_of(const std::vector<double>& v) {
  return Eigen::Map<const Eigen::VectorXd>(v.data(), static_cast<Eigen::Index>(v.size())).norm();
}

Solution shorten(const Problem& problem, const Solution& solution, const Options& options) {
  const detail::Deadline deadline(options.max_seconds);
  const auto newton = [&](double tolerance) {
    return Options{Method::newton, tolerance, 40, std::max(deadline.left(), 0.0)};
  };
  const double rounding = 1e-15 * detail::driving_share(problem);
  const Solution exact = detail::solve_valid(problem, newton(rounding), solution.r);
  const double noise = 100 * (exact.residual + rounding) * detail::residual_unit(problem);
  const std::vector<double> open = open_velocities(problem, exact.u, noise);
  const std::vector<double> diagonals = least_diagonals(problem);

  const std::size_t rows = problem.q.size();
  Problem softened = problem;
  for (std::uint32_t i = 0; i < rows; ++i) softened.W.push_back({i, i, 0});
  std::vector<double> pushed(rows);  // W r*.
  for (const Entry& entry : problem.W) pushed[entry.row] += entry.value * exact.r[entry.column];
  std::vector<double> added(rows);
  Solution shortest = exact;
  double epsilon = 1e-4;
  double last_miss = HUGE_VAL;
  for (int round = 0; round < 16 && last_miss > noise; ++round) {
    for (std::size_t i = 0; i < rows; ++i) {
      softened.W[problem.W.size() + i].value = epsilon * diagonals[i];
      softened.q[i] = open[i] - pushed[i] + added[i];
    }
    shortest = detail::measure(
        problem,
        detail::solve_valid(softened, newton(1e-15 * detail::driving_share(softened)), shortest.r, true).r);
    std::vector<double> miss(rows);
    for (std::size_t i = 0; i < rows; ++i) miss[i] = shortest.u[i] - exact.u[i];
    // A miss that falls slowly is along an eigenvalue below ε.
    const double shrink = norm_of(miss) > last_miss / 20 && epsilon > 1e-11 ? 1e-2 : 1;
    for (std::size_t i = 0; i < rows; ++i) added[i] = shrink * (added[i] + miss[i] + open[i]);
    epsilon *= shrink;
    last_miss = norm_of(miss);
  }

  if (!(last_miss <= std::max(noise, options.tolerance * detail::residual_unit(problem)))) return solution;
  shortest = detail::solve_valid(problem, newton(options.tolerance), shortest.r);
  shortest.iterations = solution.iterations;
  return shortest.converged() && norm_of(shortest.r) <= norm_of(solution.r) ? shortest : solution;
}

}  // namespace

Solution least_norm(const Problem& problem, const Solution& solution, const Options& options) {
  const osculate::detail::DefaultEnvironment environment;
  detail::check(problem, {});
  detail::check(options);
  if (!solution.converged() || solution.r.empty()) return solution;
  if (solution.r.size() != problem.q.size()) throw Error("the solution is not one of this problem");
  try {
    return shorten(problem, solution, options);
  } catch (const Error&) {
    return solution;  // The factors are past their limit.
  }
}

}  // namespace osculate::solver
