// The error of a wave, in units of u times its size, for a sum of up to five waves of up to five
// coefficients: 1 from rounding the coefficients, 12 from the phase, 12 from Horner's rule, 9 from the last
// rotation and 5 from the sum. Square roots in the coefficients and the phase are taken to 64 bits, which
// adds less than 1. All that is below 48. Each further coefficient adds 3 to Horner's rule, and each further
// wave adds less than 3 to the sums. Each differentiation adds 6. The rate is correctly rounded, so the angle
// errs by 2u of itself, and `turn_by` errs by as much again in each of its two parts.

#include "roots/exact/rounded_waves.hpp"

#include "numeric/phase.hpp"
#include "numeric/rounding.hpp"
#include "numeric/scratch_buffer.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

/// Added to every size, so that u times the size also covers underflow, in the rate too.
constexpr double least_size = 0x1p-900;

/// Polynomials of up to this many coefficients are differentiated without an allocation.
constexpr std::size_t stack_coefficients = 16;

}  // namespace

RoundedWaves::RoundedWaves(std::span<const Wave> waves) {
  std::size_t total = 0;
  for (const Wave& wave : waves) total += wave.polynomial.size();
  coefficients_.reserve(total);
  frequencies_.reserve(waves.size());
  for (std::size_t i = 0; i < waves.size(); ++i) {
    const Wave& wave = waves[i];
    // Waves that differ only in their square roots share one sine and cosine. Polynomials need none.
    if (i == 0 || wave.is_polynomial() || !wave.has_angle_of(waves[i - 1]))
      frequencies_.push_back(
          {wave.rate.nearest(), wave.rate.is_zero(), static_cast<int>(coefficients_.size())});
    add(wave);
  }
  base_error_ = 48 + 3 * std::max(0, longest_ - 5) + 3 * std::max(0, static_cast<int>(waves.size()) - 5);
}

void RoundedWaves::add(const Wave& wave) {
  const scalar::Turn phase = wave.phase.is_zero()     ? scalar::Turn{1, 0}
                             : wave.phase.is_dyadic() ? turn_by(wave.phase.dyadic_part())
                                                      : turn_by(wave.phase.approximate(64).middle);
  const Dyadic root = wave.radicand ? square_root(*wave.radicand, 64) : Dyadic();
  const auto rounded = [&](const Dyadic& x) { return wave.radicand ? (x * root).nearest() : x.nearest(); };
  Frequency& frequency = frequencies_.back();
  for (int j = 0; j < std::ssize(wave.polynomial); ++j) {
    const double re = rounded(wave.polynomial[j].re);
    const double im = rounded(wave.polynomial[j].im);
    const Coefficient c{re * phase.cos - im * phase.sin, re * phase.sin + im * phase.cos,
                        std::abs(re) + std::abs(im) + least_size};
    if (j < frequency.count) {
      Coefficient& sum = coefficients_[frequency.first + j];
      sum = {sum.re + c.re, sum.im + c.im, sum.size + c.size};
    } else {
      coefficients_.push_back(c);
      ++frequency.count;
    }
  }
  longest_ = std::max(longest_, frequency.count);
}

// Each pass turns P into P′ + i rate P. The first reads the stored coefficients, and the others work in
// place.
inline int RoundedWaves::differentiate(const Frequency& frequency, int order, Coefficient* out) const {
  const double rate = frequency.rate;
  const Coefficient* in = &coefficients_[frequency.first];
  for (int k = 0, count = frequency.count; k < order && count > 0; ++k, in = out) {
    for (int j = 0; j < count; ++j) {
      const double power = j + 1 < count ? j + 1 : 0;
      const Coefficient& next = in[std::min(j + 1, count - 1)];
      const double re = -rate * in[j].im + power * next.re;
      out[j].im = rate * in[j].re + power * next.im;
      out[j].re = re;
    }
    if (frequency.is_still) --count;
  }
  return differentiate_sizes(frequency, order, out);
}

inline int RoundedWaves::differentiate_sizes(const Frequency& frequency, int order, Coefficient* out) const {
  const double rate = frequency.rate + least_size;
  const Coefficient* in = &coefficients_[frequency.first];
  int count = frequency.count;
  for (int k = 0; k < order && count > 0; ++k, in = out) {
    for (int j = 0; j + 1 < count; ++j)
      out[j].size = rate * in[j].size + (j + 1) * in[j + 1].size + least_size;
    out[count - 1].size = rate * in[count - 1].size + least_size;
    if (frequency.is_still) --count;
  }
  return count;
}

