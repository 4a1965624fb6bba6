#include "core/environment.hpp"
#include "roots/chebyshev/chebyshev.hpp"
#include "roots/expression/tape.hpp"

#include <bit>

namespace osculate {

using detail::Formula;

namespace {

/// Folds an operation on two constants, if its exact result is a double. Exponents such as 2^3 are then known
/// to be whole.
std::optional<double> folded(Formula::Op op, double a, double b) {
  using detail::Dyadic;
  using Op = Formula::Op;
  const double result = op == Op::add ? a + b : op == Op::subtract ? a - b : op == Op::divide ? a / b : a * b;
  if (op < Op::add || op > Op::square || op == Op::power || !std::isfinite(result)) return std::nullopt;
  const bool exact = op == Op::add        ? Dyadic(a) + b == result
                     : op == Op::subtract ? Dyadic(a) - b == result
                     : op == Op::divide   ? Dyadic(result) * b == a
                                          : Dyadic(a) * b == result;
  return exact ? std::optional(result) : std::nullopt;
}

}  // namespace

const std::shared_ptr<const Formula>& Formula::of(const Expression& expression) {
  static const auto zero = std::make_shared<const Formula>();
  return expression.formula_ ? expression.formula_ : zero;
}

Expression::Expression(double constant)
    : formula_(std::make_shared<Formula>(Formula{Op::constant, constant})) {
  if (!std::isfinite(constant)) throw Error("a number is not finite");
}

Expression::Expression(std::shared_ptr<const Formula> formula) : formula_(std::move(formula)) {}

Expression::Expression(Op op, const Expression& a, const Expression& b) {
  const detail::DefaultEnvironment environment;
  Formula made{op, 0, Formula::of(a), Formula::of(b)};
  if (op == Op::multiply && made.a == made.b) made.op = Op::square;
  if (op == Op::sqrt && made.a->op == Op::square) made = {Op::abs, 0, made.a->a, made.a->a};
  made.depth = std::max(made.a->depth, made.b->depth) + 1;
  made.varies = made.a->varies || made.b->varies;
  if (made.depth > limits::expression_depth) {
    throw Error("the expression has a chain of more than " + std::to_string(limits::expression_depth) +
                " operations");
  }
  if (made.a->op == Op::constant && made.b->op == Op::constant) {
    if (const std::optional<double> value = folded(op, made.a->value, made.b->value))
      made = {Op::constant, *value};
  }
  formula_ = std::make_shared<const Formula>(std::move(made));
}

Expression Expression::variable() {
  return Expression(std::make_shared<const Formula>(Formula{.op = Op::variable, .varies = true}));
}

Expression Expression::pi() { return Expression(std::make_shared<const Formula>(Formula{Op::pi})); }

Expression Expression::polynomial(std::span<const double> coefficients) {
  const detail::DefaultEnvironment environment;
  const Expression x = variable();
  if (coefficients.empty()) return 0;
  Expression sum = coefficients.back();
  // A zero coefficient is not added, so zeros at the low end stay visible as factors of x.
  for (std::size_t k = coefficients.size() - 1; k-- > 0;)
    sum = coefficients[k] == 0 ? sum * x : sum * x + coefficients[k];
  return sum;
}

Expression Expression::power(const Expression& exponent) const {
  const detail::DefaultEnvironment environment;
  const Formula& formula = *Formula::of(exponent);
  const double n = formula.value;
  if (formula.op != Op::constant || n != std::floor(n)) {
    if (formula.op == Op::constant && n == 0.5) return sqrt(*this);
    const Interval size = formula.varies ? Interval{} : exponent.enclose({});
    if (size.lo > 0 && size.hi < detail::infinity) return {Op::power, *this, exponent};
    return exp(exponent * log(*this));
  }
  if (std::abs(n) > 1e9) throw Error("a whole exponent is past the limit of 1e9");
  if (n < 0) return 1 / power(-n);
  if (n == 0) return *this * 0 + 1;  // The power still has no value where the base has none.
  const auto digits = static_cast<unsigned>(n);
  Expression result = *this;
  for (unsigned bit = std::bit_floor(digits) / 2; bit != 0; bit /= 2)
    result = (digits & bit) != 0 ? result * result * *this : result * result;
  return result;
}

Interval Expression::enclose(Interval x) const {
  const detail::DefaultEnvironment environment;
  detail::check_domain(x);
  detail::BudgetMeter unlimited(SIZE_MAX);
  return detail::AnalyticBranch(std::make_shared<detail::Tape>(*this))
      .taylor<double>({x.lo, x.hi}, 0, unlimited)[0]
      .in_doubles();
}

}  // namespace osculate
