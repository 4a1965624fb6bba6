#include "cli/output.hpp"

#include <osculate/limits.hpp>

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace osculate::cli {
namespace {

[[noreturn]] void fail_to_write(const std::string& name) {
  throw Error("cannot write " + name + ": " + std::generic_category().message(errno));
}

}  // namespace

void write_out(std::span<const std::string> texts) {
  for (const std::string& text : texts) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_write("standard output");
  }
  if (std::fflush(stdout) != 0) fail_to_write("standard output");
}

void warn(std::string_view message) { fmt::print(stderr, "osculate: {}\n", message); }

void write_file(const std::string& path, const std::string& text) {
  if (path == "-") return write_out(text);
  if (!(std::ofstream(path, std::ios::binary) << text << std::flush)) fail_to_write(path);
}

void refuse_to_overwrite(const std::string& input, const std::string& picture) {
  if (std::error_code ignored; std::filesystem::equivalent(input, picture, ignored))
    throw Error("the picture would overwrite its input");
}

}  // namespace osculate::cli
