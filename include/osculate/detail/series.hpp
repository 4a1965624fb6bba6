#pragma once

// Chebyshev series on [-1, 1] in any floating-point type. Nothing in this folder is part of the API.

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <type_traits>
#include <vector>

namespace osculate::detail {

template <class Real>
Real absolute(const Real& x) {
  return x < 0 ? Real(-x) : x;
}

template <class Real>
bool is_finite(const Real& x) {
  return absolute(x) <= std::numeric_limits<Real>::max();
}

template <class Real, class Point = Real>
Point clenshaw(const std::vector<Real>& c, const std::type_identity_t<Point>& x) {
  const Point twice = x + x;
  Point next = 0;
  Point after = 0;
  for (std::size_t k = c.size() - 1; k > 0; --k) {
    after = twice * next + (c[k] - after);
    std::swap(next, after);
  }
  return c[0] + x * next - after;
}

template <class Real>
std::vector<Real> differentiated(const std::vector<Real>& c, const Real& scale) {
  std::vector<Real> d(c.size() + 1, Real(0));
  for (std::size_t k = c.size() - 1; k > 0; --k) d[k - 1] = d[k + 1] + 2 * static_cast<int>(k) * scale * c[k];
  d[0] /= 2;
  d.resize(std::max<std::size_t>(1, c.size() - 1));
  return d;
}

/// The antiderivative that has the value `start` at -1.
template <class Real>
std::vector<Real> integrated(std::vector<Real> c, const Real& scale, const Real& start) {
  std::vector<Real> sum(c.size() + 1, start);
  c.resize(c.size() + 2, Real(0));
  c[0] *= 2;
  for (std::size_t k = 1; k < sum.size(); ++k) {
    sum[k] = scale * (c[k - 1] - c[k + 1]) / (2 * static_cast<int>(k));
    sum[0] += k % 2 == 1 ? sum[k] : Real(-sum[k]);
  }
  return sum;
}

/// cos(π j / n), for j below 2n. @pre n is a power of two.
template <class Real>
const std::vector<Real>& cosines(std::size_t n) {
  thread_local std::map<std::size_t, std::vector<Real>> tables;
  std::vector<Real>& table = tables[n];
  for (std::size_t j = table.size(); j < 2 * n; ++j) {
    using std::acos, std::sin;
    // Computed as a sine, so that the nodes are symmetric and the middle one is exactly 0.
    const int steps = static_cast<int>(n) - 2 * static_cast<int>(std::min(j, 2 * n - j));
    table.push_back(sin(acos(Real(-1)) * steps / (2 * static_cast<int>(n))));
  }
  return table;
}

/// The series that interpolates the values at cos(π j / n), for j from 0 to n, by a discrete cosine
/// transform.
template <class Real>
std::vector<Real> through(std::vector<Real> values) {
  const std::size_t n = values.size() - 1;
  const std::vector<Real>& table = cosines<Real>(n);
  for (Real& value : values) value /= static_cast<int>(n / 2);
  // Even terms depend only on the sums of mirrored values, and odd terms only on their differences.
  for (std::size_t j = 0; j < n / 2; ++j) {
    const Real difference = values[j] - values[n - j];
    values[j] += values[n - j];
    values[n - j] = difference;
  }
  values[0] /= 2;
  values[n] /= 2;
  std::vector<Real> c(n + 1, Real(0));
  for (std::size_t j = 0; j <= n / 2; ++j) {
    for (std::size_t k = 0; k <= n; ++k)
      c[k] += values[k % 2 == 0 ? j : n - j] * table[(j * k) & (2 * n - 1)];
  }
  c[0] /= 2;
  c[n] /= 2;
  return c;
}

/// The largest absolute value among those from `first` to before `last`.
template <class Real>
Real largest(const std::vector<Real>& values, std::size_t first, std::size_t last) {
  Real most = 0;
  for (std::size_t i = first; i < last; ++i) most = std::max(most, absolute(values[i]));
  return most;
}

/// Drops the last coefficients while they are at most `level`, and returns how much that can change a value.
template <class Real>
Real chop(std::vector<Real>& c, const Real& level) {
  Real change = 0;
  for (; c.size() > 1 && absolute(c.back()) <= level; c.pop_back()) change += absolute(c.back());
  return change;
}

/// Maps x in [-1, 1] to [lo, hi]. The ends are mapped exactly.
template <class Real>
Real mapped(const Real& lo, const Real& hi, const Real& x) {
  return x < 0 ? Real(lo + (hi - lo) / 2 * (1 + x)) : Real(hi - (hi - lo) / 2 * (1 - x));
}

}  // namespace osculate::detail
