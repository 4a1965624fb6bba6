#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

namespace osculate::cli {

/// A progress bar on standard error. It shows only on a terminal, and only once a run is slow enough to need
/// it.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress(Progress&&) = delete;
  Progress& operator=(const Progress&) = delete;
  Progress& operator=(Progress&&) = delete;
  ~Progress() { clear(); }

  /// Without a share, as for a pipe, it shows the count alone.
  void show(std::size_t queries, std::optional<double> share);
  /// Call before writing results, which may be going to the same terminal.
  void make_way();

 private:
  void clear();

  bool enabled_;
  bool shares_terminal_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point start_;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace osculate::cli
