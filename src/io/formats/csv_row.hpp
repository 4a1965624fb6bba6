#pragma once

// One line of a CSV file of vertices: its cells, and whether it holds a vertex at all.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace osculate::io {

inline constexpr std::size_t most_row_bytes = 16'384;

using Cells = std::vector<std::string>;

/// The cells, without their quotes and the spaces around them. There is at least one.
[[nodiscard]] Cells cells_of(std::string_view row);

/// The nearest double, if the whole cell is a number. Its decimal mark may be a comma.
[[nodiscard]] std::optional<double> decimal_in(std::string cell);

/// Whether the row is empty, has only empty cells, or is a comment.
[[nodiscard]] bool is_blank_or_comment(std::string_view row);

/// Whether the row names the columns, or numbers them from 0 as pandas does by default.
[[nodiscard]] bool is_header(std::string_view row);

/// Whether the row is `0,1,2`, the only header that is also a valid vertex.
[[nodiscard]] bool is_header_or_vertex(std::string_view row);

/// Whether the row may stand above the first vertex: no cell starts as a number or as JSON does.
[[nodiscard]] bool is_title(std::string_view row);

/// How many columns at the start of a header label the rows, like the index that pandas writes.
[[nodiscard]] std::size_t index_columns(const Cells& header);

}  // namespace osculate::io