template <std::size_t count>
std::array<Interval, count> RoundedWaves::evaluate(int order, const std::array<double, count>& t) const {
  std::array<double, count> value{};
  std::array<double, count> error{};
  double reach = 0;
  for (const double time : t) reach = std::max(reach, std::abs(time));
  const double fixed_error = base_error_ + 6 * order;
  const auto add_wave = [&](double rate, const Coefficient* polynomial, int length) {
    std::array<double, count> re{};
    std::array<double, count> im{};
    std::array<double, count> size{};
    for (int j = length - 1; j >= 0; --j) {
      const Coefficient c = polynomial[j];
      for (std::size_t i = 0; i < count; ++i) {
        re[i] = re[i] * t[i] + c.re;
        im[i] = im[i] * t[i] + c.im;
        size[i] = size[i] * std::abs(t[i]) + c.size;
      }
    }
    // `turn_by` has no error bound for larger angles.
    if (!(rate * reach <= 0x1p30)) error.fill(infinity);
    if (rate != 0) {
      for (std::size_t i = 0; i < count; ++i) {
        const scalar::Turn turn = scalar::turn_by(rate * t[i]);
        re[i] = re[i] * turn.cos - im[i] * turn.sin;
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      value[i] += re[i];
      error[i] += size[i] * (fixed_error + 6 * std::abs(rate * t[i]));
    }
  };
  ScratchBuffer<Coefficient, stack_coefficients> buffer(longest_);
  Coefficient* const derived = buffer.data();
  for (const Frequency& frequency : frequencies_) {
    if (frequency.is_still && frequency.count <= order) continue;
    const int length = order > 0 ? differentiate(frequency, order, derived) : frequency.count;
    add_wave(frequency.rate, order > 0 ? derived : &coefficients_[frequency.first], length);
  }
  std::array<Interval, count> result;
  for (std::size_t i = 0; i < count; ++i) result[i] = around(value[i], error[i] * roundoff);
  return result;
}

Interval RoundedWaves::derivative(int order, double t) const { return evaluate<1>(order, {t})[0]; }

void RoundedWaves::derivatives(int order, std::span<const double> times, std::span<Interval> values) const {
  // The spectral stage asks for nine times, and vectors hold an even number.
  constexpr std::size_t batch = 10;
  for (std::size_t first = 0; first < times.size(); first += batch) {
    const std::size_t count = std::min(batch, times.size() - first);
    std::array<double, batch> t{};
    std::copy_n(&times[first], count, t.begin());
    std::copy_n(evaluate(order, t).begin(), count, &values[first]);
  }
}

double RoundedWaves::bound(int order, double reach) const {
  ScratchBuffer<Coefficient, stack_coefficients> buffer(longest_);
  Coefficient* const derived = buffer.data();
  double sum = 0;
  for (const Frequency& frequency : frequencies_) {
    if (frequency.is_still && frequency.count <= order) continue;
    const Coefficient* polynomial = order > 0 ? derived : &coefficients_[frequency.first];
    double size = 0;
    for (int j = differentiate_sizes(frequency, order, derived) - 1; j >= 0; --j)
      size = size * reach + polynomial[j].size;
    sum += size;
  }
  if (!(sum < infinity)) return infinity;
  // No term has passed through more roundings than this, and each `inflated` covers 4,000.
  for (int roundings = base_error_ + 6 * order; roundings > 0; roundings -= 4000) sum = inflated(sum);
  return inflated(sum);
}

double RoundedWaves::fastest_rate() const {
  double rate = 0;
  for (const Frequency& frequency : frequencies_) rate = std::max(rate, frequency.rate);
  return rate;
}

// A polynomial with n coefficients is annihilated by Dⁿ, and its product with a sinusoid by (D² + rate²)ⁿ.
int RoundedWaves::equation_order() const {
  int order = 0;
  for (const Frequency& frequency : frequencies_) order += frequency.count * (frequency.is_still ? 1 : 2);
  return order;
}

}  // namespace osculate::detail
