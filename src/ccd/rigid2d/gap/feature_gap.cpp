// Points are complex numbers here. Let d(t) be the offset between the centres, and measure each body's points
// from its centre. In the frame of a body with the angle θ, the point r of the other body, whose angle is θ',
// is at z = exp(-iθ) d + exp(i(θ' - θ)) r.

#include "ccd/rigid2d/gap/feature_gap.hpp"

#include "ccd/search/root_condition.hpp"
#include "numeric/rounding.hpp"

#include <cmath>

namespace osculate::detail {
namespace {

/// The polynomial `weight` times the offset, or times the offset's conjugate.
std::vector<Complex> weighted(const std::array<Complex, 3>& offset, const Complex& weight, bool conjugated) {
  std::vector<Complex> polynomial;
  polynomial.reserve(offset.size());
  for (const Complex& c : offset) polynomial.push_back(weight * (conjugated ? conjugate(c) : c));
  return polynomial;
}

Interval scaled(Interval x, int exponent) {
  if (!std::isfinite(magnitude(x))) return x;
  return {Dyadic(x.lo).scaled(exponent).enclosure().lo, Dyadic(x.hi).scaled(exponent).enclosure().hi};
}

}  // namespace

FeatureGap::FeatureGap(ExpPoly f, Dyadic direction_squared, Dyadic clearance)
    : f_(std::make_shared<const ExpPoly>(std::move(f))),
      direction_squared_(std::move(direction_squared)),
      clearance_(std::move(clearance)) {}

FeatureGap FeatureGap::line_point(const RelativeMotion& motion, int owner, Vec2 anchor,
                                  const Complex& direction, Vec2 point, const Dyadic& clearance) {
  const int other = 1 - owner;
  const Complex weight = conjugate(direction);
  std::vector<Wave> waves;
  waves.reserve(4);
  waves.push_back({-motion.phase[owner], -motion.rate[owner],
                   weighted(motion.offset, Dyadic(owner == 0 ? 1 : -1) * weight, false)});
  waves.push_back({motion.phase[other] - motion.phase[owner],
                   motion.rate[other] - motion.rate[owner],
                   {weight * (exact(point) - motion.exact_centre[other])}});
  waves.push_back({0, 0, {{dot(direction, motion.exact_centre[owner] - exact(anchor)), 0}}});
  const Dyadic squared = dot(direction, direction);
  return {ExpPoly(std::move(waves), {-clearance, squared}), squared, clearance};
}

// |d + exp(iθb) rb - exp(iθa) ra|² - clearance², multiplied out.
FeatureGap FeatureGap::point_point(const RelativeMotion& motion, Vec2 a, Vec2 b, const Dyadic& clearance) {
  const Complex arm_a = exact(a) - motion.exact_centre[0];
  const Complex arm_b = exact(b) - motion.exact_centre[1];
  std::vector<Complex> plain(5);
  plain[0].re = dot(arm_a, arm_a) + dot(arm_b, arm_b) - clearance * clearance;
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = 0; j < 3; ++j)
      plain[i + j].re = plain[i + j].re + dot(motion.offset[i], motion.offset[j]);
  }
  std::vector<Wave> waves;
  waves.reserve(4);
  waves.push_back({0, 0, std::move(plain)});
  waves.push_back({motion.phase[0], motion.rate[0], weighted(motion.offset, Dyadic(-2) * arm_a, true)});
  waves.push_back({motion.phase[1], motion.rate[1], weighted(motion.offset, Dyadic(2) * arm_b, true)});
  waves.push_back({motion.phase[1] - motion.phase[0],
                   motion.rate[1] - motion.rate[0],
                   {Dyadic(-2) * conjugate(arm_a) * arm_b}});
  return {ExpPoly(std::move(waves)), 0, clearance};
}

// The leading term if the value is taken as zero. The squared distance of two points that coincide has no
// first derivative either.
TaylorTerm FeatureGap::term_past_value(Instant& instant, BudgetMeter& budget) const {
  for (int order = !is_line() && clearance_.is_zero() ? 2 : 1; order <= f_->highest_order(); ++order) {
    if (const int sign = sign_at(*f_, order, instant, budget).value_or(0); sign != 0)
      return {order, sign, std::log2(magnitude(f_->range(order, instant.bounds()))), {}};
  }
  return {};
}

