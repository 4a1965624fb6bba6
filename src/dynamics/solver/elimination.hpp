#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace osculate::solver::detail {

/// The order in which to eliminate the blocks of a matrix, and the blocks that its factors then have. L and U
/// get the same pattern, transposed. All but `order` counts rows and columns in that order.
struct Elimination {
  /// A block of the matrix, off its diagonal.
  struct Link {
    std::uint32_t row;
    std::uint32_t column;
  };

  /// Past `limits::factor_blocks` it stops, and is not `feasible`.
  Elimination(std::size_t size, const std::vector<Link>& links);

  /// A link on its way into the factors.
  struct Source {
    std::size_t link;
    std::uint32_t earlier;  ///< The lesser of its row and column. It is listed under the greater.
    bool in_row;            ///< That greater one is its row.
  };

  bool feasible = true;
  double products = 0;  ///< Of two blocks, in one factorisation.
  std::vector<std::uint32_t> order;
  std::vector<std::size_t> source_starts;
  std::vector<Source> sources;
  std::vector<std::size_t> row_starts;  ///< Of L, by rows: the columns, ascending.
  std::vector<std::uint32_t> row_columns;
  std::vector<std::size_t> column_starts;  ///< And by columns: the rows, ascending.
  std::vector<std::uint32_t> column_rows;
};

}  // namespace osculate::solver::detail
