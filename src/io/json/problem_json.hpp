#pragma once

#include "io/text/records.hpp"

#include <osculate/solver.hpp>

namespace osculate::io {

/// A contact problem as a file gives it. Its sizes and numbers are for the solver to check.
struct PosedProblem : Identity {
  solver::Problem problem;
  std::vector<double> guess;
};

[[nodiscard]] PosedProblem read_problem(const Record& record);

/// A line of JSON, or a summary and a table of the rows.
void write_solution(std::string& out, const PosedProblem& posed, const solver::Solution& solution,
                    solver::Method method, double seconds, bool as_json);

}  // namespace osculate::io
