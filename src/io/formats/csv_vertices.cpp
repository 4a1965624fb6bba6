// Finds the columns that hold a query's coordinates, and reads them.

#include "io/formats/csv_row.hpp"
#include "io/formats/rational_csv.hpp"
#include "io/text/text.hpp"
#include "numeric/dyadic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

namespace osculate::io {
namespace {

using detail::Dyadic;

void check_magnitude(double value, char axis) {
  if (!(std::abs(value) <= limits::magnitude))
    throw Error(fmt::format("{} is beyond the limit of {}", axis, limits::magnitude));
}

Dyadic whole_number(std::string_view cell, char axis, const char* part) {
  std::string_view rest = cell.substr(cell.starts_with('-') || cell.starts_with('+') ? 1 : 0);
  // A table of floats writes the whole number 3 as 3.0.
  if (const std::size_t point = rest.find_last_not_of('0'); point < rest.size() && rest[point] == '.')
    rest = rest.substr(0, point);
  if (rest.empty() || rest.find_first_not_of("0123456789") != std::string_view::npos) {
    throw Error(fmt::format("the {} of {} should be a whole number, not \"{}\"", part, axis,
                            shortened(one_line(cell), 40)));
  }
  // Read fifteen digits at a time, since a double holds that many exactly.
  Dyadic value;
  while (!rest.empty()) {
    const std::size_t length = (rest.size() - 1) % 15 + 1;
    std::uint64_t piece = 0;
    std::from_chars(rest.data(), rest.data() + length, piece);
    value = value * 1e15 + static_cast<double>(piece);
    rest.remove_prefix(length);
  }
  return cell.starts_with('-') ? -value : value;
}

double fraction_coordinate(std::string_view above, std::string_view below, char axis) {
  const Dyadic numerator = whole_number(above, axis, "numerator");
  const Dyadic denominator = whole_number(below, axis, "denominator");
  if (denominator.is_zero()) throw Error(fmt::format("the denominator of {} is zero", axis));
  const double value = quotient(numerator, denominator, 60).nearest();
  check_magnitude(value, axis);
  if (value * denominator != numerator)
    throw Error(fmt::format("{} = {}/{} is not a double", axis, shortened(above, 40), shortened(below, 40)));
  return value;
}

double decimal_coordinate(const std::string& cell, char axis) {
  const std::optional<double> value = decimal_in(cell);
  if (!value || std::isnan(*value))
    throw Error(fmt::format("{} should be a number, not \"{}\"", axis, shortened(one_line(cell), 40)));
  check_magnitude(*value, axis);
  return *value;
}

struct VertexRow {
  std::size_t line = 0;
  Cells cells;
};

using QueryRows = std::array<VertexRow, rows_per_query>;

/// The columns that hold the coordinates. A fraction's denominator is in the column after its numerator.
/// `truth` is the benchmark's column with the expected answer.
struct ColumnLayout {
  std::array<std::size_t, 3> axes{};
  bool fractions = false;
  bool has_index = false;
  std::optional<std::size_t> truth{};
};

template <class Test>
bool holds_down_column(const QueryRows& rows, std::size_t column, Test test) {
  return std::ranges::all_of(rows, [&](const VertexRow& row) { return test(row.cells[column]); });
}

/// Whether each cell of the first column is `step` more than the one above it.
bool first_column_steps_by(const QueryRows& rows, double step) {
  std::optional<double> expected = decimal_in(rows[0].cells[0]);
  return expected && holds_down_column(rows, 0, [&](const std::string& cell) {
           return decimal_in(cell) == std::exchange(*expected, *expected + step);
         });
}

/// Whether the cell could be an expected answer: 0, 1, a word or nothing.
bool may_be_truth(const std::string& cell) {
  const double value = decimal_in(cell).value_or(0);
  return value == 0 || value == 1 || std::isnan(value);
}

/// Whether a cell such as `3,4` is as likely to be a numerator and a denominator as a decimal.
bool may_be_fraction(std::string_view cell) {
  const std::size_t comma = cell.find(',');
  if (comma == std::string_view::npos || cell.substr(comma).starts_with(",0")) return false;
  std::uint64_t below = 0;
  const auto code = std::from_chars(cell.data() + comma + 1, cell.data() + cell.size(), below).ec;
  return code == std::errc::result_out_of_range || std::has_single_bit(below);
}

/// The columns named x, y and z, in any order, of a header that is too narrow for fractions.
std::optional<ColumnLayout> layout_by_names(const Cells& header) {
  ColumnLayout layout{.has_index = index_columns(header) > 0};
  if (header.size() - index_columns(header) >= 6) return std::nullopt;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto is_axis = [axis](const std::string& name) {
      return name.size() == 1 && (name[0] == "xyz"[axis] || name[0] == "XYZ"[axis]);
    };
    layout.axes[axis] = std::ranges::find_if(header, is_axis) - header.begin();
    if (layout.axes[axis] == header.size()) return std::nullopt;
  }
  if (std::ranges::max(layout.axes) + 2 == header.size()) layout.truth = header.size() - 1;
  return layout;
}

bool may_be_denominator(const std::string& cell) {
  int exponent = 0;
  return std::frexp(decimal_in(cell).value_or(0), &exponent) == 0.5;
}

/// Whether the first column of rows without a header is an index.
bool starts_with_index(const QueryRows& rows, std::size_t width) {
  if (width <= 3 || width == 6 || width > 8 || !first_column_steps_by(rows, 1)) return false;
  if (width == 5 || width == 8 || !holds_down_column(rows, width - 1, may_be_truth)) return true;
  if (width == 7) {
    // The last column may be a truth or a denominator. A double's denominator is a power of two.
    const auto fractions_fit = [&rows](std::size_t first) {
      return std::ranges::all_of(std::array{first + 1, first + 3, first + 5}, [&rows](std::size_t column) {
        return holds_down_column(rows, column, may_be_denominator);
      });
    };
    if (!fractions_fit(1)) return false;
    if (!fractions_fit(0)) return true;
  }
  throw Error("the first column may be an index, or the last a truth; add a header that names the columns");
}

/// @pre All the rows have the same number of cells.
ColumnLayout layout_of(const QueryRows& rows, Cells header) {
  std::size_t width = rows[0].cells.size();
  while (width > 3 &&
         holds_down_column(rows, width - 1, [](const std::string& cell) { return cell.empty(); }))
    --width;
  if (header.back().empty()) header.pop_back();
  const bool has_header = header.size() >= width && header.size() <= rows[0].cells.size();
  if (const auto named = has_header ? layout_by_names(header) : std::nullopt) return *named;

  const std::size_t first = has_header ? index_columns(header) : starts_with_index(rows, width) ? 1 : 0;
  const std::size_t count = width - std::min(first, width);
  if (count != 3 && count != 4 && count != 6 && count != 7)
    throw Error(fmt::format("expected 3 or 4 columns of decimals, or 6 or 7 of fractions, found {}", count));
  if (count == 4 && !holds_down_column(rows, width - 1, may_be_truth))
    throw Error("the last of four columns should be a truth, 0 or 1; add a header that names x, y and z");
  const std::size_t step = count / 3;
  return {.axes = {first, first + step, first + 2 * step},
          .fractions = step == 2,
          .has_index = first > 0,
          .truth = count % 3 == 1 ? std::optional(width - 1) : std::nullopt};
}

Vec3 vertex_in(const Cells& cells, const ColumnLayout& layout) {
  const auto coordinate = [&](std::size_t axis) {
    const std::size_t at = layout.axes[axis];
    return layout.fractions ? fraction_coordinate(cells[at], cells[at + 1], "xyz"[axis])
                            : decimal_coordinate(cells[at], "xyz"[axis]);
  };
  return {coordinate(0), coordinate(1), coordinate(2)};
}

/// Describes evidence that the eight rows come from two queries, or returns an empty string. Counting rows
/// does not reveal a missing row if another is extra, but the index or the truth may.
std::string sign_of_shift(const QueryRows& rows, const ColumnLayout& layout) {
  if (layout.has_index && decimal_in(rows[0].cells[0]) && !first_column_steps_by(rows, 1) &&
      !first_column_steps_by(rows, 0))
    return "the index jumps";
  const auto is_as_first = [&](const std::string& cell) { return cell == rows[0].cells[*layout.truth]; };
  const auto is_bit = [](const std::string& cell) {
    return cell == "0" || cell == "1" || cell == "0.0" || cell == "1.0" || cell == "False" || cell == "True";
  };
  if (layout.truth && !holds_down_column(rows, *layout.truth, is_as_first) &&
      holds_down_column(rows, *layout.truth, is_bit))
    return "the truth in the last column changes";
  return {};
}

/// Removes the first line from the text, and returns it.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(line.size() + 1);
  return line;
}

