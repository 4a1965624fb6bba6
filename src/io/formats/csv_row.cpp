#include "io/formats/csv_row.hpp"

#include <boost/token_functions.hpp>
#include <boost/token_iterator.hpp>

#include <algorithm>
#include <cctype>
#include <cstdlib>

namespace osculate::io {
namespace {

bool starts_as_number(std::string_view text) { return text.find_first_of("0123456789+-.") == 0; }

/// Guesses the separator. Semicolons take precedence, because the programs that write them also write decimal
/// commas.
std::string separators_of(std::string_view row) {
  if (std::ranges::count(row, ';') >= 2) return ";";
  if (row.find_first_of(",;") != std::string_view::npos) return ",;";
  if (row.find('\t') != std::string_view::npos) return "\t";
  // Spaces divide numbers, as NumPy writes them, but not the words of a title.
  return starts_as_number(row.substr(std::min(row.find_first_not_of(' '), row.size()))) ? " " : "";
}

Cells split_cells(std::string_view row) {
  const std::string separators = separators_of(row);
  const boost::escaped_list_separator<char> format("", separators, "\"");
  Cells cells;
  cells.reserve(8);
  for (auto cell = boost::make_token_iterator<std::string>(row.begin(), row.end(), format); !cell.at_end();
       ++cell) {
    const std::size_t start = std::min(cell->find_first_not_of(" \t"), cell->size());
    if (separators != " " || !cell->empty())
      cells.emplace_back(*cell, start, cell->find_last_not_of(" \t") + 1 - start);
  }
  if (cells.empty()) cells.emplace_back();
  return cells;
}

bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> lower_case) {
  return std::ranges::any_of(lower_case, [cell](std::string_view word) {
    return std::ranges::equal(cell, word, {}, [](unsigned char c) { return std::tolower(c); });
  });
}

/// Whether the cell is what programs write for a missing number. Such a row is no header or comment, and
/// skipping it would shift all the rows after it.
bool is_lost_number(std::string_view cell) {
  return is_one_of(cell, {"nan", "inf", "infinity", "na", "n/a", "none", "null", "#n/a", "#div/0!", "#name?",
                          "#null!", "#num!", "#ref!", "#value!"});
}

bool is_column_name(std::string_view cell) {
  return !cell.empty() && std::isalpha(static_cast<unsigned char>(cell[0])) != 0 && !is_lost_number(cell);
}

/// A quick test that spares most rows of numbers from being split: a header's only digits are 0, 1, 2 and
/// so on, unless it starts with a name.
bool may_be_header(std::string_view row) {
  if (!starts_as_number(row)) return row.size() <= most_row_bytes;
  char next = '0';
  return std::ranges::all_of(row, [&next](char c) { return c < '0' || c > '9' || c == next++; });
}

}  // namespace

Cells cells_of(std::string_view row) {
  Cells cells = split_cells(row);
  // A spreadsheet that expected another separator saves the whole row as one quoted cell.
  if (cells.size() == 1 && row.starts_with('"')) cells = split_cells(cells[0]);
  if (cells.size() == 8 && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> decimal_in(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  char* end = nullptr;
  const double value = std::strtod(cell.c_str(), &end);
  if (cell.empty() || end != cell.c_str() + cell.size()) return std::nullopt;
  return value;
}

bool is_blank_or_comment(std::string_view row) {
  if (row.starts_with('#')) return !is_lost_number(row.substr(0, row.find_first_of(",;\t")));
  return row.size() <= most_row_bytes && row.find_first_not_of(" ,;\t\"\x1A") == std::string_view::npos;
}

std::size_t index_columns(const Cells& header) {
  const auto is_index = [](std::string_view name) {
    return is_one_of(name, {"", "index", "id"}) || name.starts_with("Unnamed: ");
  };
  return std::ranges::find_if_not(header, is_index) - header.begin();
}

bool is_header(std::string_view row) {
  if (!may_be_header(row)) return false;
  Cells cells = cells_of(row);
  if (cells.back().empty()) cells.pop_back();
  cells.erase(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(index_columns(cells)));
  std::size_t number = 0;
  const auto is_next = [&number](const std::string& cell) { return cell == std::to_string(number++); };
  return cells.size() >= 3 &&
         (std::ranges::all_of(cells, is_column_name) || std::ranges::all_of(cells, is_next));
}

bool is_header_or_vertex(std::string_view row) {
  const Cells cells = cells_of(row);
  return cells == Cells{"0", "1", "2"} || cells == Cells{"0", "1", "2", ""};
}

bool is_title(std::string_view row) {
  return row.size() <= most_row_bytes && std::ranges::none_of(cells_of(row), [](std::string_view cell) {
           return cell.find_first_of("0123456789+-{[") == 0 ||
                  (cell.starts_with('.') && decimal_in(std::string(cell))) || is_lost_number(cell);
         });
}

}  // namespace osculate::io
