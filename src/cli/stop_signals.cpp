#include "cli/stop_signals.hpp"

#include <atomic>
#include <ctime>

namespace osculate::cli {
namespace {

std::atomic<bool> stop_wanted = false;
std::atomic<int> first_signal = 0;
std::atomic<std::time_t> first_signal_time = 0;

void note_signal(int number) {
  if (!stop_wanted.exchange(true)) {
    first_signal = number;
    first_signal_time = std::time(nullptr);
  } else if (number != SIGPIPE && std::time(nullptr) - first_signal_time >= 2) {
    // A second signal ends the program, but only after two seconds. A quicker repeat is not the user's:
    // timeout(1), for example, signals both its child and the child's group.
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

Budget cancelled_by_signal(Budget budget) {
  budget.cancel = &stop_wanted;
  return budget;
}

}  // namespace

DeferredStop::DeferredStop() : scope_(cancelled_by_signal(detail::current_budget)) {
  // Without SA_RESTART, a signal also breaks off a write that is blocked.
  struct sigaction deferred {};
  deferred.sa_handler = note_signal;
  sigfillset(&deferred.sa_mask);
  for (std::size_t i = 0; i < signals.size(); ++i) {
    sigaction(signals[i], nullptr, &previous_[i]);
    if (previous_[i].sa_handler != SIG_IGN) sigaction(signals[i], &deferred, nullptr);
  }
}

DeferredStop::~DeferredStop() {
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &previous_[i], nullptr);
  if (stop_wanted) std::raise(first_signal);
}

bool DeferredStop::is_pending() { return stop_wanted; }

}  // namespace osculate::cli
