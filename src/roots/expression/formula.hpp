#pragma once

#include <osculate/expression.hpp>

namespace osculate::detail {

/// One operation of an `Expression`.
struct Formula {
  using Op = Expression::Op;

  Op op = Op::constant;
  double value = 0;  ///< Of a constant.
  std::shared_ptr<const Formula> a{};
  std::shared_ptr<const Formula> b{};  ///< Of a power, the exponent, which is constant and positive.
  std::size_t depth = 0;
  bool varies = false;

  [[nodiscard]] static Expression make(Op op, const Expression& a, const Expression& b) { return {op, a, b}; }
  /// One that was moved from is zero.
  [[nodiscard]] static const std::shared_ptr<const Formula>& of(const Expression& expression);
};

}  // namespace osculate::detail
