// The exact tests rest on two facts. By the Lindemann-Weierstrass theorem, the numbers exp(iα) for distinct
// algebraic α are linearly independent over the algebraic numbers. So a sum of waves is zero only if the
// waves of each angle, up to sign, cancel among themselves. Within one angle, square roots that are not
// commensurate are linearly independent over the rationals (numeric/surd.hpp). So after waves with the same
// angle and commensurate square roots are merged, the sum is zero only if every coefficient is.

#include "roots/exact/waves.hpp"

#include "numeric/scratch_buffer.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

void multiply(std::vector<Complex>& polynomial, const Dyadic& factor) {
  for (Complex& c : polynomial) c = factor * c;
}

void drop_zero_terms(std::vector<Wave>& waves) {
  for (Wave& wave : waves) {
    while (!wave.polynomial.empty() && wave.polynomial.back().is_zero()) wave.polynomial.pop_back();
  }
  std::erase_if(waves, [](const Wave& wave) { return wave.polynomial.empty(); });
}

/// Moves a square root that is rational into the coefficients.
void absorb_square(Wave& wave) {
  if (!wave.radicand) return;
  if (const std::optional<Dyadic> root = exact_square_root(*wave.radicand)) {
    multiply(wave.polynomial, *root);
    wave.radicand.reset();
  }
}

/// Makes the rate positive, or else the phase, by Re z = Re z̄. If both are zero, only real parts count.
void make_angle_positive(Wave& wave) {
  const int sign = wave.rate.is_zero() ? wave.phase.sign() : wave.rate.sign();
  if (sign > 0) return;
  wave.phase.negate();
  wave.rate.negate();
  for (Complex& c : wave.polynomial) c.im = sign < 0 ? -std::move(c.im) : Dyadic();
}

bool precedes(const Wave& a, const Wave& b) {
  const bool a_is_last = a.radicand && a.is_polynomial();
  const bool b_is_last = b.radicand && b.is_polynomial();
  if (a_is_last != b_is_last) return b_is_last;
  return a.rate != b.rate ? a.rate < b.rate : a.phase < b.phase;
}

/// Adds `wave` to `sum`, which has the same angle, unless their square roots are not commensurate.
bool try_merge(Wave& sum, Wave& wave) {
  if (sum.radicand && wave.radicand) {
    std::optional<CommonRadicand> common = common_radicand(*sum.radicand, *wave.radicand);
    if (!common) return false;
    multiply(sum.polynomial, common->first);
    multiply(wave.polynomial, common->second);
    sum.radicand = std::move(common->radicand);
  } else if (sum.radicand || wave.radicand) {
    return false;
  }
  sum.polynomial.resize(std::max(sum.polynomial.size(), wave.polynomial.size()));
  for (std::size_t j = 0; j < wave.polynomial.size(); ++j)
    sum.polynomial[j] = sum.polynomial[j] + wave.polynomial[j];
  return true;
}

/// Merges `wave` into one of the last waves of a sorted sum, if one has its angle and its square root.
bool try_merge(std::span<Wave> sum, Wave& wave) {
  for (auto last = sum.rbegin(); last != sum.rend() && last->has_angle_of(wave); ++last) {
    if (try_merge(*last, wave)) return true;
  }
  return false;
}

/// The coefficient i × `factor` × c.
Complex times_imaginary(const Dyadic& factor, const Complex& c) { return {-(factor * c.im), factor * c.re}; }

/// False if the polynomial's value at `lo` is more than its slope can take away by `hi`.
bool may_vanish(const std::vector<Complex>& polynomial, const Dyadic& lo, const Dyadic& hi) {
  const Dyadic reach = std::max(abs(lo), abs(hi)).ceiling();
  Complex value = polynomial.back();
  Dyadic slope;
  for (std::size_t j = polynomial.size() - 1; j > 0; --j) {
    value = lo * value + polynomial[j - 1];
    slope =
        slope * reach + static_cast<double>(j) * (polynomial[j].re.ceiling() + polynomial[j].im.ceiling());
  }
  return abs(value.re) + abs(value.im) <= slope * (hi - lo);
}

/// A wave of one sum, and the wave of another sum with the same angle and a commensurate square root.
struct Counterparts {
  const Wave* other = nullptr;
  std::optional<CommonRadicand> common{};  ///< Set if the waves have radicands.
};

Counterparts find_counterpart(const Wave& wave, std::span<const Wave> sum) {
  for (const Wave& other : sum) {
    if (wave.radicand.has_value() != other.radicand.has_value() || !wave.has_angle_of(other)) continue;
    if (!wave.radicand || !other.radicand) return {&other};
    if (std::optional<CommonRadicand> common = common_radicand(*wave.radicand, *other.radicand))
      return {&other, std::move(common)};
  }
  return {};
}

/// Encloses Re[z exp(i angle)]. Each part of exp(i angle) is within 2^-bits.
Ball rotated_real_part(const Complex& z, const Dyadic& angle, int bits) {
  if (angle.is_zero()) return {z.re, {}};
  const Complex turn = exp_i(angle, bits);
  return {z.re * turn.re - z.im * turn.im, (z.re.ceiling() + z.im.ceiling()).scaled(-bits)};
}

