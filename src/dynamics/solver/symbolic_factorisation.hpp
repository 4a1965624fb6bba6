#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace osculate::solver::detail {

/// The order in which to eliminate the blocks of a sparse matrix, and the pattern of its LU factors. The
/// pattern of U is the transpose of the pattern of L. `order` lists the original indices, and every other
/// member counts rows and columns in elimination order.
struct SymbolicFactorisation {
  /// The position of an off-diagonal block of the matrix.
  struct BlockIndex {
    std::uint32_t row;
    std::uint32_t column;

    friend bool operator==(BlockIndex, BlockIndex) = default;
  };

  /// Stops early, with `feasible` false, if the factors or the work to compute them would be past what
  /// `limits::factor_blocks` allows.
  SymbolicFactorisation(std::size_t size, const std::vector<BlockIndex>& off_diagonal);

  /// Says where an off-diagonal block enters the factors. It is listed under the greater of its row and
  /// column.
  struct Source {
    std::size_t block;      ///< Its index in `off_diagonal`.
    std::uint32_t earlier;  ///< The lesser of its row and column.
    bool in_row;            ///< Whether its row is the greater, so that it belongs to L.
  };

  bool feasible = true;
  double products = 0;  ///< The number of block products in one factorisation.
  std::vector<std::uint32_t> order;
  std::vector<std::size_t> source_starts;
  std::vector<Source> sources;
  std::vector<std::size_t> row_starts;  ///< The pattern of L in compressed rows, each sorted.
  std::vector<std::uint32_t> row_columns;
  std::vector<std::size_t> column_starts;  ///< The same pattern in compressed columns, each sorted.
  std::vector<std::uint32_t> column_rows;
};

}  // namespace osculate::solver::detail
