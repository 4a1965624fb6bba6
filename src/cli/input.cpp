#include "cli/input.hpp"

#include <osculate/limits.hpp>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

namespace osculate::cli {
namespace {

constexpr std::size_t read_bytes = std::size_t{1} << 16U;
constexpr std::size_t batch_bytes = std::size_t{4} << 20U;

bool is_ready(int descriptor, int milliseconds) {
  pollfd wanted{descriptor, POLLIN, 0};
  return poll(&wanted, 1, milliseconds) > 0;
}

}  // namespace

Input::Input(const std::string& path, Splitter splitter)
    : path_(path),
      descriptor_(path == "-" ? STDIN_FILENO : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      bytes_(read_bytes),
      splitter_(std::move(splitter)),
      meshes_(path) {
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

std::string_view Input::read_some() {
  ssize_t count = 0;
  while ((count = read(descriptor_, bytes_.data(), bytes_.size())) < 0) {
    if (errno != EINTR && errno != EAGAIN) fail();
    is_ready(descriptor_, -1);
  }
  read_ += static_cast<std::size_t>(count);
  return {bytes_.data(), static_cast<std::size_t>(count)};
}

void Input::read_more() {
  const std::string peeked = std::exchange(peeked_, {});
  const std::string_view bytes = peeked.empty() ? read_some() : peeked;
  ended_ = bytes.empty();
  std::visit(
      [&](auto& splitter) {
        splitter.feed(decoder_.decode(bytes));
        if (ended_) splitter.finish();
      },
      splitter_);
}

io::Record Input::only_scene() {
  std::vector<io::Record> records = next(1);
  if (records.empty()) throw Error("the file holds no scene");
  // A broken scene is followed by its own remains, and the reader names its fault.
  if (const std::vector<io::Record> more = next(1); !more.empty() && records[0].fault.empty())
    throw Error("line " + std::to_string(more[0].line) + ": a file holds one scene, and this is a second");
  return std::move(records[0]);
}

std::string_view Input::peek(std::size_t count) {
  for (std::string_view more; peeked_.size() < count && !(more = read_some()).empty();) peeked_ += more;
  return peeked_;
}

std::string_view Input::all_bytes() {
  constexpr std::size_t most = std::size_t{1} << 30U;
  if (size_ > most || peek(most + 1).size() > most) throw Error("the file is beyond the limit of 1 GiB");
  return peeked_;
}

std::vector<io::Record> Input::next(std::size_t most) {
  std::vector<io::Record> records;
  for (std::size_t bytes = 0; records.size() < most && bytes < batch_bytes;) {
    if (std::optional<io::Record> record =
            std::visit([](auto& splitter) { return splitter.next(); }, splitter_)) {
      bytes += record->text.size();
      record->meshes = &meshes_;
      records.push_back(std::move(*record));
    } else if (ended_ || (!records.empty() && size_ == 0 && !is_ready(descriptor_, 0))) {
      break;
    } else {
      read_more();
    }
  }
  return records;
}

void Input::check_ahead() {
  const off_t start = size_ == 0 ? -1 : lseek(descriptor_, 0, SEEK_CUR);
  if (start < 0) return;
  Splitter fresh = splitter_;
  for (std::vector<io::Record> records; !(records = next(64)).empty();) {
    for (const io::Record& record : records) {
      if (!record.fault.empty()) throw Error(io::RecordInfo{{}, record.line, {}}.message(record.fault));
    }
  }
  if (lseek(descriptor_, start, SEEK_SET) < 0) fail();
  read_ = 0;
  ended_ = false;
  decoder_ = {};
  splitter_ = std::move(fresh);
}

std::optional<double> Input::fraction_read() const {
  if (size_ == 0) return std::nullopt;
  return std::min(1.0, static_cast<double>(read_) / static_cast<double>(size_));
}

}  // namespace osculate::cli
