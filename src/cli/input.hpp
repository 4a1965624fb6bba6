#pragma once

#include "io/formats/rational_csv.hpp"
#include "io/text/decoder.hpp"
#include "io/text/records.hpp"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace osculate::cli {

/// A file, or standard input, read in batches of records so that memory does not grow with it.
class Input {
 public:
  using Splitter = std::variant<io::RecordSplitter, io::RowSplitter>;

  /// "-" is standard input. @throws Error if the file cannot be read; so may `next`.
  explicit Input(const std::string& path, Splitter splitter = {});
  Input(const Input&) = delete;
  Input(Input&&) = delete;
  Input& operator=(const Input&) = delete;
  Input& operator=(Input&&) = delete;
  ~Input();

  /// Up to `most` records; none at the end. It does not wait for more while it has some, so another program
  /// can write a query and read its answer.
  [[nodiscard]] std::vector<io::Record> next(std::size_t most);

  /// Before any record is asked for: the first bytes, and at least `count` if there are so many.
  [[nodiscard]] std::string_view peek(std::size_t count);
  /// In the place of records: the whole file. @throws Error past 1 GiB.
  [[nodiscard]] std::string_view all_bytes();

  /// Before any record is asked for: reads a regular file to its end and goes back, so that a file can be
  /// refused as a whole. A pipe cannot be read twice, and is left alone.
  ///
  /// @throws Error with the first fault that the splitter finds.
  void check_ahead();

  /// How much of the file has been read, if it has a size.
  [[nodiscard]] std::optional<double> share_read() const;

 private:
  std::string_view read_some();
  void read_more();
  [[noreturn]] void fail() const;

  std::string path_;
  int descriptor_;
  std::size_t size_ = 0;
  std::size_t read_ = 0;
  bool ended_ = false;
  std::vector<char> bytes_;
  std::string peeked_;
  io::Decoder decoder_;
  Splitter splitter_;
};

}  // namespace osculate::cli
