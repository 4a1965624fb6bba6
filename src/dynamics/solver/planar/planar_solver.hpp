#pragma once

#include "dynamics/solver/planar/active_set.hpp"
#include "dynamics/solver/planar/gauss_seidel.hpp"

namespace osculate::solver::detail::planar {

/// So many free bodies are cheap to solve almost exactly.
inline constexpr std::size_t few_bodies = 4;

/// Solves planar constraints by Gauss-Seidel where that converges quickly, and otherwise by the active-set
/// method. It keeps its memory from one solve to the next, but no result depends on that.
class PlanarSolver {
 public:
  Outcome solve(const System& system, Effort effort);

 private:
  /// Sets the velocities that the impulses give.
  void apply_impulses(const System& system) const;

  std::vector<Twist> unforced_;
  std::vector<double> responses_;
  GaussSeidel gauss_seidel_;
  ActiveSetSolver active_set_;
};

}  // namespace osculate::solver::detail::planar
