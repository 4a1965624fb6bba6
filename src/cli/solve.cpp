#include "cli/solve.hpp"

#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/stream.hpp"
#include "io/formats/fclib.hpp"
#include "io/json/problem_json.hpp"

#include <fmt/core.h>

#include <chrono>

namespace osculate::cli {
namespace {

struct Problems : RecordCounts {
  bool all_converged = true;
};

solver::Problem read_hdf5(Input& input, const SolveOptions& solving) {
  io::FclibProblem read = io::read_fclib(input.all_bytes(), solving.triplet_rows);
  if (!read.ambiguous_matrix.empty()) {
    warn(
        fmt::format("the file is ambiguous: the triplets of {} fit its shape both ways round, and give two "
                    "different matrices. The rows were taken from i, "
                    "as Siconos writes them. Give --triplet-rows p if the file follows fclib.h, or "
                    "--triplet-rows i to confirm",
                    read.ambiguous_matrix));
  }
  return std::move(read.problem);
}

/// Solves a problem, and writes its solution or its error. `read` is called first, and may fill in the
/// problem.
template <class Read>
void answer_problem(io::ProblemRecord parsed, const Options& options, const SolveOptions& solving,
                    Problems& counts, Read read) {
  std::string text;
  try {
    read(parsed);
    if (parsed.error.empty()) {
      const auto start = std::chrono::steady_clock::now();
      solver::Solution solution = solver::solve(parsed.problem, solving.solver, parsed.guess);
      if (solving.least_norm) solution = solver::least_norm(parsed.problem, solution, solving.solver);
      const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
      io::write_solution(text, parsed, solution, solving.solver.method, took.count(), options.json);
      counts.solve_seconds += took.count();
      if (!solution.converged()) {
        counts.all_converged = false;
        warn(fmt::format("problem {} did not converge ({}): the residual is {:.3g}, and the tolerance {}",
                         parsed.id, name(solution.stop), solution.residual, solving.solver.tolerance));
      }
    }
  } catch (const Error& error) {
    parsed.error = parsed.line == 0 ? error.what() : parsed.message(error.what());
  }
  ++counts.records;
  counts.refuse_if_bad(parsed, options.format(), text);
  write_out(text);
}

}  // namespace

int run_solve(const Options& options, const SolveOptions& solving) {
  Input input(options.file);
  Problems counts;
  if (io::is_hdf5(input.peek(8))) {
    io::ProblemRecord only;
    only.id = std::to_string(1);
    answer_problem(only, options, solving, counts,
                   [&](io::ProblemRecord& parsed) { parsed.problem = read_hdf5(input, solving); });
  } else {
    for (std::vector<io::Record> records; !(records = input.next(1)).empty();)
      answer_problem(io::read_problem(records[0]), options, solving, counts, [](io::ProblemRecord&) {});
  }
  if (counts.records == 0) throw Error("the file holds no problem");
  counts.summarise(options);
  return counts.refused == 0 && (counts.all_converged || !solving.strict) ? exit_done : exit_refused;
}

}  // namespace osculate::cli
