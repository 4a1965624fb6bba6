#include "cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

namespace osculate::cli {
namespace {

constexpr std::chrono::milliseconds interval{200};
constexpr std::size_t bar_width = 30;

}  // namespace

ProgressBar::ProgressBar()
    : enabled_(isatty(STDERR_FILENO) != 0),
      shares_terminal_(isatty(STDOUT_FILENO) != 0),
      start_(std::chrono::steady_clock::now()),
      next_(start_ + interval) {}

void ProgressBar::show(std::size_t queries, std::optional<double> fraction) {
  const auto now = std::chrono::steady_clock::now();
  if (!enabled_ || now < next_) return;
  next_ = shares_terminal_ ? now : now + interval;
  std::string bar;
  if (fraction) {
    const std::string done(static_cast<std::size_t>(*fraction * bar_width), '#');
    bar = fmt::format("[{:-<{}}] {:3.0f}%  ", done, bar_width, 100 * *fraction);
  }
  const double rate = static_cast<double>(queries) / std::chrono::duration<double>(now - start_).count();
  visible_ = std::fputs(fmt::format("\r{}{} queries, {:.0f} a second\x1b[K", bar, queries, rate).c_str(),
                        stderr) >= 0;
}

void ProgressBar::clear_for_output() {
  if (shares_terminal_) clear();
}

void ProgressBar::clear() {
  if (visible_) visible_ = std::fputs("\r\x1b[K", stderr) < 0;
}

}  // namespace osculate::cli
