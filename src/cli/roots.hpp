#pragma once

#include "cli/commands.hpp"

#include <array>
#include <vector>

namespace osculate::cli {

/// The flags of the commands that read formulas.
struct FormulaOptions {
  std::optional<std::string> expression;
  std::array<std::string, 2> ends;
  std::string variable;
  std::vector<std::string> parameters;  ///< Each is a name, "=" and a value.
  std::optional<std::string> plot;
};

/// Each returns the exit status. @throws UsageError, or Error if a file cannot be read or written.
int run_roots(const Options& options, const FormulaOptions& formulas);
int run_extrema(const Options& options, const FormulaOptions& formulas);

}  // namespace osculate::cli
