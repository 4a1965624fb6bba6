#include "roots/expression/expression_root.hpp"

namespace osculate::detail {
namespace {

/// Newton's method in interval arithmetic, with ends of one type. A step that leaves the bracket, or is not
/// half as long as the one before, gives way to bisection. It stops where rounding hides the sign.
template <class End>
class SafeguardedNewton {
 public:
  using Number = Enclosure<End>;

  SafeguardedNewton(const ExpressionRoot& root, BudgetMeter& budget)
      : root_(root), order_(root.order()), bracket_(bracket_of<End>(root)), budget_(budget) {}

  /// Returns the narrowed bracket.
  Number run() {
    End x = first_guess();
    End last_step = bracket_.width();
    bool converges = false;
    // These steps are enough to bisect from the largest double to the smallest.
    for (int steps = 2200 + Number::bits(); steps > 0 && is_inside(x); --steps) {
      const TaylorTerms<End> terms = root_.function()->taylor<End>({x, x}, order_ + 1, budget_);
      const Number& value = terms[order_];
      move_end(x, value);
      const Number next = Number(x, x) - value / (terms[order_ + 1] * (order_ + 1));
      if (!next.is_bounded() && value.sign() == 0) break;
      const End step = next.is_bounded() ? (next - Number(x, x)).absolute().lo : Number::infinite_end();
      const bool is_last = next.is_bounded() &&
                           (value.sign() == 0 || (step < next.width() && is_at_rounding(x, value, next)) ||
                            (converges && will_reach_rounding(step, last_step, next)));
      if (is_last) {
        close_in_on(next);
        break;
      }
      converges = next.is_bounded() && is_inside(next.middle()) && step * 2 <= last_step;
      x = converges ? next.middle() : bisection();
      last_step = converges ? step : bracket_.width();
    }
    return bracket_;
  }

 private:
  [[nodiscard]] bool is_inside(const End& x) const { return bracket_.lo < x && x < bracket_.hi; }

  /// Whether rounding is what limits Newton's step, and not a slope that is poorly known. Far from zero, the
  /// rounding of x itself comes before that of the value.
  [[nodiscard]] static bool is_at_rounding(const End& x, const Number& value, const Number& next) {
    return value.width() * 16 > value.magnitude() ||
           next.width() <= scaled(Number(x, x).magnitude(), 4 - Number::bits(), 1);
  }

  /// Whether quadratic convergence makes the error after this step, about step³ / last_step², smaller than
  /// rounding.
  [[nodiscard]] static bool will_reach_rounding(const End& step, const End& last_step, const Number& next) {
    return sign_of(step) > 0 && sign_of(next.width()) > 0 && sign_of(last_step) > 0 &&
           3 * top_bit(step) - 2 * top_bit(last_step) + 10 < top_bit(next.width());
  }

  /// Prefers a number with few bits. Roots often lie on one, and only there can a value be exactly zero.
  [[nodiscard]] End first_guess() const {
    if (is_inside(0)) return 0;
    if constexpr (!is_double<End>) {
      Dyadic round = to_multiple(bracket_.hi, bracket_.width().top_bit(), -1);
      if (is_inside(round)) return round;
    }
    return bisection();
  }

  [[nodiscard]] End bisection() const {
    const std::optional<double> cut = geometric_cut(bracket_.in_doubles());
    return cut ? End(*cut) : bracket_.middle();
  }

  /// Moves an end of the bracket to `x`, if the enclosure of the value there proves its sign.
  void move_end(const End& x, const Number& value) {
    if (value.is_zero()) {
      bracket_ = {x, x};
    } else if (value.sign() != 0) {
      (value.sign() == root_.sign_below() ? bracket_.lo : bracket_.hi) = x;
    }
  }

  /// Brings the ends of the bracket as near to `noise` as signs can be proved. Within that interval around
  /// the root, rounding hides the sign.
  void close_in_on(const Number& noise) {
    for (End offset = noise.width(); sign_of(offset) > 0 && offset < bracket_.width(); offset = offset * 16) {
      for (const End& x : {sum(noise.lo, -offset, -1), sum(noise.hi, offset, 1)}) {
        if (is_inside(x)) move_end(x, root_.function()->taylor<End>({x, x}, order_, budget_)[order_]);
      }
    }
  }

  const ExpressionRoot& root_;
  int order_;
  Number bracket_;
  BudgetMeter& budget_;
};

}  // namespace

void narrow(ExpressionRoot& root, int bits, BudgetMeter& budget) {
  if (bits > 53) root.refine(53, budget);
  if (root.exact()) return;
  at_precision(bits, budget, [&]<class End>(End) {
    const Enclosure<End> narrowed = SafeguardedNewton<End>(root, budget).run();
    root.shrink_to(narrowed.lo, narrowed.hi);
  });
}

std::optional<int> try_compare(ExpressionRoot& a, ExpressionRoot& b, RootContext& context) {
  return try_compare(a, b, context.budget, [&context](int bits) -> std::optional<int> {
    if (bits >= context.deepest_bits) return std::nullopt;
    return bits == 0 ? 53 : context.next_bits(bits, context.deepest_bits);
  });
}

}  // namespace osculate::detail
