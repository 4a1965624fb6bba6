#pragma once

#include "io/formats/rational_csv.hpp"
#include "io/json/mesh_cache.hpp"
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

  /// "-" is standard input. @throws Error if the file cannot be opened.
  explicit Input(const std::string& path, Splitter splitter = {});
  Input(const Input&) = delete;
  Input(Input&&) = delete;
  Input& operator=(const Input&) = delete;
  Input& operator=(Input&&) = delete;
  ~Input();

  /// Up to `most` records, or none at the end. Once it has a record it does not wait for more, so another
  /// program can write a query and then read the answer. The records must not outlive the input, whose
  /// cache of mesh files they point to.
  /// @throws Error if the file cannot be read.
  [[nodiscard]] std::vector<io::Record> next(std::size_t most);

  /// The record of a file that holds one scene. @throws Error if it has none, or more.
  [[nodiscard]] io::Record only_scene();

  /// The first bytes of the input: at least `count`, if it has so many. @pre No record has been read.
  [[nodiscard]] std::string_view peek(std::size_t count);
  /// The whole input, for a format that has no records. @throws Error past 1 GiB.
  [[nodiscard]] std::string_view all_bytes();

  /// Reads a regular file to its end and rewinds it, so that a file can be refused as a whole. A pipe cannot
  /// be read twice, and is left alone.
  /// @pre No record has been read. @throws Error with the first fault that the splitter finds.
  void check_ahead();

  /// How much of the file has been read, if it has a size.
  [[nodiscard]] std::optional<double> fraction_read() const;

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
  io::MeshCache meshes_;
};

}  // namespace osculate::cli
