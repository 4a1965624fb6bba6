#include "cli/output.hpp"

#include <osculate/limits.hpp>

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace osculate::cli {
namespace {

[[noreturn]] void fail_to_write() {
  throw Error("cannot write standard output: " + std::generic_category().message(errno));
}

}  // namespace

void write_out(std::span<const std::string> texts) {
  for (const std::string& text : texts) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_write();
  }
  if (std::fflush(stdout) != 0) fail_to_write();
}

void warn(std::string_view message) { std::fputs(fmt::format("osculate: {}\n", message).c_str(), stderr); }

}  // namespace osculate::cli
