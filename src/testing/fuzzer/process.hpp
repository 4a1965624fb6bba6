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

/// What a line of output means to its reader.
enum class Heard : std::uint8_t { noise, progress, enough };

struct Ending {
  bool timed_out = false;
  bool could_not_start = false;  ///< The shell did not find the program, or could not run it.
  std::string description;       ///< How it ended, and the last of its standard error.
};

/// Runs a shell command on `input`, and hands each line of its output to `hear`. It is ended, with its
/// process group, when `hear` has had enough, when `patience` passes without progress, or by a signal that
/// ends this program. Call it from one thread at a time.
///
/// @throws Error if no process can be made.
[[nodiscard]] Ending run_process(const std::string& command, std::string_view input, Seconds patience,
                                 const std::function<Heard(std::string_view)>& hear);

}  // namespace osculate::fuzz
