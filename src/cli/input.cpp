#include "cli/input.hpp"

#include <osculate/limits.hpp>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace osculate::cli {
namespace {

constexpr std::size_t read_bytes = std::size_t{1} << 16U;
constexpr std::size_t batch_bytes = std::size_t{4} << 20U;

bool is_ready(int descriptor, int milliseconds) {
  pollfd wanted{descriptor, POLLIN, 0};
  return poll(&wanted, 1, milliseconds) > 0;
}

}  // namespace

Input::Input(const std::string& path)
    : path_(path),
      descriptor_(path == "-" ? STDIN_FILENO : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      bytes_(read_bytes) {
  if (descriptor_ < 0) fail();
  struct stat status {};
  if (fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode))
    size_ = static_cast<std::size_t>(status.st_size);
}

Input::~Input() {
  if (descriptor_ != STDIN_FILENO) close(descriptor_);
}

void Input::fail() const {
  throw Error("cannot read " + (path_ == "-" ? "standard input" : path_) + ": " +
              std::generic_category().message(errno));
}

void Input::read_more() {
  ssize_t count = 0;
  while ((count = read(descriptor_, bytes_.data(), bytes_.size())) < 0) {
    if (errno != EINTR && errno != EAGAIN) fail();
    is_ready(descriptor_, -1);
  }
  read_ += static_cast<std::size_t>(count);
  splitter_.feed(decoder_.decode({bytes_.data(), static_cast<std::size_t>(count)}));
  ended_ = count == 0;
  if (ended_) splitter_.finish();
}

std::vector<io::Record> Input::next(std::size_t most) {
  std::vector<io::Record> records;
  for (std::size_t bytes = 0; records.size() < most && bytes < batch_bytes;) {
    if (std::optional<io::Record> record = splitter_.next()) {
      bytes += record->text.size();
      records.push_back(std::move(*record));
    } else if (ended_ || (!records.empty() && size_ == 0 && !is_ready(descriptor_, 0))) {
      break;
    } else {
      read_more();
    }
  }
  return records;
}

std::optional<double> Input::share_read() const {
  if (size_ == 0) return std::nullopt;
  return std::min(1.0, static_cast<double>(read_) / static_cast<double>(size_));
}

}  // namespace osculate::cli
