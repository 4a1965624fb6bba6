#pragma once

#include "io/json/answer_json.hpp"
#include "testing/fuzzer/process.hpp"

#include <span>
#include <vector>

namespace osculate::fuzz {

/// What became of one query.
struct Reply {
  enum class Kind : std::uint8_t { unasked, answered, hung, crashed };

  Kind kind = Kind::unasked;
  io::Answer answer{};
  std::string text{};  ///< The line, or how the process ended. It is short, and safe to print.
};

/// The engine under test: a shell command that reads queries as JSON Lines, and answers each with one line.
struct Adapter {
  std::string command;
  Seconds timeout{10};
  /// Until the command has answered once, an exit status of 126 or 127 means that it could not be started.
  mutable bool has_answered = false;

  /// Each query is a line of JSON with no id. After `most_hangs` hangs, the rest are not asked.
  ///
  /// @throws Error if the command cannot be started, or ends without an answer whatever it is asked.
  [[nodiscard]] std::vector<Reply> ask(std::span<const std::string> queries, std::size_t most_hangs) const;
};

}  // namespace osculate::fuzz
