#include "io/formats/mesh/scanners.hpp"

#include "io/text/decoder.hpp"
#include "io/text/text.hpp"

#include <fmt/core.h>

#include <charconv>

namespace osculate::io {
namespace {

bool is_blank_in_line(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
bool is_line_break(char c) { return c == '\n' || c == '\r'; }

std::string_view without_plus(std::string_view word) {
  return word.starts_with('+') && !word.starts_with("+-") ? word.substr(1) : word;
}

}  // namespace

bool is_keyword(std::string_view word, std::string_view keyword) {
  return std::equal(word.begin(), word.end(), keyword.begin(), keyword.end(),
                    [](char c, char lower) { return (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) == lower; });
}

std::optional<std::int64_t> whole_number_in(std::string_view word) {
  word = without_plus(word);
  std::int64_t n = 0;
  const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), n);
  return fault == std::errc() && end == word.data() + word.size() ? std::optional(n) : std::nullopt;
}

std::string_view plain_text(std::string_view bytes, std::string& storage) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    bytes = storage = Decoder().decode(bytes);
  return bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(3) : bytes;
}

void TextScanner::skip_blanks() {
  while (!rest_.empty()) {
    if (is_blank_in_line(rest_[0])) {
      rest_.remove_prefix(1);
      continue;
    }
    if (rest_[0] != '\\') return;
    const std::size_t next = rest_.find_first_not_of(" \t", 1);
    if (next == std::string_view::npos || !is_line_break(rest_[next])) return;
    skip_line();
  }
}

void TextScanner::skip_line() {
  rest_.remove_prefix(std::find_if(rest_.begin(), rest_.end(), is_line_break) - rest_.begin());
  if (rest_.empty()) return;
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
  // An error at the end of the text names its last line, and not one after it.
  if (!rest_.empty()) ++line_;
}

bool TextScanner::find_word() {
  for (skip_blanks(); !rest_.empty(); skip_blanks()) {
    if (rest_[0] != '#' && !is_line_break(rest_[0])) return true;
    skip_line();
  }
  return false;
}

std::string_view TextScanner::word() {
  skip_blanks();
  const auto ends_word = [](char c) { return is_blank_in_line(c) || is_line_break(c) || c == '#'; };
  const std::string_view found(rest_.begin(), std::find_if(rest_.begin(), rest_.end(), ends_word));
  rest_.remove_prefix(found.size());
  return found;
}

void TextScanner::expect_line_end() {
  if (const std::string_view found = word(); !found.empty()) expected("the end of the line", found);
}

double TextScanner::number() {
  const std::string_view found = word();
  const std::optional<double> x = finite_number_in(without_plus(found));
  if (!x) expected("a finite number", found);
  return *x;
}

std::int64_t TextScanner::whole_number() {
  const std::string_view found = word();
  const std::optional<std::int64_t> n = whole_number_in(found);
  if (!n) expected("a whole number", found);
  return *n;
}

std::size_t TextScanner::count() {
  const std::int64_t n = whole_number();
  if (n < 0) expected("a count", std::to_string(n));
  return static_cast<std::size_t>(n);
}

void TextScanner::expected(std::string_view what, std::string_view found) const {
  if (!found.empty())
    throw Error(fmt::format(R"(expected {}, found "{}")", what, one_line(shortened(found, 40))));
  if (TextScanner(*this).find_word()) throw Error(fmt::format("expected {}, but the line ends", what));
  throw Error(fmt::format("expected {}, but the file is cut off", what));
}

void claim_room(std::size_t& room, std::size_t count, std::size_t least_bytes, std::string_view items) {
  if (least_bytes > 0 && count > room / least_bytes) {
    throw Error(
        fmt::format("the header claims {} {}, more than the file holds: it may be cut off", count, items));
  }
  room -= count * least_bytes;
}

void expect_file_end(std::string_view rest) {
  if (rest.find_first_not_of(" \t\r\n") != std::string_view::npos)
    throw Error("the file holds more than its header claims");
}

}  // namespace osculate::io
