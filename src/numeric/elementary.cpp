// Each series is summed in interval arithmetic, with an interval for its tail. So the number of terms affects
// only how narrow the result is.

#include "numeric/elementary.hpp"

#include "numeric/simd/lanes.hpp"

#include <numbers>

namespace osculate::detail {
namespace {

/// z + s z³/3 + z⁵/5 + …, for |z| <= 0.4: atanh z for s = 1, and atan z for s = -1. A tail of the
/// series, divided by its first power of z, is from 0 to 1.
template <class End>
Enclosure<End> odd_series(const Enclosure<End>& z, double s) {
  using Number = Enclosure<End>;
  const double size = std::max(nearest(z.magnitude()), 0x1p-200);
  const Number step = z.squared() * s;
  Number series{0, 1};
  for (int k = static_cast<int>(Number::bits() / (-2 * std::log2(size))) + 1; k >= 0; --k)
    series = Number(1) / (2.0 * k + 1) + step * series;
  return z * series;
}

/// atan z for |z| <= 1. The angle is halved three times before the series is summed.
template <class End>
Enclosure<End> small_atan(Enclosure<End> z) {
  for (int i = 0; i < 3; ++i) z = z / ((z.squared() + 1).square_root() + 1);
  return odd_series(z, -1).times_power_of_two(3);
}

/// Encloses a constant. `x` is the double just below it, and `compute` gives it at the current precision.
/// Each thread caches one value of up to 128 bits, and one of more.
template <class End, class Compute>
Enclosure<End> constant(double x, Compute compute) {
  if constexpr (is_double<End>) {
    return {x, std::nextafter(x, infinity)};
  } else {
    thread_local std::array<std::pair<int, Enclosure<End>>, 2> known;
    auto& [bits, value] = known[Precision::bits() <= 128 ? 0 : 1];
    if (bits != Precision::bits()) {
      // The caller's budget does not pay for this, so that no refusal depends on what the thread did before.
      BudgetMeter unlimited(SIZE_MAX);
      const Precision precision(Precision::bits(), unlimited);
      value = compute();
      bits = Precision::bits();
    }
    return value;
  }
}

template <class End>
Enclosure<End> log_of_two() {
  return constant<End>(std::numbers::ln2, [] { return odd_series(Enclosure<End>(1) / 3, 1) * 2; });
}

/// exp x = 2^k exp r, with |r| < 1/2. A tail of the series of exp r, divided by its first term, is from 0
/// to 2.
template <class End>
Enclosure<End> exp_at(const End& x) {
  using Number = Enclosure<End>;
  constexpr double furthest = is_double<End> ? 800 : 0x1p26;
  if (x > furthest) return {exp_at<End>(furthest).lo, Number::infinite_end()};
  if (x < -furthest) return {0, exp_at<End>(-furthest).hi};
  if (sign_of(x) == 0) return 1;
  const double k = std::round(nearest(x) / std::numbers::ln2);
  const int halvings = is_double<End> ? 0 : 12;
  Number r = Number(x, x) - log_of_two<End>() * k;
  if (halvings > 0) r = r.times_power_of_two(-halvings);
  Number series{0, 2};
  for (int n = is_double<End> ? 14 : Number::bits() / 15 + 2; n > 0; --n) series = r / n * series + 1;
  for (int i = 0; i < halvings; ++i) series = series * series;
  return series.times_power_of_two(static_cast<int>(k));
}

/// log x = k log 2 + 2 atanh((m - 1) / (m + 1)), where x = 2^k m and m is from 0.7 to 1.4.
template <class End>
Enclosure<End> log_at(const End& x) {
  using Number = Enclosure<End>;
  if (sign_of(x) <= 0) return {-Number::infinite_end(), -700};
  if (is_infinite(x)) return {700, Number::infinite_end()};
  if (x == 1) return 0;
  int k = top_bit(x);
  if (scaled(x, -k, 1) < 0.7) --k;
  const Number m = Number(x, x).times_power_of_two(-k);
  return odd_series((m - 1) / (m + 1), 1) * 2 + log_of_two<End>() * k;
}

template <class End>
Enclosure<End> atan_at(const End& x) {
  using Number = Enclosure<End>;
  if (sign_of(x) < 0) return -atan_at<End>(-x);
  if (x <= 1) return small_atan(Number(x, x));
  return Elementary<End>::pi() / 2 - small_atan(Number(ratio(End(1), x, -1), ratio(End(1), x, 1)));
}

/// Encloses an increasing function on `x`, from its enclosures at the two ends.
template <class End, class Function>
Enclosure<End> increasing(const Enclosure<End>& x, Function at) {
  return x.lo == x.hi ? at(x.lo) : Enclosure<End>(at(x.lo).lo, at(x.hi).hi);
}

Elementary<double>::CosSin cos_sin_at(double x) {
  if (std::abs(x) > 0x1p30) return {{-1, 1}, {-1, 1}};
  // A small sine keeps its relative precision. Each series alternates, so its last bracket is from 0 to 1.
  if (std::abs(x) < 0x1p-14) {
    const Enclosure<double> square = Enclosure<double>(x).squared();
    const auto rest = [&square](double first, double second) {
      return Enclosure<double>(1) -
             square / first * (Enclosure<double>(1) - square / second * Enclosure<double>(0, 1));
    };
    return {rest(2, 12), rest(6, 20) * x};
  }
  const scalar::Turn turn = scalar::turn_by(x);
  const double error = roundoff * (std::abs(x) <= 0x1p20 ? 4 : 5 + 2 * std::abs(x));
  const Enclosure<double> off(-error, error);
  return {off + turn.cos, off + turn.sin};
}

Elementary<Dyadic>::CosSin cos_sin_at(const Dyadic& x) {
  using Number = Enclosure<Dyadic>;
  if (x.top_bit() > Precision::bits() + 1024) return {{-1, 1}, {-1, 1}};
  // A small sine keeps its relative precision.
  if (x.top_bit() < -Precision::bits())
    return {Number(1) - Number(0, abs(x)), Number(x, x) * (Number(1) - Number(0, abs(x)))};
  const int bits = Precision::bits() + std::max(0, -x.top_bit());
  Precision::spend(bits / 4 + 4 * std::max(0, x.top_bit()));
  // The points of Newton's method share their leading bits, whose turn `exp_i` remembers, and the series for
  // the rest is short. Each factor errs by at most √2 2^-(bits + 2), so their product errs by less than
  // 2^-bits.
  const Dyadic leading = to_multiple(x, -40, -x.sign());
  const Complex turn = exp_i(leading, bits + 2) * exp_i(x - leading, bits + 2);
  const Number off(-power_of_two(-bits), power_of_two(-bits));
  return {off + Number(turn.re, turn.re), off + Number(turn.im, turn.im)};
}

double floor_of(double x) { return std::floor(x); }
Dyadic floor_of(const Dyadic& x) { return is_infinite(x) ? x : floor(x); }

/// @pre `n` is an integer.
bool is_odd(const Dyadic& n) { return !n.is_zero() && n.low_bit() == 0; }

}  // namespace

template <class End>
auto Elementary<End>::pi() -> Number {
  return constant<End>(std::numbers::pi, [] { return small_atan(Number(1)) * 4; });
}

template <class End>
auto Elementary<End>::exp(const Number& x) -> Number {
  return increasing(x, exp_at<End>);
}

template <class End>
auto Elementary<End>::log(const Number& x) -> Number {
  return increasing(x, log_at<End>);
}

template <class End>
auto Elementary<End>::atan(const Number& x) -> Number {
  return increasing(x, atan_at<End>);
}

// The angle is the middle of x plus at most r. The cosine of that small part is at least 1 - r²/2, its sine
// is within r of 0, and the addition formulas do the rest.
template <class End>
auto Elementary<End>::cos_sin(const Number& x) -> CosSin {
  if (!x.is_bounded() || x.width() > 4) return {{-1, 1}, {-1, 1}};
  const End middle = x.lo == x.hi ? x.lo : x.middle();
  CosSin there = sign_of(middle) == 0 ? CosSin{1, 0} : cos_sin_at(middle);
  if (x.lo == x.hi) return there;
  const Number r = (x - Number(middle, middle)).absolute();
  const Number along((Number(1) - r * r / 2).lo, 1);
  const Number across(-r.hi, r.hi);
  const auto within_one = [](const Number& y) {
    return Number(std::max<End>(y.lo, -1), std::min<End>(y.hi, 1));
  };
  return {within_one(there.cos * along + there.sin * across),
          within_one(there.sin * along + there.cos * across)};
}

// With n the integer nearest to 2x, the angle is π(x - n/2) plus n quarter turns.
template <class End>
auto Elementary<End>::cos_sin_pi(const Number& x) -> CosSin {
  if (!x.is_bounded() || x.width() > 2 || x.magnitude() > 0x1p1000) return {{-1, 1}, {-1, 1}};
  const End n = floor_of(sum(x.middle() * 2, End(0.5), -1));
  const End half = n * 0.5;
  CosSin turned = cos_sin((x - Number(half, half)) * pi());
  if (is_odd(n)) turned = {-turned.sin, turned.cos};
  if (is_odd(floor_of(half))) turned = {-turned.cos, -turned.sin};
  return turned;
}

template <class End>
auto Elementary<End>::floor(const Number& x, Sign sign_of_sine) -> Number {
  Number all(floor_of(x.lo), floor_of(x.hi));
  if (sign_of_sine == Sign::unknown) return all;
  // Past this size, the integers beside a number may not fit the precision.
  if (!x.is_bounded() || top_bit(std::max<End>(all.magnitude(), 1)) >= Number::bits())
    return all - Number(0, 1);
  const End ceiling = -floor_of(-x.lo);
  if (sign_of_sine == Sign::zero) return {std::min(ceiling, all.hi), all.hi};
  // An integer may be the upper end of the stretch, where the limit is the integer below it.
  const End least = ceiling - End(1);
  if (least == all.hi) return {least, least};
  const auto is_wrong = [&](const End& n) { return is_odd(n) != (sign_of_sine == Sign::negative); };
  return {is_wrong(least) ? ceiling : least, is_wrong(all.hi) ? all.hi - End(1) : all.hi};
}

template struct Elementary<double>;
template struct Elementary<Dyadic>;

}  // namespace osculate::detail
