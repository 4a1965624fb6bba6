#pragma once

#include "cli/commands.hpp"
#include "io/records.hpp"

#include <functional>

namespace osculate::cli {

struct Counted {
  std::size_t records = 0;
  std::size_t refused = 0;

  /// If the record has an error, appends that to its text.
  void refuse_if_bad(const io::Identity& record, const io::Format& format, std::string& text);
  void mention_refusals() const;
};

using Answerer = std::function<std::vector<std::string>(std::span<const io::Record>)>;

/// Runs the file through `answer` in batches, and writes the texts that it gives. Returns the exit status.
int stream(const Options& options, std::string_view header, std::size_t batch_size, Counted& counted,
           const Answerer& answer);

}  // namespace osculate::cli
