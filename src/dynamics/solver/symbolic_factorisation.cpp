#include "dynamics/solver/symbolic_factorisation.hpp"

#include <osculate/limits.hpp>

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>

#include <algorithm>
#include <array>
#include <numeric>

namespace osculate::solver::detail {
namespace {

constexpr std::uint32_t none = UINT32_MAX;

/// Eigen's approximate minimum degree ordering, which keeps the fill-in low. A small matrix is only sorted by
/// its degrees.
std::vector<std::uint32_t> minimum_degree_order(
    std::size_t size, const std::vector<SymbolicFactorisation::BlockIndex>& off_diagonal) {
  std::vector<std::uint32_t> order(size);
  std::iota(order.begin(), order.end(), 0U);
  if (size <= 12) {
    std::array<std::size_t, 12> degrees{};
    for (const auto [row, column] : off_diagonal) {
      ++degrees[row];
      ++degrees[column];
    }
    std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::pair(degrees[i], i); });
    return order;
  }
  std::vector<Eigen::Triplet<float>> pattern;
  pattern.reserve(off_diagonal.size() + size);
  for (const std::uint32_t i : order) pattern.emplace_back(i, i, 1.0F);
  for (const auto [row, column] : off_diagonal)
    pattern.emplace_back(std::max(row, column), std::min(row, column), 1.0F);
  Eigen::SparseMatrix<float> lower(static_cast<Eigen::Index>(size), static_cast<Eigen::Index>(size));
  lower.setFromTriplets(pattern.begin(), pattern.end());
  Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int> permutation;
  Eigen::AMDOrdering<int>()(lower.selfadjointView<Eigen::Lower>(), permutation);
  std::copy_n(permutation.indices().data(), size, order.begin());
  return order;
}

}  // namespace

SymbolicFactorisation::SymbolicFactorisation(std::size_t size, const std::vector<BlockIndex>& off_diagonal)
    : order(minimum_degree_order(size, off_diagonal)),
      source_starts(size + 1),
      sources(off_diagonal.size()),
      row_starts{0},
      column_starts(size + 1) {
  std::vector<std::uint32_t> rank(size);
  for (std::uint32_t k = 0; k < size; ++k) rank[order[k]] = k;
  for (const BlockIndex& block : off_diagonal) ++source_starts[std::max(rank[block.row], rank[block.column])];
  std::partial_sum(source_starts.begin(), source_starts.end(), source_starts.begin());
  for (std::size_t k = 0; k < off_diagonal.size(); ++k) {
    const std::uint32_t row = rank[off_diagonal[k].row];
    const std::uint32_t column = rank[off_diagonal[k].column];
    sources[--source_starts[std::max(row, column)]] = {k, std::min(row, column), row > column};
  }

  // Row k of L has a block in each column on the paths up the elimination tree from row k's own blocks.
  std::vector<std::uint32_t> parent(size, none);
  std::vector<std::uint32_t> seen_in(size, none);
  for (std::uint32_t k = 0; k < size; ++k) {
    seen_in[k] = k;
    for (std::size_t s = source_starts[k]; s < source_starts[k + 1]; ++s) {
      for (std::uint32_t j = sources[s].earlier; seen_in[j] != k; j = parent[j]) {
        if (parent[j] == none) parent[j] = k;
        seen_in[j] = k;
        row_columns.push_back(j);
        products += 2 * static_cast<double>(++column_starts[j]);
      }
    }
    row_starts.push_back(row_columns.size());
    feasible = row_columns.size() <= limits::factor_blocks && products <= 1000.0 * limits::factor_blocks;
    if (!feasible) return;
  }

  std::partial_sum(column_starts.begin(), column_starts.end(), column_starts.begin());
  column_rows.resize(row_columns.size());
  for (auto k = static_cast<std::uint32_t>(size); k-- > 0;) {
    for (std::size_t p = row_starts[k]; p < row_starts[k + 1]; ++p)
      column_rows[--column_starts[row_columns[p]]] = k;
  }
  // Filling the rows again, column by column, sorts each of them.
  std::vector<std::size_t> next = row_starts;
  for (std::uint32_t j = 0; j < size; ++j) {
    for (std::size_t p = column_starts[j]; p < column_starts[j + 1]; ++p)
      row_columns[next[column_rows[p]]++] = j;
  }
}

}  // namespace osculate::solver::detail