/// Splits a record's text into rows. `line` follows the rows as they are read, so that it is the place of any
/// error.
QueryRows rows_in(std::string_view text, std::size_t& line) {
  QueryRows rows;
  for (VertexRow& row : rows) {
    std::string_view rest = take_line(text);
    rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), line).ptr + 1 - rest.data());
    if (rest.size() > most_row_bytes)
      throw Error(fmt::format("the row is beyond the limit of {} bytes", most_row_bytes));
    row = {line, cells_of(rest)};
  }
  // All rows must be equally wide, since a row that was cut short could be read as another vertex. The median
  // width is taken to be right, so that the message names the odd row.
  std::array<std::size_t, rows_per_query> widths{};
  std::ranges::transform(rows, widths.begin(), [](const VertexRow& row) { return row.cells.size(); });
  std::ranges::sort(widths);
  const std::size_t width = widths[rows_per_query / 2];
  for (const VertexRow& row : rows) {
    line = row.line;
    if (row.cells.size() != width)
      throw Error(fmt::format("expected {} columns, found {}", width, row.cells.size()));
  }
  line = rows[0].line;
  return rows;
}

}  // namespace

CsvRecord read_vertices(const Record& record, std::array<linear::Path<Vec3>, 4>& vertices) {
  CsvRecord read{{std::to_string(record.number), record.line, {}}, {}};
  try {
    if (!record.fault.empty()) throw Error(record.fault);
    std::string_view text = record.text;
    Cells header = cells_of(take_line(text));
    const QueryRows rows = rows_in(text, read.line);
    const ColumnLayout layout = layout_of(rows, std::move(header));
    if (std::ranges::all_of(layout.axes,
                            [&](std::size_t at) { return holds_down_column(rows, at, may_be_fraction); }))
      throw Error(
          "the commas may be decimal marks or may divide fractions; write decimals with a point, and "
          "fractions with one kind of separator");
    if (const std::string sign = sign_of_shift(rows, layout); !sign.empty())
      read.warning = read.message(sign + " within the query that starts here; is a row missing or extra?");
    for (std::size_t k = 0; k < rows_per_query; ++k) {
      read.line = rows[k].line;
      (k < 4 ? vertices[k].start : vertices[k - 4].end) = vertex_in(rows[k].cells, layout);
    }
  } catch (const Error& error) {
    read.error = read.message(error.what());
  }
  return read;
}

}  // namespace osculate::io
