#pragma once

// The format of the CCD benchmark of Wang et al. (2021): eight rows a query, each a vertex as three
// fractions. Three decimals are read too.

#include "io/text/records.hpp"

#include <osculate/linear.hpp>

#include <deque>

namespace osculate::io {

inline constexpr std::size_t rows_per_query = 8;

/// Cuts a stream into records of eight rows. A bad row costs only its own query.
///
/// A record's text starts with a line that holds the file's header, or nothing. Each row follows on a line of
/// its own, after its line number and a space. If the rows do not make whole queries, the last record has a
/// fault; no other record ever has one.
class RowSplitter {
 public:
  void feed(std::string_view text);
  /// No more text will come.
  void finish();
  [[nodiscard]] std::optional<Record> next();

 private:
  void end_row();
  [[nodiscard]] bool take_header(const std::string& row, std::size_t line);

  std::string row_;
  std::size_t line_ = 1;
  bool after_return_ = false;

  std::string header_;
  std::size_t doubtful_header_line_ = 0;  ///< The last `0,1,2` that was taken for a header.
  std::size_t rows_ = 0;                  ///< The rows so far in the current record.
  std::size_t last_line_ = 0;
  std::size_t title_line_ = 0;
  std::size_t stray_line_ = 0;  ///< The first row that does not start with a number.
  Record record_{.number = 1, .text = {}, .fault = {}};
  std::deque<Record> ready_;
};

struct CsvRecord : RecordInfo {
  /// If not empty, a sign that the eight rows come from two queries, with its line.
  std::string warning;
};

/// Reads a record of a `RowSplitter`. The vertices mean nothing if the result has an error.
[[nodiscard]] CsvRecord read_vertices(const Record& record, std::array<linear::Path<Vec3>, 4>& vertices);

}  // namespace osculate::io
