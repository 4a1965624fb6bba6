#pragma once

// Enclosures of the elementary functions, for either type of end. They trust no mathematical library.

#include "numeric/enclosure.hpp"

namespace osculate::detail {

template <class End>
struct Elementary {
  using Number = Enclosure<End>;

  struct Turn {
    Number cos;
    Number sin;
  };

  static Number pi();
  static Number exp(const Number& x);
  /// Of the positive numbers in `x`.
  static Number log(const Number& x);
  static Number atan(const Number& x);
  static Turn turn(const Number& x);
};

extern template struct Elementary<double>;
extern template struct Elementary<Dyadic>;

}  // namespace osculate::detail
