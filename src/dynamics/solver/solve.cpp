// Every method's templates are compiled here, once for each size of block.

#include "core/environment.hpp"
#include "dynamics/solver/admm.hpp"
#include "dynamics/solver/automatic.hpp"
#include "dynamics/solver/problem.hpp"

#include <numeric>

namespace osculate::solver {
namespace detail {
namespace {

constexpr std::size_t most_sweeps = 100'000;
constexpr std::size_t most_admm_steps = 50'000;
constexpr std::size_t most_newton_steps = 10'000;

std::size_t most_iterations(const Options& options) {
  if (options.max_iterations > 0) return options.max_iterations;
  if (options.method == Method::admm || options.method == Method::admm_convex) return most_admm_steps;
  return options.method == Method::newton ? most_newton_steps : most_sweeps;
}

template <int D>
Stop run(const Island<D>& island, const Options& options, const Vectors<D>& x,
         ConvergenceMonitor<D>& monitor) {
  monitor.record(x);
  if (const std::optional<Stop> stop = monitor.stop_reason()) return *stop;
  switch (options.method) {
    case Method::automatic:
      return run_automatic(island, x, monitor,
                           options.max_iterations > 0 ? options.max_iterations : most_newton_steps);
    case Method::newton: return Newton<D>(island).run(x, monitor);
    case Method::admm:
    case Method::admm_convex: return Admm<D>(island, x, monitor.relaxed()).run(monitor);
    default: return run_splitting(island, options, x, monitor);
  }
}

template <int D>
Solution solve_in_blocks(const Problem& problem, const Options& options, std::span<const double> guess,
                         bool relaxed) {
  const Deadline deadline(options.max_seconds);
  Islands<D> islands(problem);
  Vectors<D> all = islands.scaled(guess);
  // The islands are solved from the smallest to the largest. Each gets a share, by its size, of the squared
  // error and of the time that the earlier ones left over. One percent of the tolerance is kept for the
  // rounding in undoing the scaling.
  std::vector<std::size_t> order(islands.count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(islands[i].size(), i); });
  const double whole = 0.99 * options.tolerance * residual_unit(problem);
  double share_left = 1;
  std::size_t blocks_left = all.size();
  std::size_t iterations = 0;
  Stop worst = Stop::converged;
  for (const std::size_t i : order) {
    const Island<D> island = islands[i];
    const auto first = all.begin() + static_cast<std::ptrdiff_t>(islands.first_block(i));
    const double part = static_cast<double>(island.size()) / static_cast<double>(blocks_left);
    const double share = share_left * part;
    blocks_left -= island.size();
    ConvergenceMonitor<D> monitor(island, whole * std::sqrt(share), most_iterations(options),
                                  deadline.part(part), relaxed || options.method == Method::admm_convex);
    const Stop stop =
        run(island, options, {first, first + static_cast<std::ptrdiff_t>(island.size())}, monitor);
    std::ranges::copy(monitor.best(), first);
    share_left -= stop == Stop::converged && whole > 0
                      ? std::min(share, std::pow(monitor.best_error() / whole, 2))
                      : share;
    iterations = std::max(iterations, monitor.iterations());
    if (worst == Stop::converged || stop == Stop::time) worst = stop;
  }

  Solution solution = evaluate(problem, islands.unscaled(all), relaxed);
  solution.iterations = iterations;
  if (worst == Stop::converged) worst = options.method == Method::admm_convex ? Stop::relaxed : Stop::stalled;
  solution.stop = solution.residual <= options.tolerance ? Stop::converged : worst;
  return solution;
}

}  // namespace

Solution solve_unchecked(const Problem& problem, const Options& options, std::span<const double> guess,
                         bool relaxed) {
  return (problem.dimension == 2 ? solve_in_blocks<2> : solve_in_blocks<3>)(problem, options, guess, relaxed);
}

}  // namespace detail

Solution solve(const Problem& problem, const Options& options, std::span<const double> guess) {
  const osculate::detail::DefaultEnvironment environment;
  detail::check(problem, guess);
  detail::check(options);
  return detail::solve_unchecked(problem, options, guess);
}

}  // namespace osculate::solver