/// The square roots of one evaluation. Its waves share a few radicands, and at a high precision a root costs
/// far more than the rest of a wave.
class SquareRoots {
 public:
  /// As `square_root`. The result is valid until the next call.
  const Dyadic& of(const Dyadic& radicand, int bits) {
    const auto serves = [&](const Kept& kept) { return kept.bits >= bits && kept.radicand == radicand; };
    if (const auto found = std::ranges::find_if(kept_, serves); found != kept_.end()) return found->root;
    // The spare bits serve the other waves, which ask for a few more or less.
    kept_.push_back({radicand, bits + 16, square_root(radicand, bits + 16)});
    return kept_.back().root;
  }

  /// As `SurdSum::approximate`. A term is below 2^size, and its root has a relative error below
  /// 2^-(bits + size + guard), so each of the n terms errs by less than 2^-bits / n.
  Ball approximate(const SurdSum& x, int bits) {
    Ball sum{x.dyadic_part(), x.is_dyadic() ? Dyadic() : power_of_two(-bits)};
    const auto guard = static_cast<int>(std::bit_width(x.surds().size()));
    for (const Surd& term : x.surds()) {
      const int size = term.factor.top_bit() + term.radicand.top_bit() / 2 + 1;
      sum.middle = sum.middle + term.factor * of(term.radicand, std::max(1, bits + size + guard));
    }
    return sum;
  }

 private:
  struct Kept {
    Dyadic radicand;
    int bits;
    Dyadic root;
  };
  std::vector<Kept> kept_;
};

/// Encloses the wave at `t`, without the factor √radicand.
Ball value_without_radicand(const Wave& wave, const Dyadic& t, int bits, SquareRoots& roots) {
  Complex z = wave.polynomial.back();
  for (std::size_t j = wave.polynomial.size() - 1; j-- > 0;) z = t * z + wave.polynomial[j];
  if (wave.is_polynomial()) return {std::move(z.re), {}};
  if (wave.phase.is_dyadic() && wave.rate.is_dyadic())
    return rotated_real_part(z, wave.phase.dyadic_part() + wave.rate.dyadic_part() * t, bits);
  // An error in the angle moves the value by at most |z| times that error.
  const Ball angle = roots.approximate(wave.phase + wave.rate * t, bits);
  Ball value = rotated_real_part(z, angle.middle, bits);
  value.radius = value.radius + (z.re.ceiling() + z.im.ceiling()) * angle.radius;
  return value;
}

}  // namespace

std::vector<Wave> normal_form(std::vector<Wave> waves) {
  for (Wave& wave : waves) {
    absorb_square(wave);
    make_angle_positive(wave);
  }
  // Waves are large, so only pointers to them are sorted.
  ScratchBuffer<Wave*, 8> buffer(waves.size());
  const std::span<Wave*> sorted(buffer.data(), waves.size());
  std::ranges::transform(waves, sorted.begin(), [](Wave& wave) { return &wave; });
  std::ranges::sort(sorted, [](const Wave* a, const Wave* b) { return precedes(*a, *b); });
  std::vector<Wave> sum;
  sum.reserve(waves.size());
  for (Wave* wave : sorted) {
    if (!try_merge(sum, *wave)) sum.push_back(std::move(*wave));
  }
  drop_zero_terms(sum);
  return sum;
}

// P becomes P′ + i rate P. Each surd of the rate gives a wave of its own, with another radicand.
std::vector<Wave> derivative_of(std::span<const Wave> waves) {
  std::vector<Wave> sum;
  sum.reserve(waves.size());
  for (const Wave& wave : waves) {
    const std::vector<Complex>& p = wave.polynomial;
    if (wave.rate.is_zero() && p.size() == 1) continue;
    std::vector<Complex> derivative;
    derivative.reserve(p.size());
    for (std::size_t j = 0; j < p.size(); ++j) {
      Complex& c = derivative.emplace_back(times_imaginary(wave.rate.dyadic_part(), p[j]));
      if (j + 1 < p.size()) c = c + Dyadic(static_cast<double>(j + 1)) * p[j + 1];
    }
    Wave part{wave.phase, wave.rate, std::move(derivative), wave.radicand};
    if (wave.rate.is_dyadic() || !try_merge(sum, part)) sum.push_back(std::move(part));
    for (const Surd& surd : wave.rate.surds()) {
      part = {wave.phase, wave.rate, p, wave.radicand.value_or(1) * surd.radicand};
      for (Complex& c : part.polynomial) c = times_imaginary(surd.factor, c);
      absorb_square(part);
      if (!try_merge(sum, part)) sum.push_back(std::move(part));
    }
  }
  drop_zero_terms(sum);
  return sum;
}

