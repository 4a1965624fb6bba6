// Contact and joint forces, solved for at the level of accelerations.

#include "core/environment.hpp"
#include "dynamics/solver/constraint_rows.hpp"
#include "dynamics/solver/problem.hpp"

#include <Eigen/SparseCore>

namespace osculate::solver {
namespace {

using namespace detail;

/// The body's acceleration under its own forces and `load`. The gyroscopic torque is included only if the
/// inverse inertia is regular by more than rounding.
Screw acceleration_of(const RigidBody& body, const Screw& load = {}) {
  const auto& [x, y, z] = body.inverse_inertia;
  const double determinant = dot(x, cross(y, z));
  const Vec3 w = body.angular_velocity;
  const Vec3 momentum = determinant > 1e-12 * x.x * y.y * z.z
                            ? times({cross(y, z), cross(z, x), cross(x, y)}, w) * (1 / determinant)
                            : Vec3{};
  return response_of(body, {body.force + load.linear, body.torque + load.angular - cross(w, momentum)});
}

/// Whether no forces in the friction cones keep the normal accelerations non-negative and the joints
/// together, even without complementarity.
///
/// It finds the forces that come nearest, by minimising |W r + q − s| over the normal and joint rows, with
/// slacks s ≥ 0. That is a convex problem with the matrix BᵀB, where B = [W, −I].
bool is_infeasible(const Problem& problem) {
  using Sparse = Eigen::SparseMatrix<double>;
  const auto rows = static_cast<int>(problem.q.size());
  const auto first_unilateral = static_cast<int>(problem.mu.size()) * problem.dimension;
  const int first_bilateral = rows - static_cast<int>(problem.bilateral);
  const auto slacks = static_cast<int>(problem.mu.size() + problem.unilateral);
  const auto counts = [&](int row) { return row >= first_unilateral || row % problem.dimension == 0; };
  // Each row is scaled to its largest entry, so that a light body does not hide a heavy one.
  Eigen::VectorXd scale = Eigen::VectorXd::Zero(rows);
  for (const Entry& entry : problem.W) scale[entry.row] = std::max(scale[entry.row], std::abs(entry.value));
  scale = (scale.array() > 0).select(scale.cwiseInverse(), 1);

  std::vector<Eigen::Triplet<double>> entries;
  for (const Entry& entry : problem.W) {
    const auto column = static_cast<int>(entry.column);
    if (counts(static_cast<int>(entry.row)))
      entries.emplace_back(entry.row, column < first_bilateral ? column : column + slacks,
                           entry.value * scale[entry.row]);
  }
  Eigen::VectorXd q = Eigen::VectorXd::Zero(rows);
  for (int row = 0, slack = first_bilateral; row < rows; ++row) {
    if (!counts(row)) continue;
    q[row] = problem.q[row] * scale[row];
    if (row < first_bilateral) entries.emplace_back(row, slack++, -1.0);
  }
  if (q.isZero(0)) return false;
  q.stableNormalize();
  Sparse b(rows, rows + slacks);
  b.setFromTriplets(entries.begin(), entries.end());

  const Sparse normal = b.transpose() * b;
  const Eigen::VectorXd right = b.transpose() * q;
  Problem nearest{problem.dimension,
                  {},
                  {right.begin(), right.end()},
                  problem.mu,
                  problem.unilateral + static_cast<std::size_t>(slacks),
                  problem.bilateral};
  for (int column = 0; column < normal.outerSize(); ++column) {
    for (Sparse::InnerIterator it(normal, column); it; ++it)
      nearest.W.push_back(
          {static_cast<std::uint32_t>(it.row()), static_cast<std::uint32_t>(column), it.value()});
  }
  const Solution best = solve_unchecked(nearest, {Method::newton, 1e-14, 300}, {}, true);
  const double violation = (b * Eigen::Map<const Eigen::VectorXd>(best.r.data(), b.cols()) + q).norm();
  // With y the violation and g the error of the gradient, any feasible forces would have a norm above about
  // |y|²/|g|. The test asks for 1e10 times the norm that the right-hand side calls for.
  return violation > 1e-9 && violation * violation > 1e10 * best.residual * residual_unit(nearest);
}

}  // namespace

Forces solve_forces(System& system, const ForceOptions& options) {
  const osculate::detail::DefaultEnvironment environment;
  const System copy = checked(system);
  check_non_negative(options.rest_speed, "the rest speed");
  check_non_negative(options.closed_gap, "the closed gap");
  const ConstraintRows rows = build_rows(copy, {options.closed_gap, options.rest_speed});
  Problem problem = assemble_problem(copy, rows);
  bool symmetric = true;
  for (std::size_t i = 0; i < rows.all.size(); ++i) {
    const ConstraintRow& row = rows.all[i];
    problem.q[i] =
        row.rate(acceleration_of(copy.bodies[row.a]), acceleration_of(copy.bodies[row.b])) + row.bias;
    symmetric = symmetric && row.force_direction.linear == row.jacobian.linear;
  }

  Forces forces{.solution = solve_rows(problem, options.solver, warm_start_of(copy, rows),
                                       options.least_norm && symmetric)};
  if (!forces.solution.converged()) {
    // Under a weight beyond what doubles resolve, the forces can seem not to exist. They always do exist when
    // nothing moves.
    const bool moves = std::ranges::any_of(copy.bodies, [](const RigidBody& body) {
      return body.velocity != Vec3{} || body.angular_velocity != Vec3{};
    });
    if (moves && is_infeasible(problem)) forces.outcome = Forces::Outcome::none_exist;
    return forces;
  }
  forces.outcome = Forces::Outcome::found;
  const std::vector<Screw> loads = write_reactions(rows, forces.solution.r, system);
  for (std::size_t i = 0; i < loads.size(); ++i) {
    const Screw acceleration = acceleration_of(copy.bodies[i], loads[i]);
    forces.accelerations.push_back({acceleration.linear, acceleration.angular});
  }
  return forces;
}

}  // namespace osculate::solver
