#include "roots/expression/derivative.hpp"

#include "roots/expression/tape.hpp"

namespace osculate::detail {
namespace {

using Op = Formula::Op;

/// A subexpression and its derivative, which is empty where it is plainly zero. Leaving those terms out keeps
/// products as products, whose roots need no search.
struct Dual {
  Expression value;
  std::optional<Expression> slope{};
};

bool is_one(const Expression& a) { return Formula::of(a)->op == Op::constant && Formula::of(a)->value == 1; }

std::optional<Expression> times(const std::optional<Expression>& slope, const Expression& factor) {
  return !slope ? slope : is_one(*slope) ? factor : *slope * factor;
}

std::optional<Expression> plus(const std::optional<Expression>& a, const std::optional<Expression>& b) {
  return a && b ? *a + *b : a ? a : b;
}

std::optional<Expression> minus(const std::optional<Expression>& a, const std::optional<Expression>& b) {
  return a && b ? *a - *b : a ? a : times(b, -1);
}

/// The derivative of a unary step at `a`, where its value is `w`. For a power, `b` is the exponent.
Expression outer_derivative(const Tape::Step& step, const Expression& w, const Expression& a,
                            const Expression& b) {
  switch (step.op) {
    case Op::square: return 2 * a;
    case Op::power: return b * w / a;
    case Op::sqrt: return 0.5 / w;
    case Op::abs: return select(a, 1, -1);
    case Op::exp: return w;
    case Op::log: return 1 / a;
    case Op::sin: return cos(a);
    case Op::cos: return -sin(a);
    case Op::sin_pi: return Expression::pi() * sin_pi(a + 0.5);
    case Op::atan: return 1 / (1 + a * a);
    default: return step.function->derivative(step.value, a);
  }
}

std::optional<Expression> slope_of(const Tape::Step& step, const Expression& w, const Dual& a, const Dual& b,
                                   const Expression& critical) {
  if ((!a.slope && !b.slope) || step.op == Op::floor) return std::nullopt;
  switch (step.op) {
    case Op::add: return plus(a.slope, b.slope);
    case Op::subtract: return minus(a.slope, b.slope);
    case Op::multiply: return plus(times(a.slope, b.value), times(b.slope, a.value));
    case Op::divide:
      if (!b.slope) return *a.slope / b.value;
      return *minus(times(a.slope, b.value), times(b.slope, a.value)) / (b.value * b.value);
    case Op::select: return select(critical, a.slope.value_or(0), b.slope.value_or(0));
    default: return times(a.slope, outer_derivative(step, w, a.value, b.value));
  }
}

}  // namespace

Expression derivative_of(const Expression& f) {
  const Tape tape(f);
  std::vector<Dual> duals;
  duals.reserve(tape.steps.size());
  for (const Tape::Step& step : tape.steps) {
    if (!step.has_operands()) {
      duals.push_back({Formula::leaf(step.op, step.value),
                       step.op == Op::variable ? std::optional(Expression(1)) : std::nullopt});
      continue;
    }
    const Expression& critical = duals[step.critical].value;
    const Expression w = step.applied_to(duals[step.a].value, duals[step.b].value, critical);
    duals.push_back({w, slope_of(step, w, duals[step.a], duals[step.b], critical)});
  }
  return duals.back().slope.value_or(0);
}

}  // namespace osculate::detail
