#include "ccd/search/local_time.hpp"

#include "numeric/rounding.hpp"

#include <cmath>

namespace osculate::detail {

LocalTime LocalTime::for_window(Interval window, double fastest_spin) {
  const Dyadic length = Dyadic(window.hi) - window.lo;
  if (length.is_zero()) return {window.lo, -Dyadic(std::max(1.0, fastest_spin)).top_bit()};
  const bool late = length < std::min(std::abs(window.lo), std::abs(window.hi));
  return {late ? window.lo : 0, length.top_bit()};
}

Interval LocalTime::bracket(Instant& instant, Interval window, double tolerance, BudgetMeter& budget) const {
  // At this many bits, the bracket is far narrower than the least double.
  const int enough = scale_ + 2200;
  for (int bits = 64;; bits *= 2) {
    instant.detect_fraction();
    const Interval t{std::max(window.lo, (origin_ + instant.lo().scaled(scale_)).enclosure().lo),
                     std::min(window.hi, (origin_ + instant.hi().scaled(scale_)).enclosure().hi)};
    const double next = std::nextafter(t.lo, infinity);
    const bool narrow = above(t.hi - t.lo) <= tolerance || t.hi <= std::nextafter(next, infinity);
    if ((narrow && (t.lo > window.lo || t.hi <= next)) || bits > 2 * enough) return t;
    instant.refine(bits, budget);
  }
}

}  // namespace osculate::detail
