#include "support.hpp"

#include <osculate/impulses.hpp>

namespace osculate::python {

template <>
struct FromPython<solver::RigidBody> : FromNumbers<solver::RigidBody> {};

/// The members of the struct, in order.
template <>
struct FromPython<solver::ContactPoint> {
  using Form = std::tuple<std::uint32_t, std::uint32_t, Vec3, Vec3, double, double, double, double, double,
                          double, Vec3>;
  static solver::ContactPoint make(const Form& given) {
    return std::apply([](const auto&... members) { return solver::ContactPoint{members...}; }, given);
  }
};

/// The same, with the kind as a number.
template <>
struct FromPython<solver::Joint> {
  using Form = std::tuple<std::uint8_t, std::uint32_t, std::uint32_t, Vec3, Vec3, Vec3, Vec3, double, double,
                          double, double, Vec3, Vec3>;
  static solver::Joint make(const Form& given) {
    return std::apply(
        [](std::uint8_t kind, const auto&... members) {
          return solver::Joint{solver::Joint::Kind{kind}, members...};
        },
        given);
  }
};

template <>
struct FromPython<solver::System> {
  using Form = std::tuple<int, std::vector<solver::RigidBody>, std::vector<solver::ContactPoint>,
                          std::vector<solver::Joint>>;
  static solver::System make(Form given) {
    auto& [dimension, bodies, contacts, joints] = given;
    return {dimension, std::move(bodies), std::move(contacts), std::move(joints)};
  }
};

namespace {

template <class Value>
using Flat = nb::ndarray<const Value, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

std::vector<double> copy_of(const Flat<double>& array) { return {array.data(), array.data() + array.size()}; }

/// The rows, columns and values of W; q; mu; the dimension; and the unilateral and bilateral rows.
using PlainProblem = std::tuple<Flat<std::uint32_t>, Flat<std::uint32_t>, Flat<double>, Flat<double>,
                                Flat<double>, int, std::size_t, std::size_t>;
/// The members of `solver::Options`, with the method's name.
using PlainSolverOptions = std::tuple<std::string, double, std::size_t, double, double>;
/// The step, the stabilisation, whether the least norm is wanted, and the closed gap.
using PlainImpulseOptions = std::tuple<double, double, bool, double>;

solver::Problem problem_of(const PlainProblem& given) {
  const auto& [rows, columns, values, q, mu, dimension, unilateral, bilateral] = given;
  if (rows.size() != values.size() || columns.size() != values.size())
    throw Error("W needs as many rows and columns as values");
  solver::Problem problem{
      dimension, std::vector<solver::Entry>(values.size()), copy_of(q), copy_of(mu), unilateral, bilateral};
  for (std::size_t i = 0; i < values.size(); ++i) problem.W[i] = {rows(i), columns(i), values(i)};
  return problem;
}

solver::Options solver_options(const PlainSolverOptions& given) {
  const auto& [word, tolerance, iterations, seconds, relaxation] = given;
  const std::span<const solver::Method> methods = solver::methods();
  const auto method = std::ranges::find(methods, word, [](solver::Method m) { return name(m); });
  if (method == methods.end()) throw Error("there is no method " + word);
  return {*method, tolerance, iterations, seconds, relaxation};
}

solver::ImpulseOptions impulse_options(const PlainImpulseOptions& given, const solver::Options& solving) {
  const auto& [step, stabilisation, shares_load, closed_gap] = given;
  return {step, stabilisation, shares_load, solving, closed_gap};
}

nb::tuple plain_solution(const solver::Solution& found) {
  return nb::make_tuple(found.r, found.u, found.residual, found.iterations, name(found.stop));
}

nb::tuple solve_problem(const PlainProblem& given, const Flat<double>& guess,
                        const PlainSolverOptions& solving, bool shares_load) {
  const solver::Problem problem = problem_of(given);
  const solver::Options options = solver_options(solving);
  return plain_solution(run_interruptibly([&] {
    const solver::Solution first = solve(problem, options, {guess.data(), guess.size()});
    return shares_load ? least_norm(problem, first, options) : first;
  }));
}

/// The system's velocities, and the reactions of its contacts and joints.
nb::tuple plain_outcome(const solver::System& system) {
  nb::list bodies;
  nb::list contacts;
  nb::list joints;
  for (const solver::RigidBody& body : system.bodies)
    bodies.append(nb::make_tuple(plain(body.velocity), plain(body.angular_velocity)));
  for (const solver::ContactPoint& contact : system.contacts) contacts.append(plain(contact.reaction));
  for (const solver::Joint& joint : system.joints)
    joints.append(nb::make_tuple(plain(joint.reaction), plain(joint.moment)));
  return nb::make_tuple(bodies, contacts, joints);
}

nb::tuple impulses_of(solver::System system, const PlainImpulseOptions& given,
                      const PlainSolverOptions& solving) {
  const solver::ImpulseOptions options = impulse_options(given, solver_options(solving));
  const solver::Solution found = run_interruptibly([&] { return apply_impulses(system, options); });
  return nb::make_tuple(plain_outcome(system), plain_solution(found));
}

nb::tuple problem_of_system(const solver::System& system, const PlainImpulseOptions& given) {
  const solver::Problem problem = impulse_problem(system, impulse_options(given, {}));
  std::vector<std::tuple<std::uint32_t, std::uint32_t, double>> entries;
  entries.reserve(problem.W.size());
  for (const solver::Entry& entry : problem.W) entries.emplace_back(entry.row, entry.column, entry.value);
  return nb::make_tuple(entries, problem.q, problem.mu, problem.dimension, problem.unilateral,
                        problem.bilateral);
}

nb::tuple forces_of(solver::System system, double rest_speed, bool shares_load, double closed_gap,
                    const PlainSolverOptions& solving) {
  const solver::ForceOptions options{rest_speed, shares_load, solver_options(solving), closed_gap};
  const solver::Forces found = run_interruptibly([&] { return solve_forces(system, options); });
  return nb::make_tuple(plain_outcome(system), plain_solution(found.solution), plain(found.outcome),
                        array_of<double, solver::Forces::Acceleration>(found.accelerations));
}

nb::tuple rebound_of(solver::System system, std::vector<solver::RigidBody> before, int passes,
                     double threshold) {
  return plain_outcome(run_detached([=, after = std::move(system), earlier = std::move(before)]() mutable {
    rebound(after.bodies, earlier, after.contacts, {passes, threshold});
    return std::move(after);
  }));
}

}  // namespace

void bind_solver(nb::module_& module) {
  module.def("solve", solve_problem)
      .def("residual",
           [](const PlainProblem& given, const Flat<double>& r) {
             return residual(problem_of(given), {r.data(), r.size()});
           })
      .def("apply_impulses", impulses_of)
      .def("impulse_problem", problem_of_system)
      .def("solve_forces", forces_of)
      .def("rebound", rebound_of);
}

}  // namespace osculate::python
