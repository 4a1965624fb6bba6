#include "io/rational_csv.hpp"

#include "io/text.hpp"
#include "numeric/dyadic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace osculate::io {
namespace {

using detail::Dyadic;

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view separators = ",;\t";

std::vector<std::string_view> cells_of(std::string_view row) {
  std::vector<std::string_view> cells;
  // Tabs separate cells only in a row that has nothing else to.
  const std::string_view between = row.find_first_of(",;") == std::string_view::npos ? "\t" : ",;";
  for (std::size_t start = 0; start <= row.size();) {
    const std::size_t end = std::min(row.find_first_of(between, start), row.size());
    std::string_view cell = row.substr(start, end - start);
    cell.remove_prefix(std::min(cell.find_first_not_of(" \t\""), cell.size()));
    cells.push_back(cell.substr(0, cell.find_last_not_of(" \t\"") + 1));
    start = end + 1;
  }
  if (cells.size() == 8 && cells.back().empty()) cells.pop_back();
  return cells;
}

/// Names of columns: six or more, each starting with a letter.
bool is_heading(std::string_view row) {
  if (row.find_first_of(decimal_digits) == 0 || row.starts_with('-')) return false;
  const std::vector<std::string_view> cells = cells_of(row);
  return cells.size() >= 6 && std::ranges::all_of(cells, [](std::string_view cell) {
           return !cell.empty() && std::isalpha(static_cast<unsigned char>(cell[0])) != 0 && cell != "nan" &&
                  cell != "inf";
         });
}

/// What may stand above the first row: a line in which no cell starts as a number or a JSON object does.
bool is_title(std::string_view row) {
  return row.size() <= most_row_bytes && std::ranges::none_of(cells_of(row), [](std::string_view cell) {
           return cell.find_first_of("0123456789+-{[") == 0;
         });
}

Dyadic whole_number(std::string_view cell, char axis, const char* part) {
  std::string_view rest = cell.substr(cell.starts_with('-') || cell.starts_with('+') ? 1 : 0);
  if (rest.empty() || rest.find_first_not_of(decimal_digits) != std::string_view::npos) {
    throw Error(fmt::format("the {} of {} should be a whole number, not \"{}\"", part, axis,
                            shortened(one_line(cell), 40)));
  }
  // Fifteen digits fit a double.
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

double coordinate(std::string_view above, std::string_view below, char axis) {
  const Dyadic numerator = whole_number(above, axis, "numerator");
  const Dyadic denominator = whole_number(below, axis, "denominator");
  if (denominator.is_zero()) throw Error(fmt::format("the denominator of {} is zero", axis));
  const double value = quotient(numerator, denominator, 60).nearest();
  if (!(std::abs(value) <= limits::magnitude))
    throw Error(fmt::format("{} is beyond the limit of {}", axis, limits::magnitude));
  if (value * denominator != numerator)
    throw Error(fmt::format("{} = {}/{} is not a double", axis, shortened(above, 40), shortened(below, 40)));
  return value;
}

/// `columns` is that of the query's first row, or 0.
Vec3 vertex_in(std::string_view row, std::size_t& columns) {
  if (row.size() > most_row_bytes)
    throw Error(fmt::format("the row is beyond the limit of {} bytes", most_row_bytes));
  const std::vector<std::string_view> cells = cells_of(row);
  if (columns == 0) columns = cells.size() == 6 ? 6 : 7;
  // A row that was cut in its last denominator would otherwise be read as another number.
  if (cells.size() != columns)
    throw Error(fmt::format("expected {} columns, found {}", columns, cells.size()));
  return {coordinate(cells[0], cells[1], 'x'), coordinate(cells[2], cells[3], 'y'),
          coordinate(cells[4], cells[5], 'z')};
}

}  // namespace

void RowSplitter::feed(std::string_view text) {
  for (const char c : text) {
    if (c == '\r' || (c == '\n' && !after_return_)) {
      end_row();
    } else if (c != '\n' && row_.size() <= most_row_bytes) {
      row_ += c;
      if (row_ == "\xEF\xBB\xBF") row_.clear();
    }
    after_return_ = c == '\r';
  }
}

void RowSplitter::end_row() {
  const std::string row = std::exchange(row_, {});
  const std::size_t line = line_++;
  const bool is_blank = row.size() <= most_row_bytes && std::ranges::all_of(row, [](char c) {
                          return c == ' ' || separators.find(c) != std::string_view::npos;
                        });
  if (is_blank || row.starts_with('#') || is_heading(row)) return;
  if (last_line_ == 0 && is_title(row)) {
    title_line_ = line;
    return;
  }
  if (rows_ == 0) record_.line = line;
  last_line_ = line;
  record_.text.append(std::to_string(line)).append(" ").append(row).append("\n");
  if (++rows_ < 8) return;
  rows_ = 0;
  ready_.push_back(std::exchange(record_, {.number = record_.number + 1, .text = {}, .fault = {}}));
}

void RowSplitter::finish() {
  end_row();
  if (last_line_ == 0 && title_line_ > 0)
    ready_.push_back({1, title_line_, "", "the file has text, but no row of numbers"});
  if (rows_ == 0) return;
  ready_.push_back(
      {record_.number, last_line_, "",
       fmt::format("the file ends after {} of a query's 8 rows. If a row above is missing or extra, the "
                   "answers after it are wrong",
                   std::exchange(rows_, 0))});
}

std::optional<Record> RowSplitter::next() {
  if (ready_.empty()) return std::nullopt;
  Record record = std::move(ready_.front());
  ready_.pop_front();
  return record;
}

Identity read_vertices(const Record& record, std::array<linear::Path<Vec3>, 4>& vertices) {
  Identity identity{std::to_string(record.number), record.line, {}};
  try {
    if (!record.fault.empty()) throw Error(record.fault);
    std::string_view rest = record.text;
    std::size_t columns = 0;
    for (std::size_t k = 0; k < 8; ++k) {
      const char* const space = std::from_chars(rest.data(), rest.data() + rest.size(), identity.line).ptr;
      rest.remove_prefix(space + 1 - rest.data());
      const std::string_view row = rest.substr(0, rest.find('\n'));
      (k < 4 ? vertices[k].start : vertices[k - 4].end) = vertex_in(row, columns);
      rest.remove_prefix(row.size() + 1);
    }
  } catch (const Error& error) {
    identity.error = identity.message(error.what());
  }
  return identity;
}

}  // namespace osculate::io
