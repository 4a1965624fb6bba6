#pragma once

#include "numeric/enclosure.hpp"
#include "roots/expression/formula.hpp"

#include <vector>

namespace osculate::detail {

/// An expression as a list of steps, each after its operands, as in automatic differentiation. Equal
/// subexpressions are one step, and the last step is the whole expression.
struct Tape {
  using Op = Formula::Op;

  struct Step {
    Op op;
    std::uint32_t a = 0;  ///< The operands, as indices of steps. A unary step has the same one twice.
    std::uint32_t b = 0;
    double value = 0;
    int degree = 0;  ///< The step's Taylor coefficients past this order are zero.

    [[nodiscard]] bool has_operands() const { return op > Op::variable; }
    /// The operand at whose roots this step is not smooth, such as a divisor or the argument of a square
    /// root.
    [[nodiscard]] std::optional<std::uint32_t> critical_operand() const {
      if (op == Op::divide) return b;
      return op == Op::power || op == Op::sqrt || op == Op::abs || op == Op::log ? std::optional(a)
                                                                                 : std::nullopt;
    }
  };

  explicit Tape(const Expression& expression);
  /// The subexpression that ends at step `last` of `whole`. `origins` gets the index in `whole` of each step.
  Tape(const Tape& whole, std::uint32_t last, std::vector<std::uint32_t>& origins);

  std::vector<Step> steps;
};

/// The highest order of a Taylor series.
inline constexpr int most_terms = 64;

/// A function on a stretch where some steps of its tape are known to keep one sign. Once that is assumed of
/// every critical operand, the function is analytic there: |x| on x > 0 is the branch x.
class AnalyticBranch {
 public:
  explicit AnalyticBranch(std::shared_ptr<const Tape> tape)
      : tape_(std::move(tape)), signs_(tape_->steps.size(), Sign::unknown) {}

  void assume(std::uint32_t step, Sign sign) { signs_[step] = sign; }

  /// Element k contains f⁽ᵏ⁾/k! at every point of `x` that is in the stretch, for k up to `order`.
  template <class End>
  [[nodiscard]] std::vector<Enclosure<End>> taylor(const Enclosure<End>& x, int order,
                                                   BudgetMeter& budget) const;

 private:
  std::shared_ptr<const Tape> tape_;
  std::vector<Sign> signs_;
};

}  // namespace osculate::detail
