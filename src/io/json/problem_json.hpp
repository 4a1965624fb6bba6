#pragma once

#include "io/text/records.hpp"

#include <osculate/solver.hpp>

namespace osculate::io {

/// A record of `osculate solve`. The solver checks its sizes and numbers.
struct ProblemRecord : RecordInfo {
  solver::Problem problem;
  std::vector<double> guess;
};

[[nodiscard]] ProblemRecord read_problem(const Record& record);

/// Appends the solution as a line of JSON, or as a summary and a table of the rows.
void write_solution(std::string& out, const ProblemRecord& parsed, const solver::Solution& solution,
                    solver::Method method, double seconds, bool as_json);

}  // namespace osculate::io
