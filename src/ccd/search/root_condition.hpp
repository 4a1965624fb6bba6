#pragma once

#include "ccd/search/local_time.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>
#include <cmath>

namespace osculate::detail {

/// An estimate of how far a root moves, in the world's time, if the stored `f` changes by 2^log_change.
///
/// That is about the least h at which some term of the Taylor series, |f⁽ᵏ⁾| hᵏ / k!, reaches the change. It
/// also holds for a simple root that is nearly a multiple one.
inline double root_condition(const ExpPoly& f, const Instant& root, double log_change,
                             const LocalTime& local_time) {
  double shift = infinity;
  for (int k = 1; k <= f.highest_order(); ++k) {
    log_change += std::log2(k);
    const Ball slope = f.precise(k, root.lo(), 2 * first_bits);
    if (slope.strict_sign() != 0) shift = std::min(shift, (log_change - log_size(slope.middle)) / k);
  }
  return std::exp2(shift + local_time.scale());
}

}  // namespace osculate::detail
