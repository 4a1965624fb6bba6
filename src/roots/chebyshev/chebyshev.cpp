// Interpolation at the n = degree + 1 roots of T_n, with a proved error (docs/roots.md).

#include "roots/chebyshev/chebyshev.hpp"

#include "core/environment.hpp"
#include "numeric/rounding.hpp"
#include "numeric/simd/lanes.hpp"

#include <osculate/limits.hpp>

#include <array>
#include <mutex>
#include <numbers>

namespace osculate {
namespace detail {
namespace {

constexpr int most_points = 129;

/// The cosines that interpolation at n points needs. Each angle is below 2π and has a relative error of at
/// most 3u, so each cosine is within 24u.
struct Cosines {
  std::vector<double> nodes;   ///< The n roots of T_n.
  std::vector<double> matrix;  ///< T_k at node j, at index n j + k.
};

const Cosines& cosines(int n) {
  static std::array<std::once_flag, most_points + 1> made;
  static std::array<Cosines, most_points + 1> tables;
  std::call_once(made[n], [n] {
    const auto cosine = [n](int m) {
      return scalar::turn_by(std::numbers::pi * (m % (4 * n)) / (2 * n)).cos;
    };
    for (int j = 0; j < n; ++j) {
      tables[n].nodes.push_back(cosine(2 * j + 1));
      for (int k = 0; k < n; ++k) tables[n].matrix.push_back(cosine(k * (2 * j + 1)));
    }
  });
  return tables[n];
}

/// Interpolates at `n` <= `capacity` points. `Count` is `int`, or a constant type for which the loops unroll.
template <std::size_t capacity, class Count>
Fit fit_at_points(const BatchedFunction& f, int order, Interval domain, Count n) {
  const Cosines& cosine = cosines(n);
  const double centre = middle(domain);
  const double half = domain.hi / 2 - domain.lo / 2;

  std::array<double, capacity> times{};
  std::array<Interval, capacity> values{};
  for (int j = 0; j < n; ++j) times[j] = std::clamp(centre + half * cosine.nodes[j], domain.lo, domain.hi);
  f.derivatives(order, std::span(times).first(n), std::span(values).first(n));

  std::array<double, capacity> coefficients{};
  double value_error = 0;
  double sum = 0;
  for (int j = 0; j < n; ++j) {
    value_error = std::max(value_error, radius(values[j]));
    const double weighted = middle(values[j]) * 2 / n;
    sum += std::abs(weighted);
    for (int k = 0; k < n; ++k) coefficients[k] += weighted * cosine.matrix[n * j + k];
  }
  coefficients[0] /= 2;

  // Lagrange's remainder: the monic polynomial with the nodes as roots is 2 (half / 2)^n T_n. The factors
  // come in rising order, so the product only underflows if it ends tiny.
  double truncation = 2 * f.bound(order + n, domain);
  for (int k = 1; k <= n && truncation != 0; ++k) truncation = truncation * (above(half) / (2 * k)) + DBL_MIN;
  // A node is off by 24u half from its cosine, and by 4u of the domain's magnitude from three roundings.
  const double node_error = roundoff * (28 * half + 4 * magnitude(domain)) + DBL_MIN;
  value_error += node_error * f.bound(order + 1, domain);
  // The Lebesgue constant of these nodes is at most 1 + (2 / π) ln n.
  const double lebesgue = n <= 16 ? 3 : 5;
  // Each of n coefficients is a sum of n products, whose cosines are off by 24u.
  const double rounding = n * (n + 28) * roundoff * sum;

  Fit result{{domain, {coefficients.begin(), coefficients.begin() + n}, 0}, truncation};
  result.series.error = inflated(truncation + lebesgue * value_error + rounding) + underflow_pad;
  if (!(result.series.error < infinity)) result.series.error = infinity;
  return result;
}

}  // namespace

Fit fit(const BatchedFunction& f, int order, Interval domain, int degree) {
  constexpr int usual = spectral_degree + 1;
  return degree == spectral_degree
             ? fit_at_points<usual>(f, order, domain, std::integral_constant<int, usual>())
             : fit_at_points<most_points>(f, order, domain, degree + 1);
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
  return detail::fit(detail::Unbatched(f), 0, domain, degree).series;
}

Sign sign_on_domain(const Interpolant& p) noexcept {
  const detail::DefaultEnvironment environment;
  if (p.coefficients.empty()) return Sign::unknown;
  double variation = p.error;
  for (std::size_t k = 1; k < p.coefficients.size(); ++k)
    variation = detail::above(variation + std::abs(p.coefficients[k]));
  return certified_sign(detail::around(p.coefficients[0], variation));
}

}  // namespace osculate
