#include "roots/expression/locus.hpp"

namespace osculate::detail {
namespace {

/// Roots like round numbers, and only there can a value be exactly zero.
template <class End>
End first_guess(const Enclosure<End>& x) {
  if (sign_of(x.lo) < 0 && sign_of(x.hi) > 0) return 0;
  if constexpr (!is_double<End>) {
    Dyadic round = to_multiple(x.hi, x.width().top_bit(), -1);
    if (x.lo < round && round < x.hi) return round;
  }
  return x.middle();
}

}  // namespace

/// Moves an end of the bracket to `x` if the value's sign is proved, and returns that.
template <class End>
int Locus::try_point(const End& x, const Enclosure<End>& value, Enclosure<End>& bracket) {
  if (value.is_zero()) {
    bracket = {x, x};
  } else if (value.sign() != 0) {
    (value.sign() == after_ ? bracket.hi : bracket.lo) = x;
  }
  return value.sign();
}

/// Brings the bracket's ends as near to the noise around the root as signs can be proved.
template <class End>
void Locus::leave_noise(const Enclosure<End>& noise, Enclosure<End>& within, BudgetMeter& budget) {
  for (End off = noise.width(); sign_of(off) > 0 && off < within.width(); off = off * 16) {
    for (const End& probe : {sum(noise.lo, -off, -1), sum(noise.hi, off, 1)}) {
      if (within.lo < probe && probe < within.hi)
        try_point(probe, branch_->taylor<End>({probe, probe}, order_, budget)[order_], within);
    }
  }
}

// Newton's method, with bisection for a step that leaves the bracket or does not halve.
template <class End>
void Locus::narrow(BudgetMeter& budget) {
  using Number = Enclosure<End>;
  Number within = bracket<End>();
  const auto inside = [&within](const End& x) { return within.lo < x && x < within.hi; };
  End x = first_guess(within);
  End last_step = within.width();
  // Enough to bisect from the largest double to the smallest.
  for (int steps = 2200 + Number::bits(); steps > 0 && inside(x); --steps) {
    const std::vector<Number> terms = branch_->taylor<End>({x, x}, order_ + 1, budget);
    const int sign = try_point(x, terms[order_], within);
    const Number next = Number(x, x) - terms[order_] / (terms[order_ + 1] * (order_ + 1));
    if (!next.is_bounded() && sign == 0) break;
    const End step = next.is_bounded() ? (next - Number(x, x)).absolute().lo : Number::endless();
    if (next.is_bounded() &&
        (sign == 0 || (step < next.width() && terms[order_].width() * 16 > terms[order_].magnitude()))) {
      leave_noise(next, within, budget);
      break;
    }
    const bool converges = next.is_bounded() && inside(next.middle()) && step * 2 <= last_step;
    x = converges ? next.middle() : within.middle();
    last_step = converges ? step : within.width();
  }
  bracket_ = {std::max<Dyadic>(bracket_.lo, within.lo), std::min<Dyadic>(bracket_.hi, within.hi)};
}

void Locus::refine(int bits, BudgetMeter& budget) {
  if (is_exact() || bits <= bits_) return;
  if (bits > 53) refine(53, budget);
  if (is_exact()) return;
  at_precision(bits, budget, [&]<class End>(End) { narrow<End>(budget); });
  bounds_ = bracket_.in_doubles();
  bits_ = bits;
  if (bracket_.lo == bracket_.hi) branch_.reset();
}

std::optional<int> compare(Locus& a, Locus& b, Effort& effort) {
  if (&a == &b) return 0;
  for (int bits = 53;; bits = effort.after(bits, effort.deepest)) {
    a.refine(bits, effort.budget);
    b.refine(bits, effort.budget);
    if (a.bounds().hi < b.bounds().lo || a.bracket().hi < b.bracket().lo) return -1;
    if (b.bounds().hi < a.bounds().lo || b.bracket().hi < a.bracket().lo) return 1;
    if (a.is_exact() && b.is_exact()) return 0;
    if (bits >= effort.deepest) return std::nullopt;
  }
}

}  // namespace osculate::detail
