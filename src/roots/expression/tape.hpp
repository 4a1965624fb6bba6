#pragma once

#include "roots/expression/special_function.hpp"

#include <vector>

namespace osculate::detail {

/// What happens to a step where its critical operand is zero.
enum class Break : std::uint8_t {
  none,         ///< Nothing: the step has no critical operand.
  kink,         ///< It passes from one analytic branch to another, as `abs` does.
  jump,         ///< The same, but it need not be continuous, as `floor` is not.
  closed_edge,  ///< Its domain ends and includes the point, as for `sqrt`.
  open_edge,    ///< Its domain ends before the point, as for `log`.
  pole,         ///< It has no value at the point, and has one on both sides.
};

/// Expressions as a list of steps, each after its operands, as in automatic differentiation. Equal
/// subexpressions are one step.
struct Tape {
  using Op = Formula::Op;

  /// The members are those of a `Formula`, with indices of steps for its operands.
  struct Step {
    Op op;
    Break at_zero = Break::none;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    std::uint32_t critical = 0;
    int degree = 0;  ///< Where the step is analytic, its Taylor coefficients past this order are zero.
    double value = 0;
    const SpecialFunction* function = nullptr;

    [[nodiscard]] bool has_operands() const { return op > Op::variable; }
    /// The same operation on other operands. A step that has none is returned as it is.
    [[nodiscard]] Expression applied_to(const Expression& new_a, const Expression& new_b,
                                        const Expression& new_critical) const;
  };

  /// The last step is the whole expression.
  explicit Tape(const Expression& expression) : Tape(std::span(&expression, 1)) {}
  explicit Tape(std::span<const Expression> expressions);
  /// The subexpression that ends at step `last` of `whole`. `origins` gets the index in `whole` of each step.
  Tape(const Tape& whole, std::uint32_t last, std::vector<std::uint32_t>& origins);

  std::vector<Step> steps;
  std::vector<std::uint32_t> results;  ///< The step of each expression that the tape was made of, if any.
};

/// The highest order of a Taylor series.
inline constexpr int most_terms = 64;

}  // namespace osculate::detail
