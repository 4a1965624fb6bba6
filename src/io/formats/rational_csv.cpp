#include "io/formats/rational_csv.hpp"

#include "io/formats/csv_row.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace osculate::io {

void RowSplitter::feed(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length =
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
    // Enough of a long row is kept to show that it is too long.
    row_ += text.substr(0, std::min(length, 2 * most_row_bytes - row_.size()));
    if (length > 0) after_return_ = false;
    if (length == text.size()) return;
    if (text[length] == '\r' || !after_return_) end_row();
    after_return_ = text[length] == '\r';
    text.remove_prefix(length + 1);
  }
}

bool RowSplitter::take_header(const std::string& row, std::size_t line) {
  if (!is_header(row)) return false;
  if (is_header_or_vertex(row)) {
    // The row 0,1,2 counts as a header at the top of the file, and between two queries where files with this
    // header were joined. If that guess is wrong, the file ends a row short, so the mistake is reported.
    const bool is_first = last_line_ == 0 && header_.empty();
    const bool is_repeated = rows_ == 0 && row == header_ && last_line_ > doubtful_header_line_;
    if (!is_first && !is_repeated) return false;
    doubtful_header_line_ = line;
  }
  header_ = row;
  return true;
}

void RowSplitter::end_row() {
  std::string row = std::exchange(row_, {});
  while (row.starts_with("\xEF\xBB\xBF")) row.erase(0, 3);
  const std::size_t line = line_++;
  if (is_blank_or_comment(row) || take_header(row, line)) return;
  if (last_line_ == 0 && is_title(row)) {
    title_line_ = line;
    return;
  }
  if (stray_line_ == 0 && row.find_first_of("0123456789+-. \t\"") != 0) stray_line_ = line;
  if (rows_ == 0) {
    record_.line = line;
    record_.text.append(header_).append("\n");
  }
  last_line_ = line;
  record_.text.append(std::to_string(line)).append(" ").append(row).append("\n");
  if (++rows_ < rows_per_query) return;
  rows_ = 0;
  ready_.push_back(std::exchange(record_, {.number = record_.number + 1, .text = {}, .fault = {}}));
}

void RowSplitter::finish() {
  end_row();
  if (last_line_ == 0 && title_line_ > 0)
    ready_.push_back({1, title_line_, "", "the file has text, but no row of numbers"});
  if (rows_ == 0) return;
  std::string fault = fmt::format(
      "the file ends after {} of a query's 8 rows. A row is missing or extra, which shifts every query after "
      "it, so no answer for this file can be trusted",
      std::exchange(rows_, 0));
  if (stray_line_ > 0) fault += fmt::format(". Line {} does not start with a number", stray_line_);
  if (doubtful_header_line_ > 0)
    fault += fmt::format(". Line {} was taken for a header; if it is a vertex, write its 0 as 0.0",
                         doubtful_header_line_);
  ready_.push_back({record_.number, last_line_, "", std::move(fault)});
}

std::optional<Record> RowSplitter::next() {
  if (ready_.empty()) return std::nullopt;
  Record record = std::move(ready_.front());
  ready_.pop_front();
  return record;
}

}  // namespace osculate::io
