#include "core/environment.hpp"
#include "roots/expression/chart.hpp"
#include "roots/expression/fractions.hpp"

#include <osculate/find_roots.hpp>

#include <charconv>

namespace osculate {
namespace {

using namespace detail;

void check_question(Interval interval, const RootSettings& settings) {
  if (!(std::abs(interval.lo) <= limits::magnitude && std::abs(interval.hi) <= limits::magnitude))
    throw Error("an end of the interval is not finite, or is past the limit of 1e100");
  if (interval.lo >= interval.hi)
    throw Error(interval.lo > interval.hi ? "the interval is reversed" : "the interval has no length");
  if (!(settings.tolerance.value_or(0) >= 0)) throw Error("the tolerance must not be negative");
  if (settings.max_precision < 53 || settings.max_precision > limits::precision)
    throw Error("the precision must be from 53 to " + std::to_string(limits::precision) + " bits");
}

/// About its value, if it is a constant of plain arithmetic, such as 10^-200. Otherwise 1.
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

/// Enough to see the square of the smallest number beside that of the largest.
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

Chart chart_with_poles(const Tape& tape, Interval interval, Effort& effort) {
  try {
    return chart_of(tape, interval, effort);
  } catch (const CancellingPoles&) {
    effort.cleared_fractions = true;
    return chart_of(Tape(over_common_denominators(tape)), interval, effort);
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

/// The lesser of its sides within the interval.
int multiplicity_of(const Mark& mark, bool is_first, bool is_last) {
  const double below = mark.order[is_first ? 1 : 0];
  const double above = mark.order[is_last ? 0 : 1];
  const double order = std::isnan(below + above) ? NAN : std::min(below, above);
  return order == std::floor(order) && order < 2e9 ? static_cast<int>(order) : 0;
}

Interval bracket_of(const Mark& mark, Interval interval, double tolerance, Effort& effort) {
  for (int bits = 53;; bits = effort.after(bits, 0)) {
    mark.at->refine(bits, effort.budget);
    const Interval x = mark.at->bounds();
    const double least = std::min(std::abs(x.lo), std::abs(x.hi));
    if (x.hi - x.lo <= std::max(tolerance, 4 * (std::nextafter(least, infinity) - least))) {
      const Interval all = mark.halo ? mark.extent().in_doubles() : x;
      return {std::max(interval.lo, all.lo), std::min(interval.hi, all.hi)};
    }
  }
}

double bound_at(const Branch& whole, Locus& at, Effort& effort) {
  const Precision precision = refine_fully(at, effort);
  return whole.taylor(at.bracket(), 0, effort.budget)[0].magnitude().enclosure().hi;
}

Roots solve(const std::shared_ptr<const Tape>& tape, Interval interval, const RootSettings& settings,
            Effort& effort) {
  const Chart chart = chart_with_poles(*tape, interval, effort);
  for (std::size_t i = 0; i < chart.signs.size(); ++i) {
    if (chart.signs[i] == Sign::positive || chart.signs[i] == Sign::negative) continue;
    return refusal(Roots::Status::zero_function,
                   chart.signs[i] == Sign::zero ? "the function is zero everywhere"
                                                : "the function cannot be told from zero",
                   chart.stretch(i, effort.budget));
  }

  Roots result{Roots::Status::found, {}, {}, {}, {}};
  const double tolerance = settings.tolerance.value_or(1e-9 * (interval.hi - interval.lo));
  for (std::size_t i = 0; i < chart.marks.size(); ++i) {
    const Mark& mark = chart.marks[i];
    if (mark.undefined) {
      result.singularities.push_back({bracket_of(mark, interval, tolerance, effort), mark.surely_undefined});
    } else if (mark.is_root()) {
      result.roots.push_back(
          {bracket_of(mark, interval, tolerance, effort),
           multiplicity_of(mark, i == 0, i == chart.signs.size()), i > 0 ? chart.signs[i - 1] : Sign::unknown,
           i < chart.signs.size() ? chart.signs[i] : Sign::unknown,
           mark.proved ? std::nullopt : std::optional(bound_at(Branch(tape), *mark.at, effort))});
    }
  }
  return result;
}

Roots solve(const Expression& f, Interval interval, const RootSettings& settings) {
  check_question(interval, settings);
  const auto tape = std::make_shared<const Tape>(f);
  Effort effort{BudgetMeter(current_budget.work / 2, settings.max_precision), deepest_bits(*tape, interval)};
  try {
    return solve(tape, interval, settings, effort);
  } catch (const OverBudget& error) {
    if (error.was_stopped) throw;
    const int bits = effort.budget.take_peak_bits();
    const std::string cause =
        bits > 2 * effort.deepest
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
