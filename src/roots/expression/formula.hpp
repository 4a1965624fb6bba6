#pragma once

#include <osculate/expression.hpp>

namespace osculate::detail {

/// A node in the syntax tree of an `Expression`.
struct Formula {
  using Op = Expression::Op;

  Op op = Op::constant;
  double value = 0;  ///< The value of a constant.
  std::shared_ptr<const Formula> a{};
  std::shared_ptr<const Formula> b{};  ///< For a power this is the exponent, a positive constant.
  std::size_t depth = 0;
  bool varies = false;  ///< It depends on the variable.

  [[nodiscard]] static Expression make(Op op, const Expression& a, const Expression& b) { return {op, a, b}; }
  /// The root node of an expression. An expression that was moved from is the constant 0.
  [[nodiscard]] static const std::shared_ptr<const Formula>& of(const Expression& expression);
};

}  // namespace osculate::detail