bool is_zero_at(std::span<const Wave> waves, const Fraction& t) {
  if (waves.empty()) return true;
  // An irrational constant cannot cancel if no other wave has a square root.
  const auto has_radicand = [](const Wave& wave) { return wave.radicand.has_value(); };
  const Wave& last = waves.back();
  if (last.radicand && last.is_polynomial() && last.polynomial.size() == 1 &&
      std::ranges::count_if(waves, has_radicand) == 1)
    return false;

  // Clear the denominator q of t: multiply the angles by q, and the values by q to the highest degree. That
  // keeps which angles are equal, and which coefficients cancel.
  std::vector<Dyadic> powers{1};
  for (const Wave& wave : waves) {
    powers.reserve(wave.polynomial.size());
    while (powers.size() < wave.polynomial.size()) powers.push_back(powers.back() * t.denominator);
  }
  std::vector<Wave> values;
  values.reserve(waves.size());
  for (const Wave& wave : waves) {
    Complex value;
    for (std::size_t j = wave.polynomial.size(); j-- > 0;)
      value = t.numerator * value + powers[powers.size() - 1 - j] * wave.polynomial[j];
    if (value.is_zero()) continue;
    values.push_back(
        {wave.phase * t.denominator + wave.rate * t.numerator, {}, {std::move(value)}, wave.radicand});
  }
  return normal_form(std::move(values)).empty();
}

// At a rational root every wave must cancel. For a wave that turns, that needs an angle of zero there, an
// angle that is equal or opposite to that of another wave, or a root of its polynomial. Waves that have the
// same angle at all times cannot cancel each other, because their square roots are independent.
bool may_be_zero_at_rational(std::span<const Wave> waves, const Dyadic& lo, const Dyadic& hi) {
  const auto passes_zero = [&](const SurdSum& phase, const SurdSum& rate) {
    const auto signs_differ = [&](const auto& start, const auto& slope) {
      return (start + slope * lo).sign() * (start + slope * hi).sign() <= 0;
    };
    return phase.is_dyadic() && rate.is_dyadic() ? signs_differ(phase.dyadic_part(), rate.dyadic_part())
                                                 : signs_differ(phase, rate);
  };
  const auto may_cancel = [&](const Wave& wave) {
    const auto meets = [&](const Wave& other) {
      return &other != &wave && !other.is_polynomial() && !other.has_angle_of(wave) &&
             (passes_zero(wave.phase - other.phase, wave.rate - other.rate) ||
              passes_zero(wave.phase + other.phase, wave.rate + other.rate));
    };
    return wave.rate.is_zero() || passes_zero(wave.phase, wave.rate) || std::ranges::any_of(waves, meets) ||
           may_vanish(wave.polynomial, lo, hi);
  };
  return std::ranges::all_of(waves, may_cancel);
}

bool are_proportional(std::span<const Wave> a, std::span<const Wave> b) {
  if (a.empty() || a.size() != b.size()) return false;
  // The ratio must be p / q, which is taken from the leading coefficients of the first wave.
  Dyadic p;
  Dyadic q;
  for (const Wave& wave : a) {
    const auto [other, common] = find_counterpart(wave, b);
    if (other == nullptr) return false;
    if (p.is_zero()) {
      const auto part = wave.polynomial.back().re.is_zero() ? &Complex::im : &Complex::re;
      p = wave.polynomial.back().*part * (common ? common->first : 1);
      q = other->polynomial.back().*part * (common ? common->second : 1);
    }
    const Dyadic left = common ? q * common->first : q;
    const Dyadic right = common ? p * common->second : p;
    const auto is_in_ratio = [&](const Complex& x, const Complex& y) {
      return left * x.re == right * y.re && left * x.im == right * y.im;
    };
    if (!std::ranges::equal(wave.polynomial, other->polynomial, is_in_ratio)) return false;
  }
  return true;
}

// Only sines, cosines and square roots are inexact.
Ball value_at(std::span<const Wave> waves, const Dyadic& t, int bits) {
  Ball sum;
  SquareRoots roots;
  for (const Wave& wave : waves) {
    Ball term = value_without_radicand(wave, t, bits, roots);
    if (wave.radicand) {
      // The true square root is from `root` to (1 + 2^-bits) `root`.
      const Dyadic& root = roots.of(*wave.radicand, bits + 1);
      term.middle = term.middle * root;
      term.radius = term.middle.ceiling().scaled(-bits) + (term.radius * root).ceiling().scaled(1);
    }
    sum.middle = sum.middle + term.middle;
    if (!term.radius.is_zero()) sum.radius = sum.radius + term.radius;
  }
  return sum;
}

Dyadic magnitude_bound(std::span<const Wave> waves, const Dyadic& reach) {
  Dyadic sum;
  const Dyadic short_reach = reach.ceiling();
  for (const Wave& wave : waves) {
    // A square root of one bit is more than half of the true one.
    const Dyadic root = wave.radicand ? square_root(*wave.radicand, 1).scaled(1) : Dyadic();
    const auto size_of = [&](const Dyadic& x) { return wave.radicand ? (x * root).ceiling() : x.ceiling(); };
    Dyadic size;
    for (std::size_t j = wave.polynomial.size(); j-- > 0;)
      size = size * short_reach + size_of(wave.polynomial[j].re) + size_of(wave.polynomial[j].im);
    sum = sum + size;
  }
  return sum.ceiling();
}

}  // namespace osculate::detail
