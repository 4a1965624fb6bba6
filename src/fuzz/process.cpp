#include "fuzz/process.hpp"

#include "io/text.hpp"

#include <osculate/limits.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>

namespace osculate::fuzz {
namespace {

[[noreturn]] void fail(int code) {
  throw Error("cannot start the command: " + std::generic_category().message(code));
}

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// A file, unlike a pipe, cannot block or break when the command does not read it.
File file_holding(std::string_view text) {
  File file(std::tmpfile(), std::fclose);
  if (!file || std::fwrite(text.data(), 1, text.size(), file.get()) != text.size() ||
      std::fflush(file.get()) != 0 || lseek(fileno(file.get()), 0, SEEK_SET) != 0) {
    fail(errno);
  }
  return file;
}

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail(errno);
    from.reset(fdopen(ends[0], "r"));
    into.reset(fdopen(ends[1], "w"));
    if (!from || !into) fail(errno);
  }

  File from{nullptr, std::fclose};
  File into{nullptr, std::fclose};
};

std::atomic<pid_t> running_group = 0;

void end_group_and_self(int number) {
  if (const pid_t group = running_group; group != 0) kill(-group, SIGKILL);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// A shell in a process group of its own, which does not outlive this object.
class Child {
 public:
  Child(std::string command, const std::array<std::FILE*, 3>& streams) {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
      if (std::signal(number, end_group_and_self) == SIG_IGN) std::signal(number, SIG_IGN);
    }
    std::signal(SIGCHLD, SIG_DFL);  // If it is ignored, no exit status is kept.
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    std::string shell = "/bin/sh";
    std::string flag = "-c";
    const std::array<char*, 4> arguments{shell.data(), flag.data(), command.data(), nullptr};
    const int code = posix_spawn(&id_, shell.c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0) fail(code);
    running_group = id_;
  }

  Child(const Child&) = delete;
  Child(Child&&) = delete;
  Child& operator=(const Child&) = delete;
  Child& operator=(Child&&) = delete;

  ~Child() {
    kill(-id_, SIGKILL);
    running_group = 0;
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  /// As a shell gives it: 128 and the signal, if one ended it. It is not reaped, so its id is not reused.
  [[nodiscard]] std::optional<int> status() const {
    siginfo_t info{};
    if (waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0) return std::nullopt;
    return info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
  }

 private:
  pid_t id_ = 0;
};

/// Reads a child's two outputs.
class Listener {
 public:
  Listener(const Pipe& out, const Pipe& errors, const std::function<Heard(std::string_view)>& hear)
      : polled_{{{fileno(out.from.get()), POLLIN, 0}, {fileno(errors.from.get()), POLLIN, 0}}}, hear_(hear) {}

  /// Waits briefly. The most that was heard, or nothing if there were no bytes.
  std::optional<Heard> listen(bool wait) {
    const bool closed = polled_[0].fd < 0;
    if (poll(polled_.data(), polled_.size(), !wait ? 0 : closed ? 1 : 50) <= 0) return std::nullopt;
    errors_ += read_from(polled_[1]);
    errors_.erase(0, errors_.size() - std::min<std::size_t>(errors_.size(), 300));
    Heard most = Heard::noise;
    for (const char c : read_from(polled_[0])) {
      if (c != '\n' && line_.size() < most_line_bytes) line_ += c;
      if (c == '\n' && most != Heard::enough) most = std::max(most, hear_(std::exchange(line_, {})));
    }
    return most;
  }

  void hear_last_line() {
    if (!line_.empty()) hear_(line_);
  }

  [[nodiscard]] std::string errors() const { return io::one_line(errors_); }

 private:
  std::string_view read_from(pollfd& stream) {
    if (stream.revents == 0) return {};
    const ssize_t count = read(stream.fd, bytes_.data(), bytes_.size());
    if (count == 0) stream.fd = -1;
    return {bytes_.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
  }

  std::array<pollfd, 2> polled_;
  const std::function<Heard(std::string_view)>& hear_;
  std::array<char, 65536> bytes_{};
  std::string line_;
  std::string errors_;
};

std::string describe(int status) {
  if (status > 128 && status < 160)
    return fmt::format("signal {} ({})", status - 128, strsignal(status - 128));
  return fmt::format("exit status {}", status);
}

}  // namespace

Ending run_process(const std::string& command, std::string_view input, Seconds patience,
                   const std::function<Heard(std::string_view)>& hear) {
  const File in = file_holding(input);
  Pipe out;
  Pipe errors;
  const Child child(command, {in.get(), out.into.get(), errors.into.get()});
  out.into.reset();
  errors.into.reset();

  using Clock = std::chrono::steady_clock;
  Listener listener(out, errors, hear);
  Ending ending;
  for (Clock::time_point last = Clock::now(); ending.description.empty();) {
    // Asked first, so that all that it wrote before it ended is read.
    const std::optional<int> status = child.status();
    const std::optional<Heard> heard = listener.listen(!status);
    if (heard == Heard::progress) last = Clock::now();
    if (heard == Heard::enough) {
      ending.description = "an answer out of turn";
    } else if (status && !heard) {
      if (*status == 0) listener.hear_last_line();
      ending = {false, *status == 126 || *status == 127, describe(*status)};
    } else if (Clock::now() - last > patience) {
      ending = {true, false, fmt::format("no answer in {} s", patience.count())};
    }
  }
  if (const std::string said = listener.errors(); !said.empty()) ending.description.append(": ").append(said);
  return ending;
}

}  // namespace osculate::fuzz
