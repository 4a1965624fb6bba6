#pragma once

// Takes words and numbers from a text, and binary numbers from bytes.

#include <osculate/limits.hpp>
#include <osculate/vec3.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace osculate::io {

/// Whether the word is `keyword`, in any case. @pre `keyword` is in lower case.
[[nodiscard]] bool is_keyword(std::string_view word, std::string_view keyword);

/// The number that the whole word spells, if it is one and fits.
[[nodiscard]] std::optional<std::int64_t> whole_number_in(std::string_view word);

/// The text in UTF-8, with no byte order mark. If it must be converted, the result is kept in `storage`.
[[nodiscard]] std::string_view plain_text(std::string_view bytes, std::string& storage);

/// Reads a text line by line, and each line word by word. Lines end in LF, CRLF or CR. A comment runs from
/// "#" to the end of its line, and a backslash that is a line's last word joins the next line to it.
///
/// The functions that need a word throw `Error` if the line has none, or another kind.
class TextScanner {
 public:
  explicit TextScanner(std::string_view text) : rest_(text) {}

  /// Passes over blank lines and comments to the next word. Returns false at the end of the text.
  bool find_word();
  /// The line's next word, or an empty string at its end.
  std::string_view word();
  /// What `word` would return.
  [[nodiscard]] std::string_view peek() const { return TextScanner(*this).word(); }
  /// Goes to the start of the next line, whatever is left of this one.
  void skip_line();
  /// Refuses any further word on the line.
  void expect_line_end();
  /// Passes over characters of the word that `find_word` has found.
  void skip(std::size_t count) { rest_.remove_prefix(count); }

  /// The nearest double.
  double number();
  Vec3 point() { return {number(), number(), number()}; }
  std::int64_t whole_number();
  std::size_t count();

  /// `found` is the word just read.
  [[noreturn]] void expected(std::string_view what, std::string_view found) const;

  /// Calls `read`, and puts the line in front of its error.
  template <class Read>
  void naming_line(Read read) {
    try {
      read();
    } catch (const Error& error) {
      throw Error("line " + std::to_string(line_) + ": " + error.what());
    }
  }

  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  void skip_blanks();

  std::string_view rest_;
  std::size_t line_ = 1;
};

class BinaryScanner {
 public:
  BinaryScanner(std::string_view bytes, std::endian order) : rest_(bytes), order_(order) {}

  /// Takes so many bytes. @throws Error if there are fewer.
  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw Error("the file is cut off");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class Number>
  Number read() {
    std::array<char, sizeof(Number)> bytes{};
    take(bytes.size()).copy(bytes.data(), bytes.size());
    if (order_ != std::endian::native) std::reverse(bytes.begin(), bytes.end());
    return std::bit_cast<Number>(bytes);
  }

  /// Three floats, widened exactly.
  Vec3 point() { return {read<float>(), read<float>(), read<float>()}; }

  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  std::endian order_;
};

/// Refuses a header that claims `count` items of at least `least_bytes` each, if `room` bytes cannot hold
/// them. Otherwise it takes them from `room`.
void claim_room(std::size_t& room, std::size_t count, std::size_t least_bytes, std::string_view items);

/// Refuses anything but white space after the items that a header announced, since faces may be lost there.
void expect_file_end(std::string_view rest);

}  // namespace osculate::io
