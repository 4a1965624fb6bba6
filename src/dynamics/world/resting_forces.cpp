#include "dynamics/world/resting_forces.hpp"

#include <osculate/solver.hpp>

namespace osculate::world::detail {
namespace {

/// Lists the rows that may share a load in the order of a `solver::Problem`, and sets its counts. Open
/// constraints, springs and motors keep their impulses.
std::vector<std::size_t> order_rows(const Constraints& constraints, std::span<const Row> rows,
                                    const Twists& twists, double slow, solver::Problem& problem) {
  std::vector<std::size_t> order;
  std::vector<std::size_t> unilateral;
  std::vector<std::size_t> bilateral;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    if (!(constraints[i].has_gap() || constraints[i].law == Law::locked) || row.slack(twists) > slow)
      continue;
    if (i + 1 < rows.size() && rows[i + 1].friction > 0) {
      if (std::abs(rows[i + 1].slack(twists)) > slow) continue;
      order.insert(order.end(), {i, i + 1});
      problem.mu.push_back(rows[i + 1].friction);
    } else {
      (constraints[i].has_gap() ? unilateral : bilateral).push_back(i);
    }
  }
  problem.unilateral = unilateral.size();
  problem.bilateral = bilateral.size();
  order.insert(order.end(), unilateral.begin(), unilateral.end());
  order.insert(order.end(), bilateral.begin(), bilateral.end());
  return order;
}

}  // namespace

std::vector<double> resting_impulses(const Island& island, const Constraints& constraints,
                                     std::span<const Row> rows, const Twists& twists) {
  std::vector<double> impulses(rows.size());
  std::ranges::transform(rows, impulses.begin(), &Row::impulse);
  if (island.is_large()) return impulses;
  solver::Problem problem{.dimension = 2};
  const std::vector<std::size_t> order = order_rows(constraints, rows, twists, island.max_depth, problem);
  if (order.size() < 2 || order.size() > 1000) return impulses;

  // The problem is scaled so that its largest impulse and response are 1, and the present impulses solve it.
  double largest = 0;
  double response = 0;
  for (const std::size_t i : order) {
    largest = std::max(largest, std::abs(impulses[i]));
    response = std::max(response, rows[i].response(island.masses));
  }
  if (!(largest > 0)) return impulses;
  solver::Solution known{.stop = solver::Stop::converged};
  problem.q.resize(order.size());
  Twists changes(twists.size());
  for (std::uint32_t column = 0; column < order.size(); ++column) {
    const Row& pushed = rows[order[column]];
    known.r.push_back(pushed.impulse / largest);
    pushed.apply(1 / response, island.masses, changes);
    for (std::uint32_t row = 0; row < order.size(); ++row) {
      const double entry = rows[order[row]].rate(changes);
      if (entry != 0) problem.W.push_back({row, column, entry});
      problem.q[row] -= entry * known.r.back();
    }
    changes[pushed.a] = changes[pushed.b] = {};
  }
  const solver::Solution shared = least_norm(problem, known, {.tolerance = 1e-9, .max_iterations = 100});
  for (std::size_t k = 0; k < order.size(); ++k) impulses[order[k]] = largest * shared.r[k];
  return impulses;
}

}  // namespace osculate::world::detail
