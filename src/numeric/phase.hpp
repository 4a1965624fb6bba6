#pragma once

#include "numeric/dyadic.hpp"
#include "numeric/simd/lanes.hpp"

#include <cmath>

namespace osculate::detail {

/// The cosine and sine of an exact angle of any size, each within 6u.
inline scalar::Turn turn_by(const Dyadic& angle) {
  const double head = angle.nearest();
  if (!(std::abs(head) <= 0x1p20)) {
    const Complex z = exp_i(angle, 64);
    return {z.re.nearest(), z.im.nearest()};
  }
  // The tail is below 2^-33, so its square is far below u, and a first-order correction is enough.
  const double tail = (angle - head).nearest();
  const scalar::Turn z = scalar::turn_by(head);
  return {z.cos - z.sin * tail, z.sin + z.cos * tail};
}

}  // namespace osculate::detail
