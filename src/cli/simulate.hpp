#pragma once

#include "cli/commands.hpp"

namespace osculate::cli {

struct SimulateOptions {
  double every = 0.1;
  unsigned threads = 1;  ///< With 0, one for each core.
  std::optional<std::string> html;
};

/// Returns the exit status. @throws Error if a file cannot be read or written.
int run_simulate(const Options& options, const SimulateOptions& simulating);

}  // namespace osculate::cli
