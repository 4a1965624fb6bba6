#pragma once

#include <osculate/budget.hpp>

#include <array>
#include <csignal>

namespace osculate::cli {

/// Puts off the signals that would end the program, so that it can save its work first. While this lives,
/// Ctrl-C, a closed terminal, a closed pipe or SIGTERM only interrupts the library's work on this thread.
/// When this is destroyed, the signal ends the program as it would have. Another signal, some seconds after
/// the first, ends it at once. Only one may live at a time.
class DeferredStop {
 public:
  DeferredStop();
  DeferredStop(const DeferredStop&) = delete;
  DeferredStop(DeferredStop&&) = delete;
  DeferredStop& operator=(const DeferredStop&) = delete;
  DeferredStop& operator=(DeferredStop&&) = delete;
  ~DeferredStop();

  [[nodiscard]] static bool is_pending();

 private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE};

  BudgetScope scope_;
  std::array<struct sigaction, signals.size()> previous_{};
};

}  // namespace osculate::cli
