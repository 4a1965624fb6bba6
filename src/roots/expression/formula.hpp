#pragma once

#include <osculate/expression.hpp>

namespace osculate::detail {

class SpecialFunction;

/// A node in the syntax tree of an `Expression`.
struct Formula {
  using Op = Expression::Op;

  Op op = Op::constant;
  /// The value of a constant, or the parameter of a special function. It is 1 for a selection that is
  /// continuous.
  double value = 0;
  std::shared_ptr<const Formula> a{};
  std::shared_ptr<const Formula> b{};  ///< For a power this is the exponent, a positive constant.
  /// The critical operand: the node is analytic wherever its operands are and this one is not zero. It is the
  /// divisor of a quotient, and the argument of a square root. For a node that has none, it repeats `a`.
  std::shared_ptr<const Formula> critical{};
  const SpecialFunction* function = nullptr;
  std::size_t depth = 0;
  bool varies = false;  ///< It depends on the variable.

  [[nodiscard]] static Expression make(Op op, const Expression& a, const Expression& b) { return {op, a, b}; }
  /// A node with any operands. `node` gives its operation, value and function.
  [[nodiscard]] static Expression make(Formula node, const Expression& a, const Expression& b,
                                       const Expression& critical);
  [[nodiscard]] static Expression leaf(Op op, double value = 0);
  /// The root node of an expression. An expression that was moved from is the constant 0.
  [[nodiscard]] static const std::shared_ptr<const Formula>& of(const Expression& expression);
};

/// sin(π a), which is exactly zero at the integers.
[[nodiscard]] inline Expression sin_pi(const Expression& a) {
  return Formula::make(Formula::Op::sin_pi, a, a);
}

/// `a` where the condition is positive or zero, and `b` where it is negative. It has a value only where all
/// three have one.
[[nodiscard]] inline Expression select(const Expression& condition, const Expression& a,
                                       const Expression& b) {
  return Formula::make({Formula::Op::select}, a, b, condition);
}

/// The same, where `a` and `b` are known to be equal at every root of the condition.
[[nodiscard]] inline Expression select_continuously(const Expression& condition, const Expression& a,
                                                    const Expression& b) {
  return Formula::make({.op = Formula::Op::select, .value = 1}, a, b, condition);
}

/// A number from `lo` to `hi` that is not known, and may differ from one x to the next. It states the error
/// term of an asymptotic form. The two may be in either order.
[[nodiscard]] Expression somewhere_between(const Expression& lo, const Expression& hi);

}  // namespace osculate::detail
