#include "dynamics/solver/problem.hpp"

#include "core/environment.hpp"
#include "dynamics/solver/contact_law.hpp"

#include <string>

namespace osculate::solver {
namespace detail {
namespace {

using std::to_string;

[[noreturn]] void refuse(std::string_view what, std::size_t index, std::string_view cause) {
  std::string message(what);
  if (index != SIZE_MAX) message.append("[").append(to_string(index)).append("]");
  throw Error(message.append(cause));
}

void check_sizes(const Problem& problem) {
  check_dimension(problem.dimension);
  if (std::max({problem.q.size(), problem.unilateral, problem.bilateral}) > limits::rows)
    throw Error("the problem is beyond the limit of " + to_string(limits::rows) + " rows");
  const std::size_t others = problem.unilateral + problem.bilateral;
  const std::size_t rows = problem.mu.size() * static_cast<std::size_t>(problem.dimension) + others;
  if (problem.q.size() == rows) return;
  throw Error("q has " + to_string(problem.q.size()) + " entries, but " + to_string(problem.mu.size()) +
              " contacts in dimension " + to_string(problem.dimension) +
              (others > 0 ? ", and " + to_string(others) + " other rows," : "") + " need " + to_string(rows));
}

template <int D>
double contacts_error(const Problem& problem, const Solution& solution, bool relaxed) {
  double sum = 0;
  for (std::size_t i = 0; i < problem.mu.size(); ++i)
    sum += ContactLaw<D>{true, {}, problem.mu[i]}
               .natural_map(Vector<D>(&solution.r[D * i]), Vector<D>(&solution.u[D * i]), relaxed)
               .squaredNorm();
  return sum;
}

}  // namespace

void check_dimension(int dimension) {
  if (dimension != 2 && dimension != 3)
    throw Error("the dimension is " + to_string(dimension) + ", not 2 or 3");
}

void check_number(double x, std::string_view what, std::size_t index) {
  if (!(std::abs(x) <= limits::magnitude))
    refuse(what, index, std::isfinite(x) ? " is beyond the limit of 1e100" : " is not finite");
}

void check_non_negative(double x, std::string_view what, std::size_t index) {
  check_number(x, what, index);
  if (x < 0) refuse(what, index, " is negative");
}

void check(const Problem& problem, std::span<const double> r) {
  check_sizes(problem);
  const std::size_t rows = problem.q.size();
  for (std::size_t i = 0; i < rows; ++i) check_number(problem.q[i], "q", i);
  for (std::size_t i = 0; i < problem.mu.size(); ++i) check_non_negative(problem.mu[i], "the friction mu", i);
  for (std::size_t k = 0; k < problem.W.size(); ++k) {
    const Entry& entry = problem.W[k];
    check_number(entry.value, "the entry W", k);
    if (entry.row >= rows || entry.column >= rows)
      refuse("the entry W", k,
             " is at (" + to_string(entry.row) + ", " + to_string(entry.column) + "), but there are " +
                 to_string(rows) + " rows, counted from 0");
  }
  if (!r.empty() && r.size() != rows)
    throw Error("r has " + to_string(r.size()) + " entries, but q has " + to_string(rows));
  for (std::size_t i = 0; i < r.size(); ++i) check_number(r[i], "r", i);
}

void check(const Options& options) {
  check_non_negative(options.tolerance, "the tolerance");
  if (!(options.max_seconds >= 0)) throw Error("the time allowed is negative, or no number");
  if (!(options.relaxation > 0 && options.relaxation < 2))
    throw Error("the relaxation must be above 0 and below 2");
  if (options.method > methods().back()) throw Error("there is no such method");
}

double residual_unit(const Problem& problem) {
  double sum = 0;
  for (const double q : problem.q) sum += q * q;
  return 1 + std::sqrt(sum);
}

double active_fraction(const Problem& problem) {
  const auto dimension = static_cast<std::size_t>(problem.dimension);
  const std::size_t in_contacts = problem.mu.size() * dimension;
  double sum = 0;
  for (std::size_t i = 0; i < problem.q.size(); ++i) {
    const bool is_unilateral = i < in_contacts ? i % dimension == 0 : i < in_contacts + problem.unilateral;
    sum += is_unilateral && problem.q[i] > 0 ? 0 : problem.q[i] * problem.q[i];
  }
  return (1 + std::sqrt(sum)) / residual_unit(problem);
}

Solution evaluate(const Problem& problem, std::vector<double> r, bool relaxed) {
  // q is added last, so that large terms which cancel cannot round it away.
  Solution solution{std::move(r), std::vector<double>(problem.q.size())};
  for (const Entry& entry : problem.W) solution.u[entry.row] += entry.value * solution.r[entry.column];
  for (std::size_t i = 0; i < problem.q.size(); ++i) solution.u[i] += problem.q[i];
  double sum = (problem.dimension == 2 ? contacts_error<2> : contacts_error<3>)(problem, solution, relaxed);
  const std::size_t first_bilateral = problem.q.size() - problem.bilateral;
  for (std::size_t i = first_bilateral - problem.unilateral; i < problem.q.size(); ++i) {
    const double error = i < first_bilateral ? std::min(solution.u[i], solution.r[i]) : solution.u[i];
    sum += error * error;
  }
  solution.residual = std::sqrt(sum) / residual_unit(problem);
  return solution;
}

}  // namespace detail

double residual(const Problem& problem, std::span<const double> r) {
  const osculate::detail::DefaultEnvironment environment;
  detail::check(problem, r);
  std::vector<double> impulses(r.begin(), r.end());
  impulses.resize(problem.q.size());
  return detail::evaluate(problem, std::move(impulses)).residual;
}

std::string_view name(Method method) noexcept {
  constexpr std::array names{"auto", "newton", "admm",           "admm-convex",
                             "pgs",  "nsgs",   "nsgs-bisection", "prox"};
  return static_cast<std::size_t>(method) < names.size() ? names[static_cast<std::size_t>(method)] : "";
}

std::string_view name(Stop stop) noexcept {
  constexpr std::array names{"converged", "iterations", "time", "stalled", "relaxed"};
  return static_cast<std::size_t>(stop) < names.size() ? names[static_cast<std::size_t>(stop)] : "";
}

std::span<const Method> methods() noexcept {
  static constexpr std::array all{Method::automatic,      Method::newton, Method::admm,
                                  Method::admm_convex,    Method::pgs,    Method::nsgs,
                                  Method::nsgs_bisection, Method::prox};
  return all;
}

}  // namespace osculate::solver
