// The steps of a query, one at a time, on the gap sin t - t: a point that spins and falls onto a floor with
// no normal speed and no normal acceleration, and goes through.

#include <osculate/chebyshev.hpp>
#include <osculate/gap.hpp>
#include <osculate/roots.hpp>

#include <iostream>

int main() {
  using namespace osculate;
  const LinePointGap gap({1, 0}, {-1, 0}, {}, {1, 0}, {.velocity = {0, -1}, .angular_velocity = 1});
  const Interval window{-1, 0.9};

  const Interpolant series = interpolate(gap, window, 16);
  std::cout << "the interpolant is proved to be within " << series.error << '\n';

  // Rounding scatters the triple root by about 1e-5, and off the real axis.
  for (const std::complex<double> x : colleague_eigenvalues(series.coefficients)) {
    if (std::abs(x) < 1) std::cout << "an eigenvalue proposes t = " << -0.05 + 0.95 * x << '\n';
  }

  // Doubles prove the signs on either side, and say that they cannot see between.
  const RootBracket bracket = isolate_roots(gap, window).at(0);
  std::cout << "all roots are in [" << bracket.x.lo << ", " << bracket.x.hi << "]\n";

  // Exact arithmetic can.
  const GapRoot root = gap.roots(window).value().at(0);
  std::cout << "t = " << root.t.lo << " has order " << root.term.order << " and sign " << root.term.sign
            << '\n';
  const bool right = !bracket.simple && root.t == Interval{0, 0} && root.term == LeadingTerm{3, -1};
  return right ? 0 : 1;
}
