#include "numeric/environment.hpp"
#include "numeric/rounding.hpp"
#include "roots/chebyshev.hpp"

#include <osculate/limits.hpp>
#include <osculate/roots.hpp>

namespace osculate {

Interval polish(const SmoothFunction& f, Interval bracket) {
  const detail::DefaultEnvironment environment;
  using namespace detail;
  check_domain(bracket);
  const int before = strict_sign(f.derivative(0, bracket.lo));
  if (before * strict_sign(f.derivative(0, bracket.hi)) >= 0) {
    throw Error("the function has no proved change of sign between the ends of the bracket");
  }
  const auto inside = [&bracket](double x) { return bracket.lo < x && x < bracket.hi; };
  // An end moves only to a point with a proved sign, so the bracket is valid whatever Newton proposes.
  const auto narrow = [&](double x, Interval value) {
    const int sign = strict_sign(value);
    if (sign != 0) (sign == before ? bracket.lo : bracket.hi) = x;
    return sign != 0;
  };

  double x = middle(bracket);
  double last_step = infinity;
  while (inside(x)) {
    const Interval value = f.derivative(0, x);
    const double slope = middle(f.derivative(1, x));
    if (!narrow(x, value)) {
      // x is in the noise around a root. Step out to either side, further each time.
      const double ulp = std::abs(x) * (2 * roundoff) + DBL_TRUE_MIN;
      const double noise = 2 * magnitude(value) / std::abs(slope);
      const double first =
          noise < radius(bracket) / 16 ? std::max(noise, ulp) : std::max(ulp, radius(bracket) * roundoff);
      const Interval found = bracket;
      for (const double direction : {-1.0, 1.0}) {
        double step = direction * first;
        while (inside(x + step) && !narrow(x + step, f.derivative(0, x + step))) step *= 2;
      }
      // A root that does not cross leaves x outside, and the crossing still to be found.
      if (inside(x) || bracket == found) return bracket;
      x = middle(bracket);
      continue;
    }
    const double step = -middle(value) / slope;
    const bool converging = inside(x + step) && std::abs(step) < last_step / 2;
    last_step = converging ? std::abs(step) : radius(bracket);
    x = converging ? x + step : middle(bracket);
  }
  return bracket;
}

}  // namespace osculate
