#pragma once

#include <string>

namespace osculate::cli {

/// Writes a temporary file beside the target and renames it, so that a failed write leaves the old file
/// whole. A symbolic link is followed, and an old file's permissions are kept. What cannot be replaced, such
/// as a device or a pipe, is written in place. "-" is standard output.
///
/// @throws Error that names the path and the cause.
void write_file(const std::string& path, const std::string& text);

/// Call before a long run, whose result would be lost if it could not be written.
///
/// @throws Error if `output` cannot be written, or is the same file as `input`.
void check_output(const std::string& input, const std::string& output);

}  // namespace osculate::cli
