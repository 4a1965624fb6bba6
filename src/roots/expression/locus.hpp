#pragma once

#include "roots/expression/tape.hpp"

namespace osculate::detail {

/// What one search for roots may spend, and where it gives a sign up.
struct Effort {
  BudgetMeter budget;
  /// A value that is still unknown here, with 80 bits more for each order of a cluster, is taken as zero.
  int deepest;
  bool cleared_fractions = false;

  /// The precision to try after `bits`, on the way to `goal`. @throws Error if there is none.
  [[nodiscard]] int after(int bits, int goal) const {
    const int doubled = budget.deeper(bits);
    return bits == 53 ? budget.capped(128) : bits < goal ? budget.capped(goal) : doubled;
  }
};

/// A real number: either exact, or the one root in a bracket of a derivative that is monotone there. The
/// bracket is narrowed only as far as a question needs.
class Locus {
 public:
  explicit Locus(const Dyadic& x) : bracket_(x, x), bounds_(x.enclosure()) {}
  /// `after` is that derivative's sign at the upper end.
  Locus(std::shared_ptr<const Branch> branch, int order, int after, Enclosure<Dyadic> bracket)
      : bracket_(std::move(bracket)),
        bounds_(bracket_.in_doubles()),
        branch_(std::move(branch)),
        order_(order),
        after_(after) {}

  [[nodiscard]] bool is_exact() const { return !branch_; }
  [[nodiscard]] Interval bounds() const { return bounds_; }
  template <class End = Dyadic>
  [[nodiscard]] Enclosure<End> bracket() const {
    if constexpr (is_double<End>) {
      return {bounds_.lo, bounds_.hi};
    } else {
      return bracket_;
    }
  }

  /// As far as that precision can tell signs.
  void refine(int bits, BudgetMeter& budget);

 private:
  template <class End>
  void narrow(BudgetMeter& budget);
  template <class End>
  void leave_noise(const Enclosure<End>& noise, Enclosure<End>& within, BudgetMeter& budget);
  template <class End>
  int try_point(const End& x, const Enclosure<End>& value, Enclosure<End>& bracket);

  Enclosure<Dyadic> bracket_;
  Interval bounds_;
  std::shared_ptr<const Branch> branch_;
  int order_ = 0;
  int after_ = 0;
  int bits_ = 0;
};

using SharedLocus = std::shared_ptr<Locus>;

/// Refines `at` to the deepest precision, which stays in force for as long as the result lives.
[[nodiscard]] inline Precision refine_fully(Locus& at, Effort& effort) {
  const int bits = effort.budget.capped(effort.deepest);
  at.refine(bits, effort.budget);
  return {bits, effort.budget};
}

/// -1, 0 or 1 as `a` is below, at or above `b`; nothing if the deepest precision cannot tell them apart.
[[nodiscard]] std::optional<int> compare(Locus& a, Locus& b, Effort& effort);

}  // namespace osculate::detail
