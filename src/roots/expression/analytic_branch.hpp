#pragma once

#include "roots/expression/tape.hpp"

#include <boost/container/small_vector.hpp>

namespace osculate::detail {

/// Taylor coefficients. Most searches need no more than five.
template <class End>
using TaylorTerms = boost::container::small_vector<Enclosure<End>, 5>;

/// What is known of one step of a tape.
struct Assumption {
  Sign sign =
      Sign::unknown;  ///< Its sign on the stretch, which chooses the branch of each step that uses it.
  /// For a limit at an end of the stretch: the step tends to zero, or to an integer.
  bool vanishes = false;
  bool is_integer = false;

  [[nodiscard]] bool is_zero() const { return vanishes || sign == Sign::zero; }
};

/// A function on a stretch where some steps of its tape are known to keep one sign. Once that is assumed of
/// every critical operand, the function is analytic there: |x| on x > 0 is the branch x. Without that, only
/// the enclosure of its value holds.
class AnalyticBranch {
 public:
  explicit AnalyticBranch(std::shared_ptr<const Tape> tape)
      : tape_(std::move(tape)), assumptions_(tape_->steps.size()) {}
  explicit AnalyticBranch(const Expression& f) : AnalyticBranch(std::make_shared<const Tape>(f)) {}

  void assume(std::uint32_t step, Sign sign) { assumptions_[step].sign = sign; }
  /// Turns the branch into its limit at an end of the stretch where this step tends to zero.
  void assume_vanishing(std::uint32_t step) {
    assumptions_[step].vanishes = true;
    if (tape_->steps[step].op == Tape::Op::sin_pi) assumptions_[tape_->steps[step].a].is_integer = true;
  }

  [[nodiscard]] const Tape& tape() const { return *tape_; }
  [[nodiscard]] Sign sign_of_step(std::uint32_t step) const { return assumptions_[step].sign; }

  /// Element k contains f⁽ᵏ⁾/k! at every point of `x` that is in the stretch, for k up to `order`.
  template <class End>
  [[nodiscard]] TaylorTerms<End> taylor(const Enclosure<End>& x, int order, BudgetMeter& budget) const;
  /// The same for every step. Coefficients past a step's degree are left out.
  [[nodiscard]] std::vector<std::vector<Enclosure<Dyadic>>> taylor_of_steps(const Enclosure<Dyadic>& x,
                                                                            int order,
                                                                            BudgetMeter& budget) const;

 private:
  std::shared_ptr<const Tape> tape_;
  std::vector<Assumption> assumptions_;
};

}  // namespace osculate::detail
