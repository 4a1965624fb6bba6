#pragma once

// The format of the CCD benchmark of Wang et al. (2021): eight rows a query, each a vertex as three
// fractions.

#include "io/records.hpp"

#include <osculate/linear.hpp>

#include <deque>

namespace osculate::io {

inline constexpr std::size_t most_row_bytes = 16'384;

/// Cuts a stream into records of eight rows. A bad row costs only its own query.
class RowSplitter {
 public:
  void feed(std::string_view text);
  /// No more text will come.
  void finish();
  [[nodiscard]] std::optional<Record> next();

 private:
  void end_row();

  std::string row_;
  std::size_t line_ = 1;
  bool after_return_ = false;

  int rows_ = 0;  ///< Of the record in hand, whose text has each row's line, a space, the row and a newline.
  std::size_t last_line_ = 0;
  std::size_t title_line_ = 0;
  Record record_{.number = 1, .text = {}, .fault = {}};
  std::deque<Record> ready_;
};

/// Reads such a record. The vertices mean nothing if the result has an error.
[[nodiscard]] Identity read_vertices(const Record& record, std::array<linear::Path<Vec3>, 4>& vertices);

}  // namespace osculate::io
