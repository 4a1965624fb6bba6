#pragma once

#include "cli/commands.hpp"
#include "io/formats/fclib.hpp"

#include <osculate/solver.hpp>

namespace osculate::cli {

struct SolveOptions {
  solver::Options solver;
  bool least_norm = false;
  bool strict = false;  ///< A problem that does not converge makes the exit status 1.
  std::optional<io::TripletRows> triplet_rows;
};

/// Returns the exit status. @throws Error if the file cannot be read.
int run_solve(const Options& options, const SolveOptions& solving);

}  // namespace osculate::cli
