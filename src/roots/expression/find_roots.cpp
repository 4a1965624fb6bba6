#include "core/environment.hpp"
#include "roots/expression/root_problem.hpp"

namespace osculate {
namespace {

using namespace detail;

constexpr std::string_view no_value = "the function has no real value";

Roots refusal(Roots::Status status, std::string_view cause, Interval where) {
  return {status, {}, {}, where, std::string(cause) + from_to(where)};
}

/// The lower of the orders on those sides of a root from which the function tends to zero. It is 0 if that
/// order is unknown or not whole.
int multiplicity_of(const Breakpoint& point) {
  if (point.is_singular) return 0;
  const auto [below, above] = point.order;
  const double order = std::isnan(below + above) ? NAN
                       : below == 0              ? above
                       : above == 0              ? below
                                                 : std::min(below, above);
  return order == std::floor(order) && order < 2e9 ? static_cast<int>(order) : 0;
}

/// An upper bound on |f| at a point that was taken for a root without proof.
double bound_at(const Expression& f, ExpressionRoot& at, RootContext& context) {
  const Precision precision = refine_fully(at, context);
  return AnalyticBranch(f).taylor(bracket_of(at), 0, context.budget)[0].magnitude().enclosure().hi;
}

/// Adds what there is to say of point i and of the stretch above it.
void report(const SignTable& table, std::size_t i, const Expression& f, RootProblem& problem, Roots& result) {
  const Breakpoint& point = table.points[i];
  // Past an end of the interval, the function counts as having no value.
  const SignState below = i > 0 ? table.signs[i - 1] : SignState::undefined;
  const SignState above = i < table.signs.size() ? table.signs[i] : SignState::undefined;
  if (point.undefined) {
    const bool is_outside_domain = below == SignState::undefined && above == SignState::undefined;
    // A cut between an undefined stretch and an undecided one is no feature of the function.
    const bool is_cut = !point.is_singular && !is_searched(below) && !is_searched(above);
    if (is_outside_domain && !point.proved) problem.add_stretch(result.undecided, point, point);
    if (!is_outside_domain && !is_cut)
      result.singularities.push_back({problem.bracket(point), point.surely_undefined});
  } else if (point.own_sign == SignState::undecided) {
    problem.add_stretch(result.undecided, point, point);
  } else if (point.is_root()) {
    result.roots.push_back(
        {problem.bracket(point), multiplicity_of(point), sign_of(below), sign_of(above),
         point.proved ? std::nullopt : std::optional(bound_at(f, *point.at, problem.context()))});
  }
  if (i == table.signs.size() || is_searched(above)) return;
  problem.add_stretch(above == SignState::undefined ? result.undefined : result.undecided, point,
                      table.points[i + 1]);
}

Roots solve(const Expression& f, RootProblem& problem) {
  const StepTables tables = problem.tables();
  const SignTable& table = tables.of_first_result();
  for (std::size_t i = 0; i < table.signs.size(); ++i) {
    if (is_nonzero(table.signs[i]) || !is_searched(table.signs[i])) continue;
    return refusal(Roots::Status::zero_function,
                   table.signs[i] == SignState::zero ? "the function is zero everywhere"
                                                     : "the function cannot be told from zero",
                   table.stretch(i, problem.context().budget));
  }

  Roots result{.status = Roots::Status::found,
               .roots = {},
               .singularities = {},
               .where = {},
               .message = {},
               .is_answered = true};
  for (std::size_t i = 0; i < table.points.size(); ++i) report(table, i, f, problem, result);
  if (!result.undefined.empty()) {
    result.status = Roots::Status::domain_error;
    result.where = result.undefined.front();
    result.message = std::string(no_value) + from_to(result.where);
  } else if (!result.undecided.empty()) {
    result.status = Roots::Status::incomplete;
    result.where = result.undecided.front();
    result.message = "there may be more roots" + from_to(result.where);
  }
  return result;
}

/// A search that failed still reports a stretch with no value, if it came to know of one.
Roots solve_or_explain(const Expression& f, RootProblem& problem) {
  Roots result;
  try {
    result = solve(f, problem);
  } catch (const Error& error) {
    result.message = problem.explained(error);
  }
  const std::optional<Interval>& undefined = problem.context().first_undefined;
  if (result.is_answered || !undefined || !reason_to_stop().empty()) return result;
  Roots failed = refusal(Roots::Status::domain_error, no_value, *undefined);
  failed.message += ", and " + result.message;
  return failed;
}

}  // namespace

Roots find_roots(const Expression& f, const IntervalEnd& lo, const IntervalEnd& hi,
                 const RootSettings& settings) {
  const DefaultEnvironment environment;
  try {
    RootProblem problem({&f, 1}, lo, hi, settings);
    return solve_or_explain(f, problem);
  } catch (const Error& error) {
    return {Roots::Status::error, {}, {}, {}, error.what()};
  }
}

Roots find_roots(const Expression& f, Interval interval, const RootSettings& settings) {
  return find_roots(f, interval.lo, interval.hi, settings);
}

}  // namespace osculate
