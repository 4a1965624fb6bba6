// Times the automatic method beside Siconos's NSGS and ADMM, to the same residual.

#include "io/json/problem_json.hpp"
#include "timing.hpp"

#include <FrictionContactProblem.h>
#include <Friction_cst.h>
#include <NonSmoothDrivers.h>
#include <NumericsMatrix.h>
#include <SolverOptions.h>
#include <SparseBlockMatrix.h>
#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <numeric>

namespace osculate::benchmark {
namespace {

constexpr double wanted_residual = 1e-8;
constexpr double patience = 5;  // Seconds.

template <class Work>
double seconds_of(Work work) {
  return time_in_turns({work}, 1, 1)[0] / 1e9;
}

/// A problem in Siconos's types, ready for one of its solvers. Its ADMM takes only cones in space, so a
/// planar problem gets a third row that nothing moves.
class Siconos {
 public:
  Siconos(const solver::Problem& problem, bool admm)
      : ours_(problem),
        admm_(admm),
        dimension_(admm ? 3 : problem.dimension),
        q_(problem.mu.size() * dimension_),
        mu_(problem.mu) {
    const int rows = static_cast<int>(q_.size());
    matrix_.reset(NM_create(NM_SPARSE, rows, rows));
    NM_triplet_alloc(matrix_.get(), 0);
    matrix_->matrix2->origin = NSM_TRIPLET;
    for (const solver::Entry& entry : problem.W)
      NM_entry(matrix_.get(), place(entry.row), place(entry.column), entry.value);
    for (int row = 2; dimension_ > problem.dimension && row < rows; row += 3)
      NM_entry(matrix_.get(), row, row, 1);
    for (std::size_t i = 0; i < problem.q.size(); ++i) q_[place(i)] = problem.q[i];
    CSparseMatrix* const columns = NM_csc(matrix_.get());
    if (admm) return;
    SparseBlockStructuredMatrix* const blocks = SBM_new();
    SBM_from_csparse(dimension_, columns, blocks);
    matrix_.reset(NM_new_SBM(rows, rows, blocks));
  }

  /// Returns the residual, by our measure.
  double run(double tolerance, int iterations, bool measure = true) {
    FrictionContactProblem problem{dimension_, static_cast<int>(mu_.size()), matrix_.get(), q_.data(),
                                   mu_.data()};
    SolverOptions* const options = solver_options_create(admm_             ? SICONOS_FRICTION_3D_ADMM
                                                         : dimension_ == 3 ? +SICONOS_FRICTION_3D_NSGS
                                                                           : +SICONOS_FRICTION_2D_NSGS);
    options->dparam[SICONOS_DPARAM_TOL] = tolerance;
    options->iparam[SICONOS_IPARAM_MAX_ITER] = iterations;
    std::vector<double> r(q_.size());
    std::vector<double> u(q_.size());
    (dimension_ == 3 ? fc3d_driver : fc2d_driver)(&problem, r.data(), u.data(), options);
    solver_options_delete(options);
    if (!measure) return 0;
    std::vector<double> own(ours_.q.size());
    for (std::size_t i = 0; i < own.size(); ++i) own[i] = r[place(i)];
    return std::ranges::all_of(own, [](double x) { return std::abs(x) < 1e100; }) ? residual(ours_, own)
                                                                                  : HUGE_VAL;
  }

 private:
  [[nodiscard]] int place(std::size_t row) const {
    return static_cast<int>(row) / ours_.dimension * dimension_ + static_cast<int>(row) % ours_.dimension;
  }

  const solver::Problem& ours_;
  bool admm_;
  int dimension_;
  std::vector<double> q_;
  std::vector<double> mu_;
  std::unique_ptr<NumericsMatrix, NumericsMatrix* (*)(NumericsMatrix*)> matrix_{nullptr, NM_free};
};

/// The run with the fewest iterations, to within a sixteenth, that reaches the residual. Siconos is spared
/// the cost of a stopping rule that is stricter than ours. Nothing if no run within the patience does.
std::function<void()> shortest_run(const std::shared_ptr<Siconos>& peer) {
  constexpr double tolerance = wanted_residual / 1000;
  int enough = 2;
  for (bool reached = false; !reached;) {
    enough *= 2;
    const double seconds = seconds_of([&] { reached = peer->run(tolerance, enough) <= wanted_residual; });
    if (!reached && (seconds > patience || enough > 100'000'000)) return {};
  }
  for (int step = enough / 4, round = 0; round < 4 && step > 0; step /= 2, ++round) {
    if (peer->run(tolerance, enough - step) <= wanted_residual) enough -= step;
  }
  return [peer, enough] { peer->run(tolerance, enough, false); };
}

solver::Problem read_file(const std::filesystem::path& path) {
  std::ifstream file(path);
  io::RecordSplitter splitter;
  splitter.feed(std::string(std::istreambuf_iterator<char>(file), {}));
  splitter.finish();
  const std::optional<io::Record> record = splitter.next();
  if (!record) throw Error(path.string() + " holds no problem");
  const io::ProblemRecord posed = io::read_problem(*record);
  if (!posed.error.empty()) throw Error(posed.error);
  return posed.problem;
}

int run(std::span<char*> files) {
  std::string rows;
  std::vector<double> logs;
  double total = 0;
  bool all_converged = true;
  for (const std::filesystem::path file : files) {
    const solver::Problem problem = read_file(file);
    solver::Solution solution;
    const std::array peers{shortest_run(std::make_shared<Siconos>(problem, false)),
                           shortest_run(std::make_shared<Siconos>(problem, true))};
    const auto or_nothing = [](const std::function<void()>& peer) { return peer ? peer : [] {}; };
    const std::vector<double> ns = time_in_turns(
        {[&] { solution = solver::solve(problem); }, or_nothing(peers[0]), or_nothing(peers[1])}, 1, 5);
    const auto cell = [&](int k) { return peers[k] ? fmt::format("{:.3g}×", ns[k + 1] / ns[0]) : "fails"; };
    rows +=
        fmt::format("| {} | {} | {} | {} | {} |\n", file.stem().string(), problem.mu.size(),
                    solution.converged() ? fmt::format("{:.3g} ms", ns[0] / 1e6) : "fails", cell(0), cell(1));
    if (peers[0] || peers[1])
      logs.push_back(std::log(std::min(peers[0] ? ns[1] : HUGE_VAL, peers[1] ? ns[2] : HUGE_VAL) / ns[0]));
    total += ns[0] / 1e9;
    all_converged = all_converged && solution.converged();
  }
  // At the end, since Siconos writes to standard output too.
  fmt::print(
      "\n| problem | contacts | `auto` | Siconos's NSGS takes | its ADMM takes |\n|---|---|---|---|---|\n{}",
      rows);
  fmt::print(
      "\n`auto` takes {:.2f} s in all. On the {} that Siconos solves, its better method takes {:.1f}× as "
      "long, in the geometric mean.\n",
      total, logs.size(),
      std::exp(std::accumulate(logs.begin(), logs.end(), 0.0) / static_cast<double>(logs.size())));
  return all_converged ? 0 : 1;
}

}  // namespace
}  // namespace osculate::benchmark

int main(int argc, char** argv) {
  try {
    if (argc < 2) throw osculate::Error("usage: osculate_solver_benchmark PROBLEM.json...");
    return osculate::benchmark::run({argv + 1, static_cast<std::size_t>(argc - 1)});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
