#pragma once

#include "cli/commands.hpp"

namespace osculate::cli {

/// The flags of `step` beyond `Options`, whose `file` is the mesh at the start.
struct StepOptions {
  std::string end_file;
  bool allow_crossings = false;
  bool between_components = false;
};

/// Returns the exit status. @throws Error if the files or the mesh are refused.
int run_step(const Options& options, const StepOptions& stepping);

}  // namespace osculate::cli
