#pragma once

#include <osculate/limits.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace osculate::io {

inline constexpr std::size_t most_record_bytes = std::size_t{128} << 20U;
inline constexpr std::size_t most_nesting = 64;
/// From this length on, the readers spend a little time to save memory.
inline constexpr std::size_t long_record_bytes = std::size_t{1} << 18U;
/// Spare capacity after a record's text, which the parser may read.
inline constexpr std::size_t record_padding = 64;

/// One JSON object of a file, or a stretch that should have been one.
struct Record {
  std::size_t number = 0;  ///< From 1.
  std::size_t line = 0;    ///< Where it starts, from 1.
  std::string text;        ///< Its brackets match; nothing else has been checked.
  std::string fault;       ///< If not empty, why there is no text.
};

/// Which record a result is about, and whether it was refused.
struct Identity {
  std::string id;  ///< As JSON.
  std::size_t line = 0;
  /// If not empty, why the record is refused, with its line.
  std::string error;
  /// Of a query that ran out of its budget: a time before which it is proved to have no impact.
  std::optional<double> clear_until{};

  /// A message about this record.
  [[nodiscard]] std::string message(std::string_view cause) const {
    return std::string("line ").append(std::to_string(line)).append(": ").append(cause);
  }

  void throw_if_refused() const {
    if (!error.empty()) throw Error(error);
  }
};

/// Cuts a stream into records: JSON Lines, objects spread over lines, or arrays of objects.
///
/// A broken record costs only itself. The search goes on from its second line, so a line that was cut off
/// does not swallow those after it. Memory is that of the longest record.
class RecordSplitter {
 public:
  void feed(std::string_view text);
  /// No more text will come.
  void finish() { finished_ = true; }
  /// The next record, if the text so far completes one.
  [[nodiscard]] std::optional<Record> next();

 private:
  enum class Mode : std::uint8_t {
    between,
    record,
    after_record,
    rest_of_line,    ///< Dropping the line on which a broken record began,
    rest_of_record,  ///< and looking for a line that is no part of it.
  };

  std::optional<Record> scan_between();
  std::optional<Record> scan_record();
  std::optional<Record> scan_after_record();
  [[nodiscard]] bool opens_a_record() const;
  void skip_rest_of_line();
  void skip_rest_of_record();
  std::optional<Record> take_structure(char c);
  /// The text of the record in hand, which is complete.
  std::string take_text();
  Record refuse(std::string fault);
  /// The record in hand up to its first colon, or nothing.
  [[nodiscard]] std::string opening() const;
  void new_line();
  [[nodiscard]] bool ends_within(std::size_t bytes) const {
    return !finished_ && at_ + bytes > buffer_.size();
  }

  std::string buffer_;
  std::size_t at_ = 0;
  bool finished_ = false;
  bool starved_ = false;
  Mode mode_ = Mode::between;
  std::size_t line_ = 1;
  std::size_t indent_ = 0;     ///< Of the current line,
  bool line_is_blank_ = true;  ///< if this is false; else so far.
  std::size_t count_ = 0;
  std::size_t array_line_ = 0;  ///< Where the open array of records began; 0 outside one.

  std::string good_opening_;
  std::string broken_opening_;

  // The record in hand.
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  std::size_t start_line_ = 0;
  std::size_t start_indent_ = 0;
  bool opens_alone_ = false;  ///< Its first line holds only the brace, as in indented JSON.
  std::string open_;          ///< The brackets that are open.
  char last_ = 0;             ///< The last character outside strings that is no space.
  bool in_string_ = false;
};

/// The first record of a text that is complete, or nothing if the text is blank.
[[nodiscard]] std::optional<Record> first_record(std::string_view text);

}  // namespace osculate::io
