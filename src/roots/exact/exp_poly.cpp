// The exact tests rest on the Lindemann-Weierstrass theorem: the numbers exp(iα), for distinct algebraic α,
// are linearly independent over the algebraic numbers. Once waves of equal or opposite angles are merged, a
// sum of them is therefore zero only if every coefficient is.

#include "roots/exact/exp_poly.hpp"

#include "numeric/phase.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>
#include <climits>
#include <optional>

namespace osculate::detail {
namespace {

bool is_plain(const Wave& wave) { return wave.rate.is_zero() && wave.phase.is_zero(); }

void trim(std::vector<Wave>& waves) {
  for (Wave& wave : waves) {
    while (!wave.polynomial.empty() && wave.polynomial.back().is_zero()) wave.polynomial.pop_back();
  }
  std::erase_if(waves, [](const Wave& wave) { return wave.polynomial.empty(); });
}

/// The same sum with one wave for each angle up to sign, in a fixed order, and no zero terms.
std::vector<Wave> merged(std::vector<Wave> waves) {
  for (Wave& wave : waves) {
    const int sign = wave.rate.is_zero() ? wave.phase.sign() : wave.rate.sign();
    if (sign > 0) continue;
    wave.phase.negate();
    wave.rate.negate();
    for (Complex& c : wave.polynomial) c.im = sign < 0 ? -std::move(c.im) : Dyadic();
  }
  std::sort(waves.begin(), waves.end(), [](const Wave& a, const Wave& b) {
    return a.rate != b.rate ? a.rate < b.rate : a.phase < b.phase;
  });
  std::vector<Wave> result;
  result.reserve(waves.size());
  for (Wave& wave : waves) {
    if (result.empty() || result.back().rate != wave.rate || result.back().phase != wave.phase) {
      result.push_back(std::move(wave));
      continue;
    }
    std::vector<Complex>& sum = result.back().polynomial;
    sum.resize(std::max(sum.size(), wave.polynomial.size()));
    for (std::size_t j = 0; j < wave.polynomial.size(); ++j) sum[j] = sum[j] + wave.polynomial[j];
  }
  trim(result);
  return result;
}

/// P becomes P' + i rate P.
std::vector<Wave> differentiated(std::vector<Wave> waves) {
  for (Wave& wave : waves) {
    std::vector<Complex>& p = wave.polynomial;
    for (std::size_t j = 0; j < p.size(); ++j) {
      p[j] = {-(wave.rate * p[j].im), wave.rate * p[j].re};
      if (j + 1 < p.size()) p[j] = p[j] + Dyadic(static_cast<double>(j + 1)) * p[j + 1];
    }
  }
  trim(waves);
  return waves;
}

/// False if the polynomial's value at `lo` is more than its slope can take away by `hi`.
bool may_vanish(const std::vector<Complex>& polynomial, const Dyadic& lo, const Dyadic& hi) {
  const Dyadic far = std::max(abs(lo), abs(hi)).ceiling();
  Complex value = polynomial.back();
  Dyadic slope;
  for (std::size_t j = polynomial.size() - 1; j > 0; --j) {
    value = lo * value + polynomial[j - 1];
    slope = slope * far + static_cast<double>(j) * (polynomial[j].re.ceiling() + polynomial[j].im.ceiling());
  }
  return abs(value.re) + abs(value.im) <= slope * (hi - lo);
}

/// The highest and lowest bits of some numbers.
struct BitRange {
  int top = INT_MIN;
  int low = INT_MAX;

