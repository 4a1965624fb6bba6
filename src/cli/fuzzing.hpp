#pragma once

#include "testing/fuzzer/campaign.hpp"

#include <osculate/generate_linear.hpp>

namespace osculate::cli {

struct FuzzOptions {
  fuzz::Campaign campaign;
  std::string folder = "faults";
  bool json = false;
};

/// Each returns the exit status. @throws Error if a file cannot be written, or the command cannot start.
int run_generate(const fuzz::CaseRange& range, std::optional<linear::Kind> rows);
int run_fuzz(const FuzzOptions& options);

}  // namespace osculate::cli
