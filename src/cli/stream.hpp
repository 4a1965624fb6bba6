#pragma once

#include "cli/commands.hpp"
#include "io/text/records.hpp"

#include <atomic>
#include <functional>

namespace osculate::cli {

struct RecordCounts {
  std::size_t records = 0;
  std::size_t refused = 0;
  double solve_seconds = 0;

  /// If the record has an error, appends it to `text` and counts the record as refused.
  void refuse_if_bad(const io::RecordInfo& record, const io::Format& format, std::string& text);
  /// Writes to standard error how many records were refused. With `--stats` it writes one JSON object
  /// instead, which includes the `stages` if they are given.
  void summarise(const Options& options, const BatchStats* stages = nullptr) const;
};

using BatchHandler = std::function<std::vector<std::string>(std::span<const io::Record>)>;

/// Runs the file through `answer` in batches, and writes the texts that it gives. Returns the exit status.
/// `answer` may change the size of later batches.
int stream(const Options& options, std::string_view header, const std::atomic<std::size_t>& batch_size,
           RecordCounts& counts, const BatchHandler& answer);

}  // namespace osculate::cli
