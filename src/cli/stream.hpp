#pragma once

#include "cli/commands.hpp"
#include "io/text/records.hpp"

#include <functional>

namespace osculate::cli {

struct Counted {
  std::size_t records = 0;
  std::size_t refused = 0;
  double solve_seconds = 0;

  /// If the record has an error, appends that to its text.
  void refuse_if_bad(const io::Identity& record, const io::Format& format, std::string& text);
  /// Writes to standard error how many records were refused, or with `--stats` one JSON object. That has the
  /// stages too, if they are given.
  void summarise(const Options& options, const BatchStats* stages = nullptr) const;
};

using Answerer = std::function<std::vector<std::string>(std::span<const io::Record>)>;

/// Runs the file through `answer` in batches, and writes the texts that it gives. Returns the exit status.
int stream(const Options& options, std::string_view header, std::size_t batch_size, Counted& counted,
           const Answerer& answer);

}  // namespace osculate::cli
