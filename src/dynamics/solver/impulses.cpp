// Contact and joint impulses, solved for at the level of velocities.

#include "core/environment.hpp"
#include "dynamics/solver/constraint_rows.hpp"
#include "dynamics/solver/problem.hpp"

namespace osculate::solver {
namespace {

using namespace detail;

/// The velocities after a step with the body's own forces and an impulse.
Screw velocities_after(const RigidBody& body, double step, const Screw& impulse = {}) {
  const Screw change =
      response_of(body, {step * body.force + impulse.linear, step * body.torque + impulse.angular});
  return {body.velocity + change.linear, body.angular_velocity + change.angular};
}

/// A checked copy of a system, with its constraint rows and the contact problem that they give.
struct Assembly {
  Assembly(const System& given, const ImpulseOptions& options) : system(checked(given)) {
    const double h = options.step;
    check_non_negative(h, "the step");
    check_non_negative(options.closed_gap, "the closed gap");
    if (!(options.stabilisation >= 0 && options.stabilisation <= 1))
      throw Error("the stabilisation must be from 0 to 1");
    rows = build_rows(system, {.widest_gap = h > 0 ? HUGE_VAL : options.closed_gap});
    problem = assemble_problem(system, rows);
    for (std::uint32_t i = 0; i < rows.all.size(); ++i) {
      const ConstraintRow& row = rows.all[i];
      const RigidBody& a = system.bodies[row.a];
      const RigidBody& b = system.bodies[row.b];
      const bool open = row.error > options.closed_gap && i < rows.all.size() - rows.bilateral;
      problem.q[i] = row.rate(velocities_after(a, h), velocities_after(b, h));
      if (!open) problem.q[i] += row.restitution * row.rate(velocities_of(a), velocities_of(b));
      if (h == 0) continue;
      // A compliant row is a spring, integrated implicitly. Such a row and an open gap use their whole error,
      // while a violated rigid row corrects only the `stabilisation` fraction of it.
      const bool whole = row.compliance > 0 || open;
      if (whole || row.error < 0 || i >= rows.all.size() - rows.bilateral)
        problem.q[i] += std::min((whole ? 1 : options.stabilisation) * row.error / h, limits::magnitude / 2);
      if (row.compliance > 0) problem.W.push_back({i, i, row.compliance / h / h});
    }
  }

  System system;
  ConstraintRows rows;
  Problem problem;
};

}  // namespace

Problem impulse_problem(const System& system, const ImpulseOptions& options) {
  const osculate::detail::DefaultEnvironment environment;
  return Assembly(system, options).problem;
}

Solution apply_impulses(System& system, const ImpulseOptions& options) {
  const osculate::detail::DefaultEnvironment environment;
  const Assembly assembly(system, options);
  Solution solution = solve_rows(assembly.problem, options.solver,
                                 warm_start_of(assembly.system, assembly.rows), options.least_norm);
  const std::vector<Screw> impulses = write_reactions(assembly.rows, solution.r, system);
  for (std::size_t i = 0; i < impulses.size(); ++i) {
    const Screw velocities = velocities_after(assembly.system.bodies[i], options.step, impulses[i]);
    solver::RigidBody& body = system.bodies[i];
    const bool planar = system.dimension == 2;
    body.velocity = {velocities.linear.x, velocities.linear.y,
                     planar ? body.velocity.z : velocities.linear.z};
    body.angular_velocity = planar
                                ? Vec3{body.angular_velocity.x, body.angular_velocity.y, velocities.angular.z}
                                : velocities.angular;
  }
  return solution;
}

}  // namespace osculate::solver
