// exp(ix) in fixed point: halve x until it is small, sum the series of the cosine and the sine, and square
// back.
//
// The error, in units of the last place. Cutting the halved angle y costs 1. Each step of Horner's rule errs
// by less than 3, and passes on less than 2^-16 of the error before it. The tails are below 1. So the cosine
// is within 4.1, the sine within 2.1, and the complex number within 6. A squaring takes an error e to at most
// 2e + √2, apart from e² itself, which over all squarings adds less than a factor of 2. After h of them the
// error is therefore below 2^(h + 4).

#include "numeric/dyadic.hpp"
#include "numeric/limbs.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace osculate::detail {
namespace {

constexpr int guard_bits = 8;
/// The bits before the point. No number here reaches 4.
constexpr int integer_bits = 2;

/// The work on numbers of one length. `Count` is `std::size_t`, or a constant for which the loops unroll.
template <class Count>
class FixedPointSeries {
 public:
  explicit FixedPointSeries(Count count) : count_(count), buffer_(8 * count) {}

  Complex exp_i(const Dyadic& x, int halvings) {
    Limb* const y = slot(0);
    Limb* const square = slot(1);
    Limb* const cos = slot(2);
    Limb* const sin = slot(3);
    shift_limbs(y, count_, x.limbs(), halvings - width() - x.low_bit());
    multiply(square, y, y, 0);
    set_to_one(cos);
    set_to_one(sin);
    for (Limb k = last_even_power(halvings - x.top_bit()); k > 0; k -= 2) {
      horner_step(cos, square, (k - 1) * k);
      horner_step(sin, square, k * (k + 1));
    }
    multiply(sin, sin, y, 0);

    // The two hold absolute values. The next cosine is (|c| + |s|)(|c| - |s|), and the next sine 2cs.
    bool cos_negative = false;
    bool sin_negative = x.sign() < 0;
    for (int i = 0; i < halvings; ++i) {
      Limb* const sum = slot(0);
      Limb* const difference = slot(1);
      add_limbs(sum, cos, sin, count_);
      sin_negative = sin_negative != cos_negative;
      cos_negative = subtract_limbs(difference, cos, sin, count_) != 0;
      if (cos_negative) negate_limbs(difference, count_);
      multiply(sin, cos, sin, 1);
      multiply(cos, sum, difference, 0);
    }
    return {Dyadic({cos, count_}, cos_negative, -width()), Dyadic({sin, count_}, sin_negative, -width())};
  }

 private:
  /// The bits after the point.
  [[nodiscard]] int width() const { return static_cast<int>(count_) * limb_bits - integer_bits; }
  /// Room for one number. Slots 4 and 5 are those of `horner_step`, and 6 and 7 hold a whole product.
  Limb* slot(std::size_t i) { return numbers_ + i * count_; }

  /// An even k such that y^j / j! is below the last place for all j >= k + 2, if y < 2^-smallness.
  [[nodiscard]] Limb last_even_power(int smallness) const {
    Limb j = 0;
    for (int bits = 0; bits < width();) bits += smallness + static_cast<int>(std::bit_width(++j)) - 1;
    return (j - 1) / 2 * 2;
  }

  void set_to_one(Limb* x) const {
    std::fill_n(x, count_ - 1, 0);
    x[count_ - 1] = Limb{1} << static_cast<unsigned>(limb_bits - integer_bits);
  }

  /// out = a b 2^doublings, cut towards zero. `out` may be an operand.
  [[gnu::always_inline]] void multiply(Limb* out, const Limb* a, const Limb* b, unsigned doublings) {
    Limb* const product = slot(6);
    multiply_limbs(product, {a, count_}, {b, count_});
    for (std::size_t i = 0; i < count_; ++i)
      out[i] =
          limb_between(product[count_ + i], product[count_ + i - 1], limb_bits - integer_bits - doublings);
  }

  /// sum = 1 - (square / divisor) sum.
  [[gnu::always_inline]] void horner_step(Limb* sum, const Limb* square, Limb divisor) {
    Limb* const factor = slot(4);
    Limb* const one = slot(5);
    Limb rest = 0;
    for (std::size_t i = count_; i-- > 0;) {
      factor[i] = static_cast<Limb>(((DoubleLimb{rest} << limb_bits) | square[i]) / divisor);
      rest = square[i] - factor[i] * divisor;
    }
    multiply(sum, factor, sum, 0);
    set_to_one(one);
    subtract_limbs(sum, one, sum, count_);
  }

  Count count_;
  LimbBuffer buffer_;
  Limb* numbers_ = buffer_.data();
};

template <std::size_t count>
using Unrolled = std::integral_constant<std::size_t, count>;

Complex compute_exp_i(const Dyadic& x, int bits) {
  // A halving costs two products and shortens the series, so the best number grows as the root of the bits.
  const int smallness = std::max(8, static_cast<int>(std::sqrt(bits / 2)));
  const int halvings = std::max(0, x.top_bit() + smallness);
  const auto count = static_cast<std::size_t>((bits + halvings + guard_bits + integer_bits) / limb_bits) + 1;
  if (count <= 3) return FixedPointSeries(Unrolled<3>()).exp_i(x, halvings);
  if (count == 4) return FixedPointSeries(Unrolled<4>()).exp_i(x, halvings);
  return FixedPointSeries(count).exp_i(x, halvings);
}

}  // namespace

Complex exp_i(const Dyadic& x, int bits) {
  if (x.is_zero()) return {1, 0};
  // All the gaps of two bodies, and all their derivatives, ask for the same three angles at an instant.
  // Only an equal precision is reused, so that no result depends on what the thread did before.
  struct Entry {
    Dyadic x;
    int bits = 0;
    Complex value;
  };
  thread_local std::array<Entry, 8> recent;
  thread_local std::size_t oldest = 0;
  for (const Entry& entry : recent) {
    if (entry.bits == bits && entry.x == x) return entry.value;
  }
  oldest = (oldest + 1) % recent.size();
  recent[oldest] = {x, bits, compute_exp_i(x, bits)};
  return recent[oldest].value;
}

}  // namespace osculate::detail
