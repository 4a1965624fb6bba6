// The precise stage halves a span until some derivative is proved to have no zero on each part, and hands
// each part to the cascade of derivatives. The halving ends, because at any time one of the derivatives up to
// `highest_order` is not zero.

#include "roots/exact/exp_poly_roots.hpp"

#include "roots/exact/derivative_cascade.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

class PreciseStage {
 public:
  PreciseStage(const std::shared_ptr<const ExpPoly>& f, std::vector<Instant>& roots, BudgetMeter& budget)
      : f_(f), roots_(roots), budget_(budget) {}

  /// Appends the roots in [lo, hi].
  void search(const Dyadic& lo, const Dyadic& hi) {
    if (Instant start(lo); sign_at(*f_, 0, start, budget_) == 0) roots_.push_back(std::move(start));
    if (lo < hi) search_after(lo, hi, budget_.capped(first_bits));
  }

 private:
  /// Appends the roots in (lo, hi].
  void search_after(const Dyadic& lo, const Dyadic& hi, int bits) {
    std::optional<int> order = zero_free_order_in_doubles(lo, hi);
    const bool is_short = (hi - lo).nearest() * f_->fastest_rate() <= 1;
    if (!order && is_short) order = zero_free_order(lo, hi, bits);
    if (order) return append_roots(lo, hi, *order);
    const Dyadic cut = (lo + hi).scaled(-1);
    search_after(lo, cut, bits);
    search_after(cut, hi, bits);
  }

  /// The lowest order of a derivative that doubles prove to have no zero on the span.
  [[nodiscard]] std::optional<int> zero_free_order_in_doubles(const Dyadic& lo, const Dyadic& hi) const {
    budget_.spend(8);
    const Interval span{lo.enclosure().lo, hi.enclosure().hi};
    for (int order = 0; order <= f_->highest_order(); ++order) {
      if (strict_sign(f_->range(order, span)) != 0) return order;
    }
    return std::nullopt;
  }

  /// The lowest order of a derivative that a Taylor expansion about the centre proves to have no zero on the
  /// span. Unlike a bound on each wave, the expansion sees cancellation between waves.
  ///
  /// It raises `bits` until some derivative stands out of its error. If none has one sign even then, the span
  /// is too long.
  [[nodiscard]] std::optional<int> zero_free_order(const Dyadic& lo, const Dyadic& hi, int& bits) const {
    const Dyadic centre = (lo + hi).scaled(-1);
    const Dyadic half = (hi - lo).scaled(-1).ceiling();
    for (;; bits = budget_.deeper(bits)) {
      const int count = f_->highest_order() + bits / 16;
      std::vector<Ball> terms;
      terms.reserve(count);
      for (int k = 0; k < count; ++k) {
        budget_.spend_precise(bits);
        terms.push_back(f_->precise(k, centre, bits));
      }
      const Dyadic last = f_->precise_bound(count, std::max(abs(lo), abs(hi)));
      bool is_resolved = false;
      for (int order = 0; order <= f_->highest_order(); ++order) {
        // Horner's rule bounds how far the derivative moves from its value at the centre, and the share of
        // Lagrange's remainder in that variation.
        Dyadic variation = last;
        Dyadic remainder = last;
        for (int k = count - 1; k >= order; --k) {
          const Dyadic factor = half * above(1.0 / (k + 1 - order));
          remainder = (remainder * factor).ceiling();
          variation = (variation * factor).ceiling() + terms[k].radius;
          if (k > order) variation = variation + terms[k].middle.ceiling();
        }
        if (abs(terms[order].middle) > variation) return order;
        is_resolved = is_resolved || abs(terms[order].middle) > (terms[order].radius + remainder).scaled(4);
      }
      if (is_resolved) return std::nullopt;
    }
  }

  /// Appends the roots in (lo, hi], where the derivative of `top_order` has no zero.
  void append_roots(const Dyadic& lo, const Dyadic& hi, int top_order) {
    if (top_order == 0) return;
    // A value that the deepest precision cannot tell from zero counts as a root. `leading_term_at` reports
    // the doubt to whoever asks about that root.
    const auto read_sign = [this](CascadePoint<ExpPoly>& point, int order) {
      point.set_sign(sign_at(*f_, order, *point.at, budget_).value_or(0));
    };
    const std::vector<CascadePoint<ExpPoly>> points = derivative_cascade(
        f_, std::make_shared<Instant>(lo), std::make_shared<Instant>(hi), top_order, read_sign);
    for (const CascadePoint<ExpPoly>& point : std::span(points).subspan(1)) {
      if (point.multiplicity == 0) continue;
      point.at->refine(56, budget_);
      roots_.push_back(std::move(*point.at));
    }
  }

  const std::shared_ptr<const ExpPoly>& f_;
  std::vector<Instant>& roots_;
  BudgetMeter& budget_;
};

}  // namespace

std::vector<Instant> find_roots(const std::shared_ptr<const ExpPoly>& f, Interval span, BudgetMeter& budget,
                                const IsolationLog* log) {
  std::vector<Instant> roots;
  for (const RootBracket& bracket : isolate(*f, span, budget, log)) {
    if (bracket.simple) {
      roots.emplace_back(f, 0, bracket.x.lo, bracket.x.hi, bracket.before == Sign::positive ? 1 : -1);
    } else {
      PreciseStage(f, roots, budget).search(bracket.x.lo, bracket.x.hi);
    }
  }
  return roots;
}

}  // namespace osculate::detail
