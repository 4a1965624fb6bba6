#pragma once

// Enclosures of the elementary functions, with ends in doubles or in multiple precision. No bound rests on
// the accuracy of the C library.

#include "numeric/enclosure.hpp"

namespace osculate::detail {

template <class End>
struct Elementary {
  using Number = Enclosure<End>;

  struct CosSin {
    Number cos;
    Number sin;
  };

  static Number pi();
  static Number exp(const Number& x);
  /// Encloses the logarithms of the positive numbers in `x`.
  static Number log(const Number& x);
  static Number atan(const Number& x);
  static CosSin cos_sin(const Number& x);
  /// The cosine and the sine of πx. They are exact where x is a multiple of 1/2.
  static CosSin cos_sin_pi(const Number& x);
  /// Encloses the integer parts of those numbers in `x` at which sin πx has that sign: the even ones for
  /// `positive`, the odd ones for `negative`, and for `zero` the integers in `x` themselves. It also
  /// encloses their limits from below.
  static Number floor(const Number& x, Sign sign_of_sine);
};

extern template struct Elementary<double>;
extern template struct Elementary<Dyadic>;

}  // namespace osculate::detail
