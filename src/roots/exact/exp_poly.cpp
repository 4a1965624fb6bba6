#include "roots/exact/exp_poly.hpp"

#include "numeric/rounding.hpp"

#include <algorithm>
#include <climits>

namespace osculate::detail {
namespace {

/// The highest and the lowest bit that is set in any of some numbers. A square root counts with about half
/// the bits of its radicand.
struct BitRange {
  int top = INT_MIN;
  int low = INT_MAX;

  void add(const Dyadic& x) {
    if (x.is_zero()) return;
    top = std::max(top, x.top_bit());
    low = std::min(low, x.low_bit());
  }

  void add(const Dyadic& factor, const Dyadic& radicand) {
    if (!factor.is_zero()) add(factor * square_root(radicand, 1));
  }

  void add(const SurdSum& x) {
    add(x.dyadic_part());
    for (const Surd& term : x.surds()) add(term.factor, term.radicand);
  }
};

}  // namespace

ExpPoly::ExpPoly(std::vector<Wave> waves, Surd constant) {
  if (!constant.factor.is_zero())
    waves.push_back({{}, {}, {{std::move(constant.factor), {}}}, std::move(constant.radicand)});
  derivatives_.push_back(normal_form(std::move(waves)));
  if (derivatives_[0].empty()) return;
  rescale();
  rounded_ = RoundedWaves(derivatives_[0]);
  // A solution of a linear equation of order n is zero everywhere if it has a root of multiplicity n.
  highest_order_ = rounded_.equation_order() - 1;
}

void ExpPoly::rescale() {
  BitRange coefficients;
  BitRange angles{1, 0};
  for (const Wave& wave : derivatives_[0]) {
    angles.add(wave.phase);
    angles.add(wave.rate);
    for (const Complex& c : wave.polynomial) {
      if (wave.radicand) {
        coefficients.add(c.re, *wave.radicand);
        coefficients.add(c.im, *wave.radicand);
      } else {
        coefficients.add(c.re);
        coefficients.add(c.im);
      }
    }
  }
  // Twice the bits of the input are enough to recognise a rational root that is a ratio of two inputs, and
  // to see the square of the smallest input beside the largest.
  deepest_bits_ = 320 + 2 * std::max(coefficients.top - coefficients.low, -angles.low);
  exponent_ = coefficients.top;
  for (Wave& wave : derivatives_[0]) {
    for (Complex& c : wave.polynomial) {
      c.re.scale(-exponent_);
      c.im.scale(-exponent_);
    }
  }
}

double ExpPoly::bound(int order, Interval span) const { return rounded_.bound(order, magnitude(span)); }

Interval ExpPoly::range(int order, Interval span) const {
  const Interval centre = derivative(order, middle(span));
  if (radius(span) == 0) return centre;
  return centre + around(0, above(radius(span) * bound(order + 1, span)));
}

Dyadic ExpPoly::time_of_zero_angle() const {
  const auto part_of = [](const SurdSum& x) { return x.is_dyadic() ? x.dyadic_part() : x.surds()[0].factor; };
  for (const Wave& wave : derivatives_[0]) {
    if (wave.rate.is_zero()) continue;
    return wave.phase.is_zero() ? Dyadic() : -quotient(part_of(wave.phase), part_of(wave.rate), 64);
  }
  return {};
}

std::span<const Wave> ExpPoly::waves(int order) const {
  while (std::ssize(derivatives_) <= order) derivatives_.push_back(derivative_of(derivatives_.back()));
  return derivatives_[order];
}

}  // namespace osculate::detail
