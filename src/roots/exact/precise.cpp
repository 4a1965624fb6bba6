// The precise stage. Where the k-th derivative has no zero, the (k-1)-th is monotone and has at most one
// root. Each lower derivative is monotone between the roots of the one above it, and so on down to the
// function. A root of multiplicity m is thereby found as a simple root of the (m-1)-th derivative, to full
// precision, and not to its m-th root.

#include "roots/exact/precise.hpp"

#include "numeric/rounding.hpp"
#include "roots/chebyshev/isolate.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

class Cascade {
 public:
  Cascade(const std::shared_ptr<const ExpPoly>& f, std::vector<Instant>& roots, BudgetMeter& budget)
      : f_(f), roots_(roots), budget_(budget) {}

  /// Appends the roots in [lo, hi].
  void search(const Dyadic& lo, const Dyadic& hi) {
    if (Instant start(lo); start.sign(*f_, 0, budget_) == 0) roots_.push_back(std::move(start));
    if (lo < hi) search_after(lo, hi, budget_.capped(first_bits));
  }

 private:
  /// Appends the roots in (lo, hi].
  void search_after(const Dyadic& lo, const Dyadic& hi, int bits) {
    std::optional<int> order = clear_order_in_doubles(lo, hi);
    const bool short_enough = (hi - lo).nearest() * f_->fastest_rate() <= 1;
    if (!order && short_enough) order = clear_order(lo, hi, bits);
    if (order) return descend(lo, hi, *order);
    const Dyadic cut = (lo + hi).scaled(-1);
    search_after(lo, cut, bits);
    search_after(cut, hi, bits);
  }

  /// The lowest order of a derivative that doubles prove to have no zero on the span.
  [[nodiscard]] std::optional<int> clear_order_in_doubles(const Dyadic& lo, const Dyadic& hi) const {
    budget_.spend(8);
    const Interval span{lo.enclosure().lo, hi.enclosure().hi};
    for (int order = 0; order <= f_->highest_order(); ++order) {
      if (strict_sign(f_->range(order, span)) != 0) return order;
    }
    return std::nullopt;
  }

  /// The same from a Taylor expansion about the centre, which sees through cancellation between waves.
  /// Raises `bits` until some derivative stands out of the noise; if that is not enough, the span is too
  /// long.
  [[nodiscard]] std::optional<int> clear_order(const Dyadic& lo, const Dyadic& hi, int& bits) const {
    const Dyadic centre = (lo + hi).scaled(-1);
    const Dyadic half = (hi - lo).scaled(-1).ceiling();
    for (;; bits = budget_.deeper(bits)) {
      const int count = f_->highest_order() + bits / 16;
      std::vector<Ball> terms;
      for (int k = 0; k < count; ++k) {
        budget_.spend_precise(bits);
        terms.push_back(f_->precise(k, centre, bits));
      }
      const Dyadic last = f_->precise_bound(count, std::max(abs(lo), abs(hi)));
      bool resolved = false;
      for (int order = 0; order <= f_->highest_order(); ++order) {
        Dyadic swing = last;      // Becomes the most that the derivative moves from its value at the centre,
        Dyadic remainder = last;  // and this the share of Lagrange's remainder in it.
        for (int k = count - 1; k >= order; --k) {
          const Dyadic factor = half * above(1.0 / (k + 1 - order));
          remainder = (remainder * factor).ceiling();
          swing = (swing * factor).ceiling() + terms[k].radius;
          if (k > order) swing = swing + terms[k].middle.ceiling();
        }
        if (abs(terms[order].middle) > swing) return order;
        resolved = resolved || abs(terms[order].middle) > (terms[order].radius + remainder).scaled(4);
      }
      if (resolved) return std::nullopt;
    }
  }

  void descend(const Dyadic& lo, const Dyadic& hi, int clear) {
    std::vector<Instant> inner;  // The roots, strictly inside, of the derivative above.
    for (int order = clear - 1; order >= 0; --order) {
      std::vector<Instant> points = std::move(inner);
      points.insert(points.begin(), Instant(lo));
      points.emplace_back(hi);
      std::vector<int> signs;
      signs.reserve(points.size());
      for (Instant& point : points) signs.push_back(point.sign(*f_, order, budget_));
      inner.clear();
      for (std::size_t i = 1; i < points.size(); ++i) {
        if (signs[i - 1] * signs[i] < 0)
          inner.emplace_back(f_, order, points[i - 1].hi(), points[i].lo(), signs[i - 1]).narrow_in_doubles();
        if (signs[i] == 0 && (i + 1 < points.size() || order == 0)) inner.push_back(points[i]);
      }
    }
    for (Instant& root : inner) {
      root.refine(56, budget_);
      roots_.push_back(std::move(root));
    }
  }

  const std::shared_ptr<const ExpPoly>& f_;
  std::vector<Instant>& roots_;
  BudgetMeter& budget_;
};

}  // namespace

std::vector<Instant> find_roots(const std::shared_ptr<const ExpPoly>& f, Interval span, BudgetMeter& budget,
                                SearchTrace* log) {
  std::vector<Instant> roots;
  const std::vector<RootBracket> brackets =
      isolate(*f, span, budget, log == nullptr ? nullptr : &log->pieces);
  if (log != nullptr) log->brackets = brackets;
  for (const RootBracket& bracket : brackets) {
    if (bracket.simple) {
      roots.emplace_back(f, 0, bracket.x.lo, bracket.x.hi, bracket.before == Sign::positive ? 1 : -1);
    } else {
      Cascade(f, roots, budget).search(bracket.x.lo, bracket.x.hi);
    }
  }
  return roots;
}

}  // namespace osculate::detail
