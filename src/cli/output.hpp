#pragma once

#include <span>
#include <string>
#include <string_view>

namespace osculate::cli {

/// To standard output, at once. @throws Error if that fails; so do the others.
void write_out(std::span<const std::string> texts);
inline void write_out(const std::string& text) { write_out({&text, 1}); }

/// To standard error, after the program's name.
void warn(std::string_view message);

/// "-" is standard output.
void write_file(const std::string& path, const std::string& text);

/// @throws Error if both paths lead to one file.
void refuse_to_overwrite(const std::string& input, const std::string& picture);

}  // namespace osculate::cli
