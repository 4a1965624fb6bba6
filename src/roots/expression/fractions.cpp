#include "roots/expression/fractions.hpp"

namespace osculate::detail {
namespace {

struct Quotient {
  Expression top;
  std::optional<Expression> bottom{};

  [[nodiscard]] Expression whole() const { return bottom ? top / *bottom : top; }
};

Expression times(const Expression& x, const std::optional<Expression>& factor) {
  return factor ? x * *factor : x;
}

Quotient combined(const Tape::Step& step, const Quotient& a, const Quotient& b, bool divisor_varies) {
  using Op = Formula::Op;
  const std::optional<Expression> both = a.bottom ? times(*a.bottom, b.bottom) : b.bottom;
  if (step.op == Op::add || step.op == Op::subtract)
    return {Formula::make(step.op, times(a.top, b.bottom), times(b.top, a.bottom)), both};
  if (step.op == Op::multiply || step.op == Op::square) return {a.top * b.top, both};
  if (step.op != Op::divide) return {Formula::make(step.op, a.whole(), b.whole())};
  if (!divisor_varies) return {a.top / b.whole(), a.bottom};
  // The divisor's own denominator stays below too, since there is no value where that is zero.
  return {times(times(a.top, b.bottom), b.bottom), times(b.top, both)};
}

}  // namespace

Expression over_common_denominators(const Tape& tape) {
  std::vector<Quotient> parts;
  parts.reserve(tape.steps.size());
  for (const Tape::Step& step : tape.steps) {
    if (step.has_operands()) {
      parts.push_back(combined(step, parts[step.a], parts[step.b], tape.steps[step.b].degree > 0));
    } else {
      parts.push_back({step.op == Tape::Op::variable ? Expression::variable()
                       : step.op == Tape::Op::pi     ? Expression::pi()
                                                     : step.value});
    }
  }
  return parts.back().whole();
}

}  // namespace osculate::detail
