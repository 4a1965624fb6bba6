#pragma once

#include "dynamics/solver/island.hpp"
#include "dynamics/solver/symbolic_factorisation.hpp"

#include <Eigen/LU>

#include <string>

namespace osculate::solver::detail {

/// The sparse block LU factorisation of P A + B, where A is the island's matrix and P and B are
/// block-diagonal.
///
/// The pattern is found once, so there is no pivoting between blocks. That is safe for ADMM, whose matrices
/// are definite, and for Newton's method, which checks each step.
template <int D>
class BlockLu {
 public:
  explicit BlockLu(const Island<D>& island)
      : island_(island), symbolic_(island.size(), off_diagonal_blocks(island)) {}

  [[nodiscard]] const SymbolicFactorisation& symbolic() const { return symbolic_; }

  /// @throws Error if the factors would be too large.
  void factor(const std::vector<Matrix<D>>& p, const std::vector<Matrix<D>>& b) {
    if (!symbolic_.feasible)
      throw Error("the factors are beyond the limit of " + std::to_string(limits::factor_blocks) +
                  " blocks; use auto or a splitting method");
    const std::size_t size = island_.size();
    stored_.resize(symbolic_.column_rows.size());
    work_.assign(size, {Matrix<D>::Zero(), Matrix<D>::Zero()});
    inverses_.resize(size);
    filled_.assign(symbolic_.column_starts.begin(), symbolic_.column_starts.end());
    const Matrix<D>* const blocks = island_.blocks + island_.rows.front().first;
    for (std::size_t k = 0; k < size; ++k) {
      const std::uint32_t i = symbolic_.order[k];
      for (std::size_t s = symbolic_.source_starts[k]; s < symbolic_.source_starts[k + 1]; ++s) {
        const SymbolicFactorisation::Source& source = symbolic_.sources[s];
        BlockPair& pair = work_[source.earlier];
        (source.in_row ? pair.lower : pair.upper).noalias() =
            p[source.in_row ? i : symbolic_.order[source.earlier]] * blocks[source.block];
      }
      inverses_[k] = eliminate(k, p[i] * island_.rows[i].diagonal + b[i]).inverse();
    }
  }

  /// Replaces the right-hand side by the solution. A singular pivot gives numbers that are not finite.
  void solve(Vectors<D>& x) {
    const std::size_t size = x.size();
    ordered_.resize(size);
    for (std::size_t k = 0; k < size; ++k) ordered_[k] = x[symbolic_.order[k]];
    for (std::size_t j = 0; j < size; ++j) {
      const Vector<D> known = ordered_[j];
      for (std::size_t p = symbolic_.column_starts[j]; p < symbolic_.column_starts[j + 1]; ++p)
        ordered_[symbolic_.column_rows[p]].noalias() -= stored_[p].lower * known;
    }
    for (std::size_t j = size; j-- > 0;) {
      Vector<D> sum = ordered_[j];
      for (std::size_t p = symbolic_.column_starts[j]; p < symbolic_.column_starts[j + 1]; ++p)
        sum.noalias() -= stored_[p].upper * ordered_[symbolic_.column_rows[p]];
      x[symbolic_.order[j]] = ordered_[j] = inverses_[j] * sum;
    }
  }

 private:
  /// A block of L, and the block of U across the diagonal from it.
  struct BlockPair {
    Matrix<D> lower;
    Matrix<D> upper;
  };

  static std::vector<SymbolicFactorisation::BlockIndex> off_diagonal_blocks(const Island<D>& island) {
    std::vector<SymbolicFactorisation::BlockIndex> off_diagonal;
    off_diagonal.reserve(island.blocks_off_diagonal());
    for (std::uint32_t i = 0; i < island.size(); ++i) {
      for (std::size_t k = island.rows[i].first; k < island.rows[i].stop; ++k)
        off_diagonal.push_back({i, island.columns[k]});
    }
    return off_diagonal;
  }

  /// Computes row k of L and column k of U from the blocks in `work_`, and returns the pivot block.
  Matrix<D> eliminate(std::size_t k, Matrix<D> pivot) {
    for (std::size_t at = symbolic_.row_starts[k]; at < symbolic_.row_starts[k + 1]; ++at) {
      const std::uint32_t j = symbolic_.row_columns[at];
      const BlockPair found{work_[j].lower * inverses_[j], work_[j].upper};
      work_[j] = {Matrix<D>::Zero(), Matrix<D>::Zero()};
      const std::size_t stop = filled_[j]++;
      for (std::size_t p = symbolic_.column_starts[j]; p < stop; ++p) {
        BlockPair& later = work_[symbolic_.column_rows[p]];
        later.upper.noalias() -= stored_[p].lower * found.upper;
        later.lower.noalias() -= found.lower * stored_[p].upper;
      }
      stored_[stop] = found;
      pivot.noalias() -= found.lower * found.upper;
    }
    return pivot;
  }

  const Island<D>& island_;
  SymbolicFactorisation symbolic_;
  std::vector<BlockPair> stored_;  ///< The factors, in the order of the columns of L.
  std::vector<Matrix<D>> inverses_;
  std::vector<BlockPair> work_;
  std::vector<std::size_t> filled_;
  Vectors<D> ordered_;
};

}  // namespace osculate::solver::detail
