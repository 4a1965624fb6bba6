// The solution with the least norm, by Tikhonov regularisation and the method of multipliers.
//
// Given a solution r*, fix De Saxcé's terms at their values for r*, which makes the problem convex. The
// solutions with the velocities of r* are then the solutions of that convex problem with W r = W r*. Adding
// εI to W favours those with a smaller norm, but changes the velocities. Each round adds that change back to
// q, which cancels it.

#include "core/environment.hpp"
#include "dynamics/solver/convergence.hpp"
#include "dynamics/solver/problem.hpp"

namespace osculate::solver {
namespace {

/// For each row, the least positive diagonal entry of its island.
std::vector<double> least_diagonals(const Problem& problem) {
  const auto rows = static_cast<std::uint32_t>(problem.q.size());
  const auto dimension = static_cast<std::uint32_t>(problem.dimension);
  detail::DisjointSets islands(rows);
  std::vector<double> diagonal(rows);
  for (std::uint32_t i = 0; i < dimension * problem.mu.size(); ++i)
    islands.union_set(i, i / dimension * dimension);
  for (const Entry& entry : problem.W) {
    if (entry.row == entry.column) diagonal[entry.row] += entry.value;
    if (entry.value != 0) islands.union_set(entry.row, entry.column);
  }
  std::vector<double> least(rows, HUGE_VAL);
  for (std::uint32_t i = 0; i < rows; ++i) {
    if (diagonal[i] > 0) least[islands.find_set(i)] = std::min(least[islands.find_set(i)], diagonal[i]);
  }
  for (std::uint32_t i = 0; i < rows; ++i)
    diagonal[i] = std::isinf(least[islands.find_set(i)]) ? 1 : least[islands.find_set(i)];
  return diagonal;
}

/// The velocities with De Saxcé's term. Any that is at most `noise` becomes 0.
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

Solution minimise_norm(const Problem& problem, const Solution& solution, const Options& options) {
  const detail::Deadline deadline(options.max_seconds);
  const auto newton = [&](double tolerance) {
    return Options{Method::newton, tolerance, 40, std::max(deadline.left(), 0.0)};
  };
  const double rounding = 1e-15 * detail::active_fraction(problem);
  const Solution exact = detail::solve_unchecked(problem, newton(rounding), solution.r);
  const double noise = 100 * (exact.residual + rounding) * detail::residual_unit(problem);
  const std::vector<double> open = open_velocities(problem, exact.u, noise);
  const std::vector<double> diagonals = least_diagonals(problem);

  const std::size_t rows = problem.q.size();
  Problem regularised = problem;
  for (std::uint32_t i = 0; i < rows; ++i) regularised.W.push_back({i, i, 0});
  std::vector<double> pushed(rows);  // W r*.
  for (const Entry& entry : problem.W) pushed[entry.row] += entry.value * exact.r[entry.column];
  std::vector<double> added(rows);
  Solution shortest = exact;
  double epsilon = 1e-4;
  double last_error = HUGE_VAL;
  for (int round = 0; round < 16 && last_error > noise; ++round) {
    for (std::size_t i = 0; i < rows; ++i) {
      regularised.W[problem.W.size() + i].value = epsilon * diagonals[i];
      regularised.q[i] = open[i] - pushed[i] + added[i];
    }
    shortest = detail::evaluate(
        problem, detail::solve_unchecked(regularised, newton(1e-15 * detail::active_fraction(regularised)),
                                         shortest.r, true)
                     .r);
    std::vector<double> velocity_error(rows);
    for (std::size_t i = 0; i < rows; ++i) velocity_error[i] = shortest.u[i] - exact.u[i];
    // An error that falls slowly lies along an eigenvector whose eigenvalue is below ε, so ε must shrink.
    const double shrink = norm_of(velocity_error) > last_error / 20 && epsilon > 1e-11 ? 1e-2 : 1;
    for (std::size_t i = 0; i < rows; ++i) added[i] = shrink * (added[i] + velocity_error[i] + open[i]);
    epsilon *= shrink;
    last_error = norm_of(velocity_error);
  }

  if (!(last_error <= std::max(noise, options.tolerance * detail::residual_unit(problem)))) return solution;
  shortest = detail::solve_unchecked(problem, newton(options.tolerance), shortest.r);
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
    return minimise_norm(problem, solution, options);
  } catch (const Error&) {
    return solution;  // The factors are past their limit.
  }
}

}  // namespace osculate::solver
