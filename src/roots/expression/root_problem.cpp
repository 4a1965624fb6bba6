#include "roots/expression/root_problem.hpp"

#include <charconv>

namespace osculate::detail {
namespace {

constexpr double relative_tolerance = 1e-9;

const RootSettings& checked(const RootSettings& settings) {
  if (!(settings.tolerance.value_or(0) >= 0)) throw Error("the tolerance must not be negative");
  if (settings.max_precision < 53 || settings.max_precision > limits::precision)
    throw Error("the precision must be from 53 to " + std::to_string(limits::precision) + " bits");
  return settings;
}

void check_size_of_end(double x) {
  if (!(std::abs(x) <= limits::magnitude))
    throw Error("an end of the interval is not a number, or is past the limit of 1e100");
}

/// Estimates a step that is a constant such as 10^-200, from estimates `a` and `b` of its operands. Any other
/// step counts as 1.
double rough_value(const Tape::Step& step, double a, double b) {
  if (step.op == Tape::Op::constant) return step.value;
  const double value = step.degree > 0                                                ? 1
                       : step.op == Tape::Op::multiply || step.op == Tape::Op::square ? a * b
                       : step.op == Tape::Op::divide                                  ? a / b
                       : step.op == Tape::Op::exp                                     ? std::exp(a)
                       : step.op == Tape::Op::power                                   ? std::pow(a, b)
                                                                                      : 1;
  return std::isnan(value) ? 1 : std::clamp(value, -DBL_MAX, DBL_MAX);
}

double rough_value(const IntervalEnd& end) {
  const auto* const constant = std::get_if<Expression>(&end.value);
  return constant != nullptr ? constant->enclose({}).hi : std::get<double>(end.value);
}

/// A precision that shows the square of the smallest number of the input beside the square of the largest.
int deepest_bits(const Tape& tape, Interval interval) {
  std::vector<double> values(tape.steps.size() + 2);
  for (std::size_t i = 0; const Tape::Step& step : tape.steps)
    values[i++] = rough_value(step, values[step.a], values[step.b]);
  values[values.size() - 2] = interval.lo;
  values.back() = interval.hi;
  int least = 0;
  int most = 0;
  for (const double x : values) {
    if (x == 0 || !std::isfinite(x)) continue;
    least = std::min(least, Dyadic(x).low_bit());
    most = std::max(most, Dyadic(x).top_bit());
  }
  return 256 + 2 * (most - least);
}

/// Whether a constant formula has a value.
bool has_value(const Expression& constant, RootContext& context) {
  const std::array ends{std::make_shared<ExpressionRoot>(0), std::make_shared<ExpressionRoot>(1)};
  const SignState sign = step_tables(Tape(constant * 0), ends, context).of_first_result().signs.front();
  context.first_undefined.reset();
  return is_searched(sign);
}

}  // namespace

RootProblem::RootProblem(std::span<const Expression> functions, const IntervalEnd& lo, const IntervalEnd& hi,
                         const RootSettings& settings)
    : tape_(functions),
      context_{BudgetMeter(current_budget.work / 2, checked(settings).max_precision),
               deepest_bits(tape_, {rough_value(lo), rough_value(hi)})},
      ends_{point_of(lo), point_of(hi)},
      tolerance_(settings.tolerance) {
  const bool is_finite = !is_infinite(*ends_[0]) && !is_infinite(*ends_[1]);
  const int order = is_finite ? try_compare(*ends_[0], *ends_[1], context_).value_or(0)
                              : compare_brackets(*ends_[0], *ends_[1]);
  if (order >= 0) throw Error(order > 0 ? "the interval is reversed" : "the interval has no length");
  const Interval all{ends_[0]->bounds().lo, ends_[1]->bounds().hi};
  if (!tolerance_ && is_finite) tolerance_ = relative_tolerance * (all.hi - all.lo);
}

SharedRoot RootProblem::point_of(const IntervalEnd& end) {
  const auto* const constant = std::get_if<Expression>(&end.value);
  if (constant == nullptr || Formula::of(*constant)->op == Formula::Op::constant) {
    const double x = constant == nullptr ? std::get<double>(end.value) : Formula::of(*constant)->value;
    if (!std::isinf(x)) check_size_of_end(x);
    return std::make_shared<ExpressionRoot>(in_dyadics({x, x}).lo);
  }
  if (Formula::of(*constant)->varies) throw Error("an end of the interval depends on the variable");
  if (!has_value(*constant, context_)) throw Error("an end of the interval has no real value");
  // The end is the root of x - constant.
  const auto distance = std::make_shared<const AnalyticBranch>(Expression::variable() - *constant);
  const Enclosure<Dyadic> value = [&] {
    const Precision precision(context_.budget.capped(context_.deepest_bits), context_.budget);
    return -distance->taylor<Dyadic>(0, 0, context_.budget)[0];
  }();
  check_size_of_end(value.magnitude().nearest());
  if (value.lo == value.hi) return std::make_shared<ExpressionRoot>(value.lo);
  const Dyadic margin = value.hi - value.lo;
  if (margin > std::max(value.magnitude().scaled(-60), power_of_two(-200)))
    throw Error("an end of the interval cannot be computed closely enough");
  auto point = std::make_shared<ExpressionRoot>(distance, 0, value.lo - margin, value.hi + margin, -1);
  context_.constant_ends.emplace_back(point.get(), *constant);
  return point;
}

Interval RootProblem::bracket(const Breakpoint& point, std::optional<double> tolerance) {
  if (is_infinite(*point.at))
    return point.at->lo().sign() > 0 ? Interval{infinity, infinity} : Interval{-infinity, -infinity};
  for (int bits = 53;; bits = context_.next_bits(bits, 0)) {
    point.at->refine(bits, context_.budget);
    const Interval x = point.at->bounds();
    const double least = std::min(std::abs(x.lo), std::abs(x.hi));
    if (x.hi - x.lo <= std::max(tolerance.value_or(relative_tolerance * least),
                                4 * (std::nextafter(least, infinity) - least))) {
      const Interval all = point.cluster ? point.extent().in_doubles() : x;
      return {std::max(ends_[0]->bounds().lo, all.lo), std::min(ends_[1]->bounds().hi, all.hi)};
    }
  }
}

void RootProblem::add_stretch(std::vector<Interval>& list, const Breakpoint& from, const Breakpoint& to) {
  const Interval x{bracket(from).lo, bracket(to).hi};
  if (!list.empty() && x.lo <= list.back().hi) {
    list.back().hi = x.hi;
  } else {
    list.push_back(x);
  }
}

std::string RootProblem::explained(const Error& error) {
  const auto* const over_budget = dynamic_cast<const OverBudget*>(&error);
  if (over_budget == nullptr || over_budget->was_stopped) return error.what();
  const int bits = context_.budget.take_peak_bits();
  const std::string cause =
      bits > 2 * context_.deepest_bits
          ? "terms cancel to " + std::to_string(bits) +
                " bits: write the function with less cancellation, or shorten the interval"
      : bits > 53 ? "doubles cannot decide so many places, as at multiple roots or where terms cancel: "
                    "shorten the interval"
                  : "the function comes near zero so often: shorten the interval";
  return "the search needs more work than its budget allows, since " + cause;
}

std::string from_to(Interval x) {
  const auto text = [](double end) {
    std::array<char, 32> digits{};
    return std::string(digits.data(),
                       std::to_chars(digits.data(), digits.data() + digits.size(), end + 0.0).ptr);
  };
  return std::string(" from x = ").append(text(x.lo)).append(" to ").append(text(x.hi));
}

}  // namespace osculate::detail
