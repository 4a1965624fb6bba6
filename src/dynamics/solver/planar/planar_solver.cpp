#include "dynamics/solver/planar/planar_solver.hpp"

namespace osculate::solver::detail::planar {
namespace {

void hold_to_bounds(std::span<Row> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Row& row = rows[i];
    if (row.friction > 0) {
      row.most = row.friction * rows[i - 1].impulse;
      row.least = -row.most;
    }
    row.impulse = std::clamp(row.impulse, row.least, row.most);
  }
}

/// Without a good warm start, the active-set method costs about as many sweeps as a rough solve may take.
int sweeps_worth_trying(const System& system, Effort effort) {
  if (effort.may_fall_short) return 40;
  return effort.rough_sweeps > 0 ? static_cast<int>(400 * std::sqrt(static_cast<double>(system.free_count)))
                                 : 300;
}

}  // namespace

Outcome PlanarSolver::solve(const System& system, Effort effort) {
  if (system.rows.empty()) return {.is_allowed = true};
  unforced_.assign(system.twists.begin(), system.twists.end());
  responses_.resize(system.rows.size());
  for (std::size_t i = 0; i < system.rows.size(); ++i)
    responses_[i] = system.rows[i].response(system.masses) + system.rows[i].softness;
  hold_to_bounds(system.rows);
  apply_impulses(system);

  Outcome outcome;
  const auto sweep = [&](Effort wanted, int most_sweeps) {
    outcome = gauss_seidel_.solve(system, responses_, wanted, most_sweeps);
    if (!outcome.is_allowed && !effort.may_fall_short) hold_to_bounds(system.rows);
    apply_impulses(system);
    return outcome.is_allowed;
  };
  const bool is_direct = system.free_count <= few_bodies || effort.is_jointed;
  if (!is_direct && (sweep(effort, sweeps_worth_trying(system, effort)) || effort.may_fall_short))
    return outcome;
  if (!active_set_.prepare(system)) {
    sweep({effort.tolerance, 1000}, 100'000);
    return outcome;
  }
  const std::size_t sweeps = outcome.sweeps;
  outcome = active_set_.solve(unforced_, responses_, effort);
  outcome.sweeps += sweeps;
  return outcome;
}

void PlanarSolver::apply_impulses(const System& system) const {
  std::ranges::copy(unforced_, system.twists.begin());
  for (const Row& row : system.rows) {
    if (row.impulse != 0) row.apply(row.impulse, system.masses, system.twists);
  }
}

}  // namespace osculate::solver::detail::planar
