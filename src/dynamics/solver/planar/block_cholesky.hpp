#pragma once

#include "dynamics/solver/symbolic_factorisation.hpp"

#include <array>
#include <optional>
#include <span>

namespace osculate::solver::detail::planar {

/// The three degrees of freedom of a body in the plane.
using Vector3 = std::array<double, 3>;
using Matrix3 = std::array<Vector3, 3>;

/// The Cholesky factorisation L D Lᵀ of a sparse, positive definite matrix of 3 × 3 blocks.
class BlockCholesky {
 public:
  using BlockIndex = SymbolicFactorisation::BlockIndex;

  /// Gives the places of the blocks off the diagonal, of one triangle or the other. Blocks in the same place
  /// add up. The analysis is kept while the pattern stays the same. Returns false if the factor would be past
  /// `limits::factor_blocks`.
  [[nodiscard]] bool set_pattern(std::size_t size, const std::vector<BlockIndex>& pattern);
  /// The number of block products in one factorisation.
  [[nodiscard]] double products() const { return symbolic_->products / 2; }

  /// It reads only the lower triangle of each diagonal block.
  void factor(std::span<const Matrix3> diagonal, std::span<const Matrix3> off_diagonal);
  /// Replaces the right-hand side by the solution.
  void solve(std::span<Vector3> x);

 private:
  /// Computes row k of L from the blocks in `work_`, and returns what is left of the diagonal block.
  [[nodiscard]] Matrix3 eliminate(std::size_t k, Matrix3 pivot);

  std::vector<BlockIndex> pattern_;
  std::optional<SymbolicFactorisation> symbolic_;
  std::vector<Matrix3> columns_;  ///< The blocks of L below the diagonal, column by column.
  std::vector<Matrix3> pivots_;   ///< Its diagonal blocks, with the reciprocals of D on their diagonals.
  std::vector<Matrix3> work_;
  std::vector<std::size_t> filled_;
  std::vector<Vector3> ordered_;
};

}  // namespace osculate::solver::detail::planar
