#pragma once

#include "dynamics/solver/elimination.hpp"
#include "dynamics/solver/island.hpp"

#include <Eigen/LU>

#include <string>

namespace osculate::solver::detail {

/// LU factors of P A + B, for block-diagonal P and B. The pattern is found once, so no pivot moves between
/// blocks. That is safe for ADMM's definite matrices, and Newton's steps are each checked.
template <int D>
class Factors {
 public:
  explicit Factors(const Island<D>& island) : island_(island), plan_(island.size(), links_of(island)) {}

  [[nodiscard]] const Elimination& plan() const { return plan_; }

  /// @throws Error if the plan is not feasible.
  void factor(const std::vector<Matrix<D>>& p, const std::vector<Matrix<D>>& b) {
    if (!plan_.feasible)
      throw Error("the factors are beyond the limit of " + std::to_string(limits::factor_blocks) +
                  " blocks; use auto or a splitting method");
    const std::size_t size = island_.size();
    stored_.resize(plan_.column_rows.size());
    work_.assign(size, {Matrix<D>::Zero(), Matrix<D>::Zero()});
    inverses_.resize(size);
    filled_.assign(plan_.column_starts.begin(), plan_.column_starts.end());
    const Matrix<D>* const blocks = island_.blocks + island_.rows.front().first;
    for (std::size_t k = 0; k < size; ++k) {
      const std::uint32_t i = plan_.order[k];
      for (std::size_t s = plan_.source_starts[k]; s < plan_.source_starts[k + 1]; ++s) {
        const Elimination::Source& source = plan_.sources[s];
        Pair& pair = work_[source.earlier];
        (source.in_row ? pair.lower : pair.upper).noalias() =
            p[source.in_row ? i : plan_.order[source.earlier]] * blocks[source.link];
      }
      inverses_[k] = eliminate(k, p[i] * island_.rows[i].diagonal + b[i]).inverse();
    }
  }

  /// In place. A singular pivot gives numbers that are not finite.
  void solve(Vectors<D>& x) {
    const std::size_t size = x.size();
    ordered_.resize(size);
    for (std::size_t k = 0; k < size; ++k) ordered_[k] = x[plan_.order[k]];
    for (std::size_t j = 0; j < size; ++j) {
      const Vector<D> known = ordered_[j];
      for (std::size_t p = plan_.column_starts[j]; p < plan_.column_starts[j + 1]; ++p)
        ordered_[plan_.column_rows[p]].noalias() -= stored_[p].lower * known;
    }
    for (std::size_t j = size; j-- > 0;) {
      Vector<D> sum = ordered_[j];
      for (std::size_t p = plan_.column_starts[j]; p < plan_.column_starts[j + 1]; ++p)
        sum.noalias() -= stored_[p].upper * ordered_[plan_.column_rows[p]];
      x[plan_.order[j]] = ordered_[j] = inverses_[j] * sum;
    }
  }

 private:
  /// A block of L, and the block of U across the diagonal from it.
  struct Pair {
    Matrix<D> lower;
    Matrix<D> upper;
  };

  static std::vector<Elimination::Link> links_of(const Island<D>& island) {
    std::vector<Elimination::Link> links;
    links.reserve(island.blocks_off_diagonal());
    for (std::uint32_t i = 0; i < island.size(); ++i) {
      for (std::size_t k = island.rows[i].first; k < island.rows[i].stop; ++k)
        links.push_back({i, island.columns[k]});
    }
    return links;
  }

  /// Turns the work into row k of L and column k of U, and returns the pivot.
  Matrix<D> eliminate(std::size_t k, Matrix<D> pivot) {
    for (std::size_t at = plan_.row_starts[k]; at < plan_.row_starts[k + 1]; ++at) {
      const std::uint32_t j = plan_.row_columns[at];
      const Pair found{work_[j].lower * inverses_[j], work_[j].upper};
      work_[j] = {Matrix<D>::Zero(), Matrix<D>::Zero()};
      const std::size_t stop = filled_[j]++;
      for (std::size_t p = plan_.column_starts[j]; p < stop; ++p) {
        Pair& later = work_[plan_.column_rows[p]];
        later.upper.noalias() -= stored_[p].lower * found.upper;
        later.lower.noalias() -= found.lower * stored_[p].upper;
      }
      stored_[stop] = found;
      pivot.noalias() -= found.lower * found.upper;
    }
    return pivot;
  }

  const Island<D>& island_;
  Elimination plan_;
  std::vector<Pair> stored_;  ///< By the columns of L.
  std::vector<Matrix<D>> inverses_;
  std::vector<Pair> work_;
  std::vector<std::size_t> filled_;
  Vectors<D> ordered_;
};

}  // namespace osculate::solver::detail
