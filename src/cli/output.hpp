#pragma once

#include <span>
#include <string>
#include <string_view>

namespace osculate::cli {

/// Writes to standard output, and flushes it. @throws Error if that fails.
void write_out(std::span<const std::string> texts);
inline void write_out(const std::string& text) { write_out({&text, 1}); }

/// Writes a line to standard error, after the program's name.
void warn(std::string_view message);

}  // namespace osculate::cli
