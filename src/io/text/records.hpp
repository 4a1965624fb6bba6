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

class MeshCache;

/// The text of one record of a file, or the reason why a stretch of the file is no record.
struct Record {
  std::size_t number = 0;  ///< From 1.
  std::size_t line = 0;    ///< Where it starts, from 1.
  std::string text;        ///< Its brackets match; nothing else has been checked.
  std::string fault;       ///< If not empty, why there is no text.
  /// Reads the files that the record names. If this is null, it may name none.
  MeshCache* meshes = nullptr;
};

/// Identifies a record in results and messages, and says whether it was refused.
struct RecordInfo {
  std::string id;  ///< As JSON.
  std::size_t line = 0;
  /// If not empty, why the record is refused, with its line.
  std::string error;
  /// For a query that ran out of its budget, a time before which it is proved to have no impact.
  std::optional<double> clear_until{};

  /// The cause, with the record's line in front.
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
    rest_of_line,    ///< Skipping the line on which a broken record began.
    rest_of_record,  ///< Skipping the later lines of a broken record.
  };

  std::optional<Record> scan_between();
  std::optional<Record> scan_record();
  std::optional<Record> scan_after_record();
  [[nodiscard]] bool opens_a_record() const;
  void skip_rest_of_line();
  void skip_rest_of_record();
  std::optional<Record> take_structure(char c);
  /// Takes the text of the current record, which is complete.
  std::string take_text();
  Record refuse(std::string fault);
  /// The current record up to its first colon, or an empty string.
  [[nodiscard]] std::string opening() const;
  void new_line();
  [[nodiscard]] bool ends_within(std::size_t bytes) const {
    return !finished_ && at_ + bytes > buffer_.size();
  }

  std::string buffer_;
  std::size_t at_ = 0;
  bool finished_ = false;
  bool needs_input_ = false;
  Mode mode_ = Mode::between;
  std::size_t line_ = 1;
  std::size_t indent_ = 0;     ///< The indentation of the current line, as far as it has been read.
  bool line_is_blank_ = true;  ///< The current line has only white space so far.
  std::size_t count_ = 0;
  std::size_t array_line_ = 0;  ///< Where the open array of records began; 0 outside one.

  /// The `opening` of the last good record, and of the last broken one.
  std::string good_opening_;
  std::string broken_opening_;

  // The current record.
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
