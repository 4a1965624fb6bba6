// Roots of a Chebyshev series as the eigenvalues of its colleague matrix C (Good, 1961). With v = (T_0(x), …,
// T_{n-1}(x)), the recurrence x T_k = (T_{k-1} + T_{k+1}) / 2 gives x v = C v wherever the series vanishes,
// since T_n is then a combination of the lower terms.

#include "numeric/rounding.hpp"

#include <osculate/chebyshev.hpp>

#include <Eigen/Eigenvalues>

#include <algorithm>

namespace osculate {
namespace {

/// Balancing (Parlett and Reinsch, 1969) scales each row, and its column inversely, until the two have about
/// the same norm. It changes no eigenvalue. Without it, rounding errors grow with the last column, which is
/// huge if the last coefficient is small.
void balance(Eigen::MatrixXd& m) {
  for (bool changed = true; changed;) {
    changed = false;
    for (Eigen::Index i = m.rows() - 1; i >= 0; --i) {
      const double column = m.col(i).lpNorm<1>() - std::abs(m(i, i));
      const double row = m.row(i).lpNorm<1>() - std::abs(m(i, i));
      if (!(column > 0 && row > 0)) continue;
      const double factor = std::ldexp(1, (std::ilogb(row) - std::ilogb(column)) / 2);
      if (!(column * factor + row / factor < 0.9 * (column + row))) continue;
      m.col(i) *= factor;
      m.row(i) /= factor;
      changed = true;
    }
  }
}

/// The eigenvalues of a real Schur form. Its diagonal has a 1×1 block for each real eigenvalue, and a 2×2
/// block for each complex pair.
std::vector<std::complex<double>> eigenvalues_of_blocks(const Eigen::MatrixXd& t) {
  std::vector<std::complex<double>> values;
  values.reserve(t.rows());
  for (Eigen::Index i = 0; i < t.rows(); ++i) {
    if (i + 1 == t.rows() || t(i + 1, i) == 0) {
      values.emplace_back(t(i, i));
      continue;
    }
    const double half = (t(i, i) - t(i + 1, i + 1)) / 2;
    const double imaginary = std::sqrt(std::abs(half * half + t(i + 1, i) * t(i, i + 1)));
    values.emplace_back(t(i, i) - half, imaginary);
    values.emplace_back(t(i, i) - half, -imaginary);
    ++i;
  }
  return values;
}

}  // namespace

std::vector<std::complex<double>> colleague_eigenvalues(std::span<const double> coefficients) {
  double largest = 0;
  for (const double c : coefficients) {
    if (!std::isfinite(c)) return {};
    largest = std::max(largest, std::abs(c));
  }
  auto n = static_cast<Eigen::Index>(coefficients.size()) - 1;
  while (n > 0 && std::abs(coefficients[n]) <= largest * detail::roundoff) --n;
  if (n <= 0) return {};
  if (n == 1) return {-coefficients[0] / coefficients[1]};

  // This is the transpose of C, which is upper Hessenberg.
  Eigen::MatrixXd colleague = Eigen::MatrixXd::Zero(n, n);
  for (Eigen::Index k = 0; k + 1 < n; ++k) {
    colleague(k + 1, k) = k == 0 ? 1 : 0.5;
    colleague(k, k + 1) = 0.5;
  }
  for (Eigen::Index k = 0; k < n; ++k) colleague(k, n - 1) -= coefficients[k] / coefficients[n] / 2;

  balance(colleague);
  Eigen::RealSchur<Eigen::MatrixXd> schur(n);
  schur.computeFromHessenberg(colleague, Eigen::MatrixXd(), /*computeU=*/false);
  if (schur.info() != Eigen::Success) return {};
  std::vector<std::complex<double>> roots = eigenvalues_of_blocks(schur.matrixT());
  std::sort(roots.begin(), roots.end(),
            [](auto a, auto b) { return std::pair(a.real(), a.imag()) < std::pair(b.real(), b.imag()); });
  return roots;
}

}  // namespace osculate