TaylorTerm FeatureGap::leading_term(Instant& instant, BudgetMeter& budget) const {
  TaylorTerm term = taken_as_zero_ ? term_past_value(instant, budget) : leading_term_at(*f_, instant, budget);
  term.log_size += f_->exponent();
  if (term.doubt) *term.doubt += f_->exponent();
  if (is_line()) {
    term.log_size -= log_size(direction_squared_) / 2;
    if (term.doubt) *term.doubt += 2 - direction_squared_.top_bit() / 2;
    return term;
  }
  // With the distance d and the clearance c, |d - c|² <= |d² - c²|. Near a touch, d² - c² is about 2c (d -
  // c).
  if (term.doubt) *term.doubt = *term.doubt / 2 + 1;
  if (clearance_.is_zero()) {
    term.order /= 2;
    term.folded = true;
    term.log_size /= 2;
  } else {
    term.log_size -= log_size(clearance_) + 1;
  }
  return term;
}

GapRoot FeatureGap::describe(Instant& root, const LocalTime& local_time, Interval window, double size,
                             BudgetMeter& budget) const {
  const TaylorTerm term = leading_term(root, budget);
  const Interval t = local_time.bracket(root, window, 0, budget);
  const Dyadic moved = Dyadic(std::max(size, DBL_TRUE_MIN)).scaled(-53);
  const double change = (is_line() ? log_size(moved) + log_size(direction_squared_) / 2
                                   : log_size(moved * (moved + abs(clearance_).scaled(1)))) -
                        f_->exponent();
  return {t, {term.order, term.sign}, term.depth_bound(), root_condition(*f_, root, change, local_time)};
}

Ball FeatureGap::precise(const Dyadic& u, int bits) const {
  const Ball held = f_->precise(0, u, is_line() ? bits : 2 * bits);
  const Dyadic value = held.middle.scaled(f_->exponent());
  const Dyadic error = held.radius.scaled(f_->exponent());
  const Dyadic square = is_line() ? direction_squared_ : std::max(Dyadic(), value + clearance_ * clearance_);
  const Dyadic root = square_root(square, bits);
  const bool exact_root = root * root == square;
  if (!is_line()) {
    // |√x - √y| <= √|x - y|, and a square root to one bit is more than half of the true root.
    return {root - clearance_,
            (square_root(error, 1) + (exact_root ? Dyadic() : root.scaled(-bits))).ceiling().scaled(1)};
  }
  const Dyadic gap = quotient(value, root, bits);
  const bool exact = (exact_root || value.is_zero()) && gap * root == value;
  return {gap,
          (quotient(error, root, 1) + (exact ? Dyadic() : abs(gap).scaled(1 - bits))).ceiling().scaled(1)};
}

Interval FeatureGap::as_length(Interval value) const {
  if (value == Interval{}) return value;
  if (!is_line()) return scaled(value, f_->exponent());
  const Dyadic size = square_root(direction_squared_, 60);
  const double head = size.scaled(-size.top_bit()).nearest();
  return scaled(value / Interval{below(head), above(head)}, f_->exponent() - size.top_bit());
}

std::vector<Interval> FeatureGap::derivatives(int order, double u) const {
  std::vector<Interval> result;
  if (is_line()) {
    for (int k = 0; k <= order; ++k) result.push_back(as_length(f_->derivative(k, u)));
    return result;
  }
  // The distance d is the square root of a function q whose derivatives have closed forms. Leibniz's rule for
  // d² = q gives each derivative of d from the lower ones. Lengths are in units of 2^unit, which keeps q in
  // range.
  const Dyadic square = clearance_ * clearance_;
  const int unit = std::max(f_->exponent(), square.is_zero() ? f_->exponent() : square.top_bit()) / 2;
  const auto q = [&](int k) { return scaled(f_->derivative(k, u), f_->exponent() - 2 * unit); };
  const Interval q0 = q(0) + square.scaled(-2 * unit).enclosure();
  result.push_back({below(std::sqrt(std::max(0.0, q0.lo))), above(std::sqrt(q0.hi))});
  for (int k = 1; k <= order; ++k) {
    Interval rest = q(k);
    Interval binomial{1, 1};
    for (int j = 1; j < k; ++j) {
      binomial = binomial * around(static_cast<double>(k - j + 1) / j, 0);
      rest = rest - binomial * result[j] * result[k - j];
    }
    result.push_back(rest / (result[0] + result[0]));
  }
  for (Interval& value : result) value = scaled(value, unit);
  result[0] = result[0] - clearance_.enclosure();
  return result;
}

}  // namespace osculate::detail