  void add(const Dyadic& x) {
    if (x.is_zero()) return;
    top = std::max(top, x.top_bit());
    low = std::min(low, x.low_bit());
  }
};

}  // namespace

ExpPoly::ExpPoly(std::vector<Wave> waves, Surd surd) {
  if (!surd.factor.is_zero()) {
    const Dyadic root = square_root(surd.radicand, 1);
    if (root * root == surd.radicand) {
      waves.push_back({0, 0, {{surd.factor * root, 0}}});
    } else {
      surd_ = std::move(surd);
    }
  }
  derivatives_.push_back(merged(std::move(waves)));
  normalise();
  round_to_doubles();
}

void ExpPoly::normalise() {
  BitRange coefficients;
  BitRange angles;
  angles.add(1);
  if (!surd_.factor.is_zero()) coefficients.add(surd_.factor * square_root(surd_.radicand, 1));
  int dimension = surd_.factor.is_zero() ? 0 : 1;
  for (const Wave& wave : derivatives_[0]) {
    angles.add(wave.phase);
    angles.add(wave.rate);
    for (const Complex& c : wave.polynomial) {
      coefficients.add(c.re);
      coefficients.add(c.im);
    }
    dimension += static_cast<int>(wave.polynomial.size()) * (wave.rate.is_zero() ? 1 : 2);
  }
  if (dimension == 0) return;
  // The function solves a linear differential equation of order `dimension`, with constant coefficients.
  highest_order_ = dimension - 1;
  // Twice the bits of the input are enough to recognise a rational root that is a ratio of two inputs, and
  // to see the square of the smallest input beside the largest.
  deepest_bits_ = 320 + 2 * std::max(coefficients.top - coefficients.low, -angles.low);
  exponent_ = coefficients.top;
  surd_.factor = surd_.factor.scaled(-exponent_);
  for (Wave& wave : derivatives_[0]) {
    for (Complex& c : wave.polynomial) {
      c.re.scale(-exponent_);
      c.im.scale(-exponent_);
    }
  }
}

void ExpPoly::round_to_doubles() {
  rounded_.reserve(derivatives_[0].size() + 1);
  for (const Wave& wave : derivatives_[0]) {
    const scalar::Turn phase = turn_by(wave.phase);
    Rounded& rounded = rounded_.emplace_back();
    rounded.rate = wave.rate.nearest();
    rounded.still = wave.rate.is_zero();
    for (const Complex& c : wave.polynomial) {
      const double re = c.re.nearest();
      const double im = c.im.nearest();
      rounded.re[rounded.count] = re * phase.cos - im * phase.sin;
      rounded.im[rounded.count] = re * phase.sin + im * phase.cos;
      rounded.size[rounded.count++] = std::abs(re) + std::abs(im) + 0x1p-900;
    }
  }
  if (!surd_.factor.is_zero()) {
    const double value = (surd_.factor * square_root(surd_.radicand, 64)).nearest();
    rounded_.push_back({0, true, 1, {value}, {0}, {std::abs(value) + 0x1p-900}});
  }
}

void ExpPoly::Rounded::differentiate(int times) {
  for (int k = 0, left = count; k < times; ++k) {
    for (int j = 0; j < left; ++j) {
      const double power = j + 1 < left ? j + 1 : 0;
      const int next = std::min(j + 1, left - 1);
      const double turned = -rate * im[j] + power * re[next];
      im[j] = rate * re[j] + power * im[next];
      re[j] = turned;
    }
    if (still && left > 0) --left;
  }
  differentiate_sizes(times);
}

// The floor of 2^-900 under every size makes u times that size cover underflow, in the rate too.
void ExpPoly::Rounded::differentiate_sizes(int times) {
  const double factor = rate + 0x1p-900;
  for (int k = 0; k < times && count > 0; ++k) {
    for (int j = 0; j + 1 < count; ++j) size[j] = factor * size[j] + (j + 1) * size[j + 1] + 0x1p-900;
    size[count - 1] = factor * size[count - 1] + 0x1p-900;
    if (still) --count;
  }
}

double ExpPoly::Rounded::size_at(double reach) const {
  double sum = 0;
  for (int j = count - 1; j >= 0; --j) sum = sum * reach + size[j];
  return sum;
}

// The error of a wave, in units of u times its size: 1 from rounding the coefficients, 12 from the phase, 6
// from each differentiation, 12 from Horner's rule, 9 from the last rotation and 5 from the sum. The angle
// errs by 2u of itself, and `turn_by` by as much again in each of two parts.
template <std::size_t count>
std::array<Interval, count> ExpPoly::evaluate(int order, const std::array<double, count>& t) const {
  std::array<double, count> value{};
  std::array<double, count> error{};
  double furthest = 0;
  for (const double time : t) furthest = std::max(furthest, std::abs(time));
  const auto add = [&](const Rounded& wave) {
    std::array<double, count> re{};
    std::array<double, count> im{};
    std::array<double, count> size{};
    for (int j = wave.count - 1; j >= 0; --j) {
      for (std::size_t i = 0; i < count; ++i) {
        re[i] = re[i] * t[i] + wave.re[j];
        im[i] = im[i] * t[i] + wave.im[j];
        size[i] = size[i] * std::abs(t[i]) + wave.size[j];
      }
    }
    if (!(wave.rate * furthest <= 0x1p30)) error.fill(infinity);
    if (wave.rate != 0) {
      for (std::size_t i = 0; i < count; ++i) {
        const scalar::Turn turn = scalar::turn_by(wave.rate * t[i]);
        re[i] = re[i] * turn.cos - im[i] * turn.sin;
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      value[i] += re[i];
      error[i] += size[i] * (48 + 6 * order + 6 * std::abs(wave.rate * t[i]));
    }
  };
  std::optional<Rounded> derived;
  for (const Rounded& wave : rounded_) {
    if (order > 0 && wave.still && wave.count <= order) continue;
    if (order > 0) derived.emplace(wave).differentiate(order);
    add(order > 0 ? *derived : wave);
  }
  std::array<Interval, count> result;
  for (std::size_t i = 0; i < count; ++i) result[i] = around(value[i], error[i] * roundoff);
  return result;
}

Interval ExpPoly::derivative(int order, double t) const { return evaluate<1>(order, {t})[0]; }

void ExpPoly::derivatives(int order, std::span<const double> times, std::span<Interval> values) const {
  // The spectral stage asks for nine times, and vectors hold an even number.
  constexpr std::size_t batch = 10;
  for (std::size_t first = 0; first < times.size(); first += batch) {
    const std::size_t count = std::min(batch, times.size() - first);
    std::array<double, batch> t{};
    std::copy_n(&times[first], count, t.begin());
    std::copy_n(evaluate(order, t).begin(), count, &values[first]);
  }
}

double ExpPoly::bound(int order, Interval span) const {
  double sum = 0;
  for (Rounded wave : rounded_) {
    wave.differentiate_sizes(order);
    sum += wave.size_at(magnitude(span));
  }
  return sum < infinity ? inflated(inflated(sum)) : infinity;
}

Interval ExpPoly::range(int order, Interval span) const {
  const Interval centre = derivative(order, middle(span));
  if (radius(span) == 0) return centre;
  return centre + around(0, above(radius(span) * bound(order + 1, span)));
}

double ExpPoly::fastest_rate() const {
  double rate = 0;
  for (const Rounded& wave : rounded_) rate = std::max(rate, wave.rate);
  return rate;
}

const std::vector<Wave>& ExpPoly::waves(int order) const {
  while (static_cast<int>(derivatives_.size()) <= order)
    derivatives_.push_back(differentiated(derivatives_.back()));
  return derivatives_[order];
}

bool ExpPoly::is_zero(int order) const {
  return waves(order).empty() && (order > 0 || surd_.factor.is_zero());
}

bool ExpPoly::vanishes(int order, const Fraction& t) const {
  // The surd is irrational, and all else that it could cancel is rational.
  if (order == 0 && !surd_.factor.is_zero()) return false;
  // Clear denominators: angles times q, and values times q^4.
  std::array<Dyadic, 5> powers{1};
  for (std::size_t j = 1; j < powers.size(); ++j) powers[j] = powers[j - 1] * t.denominator;
  std::vector<Wave> values;
  for (const Wave& wave : waves(order)) {
    Complex value;
    for (std::size_t j = wave.polynomial.size(); j-- > 0;) {
      value = t.numerator * value + powers[4 - j] * wave.polynomial[j];
    }
    values.push_back({wave.phase * t.denominator + wave.rate * t.numerator, 0, {std::move(value)}});
  }
  return merged(std::move(values)).empty();
}

// At a rational root every wave must cancel. So one that turns has an angle of zero there, or an angle that
// is equal or opposite to another's, or a polynomial that vanishes.
bool ExpPoly::may_have_rational_root(int order, const Dyadic& lo, const Dyadic& hi) const {
  const std::vector<Wave>& all = waves(order);
  const auto is_zero_within = [&](const Dyadic& phase, const Dyadic& rate) {
    return (phase + rate * lo).sign() * (phase + rate * hi).sign() <= 0;
  };
  const auto may_cancel = [&](const Wave& wave) {
    const auto meets = [&](const Wave& other) {
      return &other != &wave && !is_plain(other) &&
             (is_zero_within(wave.phase - other.phase, wave.rate - other.rate) ||
              is_zero_within(wave.phase + other.phase, wave.rate + other.rate));
    };
    return wave.rate.is_zero() || is_zero_within(wave.phase, wave.rate) || std::ranges::any_of(all, meets) ||
           may_vanish(wave.polynomial, lo, hi);
  };
  return std::ranges::all_of(all, may_cancel);
}

bool ExpPoly::is_multiple_of(const ExpPoly& other) const {
  if (this == &other) return true;
  const std::vector<Wave>& mine = waves(0);
  const std::vector<Wave>& theirs = other.waves(0);
  if (mine.empty() || mine.size() != theirs.size()) return false;
  // The ratio must be p / q, that of the first pair of leading coefficients.
  const bool real = !mine[0].polynomial.back().re.is_zero();
  const Dyadic& p = real ? mine[0].polynomial.back().re : mine[0].polynomial.back().im;
  const Dyadic& q = real ? theirs[0].polynomial.back().re : theirs[0].polynomial.back().im;
  const auto same_wave = [&](const Wave& a, const Wave& b) {
    return a.rate == b.rate && a.phase == b.phase &&
           std::ranges::equal(a.polynomial, b.polynomial,
                              [&](const Complex& x, const Complex& y) { return (q * x - p * y).is_zero(); });
  };
  const Dyadic x = q * surd_.factor;
  const Dyadic y = p * other.surd_.factor;
  return std::ranges::equal(mine, theirs, same_wave) && x.sign() == y.sign() &&
         x * x * surd_.radicand == y * y * other.surd_.radicand;
}

// Only the sines, the cosines and the square root are inexact.
Ball ExpPoly::precise(int order, const Dyadic& t, int bits) const {
  Ball sum;
  for (const Wave& wave : waves(order)) {
    Complex value = wave.polynomial.back();
    for (std::size_t j = wave.polynomial.size() - 1; j-- > 0;) value = t * value + wave.polynomial[j];
    const Dyadic angle = is_plain(wave) ? Dyadic() : wave.phase + wave.rate * t;
    if (angle.is_zero()) {
      sum.middle = sum.middle + value.re;
      continue;
    }
    const Complex turn = exp_i(angle, bits);
    sum.middle = sum.middle + (value.re * turn.re - value.im * turn.im);
    sum.radius = sum.radius + (value.re.ceiling() + value.im.ceiling()).scaled(-bits);
  }
  if (order == 0 && !surd_.factor.is_zero()) {
    const Dyadic value = surd_.factor * square_root(surd_.radicand, bits + 1);
    sum.middle = sum.middle + value;
    sum.radius = sum.radius + value.ceiling().scaled(-bits);
  }
  return sum;
}

Dyadic ExpPoly::precise_bound(int order, const Dyadic& reach) const {
  Dyadic sum;
  if (order == 0) sum = (surd_.factor * square_root(surd_.radicand, 1)).ceiling().scaled(1);
  const Dyadic far = reach.ceiling();
  for (const Wave& wave : waves(order)) {
    Dyadic size;
    for (std::size_t j = wave.polynomial.size(); j-- > 0;) {
      size = size * far + wave.polynomial[j].re.ceiling() + wave.polynomial[j].im.ceiling();
    }
    sum = sum + size;
  }
  return sum.ceiling();
}

}  // namespace osculate::detail
