// Roots of a Chebyshev series as eigenvalues. With v = (T_0(x), …, T_{n-1}(x)), the recurrence
// x T_k = (T_{k-1} + T_{k+1}) / 2 gives x v = C v wherever the series vanishes, since T_n is then a
// combination of the lower terms.

#include "numeric/rounding.hpp"

#include <osculate/chebyshev.hpp>

#include <Eigen/Eigenvalues>

#include <algorithm>

namespace osculate {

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

  // The transpose, which is upper Hessenberg.
  Eigen::MatrixXd colleague = Eigen::MatrixXd::Zero(n, n);
  for (Eigen::Index k = 0; k + 1 < n; ++k) {
    colleague(k + 1, k) = k == 0 ? 1 : 0.5;
    colleague(k, k + 1) = 0.5;
  }
  for (Eigen::Index k = 0; k < n; ++k) colleague(k, n - 1) -= coefficients[k] / coefficients[n] / 2;

  const Eigen::EigenSolver<Eigen::MatrixXd> solver(colleague, /*computeEigenvectors=*/false);
  if (solver.info() != Eigen::Success) return {};
  std::vector<std::complex<double>> roots(solver.eigenvalues().begin(), solver.eigenvalues().end());
  std::sort(roots.begin(), roots.end(),
            [](auto a, auto b) { return std::pair(a.real(), a.imag()) < std::pair(b.real(), b.imag()); });
  return roots;
}

}  // namespace osculate
