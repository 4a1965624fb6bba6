#pragma once

// Roots of expressions. Whether an expression is zero at a point cannot be decided in general, so this family
// of functions has only enclosures, and gives a sign up at a deepest precision.

#include "roots/exact/real_root.hpp"
#include "roots/expression/analytic_branch.hpp"

namespace osculate::detail {

/// The budget and the limits of one call of `find_roots`.
struct RootContext {
  BudgetMeter budget;
  /// A value whose sign is still unknown at this precision is taken as zero. Within a cluster of roots the
  /// limit is 80 bits higher for each order.
  int deepest_bits;
  /// The expression has been rewritten over common denominators.
  bool has_common_denominators = false;
  /// How many ends of stretches have had no dominant term so far.
  std::size_t undecided_ends = 0;
  /// The first stretch on which some step was found to have no value.
  std::optional<Interval> first_undefined{};
  /// The ends of the interval that are given by constant formulas, with those formulas.
  std::vector<std::pair<const RealRoot<AnalyticBranch>*, Expression>> constant_ends{};

  /// The precision to try after `bits`: 128 after doubles, then `goal`, and then twice as much each time.
  /// @throws Error if the budget allows no more.
  [[nodiscard]] int next_bits(int bits, int goal) const {
    const int doubled = budget.deeper(bits);
    return bits == 53 ? budget.capped(128) : bits < goal ? budget.capped(goal) : doubled;
  }
};

using ExpressionRoot = RealRoot<AnalyticBranch>;
/// Sign tables share their points. So one refinement serves all, and equal pointers prove points equal.
using SharedRoot = std::shared_ptr<ExpressionRoot>;

/// Narrows the bracket as far as arithmetic of that precision can prove signs. `RealRoot::refine` calls it.
void narrow(ExpressionRoot& root, int bits, BudgetMeter& budget);

/// The bracket of a root, with ends of that type.
template <class End = Dyadic>
[[nodiscard]] Enclosure<End> bracket_of(const ExpressionRoot& root) {
  if constexpr (is_double<End>) {
    return {root.bounds().lo, root.bounds().hi};
  } else {
    return {root.lo(), root.hi()};
  }
}

/// Where to cut a span that reaches over many orders of magnitude: near the geometric mean of its ends, with
/// an end within ±1 counted as 1. Halving such a span would take a step for each bit.
[[nodiscard]] inline std::optional<double> geometric_cut(Interval x) {
  const double near = std::max({x.lo, -x.hi, 1.0});
  if (magnitude(x) < 0x1p20 * near) return std::nullopt;
  return std::ldexp(x.hi > -x.lo ? 1.046875 : -1.046875, (std::ilogb(near) + std::ilogb(magnitude(x))) / 2);
}

/// Whether the point stands for an end of the real line.
[[nodiscard]] inline bool is_infinite(const ExpressionRoot& point) { return is_infinite(point.lo()); }

/// Refines a root to the deepest precision, which stays in force for as long as the result lives.
[[nodiscard]] inline Precision refine_fully(ExpressionRoot& root, RootContext& context) {
  const int bits = context.budget.capped(context.deepest_bits);
  root.refine(bits, context.budget);
  return {bits, context.budget};
}

/// -1, 0 or 1 as `a` is below, at or above `b`, or nothing if the deepest precision cannot tell them apart.
[[nodiscard]] std::optional<int> try_compare(ExpressionRoot& a, ExpressionRoot& b, RootContext& context);

}  // namespace osculate::detail
