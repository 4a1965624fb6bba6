#include "cli/output_file.hpp"

#include "cli/output.hpp"

#include <osculate/limits.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <random>

namespace osculate::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_errno() { throw std::system_error(errno, std::generic_category()); }

/// The regular file that the path leads to or would create, or nothing if it must be written in place.
/// @throws std::system_error if the path cannot be written at all.
std::optional<fs::path> replaceable_file(const fs::path& path) {
  const fs::file_status status = fs::status(path);
  if (fs::is_directory(status)) throw std::system_error(EISDIR, std::generic_category());
  if (fs::exists(status) && access(path.c_str(), W_OK) != 0) throw_errno();
  if (fs::exists(status) && !fs::is_regular_file(status)) return std::nullopt;
  for (fs::path target = fs::absolute(path);; target = target.parent_path() / fs::read_symlink(target)) {
    const fs::path folder = fs::canonical(target.parent_path());
    // /dev/stdout leads through such a folder to a file that is already open, and must stay the same file.
    if (folder.native().starts_with("/proc/") || folder == "/dev/fd") return std::nullopt;
    if (fs::is_symlink(target)) continue;
    if (access((folder / "").c_str(), W_OK | X_OK) == 0) return target;
    if (fs::exists(status)) return std::nullopt;
    throw_errno();
  }
}

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

OpenFile open_file(const fs::path& path, const char* mode) {
  OpenFile file(std::fopen(path.c_str(), mode), std::fclose);
  if (!file) throw_errno();
  return file;
}

void write_all(const OpenFile& file, const std::string& text) {
  // With SIGXFSZ ignored, a limit on file sizes fails the write, instead of ending the program before it can
  // remove its temporary file.
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  const bool written =
      std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() && std::fflush(file.get()) == 0;
  std::signal(SIGXFSZ, handler);
  if (!written) throw_errno();
}

/// Writes a temporary file and renames it to `target`. Returns false if the target cannot be replaced, as
/// when it is a mount point.
bool replace_file(const fs::path& target, const std::string& text) {
  const fs::path beside = target.parent_path() / fmt::format(".osculate-{:08x}.tmp", std::random_device()());
  const OpenFile file = open_file(beside, "wbx");
  std::error_code failure;
  try {
    if (fs::exists(target)) fs::permissions(beside, fs::status(target).permissions(), failure);
    write_all(file, text);
    if (fsync(fileno(file.get())) != 0) throw_errno();
  } catch (const std::system_error&) {
    fs::remove(beside, failure);
    throw;
  }
  fs::rename(beside, target, failure);
  if (!failure) return true;
  fs::remove(beside);
  if (failure == std::errc::device_or_resource_busy || failure == std::errc::operation_not_permitted)
    return false;
  throw std::system_error(failure);
}

template <class Work>
void naming_the_file(const std::string& path, Work work) {
  try {
    work();
  } catch (const std::system_error& error) {
    throw Error(fmt::format("cannot write {}: {}", path, error.code().message()));
  }
}

}  // namespace

void write_file(const std::string& path, const std::string& text) {
  if (path == "-") return write_out(text);
  naming_the_file(path, [&] {
    const std::optional<fs::path> target = replaceable_file(path);
    if (!target || !replace_file(*target, text)) write_all(open_file(path, "wb"), text);
  });
}

void check_output(const std::string& input, const std::string& output) {
  if (output == "-") return;
  if (std::error_code ignored; fs::equivalent(input, output, ignored))
    throw Error("the picture would overwrite its input");
  naming_the_file(output, [&] { replaceable_file(output); });
}

}  // namespace osculate::cli
