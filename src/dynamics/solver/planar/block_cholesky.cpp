#include "dynamics/solver/planar/block_cholesky.hpp"

#include <algorithm>

namespace osculate::solver::detail::planar {
namespace {

double dot3(const Vector3& x, const Vector3& y) { return x[0] * y[0] + x[1] * y[1] + x[2] * y[2]; }

/// Subtracts x yᵀ.
void subtract_product(Matrix3& from, const Matrix3& x, const Matrix3& y) {
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) from[i][j] -= dot3(x[i], y[j]);
  }
}

/// Factors a block as L D Lᵀ. The result has L below its diagonal, and the reciprocals of D on it. A pivot
/// that rounding has wiped out is replaced by the rounding error of its `original` entry.
Matrix3 factors_of(const Matrix3& a, const Matrix3& original) {
  const auto reciprocal = [&](double pivot, int i) { return 1 / std::max(pivot, 0x1p-50 * original[i][i]); };
  Matrix3 l{};
  l[0][0] = reciprocal(a[0][0], 0);
  l[1][0] = a[1][0] * l[0][0];
  l[2][0] = a[2][0] * l[0][0];
  l[1][1] = reciprocal(a[1][1] - l[1][0] * a[1][0], 1);
  const double left = a[2][1] - l[2][0] * a[1][0];
  l[2][1] = left * l[1][1];
  l[2][2] = reciprocal(a[2][2] - l[2][0] * a[2][0] - l[2][1] * left, 2);
  return l;
}

Vector3 forward_substitution(const Matrix3& l, Vector3 x) {
  x[1] -= l[1][0] * x[0];
  x[2] = x[2] - l[2][0] * x[0] - l[2][1] * x[1];
  return x;
}

Vector3 over_diagonal(const Matrix3& l, const Vector3& x) {
  return {x[0] * l[0][0], x[1] * l[1][1], x[2] * l[2][2]};
}

Vector3 back_substitution(const Matrix3& l, Vector3 x) {
  x[1] -= l[2][1] * x[2];
  x[0] = x[0] - l[2][0] * x[2] - l[1][0] * x[1];
  return x;
}

}  // namespace

bool BlockCholesky::set_pattern(std::size_t size, const std::vector<BlockIndex>& pattern) {
  if (!symbolic_ || symbolic_->order.size() != size || pattern != pattern_) {
    symbolic_.emplace(size, pattern);
    pattern_ = pattern;
  }
  return symbolic_->feasible;
}

void BlockCholesky::factor(std::span<const Matrix3> diagonal, std::span<const Matrix3> off_diagonal) {
  const SymbolicFactorisation& symbolic = *symbolic_;
  columns_.resize(symbolic.column_rows.size());
  pivots_.resize(diagonal.size());
  // The elimination leaves its work blocks zero.
  work_.resize(diagonal.size());
  filled_.assign(symbolic.column_starts.begin(), symbolic.column_starts.end());
  for (std::size_t k = 0; k < diagonal.size(); ++k) {
    for (std::size_t s = symbolic.source_starts[k]; s < symbolic.source_starts[k + 1]; ++s) {
      const SymbolicFactorisation::Source& source = symbolic.sources[s];
      const Matrix3& block = off_diagonal[source.block];
      for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) work_[source.earlier][i][j] += source.in_row ? block[i][j] : block[j][i];
      }
    }
    const Matrix3& own = diagonal[symbolic.order[k]];
    pivots_[k] = factors_of(eliminate(k, own), own);
  }
}

Matrix3 BlockCholesky::eliminate(std::size_t k, Matrix3 pivot) {
  const SymbolicFactorisation& symbolic = *symbolic_;
  for (std::size_t at = symbolic.row_starts[k]; at < symbolic.row_starts[k + 1]; ++at) {
    const std::uint32_t j = symbolic.row_columns[at];
    Matrix3 found = work_[j];
    work_[j] = {};
    for (Vector3& row : found) row = forward_substitution(pivots_[j], row);
    const std::size_t stop = filled_[j]++;
    for (std::size_t p = symbolic.column_starts[j]; p < stop; ++p)
      subtract_product(work_[symbolic.column_rows[p]], found, columns_[p]);
    for (int i = 0; i < 3; ++i) columns_[stop][i] = over_diagonal(pivots_[j], found[i]);
    for (int i = 0; i < 3; ++i) {
      for (int m = 0; m <= i; ++m) pivot[i][m] -= dot3(found[i], columns_[stop][m]);
    }
  }
  return pivot;
}

void BlockCholesky::solve(std::span<Vector3> x) {
  const SymbolicFactorisation& symbolic = *symbolic_;
  ordered_.resize(x.size());
  for (std::size_t k = 0; k < x.size(); ++k) ordered_[k] = x[symbolic.order[k]];
  for (std::size_t j = 0; j < x.size(); ++j) {
    const Vector3 known = ordered_[j] = forward_substitution(pivots_[j], ordered_[j]);
    for (std::size_t p = symbolic.column_starts[j]; p < symbolic.column_starts[j + 1]; ++p) {
      for (int i = 0; i < 3; ++i) ordered_[symbolic.column_rows[p]][i] -= dot3(columns_[p][i], known);
    }
  }
  for (std::size_t j = x.size(); j-- > 0;) {
    Vector3 sum = over_diagonal(pivots_[j], ordered_[j]);
    for (std::size_t p = symbolic.column_starts[j]; p < symbolic.column_starts[j + 1]; ++p) {
      const Matrix3& block = columns_[p];
      for (int i = 0; i < 3; ++i)
        sum[i] -= dot3({block[0][i], block[1][i], block[2][i]}, ordered_[symbolic.column_rows[p]]);
    }
    x[symbolic.order[j]] = ordered_[j] = back_substitution(pivots_[j], sum);
  }
}

}  // namespace osculate::solver::detail::planar
