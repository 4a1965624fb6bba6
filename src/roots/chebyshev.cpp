// Interpolation at the n = degree + 1 roots of T_n, with a proved error (docs/roots.md).

#include "roots/chebyshev.hpp"

#include "numeric/environment.hpp"
#include "numeric/lanes.hpp"
#include "numeric/rounding.hpp"

#include <osculate/limits.hpp>

#include <array>
#include <mutex>
#include <numbers>

namespace osculate {
namespace detail {
namespace {

constexpr int most_points = 129;

/// cos(π m / 2n) for m below 4n. The angle is below 2π and errs by 3u of itself, so each is within 24u.
const std::vector<double>& cosines(int n) {
  static std::array<std::once_flag, most_points + 1> made;
  static std::array<std::vector<double>, most_points + 1> tables;
  std::call_once(made[n], [n] {
    for (int m = 0; m < 4 * n; ++m) tables[n].push_back(scalar::turn_by(std::numbers::pi * m / (2 * n)).cos);
  });
  return tables[n];
}

}  // namespace

Fit fit(const SmoothFunction& f, int order, Interval domain, int degree) {
  const int n = degree + 1;
  const std::vector<double>& cosine = cosines(n);
  const double centre = middle(domain);
  const double half = domain.hi / 2 - domain.lo / 2;

  Fit result{{domain, std::vector<double>(n), 0}, 0};
  std::vector<double>& coefficients = result.series.coefficients;
  double value_error = 0;
  double sum = 0;
  for (int j = 0; j < n; ++j) {
    const double t = std::clamp(centre + half * cosine[2 * j + 1], domain.lo, domain.hi);
    const Interval value = f.derivative(order, t);
    value_error = std::max(value_error, radius(value));
    const double weighted = middle(value) * 2 / n;
    sum += std::abs(weighted);
    for (int k = 0, m = 0; k < n; ++k) {
      coefficients[k] += weighted * cosine[m];
      m += 2 * j + 1;
      if (m >= 4 * n) m -= 4 * n;
    }
  }
  coefficients[0] /= 2;

  // Lagrange's remainder: the nodes' polynomial is 2 (half / 2)^n T_n. The factors come in rising order, so
  // the product only underflows if it ends tiny.
  double truncation = 2 * f.bound(order + n, domain);
  for (int k = 1; k <= n && truncation != 0; ++k) truncation = truncation * (above(half) / (2 * k)) + DBL_MIN;
  // A node is off by 24u half from its cosine, and by 4u of the domain's magnitude from three roundings.
  const double node_error = roundoff * (28 * half + 4 * magnitude(domain)) + DBL_MIN;
  value_error += node_error * f.bound(order + 1, domain);
  // The Lebesgue constant of these nodes is at most 1 + (2 / π) ln n.
  const double lebesgue = n <= 16 ? 3 : 5;
  // Each of n coefficients is a sum of n products, whose cosines are off by 24u.
  const double rounding = n * (n + 28) * roundoff * sum;

  result.truncation = truncation;
  result.series.error = inflated(truncation + lebesgue * value_error + rounding) + underflow_pad;
  if (!(result.series.error < infinity)) result.series.error = infinity;
  return result;
}

void check_domain(Interval domain) {
  if (!(std::isfinite(domain.lo) && std::isfinite(domain.hi) && domain.lo <= domain.hi)) {
    throw Error("the interval must be finite, with its lower end first");
  }
}

}  // namespace detail

Interpolant interpolate(const SmoothFunction& f, Interval domain, int degree) {
  const detail::DefaultEnvironment environment;
  detail::check_domain(domain);
  if (degree < 0 || degree >= detail::most_points) throw Error("the degree must be from 0 to 128");
  return detail::fit(f, 0, domain, degree).series;
}

Sign sign_on_domain(const Interpolant& p) noexcept {
  const detail::DefaultEnvironment environment;
  if (p.coefficients.empty()) return Sign::unknown;
  double swing = p.error;
  for (std::size_t k = 1; k < p.coefficients.size(); ++k)
    swing = detail::above(swing + std::abs(p.coefficients[k]));
  return certified_sign(detail::around(p.coefficients[0], swing));
}

}  // namespace osculate
