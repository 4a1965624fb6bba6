#include "roots/expression/common_denominator.hpp"

namespace osculate::detail {
namespace {

struct Quotient {
  Expression numerator;
  std::optional<Expression> denominator{};

  [[nodiscard]] Expression whole() const { return denominator ? numerator / *denominator : numerator; }
};

Expression times(const Expression& x, const std::optional<Expression>& factor) {
  return factor ? x * *factor : x;
}

Quotient combined(const Tape::Step& step, const Quotient& a, const Quotient& b, const Quotient& critical,
                  bool divisor_varies) {
  using Op = Formula::Op;
  const std::optional<Expression> both = a.denominator ? times(*a.denominator, b.denominator) : b.denominator;
  if (step.op == Op::add || step.op == Op::subtract)
    return {Formula::make(step.op, times(a.numerator, b.denominator), times(b.numerator, a.denominator)),
            both};
  if (step.op == Op::multiply || step.op == Op::square) return {a.numerator * b.numerator, both};
  if (step.op != Op::divide) return {step.applied_to(a.whole(), b.whole(), critical.whole())};
  if (!divisor_varies) return {a.numerator / b.whole(), a.denominator};
  // The divisor's own denominator stays in the denominator too, since there is no value where it is zero.
  return {times(times(a.numerator, b.denominator), b.denominator), times(b.numerator, both)};
}

}  // namespace

Tape over_common_denominators(const Tape& tape) {
  std::vector<Quotient> parts;
  parts.reserve(tape.steps.size());
  for (const Tape::Step& step : tape.steps) {
    if (step.has_operands()) {
      parts.push_back(
          combined(step, parts[step.a], parts[step.b], parts[step.critical], tape.steps[step.b].degree > 0));
    } else {
      parts.push_back({Formula::leaf(step.op, step.value)});
    }
  }
  std::vector<Expression> results;
  results.reserve(tape.results.size());
  for (const std::uint32_t result : tape.results) results.push_back(parts[result].whole());
  return Tape(results);
}

}  // namespace osculate::detail
