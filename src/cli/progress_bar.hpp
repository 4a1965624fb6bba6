#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

namespace osculate::cli {

/// A progress bar on standard error. It shows only on a terminal, and only once a run is slow enough to need
/// it.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar(ProgressBar&&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ProgressBar& operator=(ProgressBar&&) = delete;
  ~ProgressBar() { clear(); }

  /// Without a fraction, as for a pipe, it shows only the count.
  void show(std::size_t queries, std::optional<double> fraction);
  /// Call before writing results, which may be going to the same terminal.
  void clear_for_output();

 private:
  void clear();

  bool enabled_;
  bool shares_terminal_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point start_;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace osculate::cli
