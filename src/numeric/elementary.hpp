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
};

extern template struct Elementary<double>;
extern template struct Elementary<Dyadic>;

}  // namespace osculate::detail
