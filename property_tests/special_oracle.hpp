#pragma once

// The special functions by MPFR, or by their defining series in MPFR. Nothing here comes from Arb.

#include "oracle.hpp"

namespace osculate::oracle {

[[nodiscard]] Real bessel_j(double order, const Real& x);
/// @pre x is from 0 to 2,000.
[[nodiscard]] Real bessel_j_of_fraction(int numerator, int denominator, const Real& x);
[[nodiscard]] Real bessel_y(double order, const Real& x);
[[nodiscard]] Real bessel_i(double order, const Real& x);
[[nodiscard]] Real bessel_k(double order, const Real& x);
[[nodiscard]] Real lambert_w(const Real& x);

}  // namespace osculate::oracle
