#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace osculate::fuzz {

/// The rest of a longer line is dropped.
inline constexpr std::size_t most_line_bytes = std::size_t{1} << 20U;

using Seconds = std::chrono::duration<double>;

/// What the caller makes of a line of output. `progress` restarts the timeout, and `stop` ends the process.
enum class LineOutcome : std::uint8_t { noise, progress, stop };

struct ProcessExit {
  bool timed_out = false;
  bool could_not_start = false;  ///< The shell did not find the program, or could not run it.
  std::string description;       ///< How it ended, and the last of its standard error.
  std::string errors{};  ///< More of that: its last lines, each after a newline. They are safe to print.
};

/// Runs a shell command on `input`, and hands each line of its output to `on_line`. The command's whole
/// process group is ended when `on_line` says `stop`, when `timeout` passes without progress, or when a
/// signal ends this program. Call it from one thread at a time.
/// @throws Error if no process can be made.
[[nodiscard]] ProcessExit run_process(const std::string& command, std::string_view input, Seconds timeout,
                                      const std::function<LineOutcome(std::string_view)>& on_line);

}  // namespace osculate::fuzz
