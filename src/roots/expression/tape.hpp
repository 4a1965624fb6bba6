#pragma once

#include "numeric/enclosure.hpp"
#include "roots/expression/formula.hpp"

#include <vector>

namespace osculate::detail {

/// An expression as a list of steps, each after its operands. Equal parts are one step. The last is the
/// whole.
struct Tape {
  using Op = Formula::Op;

  struct Step {
    Op op;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    double value = 0;
    int degree = 0;  ///< Its Taylor coefficients past this are zero.

    [[nodiscard]] bool has_operands() const { return op > Op::variable; }
    /// The operand at whose roots it is not smooth.
    [[nodiscard]] std::optional<std::uint32_t> guard() const {
      if (op == Op::divide) return b;
      return op == Op::power || op == Op::sqrt || op == Op::abs || op == Op::log ? std::optional(a)
                                                                                 : std::nullopt;
    }
  };

  explicit Tape(const Expression& expression);
  /// The steps that one of `whole` needs. `origins` gets their places there.
  Tape(const Tape& whole, std::uint32_t last, std::vector<std::uint32_t>& origins);

  std::vector<Step> steps;
};

/// The highest order of a Taylor series.
inline constexpr int most_terms = 64;

/// A tape on a stretch where some of its steps are known to keep one sign. If that holds for every guard, the
/// function is analytic there.
class Branch {
 public:
  explicit Branch(std::shared_ptr<const Tape> tape)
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
