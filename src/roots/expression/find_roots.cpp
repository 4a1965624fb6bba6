#include "core/environment.hpp"
#include "roots/expression/common_denominator.hpp"
#include "roots/expression/sign_table.hpp"

#include <osculate/find_roots.hpp>

#include <charconv>

namespace osculate {
namespace {

using namespace detail;

void check_arguments(Interval interval, const RootSettings& settings) {
  if (!(std::abs(interval.lo) <= limits::magnitude && std::abs(interval.hi) <= limits::magnitude))
    throw Error("an end of the interval is not finite, or is past the limit of 1e100");
  if (interval.lo >= interval.hi)
    throw Error(interval.lo > interval.hi ? "the interval is reversed" : "the interval has no length");
  if (!(settings.tolerance.value_or(0) >= 0)) throw Error("the tolerance must not be negative");
  if (settings.max_precision < 53 || settings.max_precision > limits::precision)
    throw Error("the precision must be from 53 to " + std::to_string(limits::precision) + " bits");
}

/// Estimates a step that is a constant such as 10^-200, from estimates `a` and `b` of its operands. Any other
/// step counts as 1.
double rough_value(const Tape::Step& step, double a, double b) {
  using Op = Formula::Op;
  if (step.op == Op::constant) return step.value;
  const double value = step.degree > 0                                    ? 1
                       : step.op == Op::multiply || step.op == Op::square ? a * b
                       : step.op == Op::divide                            ? a / b
                       : step.op == Op::exp                               ? std::exp(a)
                       : step.op == Op::power                             ? std::pow(a, b)
                                                                          : 1;
  return std::isnan(value) ? 1 : std::clamp(value, -DBL_MAX, DBL_MAX);
}

/// A precision that shows the square of the smallest number of the input beside the square of the largest.
int deepest_bits(const Tape& tape, Interval interval) {
  std::vector<double> values(tape.steps.size());
  for (std::size_t i = 0; const Tape::Step& step : tape.steps)
    values[i++] = rough_value(step, values[step.a], values[step.b]);
  values.insert(values.end(), {interval.lo, interval.hi});
  int least = 0;
  int most = 0;
  for (const double x : values) {
    if (x == 0) continue;
    least = std::min(least, Dyadic(x).low_bit());
    most = std::max(most, Dyadic(x).top_bit());
  }
  return 256 + 2 * (most - least);
}

SignTable sign_table_with_poles(const Tape& tape, Interval interval, RootContext& context) {
  try {
    return sign_table_of(tape, interval, context);
  } catch (const CancellingPoles&) {
    context.has_common_denominators = true;
    return sign_table_of(Tape(over_common_denominators(tape)), interval, context);
  }
}

std::string from_to(Interval x) {
  const auto text = [](double end) {
    std::array<char, 32> digits{};
    return std::string(digits.data(),
                       std::to_chars(digits.data(), digits.data() + digits.size(), end + 0.0).ptr);
  };
  return std::string(" from x = ").append(text(x.lo)).append(" to ").append(text(x.hi));
}

Roots refusal(Roots::Status status, const std::string& cause, Interval where) {
  return {status, {}, {}, where, cause + from_to(where)};
}

/// The lower of the orders on the two sides of a root, of those inside the interval. It is 0 if that order is
/// unknown or not whole.
int multiplicity_of(const Breakpoint& point, bool is_first, bool is_last) {
  const double below = point.order[is_first ? 1 : 0];
  const double above = point.order[is_last ? 0 : 1];
  const double order = std::isnan(below + above) ? NAN : std::min(below, above);
  return order == std::floor(order) && order < 2e9 ? static_cast<int>(order) : 0;
}

/// Refines a point to the tolerance or to 4 ulp, whichever is wider, and adds its cluster.
Interval reported_bracket(const Breakpoint& point, Interval interval, double tolerance,
                          RootContext& context) {
  for (int bits = 53;; bits = context.next_bits(bits, 0)) {
    point.at->refine(bits, context.budget);
    const Interval x = point.at->bounds();
    const double least = std::min(std::abs(x.lo), std::abs(x.hi));
    if (x.hi - x.lo <= std::max(tolerance, 4 * (std::nextafter(least, infinity) - least))) {
      const Interval all = point.cluster ? point.extent().in_doubles() : x;
      return {std::max(interval.lo, all.lo), std::min(interval.hi, all.hi)};
    }
  }
}

/// An upper bound on |f| at a point that was taken for a root without proof.
double bound_at(const AnalyticBranch& whole, ExpressionRoot& at, RootContext& context) {
  const Precision precision = refine_fully(at, context);
  return whole.taylor(bracket_of(at), 0, context.budget)[0].magnitude().enclosure().hi;
}

Roots solve(const std::shared_ptr<const Tape>& tape, Interval interval, const RootSettings& settings,
            RootContext& context) {
  const SignTable table = sign_table_with_poles(*tape, interval, context);
  for (std::size_t i = 0; i < table.signs.size(); ++i) {
    if (table.signs[i] == Sign::positive || table.signs[i] == Sign::negative) continue;
    return refusal(Roots::Status::zero_function,
                   table.signs[i] == Sign::zero ? "the function is zero everywhere"
                                                : "the function cannot be told from zero",
                   table.stretch(i, context.budget));
  }

  Roots result{Roots::Status::found, {}, {}, {}, {}};
  const double tolerance = settings.tolerance.value_or(1e-9 * (interval.hi - interval.lo));
  for (std::size_t i = 0; i < table.points.size(); ++i) {
    const Breakpoint& point = table.points[i];
    if (point.undefined) {
      result.singularities.push_back(
          {reported_bracket(point, interval, tolerance, context), point.surely_undefined});
    } else if (point.is_root()) {
      result.roots.push_back(
          {reported_bracket(point, interval, tolerance, context),
           multiplicity_of(point, i == 0, i == table.signs.size()),
           i > 0 ? table.signs[i - 1] : Sign::unknown,
           i < table.signs.size() ? table.signs[i] : Sign::unknown,
           point.proved ? std::nullopt : std::optional(bound_at(AnalyticBranch(tape), *point.at, context))});
    }
  }
  return result;
}

Roots solve(const Expression& f, Interval interval, const RootSettings& settings) {
  check_arguments(interval, settings);
  const auto tape = std::make_shared<const Tape>(f);
  RootContext context{BudgetMeter(current_budget.work / 2, settings.max_precision),
                      deepest_bits(*tape, interval)};
  try {
    return solve(tape, interval, settings, context);
  } catch (const OverBudget& error) {
    if (error.was_stopped) throw;
    const int bits = context.budget.take_peak_bits();
    const std::string cause =
        bits > 2 * context.deepest_bits
            ? "terms cancel to " + std::to_string(bits) +
                  " bits: write the function with less cancellation, or shorten the interval"
        : bits > 53 ? "doubles cannot decide so many places, as at multiple roots or where terms cancel: "
                      "shorten the interval"
                    : "the function comes near zero so often: shorten the interval";
    throw Error("the search needs more work than its budget allows, since " + cause);
  }
}

}  // namespace

Roots find_roots(const Expression& f, Interval interval, const RootSettings& settings) {
  const DefaultEnvironment environment;
  try {
    return solve(f, interval, settings);
  } catch (const DomainError& error) {
    return refusal(Roots::Status::domain_error, error.what(), error.where);
  } catch (const Error& error) {
    return {Roots::Status::error, {}, {}, {}, error.what()};
  }
}

}  // namespace osculate
