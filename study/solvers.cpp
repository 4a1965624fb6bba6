// Runs every method on every scene and mass ratio, with one residual and one budget of time. Writes JSON
// Lines.

#include "mass_ratio_scenes.hpp"

#include <fmt/format.h>
#include <Eigen/Eigenvalues>

#include <chrono>
#include <cstdlib>

namespace osculate::study {
namespace {

using solver::Method;

/// The largest eigenvalue of W over the least that is not a redundancy's, with the diagonal scaled to 1.
double condition_of(const solver::Problem& problem) {
  const auto rows = static_cast<Eigen::Index>(problem.q.size());
  Eigen::MatrixXd w = Eigen::MatrixXd::Zero(rows, rows);
  for (const solver::Entry& entry : problem.W) w(entry.row, entry.column) += entry.value;
  const Eigen::VectorXd scale = w.diagonal().cwiseSqrt().cwiseInverse();
  const Eigen::VectorXd values = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(
                                     scale.asDiagonal() * w * scale.asDiagonal(), Eigen::EigenvaluesOnly)
                                     .eigenvalues();
  const double most = values.maxCoeff();
  return most / (values.array() > 1e-13 * most).select(values, most).minCoeff();
}

void run_methods(const std::string& keys, const solver::Problem& problem, double seconds) {
  for (const Method method : solver::methods()) {
    for (const double relaxation : {0.5, 0.8, 1.0, 1.2, 1.5}) {
      if (method < Method::pgs && relaxation != 1) continue;
      const auto start = std::chrono::steady_clock::now();
      const solver::Solution solution = solve(problem, {method, 1e-8, SIZE_MAX, seconds, relaxation});
      const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
      fmt::print(
          R"({{{},"method":"{}","relaxation":{},"converged":{},"residual":{},"iterations":{},"seconds":{}}})"
          "\n",
          keys, name(method), relaxation, solution.converged(), solution.residual, solution.iterations,
          took.count());
    }
  }
}

}  // namespace
}  // namespace osculate::study

int main(int argc, char** argv) {
  using namespace osculate::study;
  const double seconds = argc == 2 ? std::strtod(argv[1], nullptr) : 0;
  if (!(seconds > 0)) {
    fmt::print(stderr, "usage: osculate_solver_study SECONDS_FOR_EACH_SOLVE\n");
    return 2;
  }
  for (const MassRatioScene& scene : mass_ratio_scenes) {
    for (const double ratio : mass_ratios) {
      for (const double drag : drags) {
        const osculate::solver::Problem problem =
            impulse_problem(scene.build(ratio, drag), {.step = study_step});
        run_methods(fmt::format(R"("scene":"{}","ratio":{},"drag":{},"condition":{})", scene.name, ratio,
                                drag, condition_of(problem)),
                    problem, seconds);
      }
    }
  }
}
