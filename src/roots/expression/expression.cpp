#include "core/environment.hpp"
#include "roots/chebyshev/chebyshev.hpp"
#include "roots/expression/analytic_branch.hpp"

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

/// The value of a constant such as sqrt(4), if it is an integer and is computed with no rounding. `size`
/// contains it.
std::optional<double> exactly_whole(const Expression& constant, Interval size) {
  if (Formula::of(constant)->varies || std::ceil(size.lo) != std::floor(size.hi) || std::abs(size.hi) > 1e9)
    return std::nullopt;
  detail::BudgetMeter unlimited(SIZE_MAX);
  const detail::Precision precision(128, unlimited);
  const auto value = detail::AnalyticBranch(constant).taylor<detail::Dyadic>(0, 0, unlimited)[0];
  const double whole = std::floor(size.hi);
  return value.lo == whole && value.hi == whole ? std::optional(whole) : std::nullopt;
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

Expression::Expression(Op op, const Expression& a, const Expression& b)
    : Expression(Formula::make({op}, a, b, op == Op::divide ? b : a)) {}

Expression Formula::make(Formula node, const Expression& a, const Expression& b, const Expression& critical) {
  const DefaultEnvironment environment;
  const Op op = node.op;
  node.a = of(a);
  node.b = of(b);
  node.critical = of(critical);
  if (op == Op::multiply && node.a == node.b) node.op = Op::square;
  if (op == Op::sqrt && node.a->op == Op::square) node = {Op::abs, 0, node.a->a, node.a->a, node.a->a};
  node.depth = std::max({node.a->depth, node.b->depth, node.critical->depth}) + 1;
  node.varies = node.a->varies || node.b->varies || node.critical->varies;
  if (node.depth > limits::expression_depth) {
    throw Error("the expression has a chain of more than " + std::to_string(limits::expression_depth) +
                " operations");
  }
  if (node.a->op == Op::constant && node.b->op == Op::constant) {
    if (const std::optional<double> value = folded(op, node.a->value, node.b->value)) return *value;
  }
  return Expression(std::make_shared<const Formula>(std::move(node)));
}

Expression Formula::leaf(Op op, double value) {
  const bool varies = op == Op::variable || op == Op::unknown_fraction;
  return Expression(std::make_shared<const Formula>(Formula{.op = op, .value = value, .varies = varies}));
}

Expression detail::somewhere_between(const Expression& lo, const Expression& hi) {
  // A serial number keeps a tape from taking two unknowns for one.
  thread_local double count = 0;
  return lo + (hi - lo) * Formula::leaf(Formula::Op::unknown_fraction, ++count);
}

Expression Expression::variable() { return Formula::leaf(Op::variable); }

Expression Expression::pi() { return Formula::leaf(Op::pi); }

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
    if (const std::optional<double> whole = exactly_whole(exponent, size))
      return power(*whole) * (exponent * 0 + 1);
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
  return detail::AnalyticBranch(*this).taylor<double>({x.lo, x.hi}, 0, unlimited)[0].in_doubles();
}

}  // namespace osculate
