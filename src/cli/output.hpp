#pragma once

#include <span>
#include <string>
#include <string_view>

namespace osculate::cli {

/// To standard output, at once. @throws Error if that fails.
void write_out(std::span<const std::string> texts);
inline void write_out(const std::string& text) { write_out({&text, 1}); }

/// To standard error, after the program's name.
void warn(std::string_view message);

}  // namespace osculate::cli
