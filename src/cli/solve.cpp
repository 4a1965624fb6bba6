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

struct Problems : Counted {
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

/// Writes the solution, or the refusal. `read` may fill in the problem first.
template <class Read>
void answer_problem(io::PosedProblem posed, const Options& options, const SolveOptions& solving,
                    Problems& counted, Read read) {
  std::string text;
  try {
    read(posed);
    if (posed.error.empty()) {
      const auto start = std::chrono::steady_clock::now();
      solver::Solution solution = solver::solve(posed.problem, solving.solver, posed.guess);
      if (solving.least_norm) solution = solver::least_norm(posed.problem, solution, solving.solver);
      const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
      io::write_solution(text, posed, solution, solving.solver.method, took.count(), options.json);
      counted.solve_seconds += took.count();
      if (!solution.converged()) {
        counted.all_converged = false;
        warn(fmt::format("problem {} did not converge ({}): the residual is {:.3g}, and the tolerance {}",
                         posed.id, name(solution.stop), solution.residual, solving.solver.tolerance));
      }
    }
  } catch (const Error& error) {
    posed.error = posed.line == 0 ? error.what() : posed.message(error.what());
  }
  ++counted.records;
  counted.refuse_if_bad(posed, options.format(), text);
  write_out(text);
}

}  // namespace

int run_solve(const Options& options, const SolveOptions& solving) {
  Input input(options.file);
  Problems counted;
  if (io::is_hdf5(input.peek(8))) {
    io::PosedProblem only;
    only.id = std::to_string(1);
    answer_problem(only, options, solving, counted,
                   [&](io::PosedProblem& posed) { posed.problem = read_hdf5(input, solving); });
  } else {
    for (std::vector<io::Record> records; !(records = input.next(1)).empty();)
      answer_problem(io::read_problem(records[0]), options, solving, counted, [](io::PosedProblem&) {});
  }
  if (counted.records == 0) throw Error("the file holds no problem");
  counted.summarise(options);
  return counted.refused == 0 && (counted.all_converged || !solving.strict) ? exit_done : exit_refused;
}

}  // namespace osculate::cli
