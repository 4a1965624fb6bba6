#pragma once

// The default method: block Gauss-Seidel while it converges quickly, and then Newton's method.

#include "dynamics/solver/newton.hpp"
#include "dynamics/solver/splitting.hpp"

namespace osculate::solver::detail {

/// Runs Gauss-Seidel sweeps while their rate of convergence promises to finish within `cost` more sweeps.
/// Returns nothing if another method should take over.
template <int D>
std::optional<Stop> sweep_while_fast(const GaussSeidel<D>& gauss_seidel, Vectors<D>& x,
                                     ConvergenceMonitor<D>& monitor, double cost) {
  double before = monitor.best_error();
  for (std::size_t sweeps = x.size() == 1 ? 1 : 4;;) {
    if (const std::optional<Stop> stop = monitor.stop_reason()) return stop;
    sweeps = std::min(sweeps, monitor.iterations_left());
    for (std::size_t k = 0; k < sweeps; ++k) gauss_seidel.sweep(x);
    monitor.add_iterations(sweeps);
    const double error = monitor.record(x);
    if (error <= monitor.tolerance()) return Stop::converged;
    const double rate = std::log(std::exchange(before, error) / error) / static_cast<double>(sweeps);
    const double to_go = rate > 0 ? std::log(error / monitor.tolerance()) / rate : HUGE_VAL;
    const auto done = static_cast<double>(monitor.iterations());
    // The first sweeps are cheap compared with Newton's method and their rate says little, so they always
    // run.
    if (!std::isfinite(error) || done > 2 * cost || (done >= cost / 10 && to_go >= cost)) return std::nullopt;
    sweeps = static_cast<std::size_t>(std::min({to_go + 1, 4 + done / 2, 32.0}));
  }
}

template <int D>
Stop run_automatic(const Island<D>& island, Vectors<D> x, ConvergenceMonitor<D>& monitor,
                   std::size_t newton_steps) {
  const GaussSeidel<D> gauss_seidel(island, Method::nsgs, 1);
  // Costs are counted in sweeps. Newton's method costs at least 40 of them. Once the pattern of its factors
  // is known, the estimate becomes the cost of about eight Newton steps.
  if (const std::optional<Stop> stop = sweep_while_fast(gauss_seidel, x, monitor, 40)) return *stop;
  Newton<D> newton(island);
  if (!newton.symbolic().feasible)
    return run_splitting(island, {.method = Method::nsgs}, monitor.best(), monitor);
  const auto blocks = static_cast<double>(island.blocks_off_diagonal() + 8 * island.size());
  if (const std::optional<Stop> stop =
          sweep_while_fast(gauss_seidel, x, monitor, 8 * (6 + D * newton.symbolic().products / blocks)))
    return *stop;
  monitor.allow_at_most(newton_steps);
  return newton.run(monitor.best(), monitor);
}

}  // namespace osculate::solver::detail
