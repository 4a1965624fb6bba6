// A contact problem, which is then solved a little.

#include "io/json/problem_json.hpp"
#include "require.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace osculate;
  return for_each_record(data, size, [size](const io::Record& record) {
    const io::ProblemRecord posed = io::read_problem(record);
    if (!posed.error.empty()) return;
    const solver::Method method = solver::methods()[size % solver::methods().size()];
    const solver::Solution solution =
        solve(posed.problem, {.method = method, .max_iterations = 12}, posed.guess);
    require(solution.r.size() == posed.problem.q.size(), "every row has an impulse");
    require(solution.converged() == (solution.residual <= 1e-8), "only the residual decides convergence");
  });
}
