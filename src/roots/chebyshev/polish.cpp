#include "core/environment.hpp"
#include "numeric/rounding.hpp"
#include "roots/chebyshev/chebyshev.hpp"

#include <osculate/limits.hpp>
#include <osculate/roots.hpp>

namespace osculate {
namespace {

using namespace detail;

/// An end moves only to a point with a proved sign, so the bracket is valid whatever Newton proposes.
struct Bracket {
  Interval x;
  int before;

  [[nodiscard]] bool holds(double t) const { return x.lo < t && t < x.hi; }

  bool narrow(double t, Interval value) {
    const int sign = strict_sign(value);
    if (sign != 0) (sign == before ? x.lo : x.hi) = t;
    return sign != 0;
  }
};

/// From a point `t` so near a root that rounding hides the sign, steps out to either side until a sign can be
/// proved. `noise` estimates how far that is, and each further step is twice as long.
void close_in(const SmoothFunction& f, double t, double noise, Bracket& bracket) {
  const double ulp = std::abs(t) * (2 * roundoff) + DBL_TRUE_MIN;
  const double first = std::max(ulp, noise < radius(bracket.x) / 16 ? noise : radius(bracket.x) * roundoff);
  for (double step : {-first, first}) {
    while (bracket.holds(t + step) && !bracket.narrow(t + step, f.derivative(0, t + step))) step *= 2;
  }
}

}  // namespace

Interval polish(const SmoothFunction& f, Interval bracket) {
  const DefaultEnvironment environment;
  check_domain(bracket);
  Bracket found{bracket, strict_sign(f.derivative(0, bracket.lo))};
  if (found.before * strict_sign(f.derivative(0, bracket.hi)) >= 0) {
    throw Error("the function has no proved change of sign between the ends of the bracket");
  }
  double t = middle(bracket);
  double last_step = infinity;
  while (found.holds(t)) {
    const Interval value = f.derivative(0, t);
    const double slope = middle(f.derivative(1, t));
    if (!found.narrow(t, value)) {
      close_in(f, t, 2 * magnitude(value) / std::abs(slope), found);
      // If t is no longer in the bracket, it was near a root without a change of sign, and the search goes
      // on.
      if (found.holds(t)) break;
    }
    const double step = -middle(value) / slope;
    const bool converging = found.holds(t + step) && std::abs(step) < last_step / 2;
    last_step = converging ? std::abs(step) : radius(found.x);
    t = converging ? t + step : middle(found.x);
  }
  return found.x;
}

}  // namespace osculate
