#pragma once

#include "dynamics/solver/newton.hpp"
#include "dynamics/solver/splitting.hpp"

namespace osculate::solver::detail {

/// Sweeps for as long as their rate promises to finish within `cost` more of them. Nothing if it does not.
template <int D>
std::optional<Stop> sweep_while_fast(const Sweeper<D>& sweeper, Vectors<D>& x, Progress<D>& progress,
                                     double cost) {
  double before = progress.least();
  for (std::size_t sweeps = x.size() == 1 ? 1 : 4;;) {
    if (const std::optional<Stop> stop = progress.stop()) return stop;
    sweeps = std::min(sweeps, progress.left());
    for (std::size_t k = 0; k < sweeps; ++k) sweeper.sweep(x);
    progress.count(sweeps);
    const double error = progress.offer(x);
    if (error <= progress.goal()) return Stop::converged;
    const double rate = std::log(std::exchange(before, error) / error) / static_cast<double>(sweeps);
    const double to_go = rate > 0 ? std::log(error / progress.goal()) / rate : HUGE_VAL;
    const auto done = static_cast<double>(progress.iterations());
    // The first sweeps are cheap beside the alternative, and their rate says little.
    if (!std::isfinite(error) || done > 2 * cost || (done >= cost / 10 && to_go >= cost)) return std::nullopt;
    sweeps = static_cast<std::size_t>(std::min({to_go + 1, 4 + done / 2, 32.0}));
  }
}

template <int D>
Stop run_automatic(const Island<D>& island, Vectors<D> x, Progress<D>& progress, std::size_t newton_steps) {
  const Sweeper<D> sweeper(island, Method::nsgs, 1);
  // In sweeps: the least that Newton's method costs, and then about eight steps with the factors that it
  // would have.
  if (const std::optional<Stop> stop = sweep_while_fast(sweeper, x, progress, 40)) return *stop;
  Newton<D> newton(island);
  if (!newton.plan().feasible)
    return run_splitting(island, {.method = Method::nsgs}, progress.best(), progress);
  const auto blocks = static_cast<double>(island.blocks_off_diagonal() + 8 * island.size());
  if (const std::optional<Stop> stop =
          sweep_while_fast(sweeper, x, progress, 8 * (6 + D * newton.plan().products / blocks)))
    return *stop;
  progress.allow_at_most(newton_steps);
  return newton.run(progress.best(), progress);
}

}  // namespace osculate::solver::detail
