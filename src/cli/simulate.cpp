#include "cli/simulate.hpp"

#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/output_file.hpp"
#include "cli/stop_signals.hpp"
#include "cli/stopwatch.hpp"
#include "core/budget.hpp"
#include "io/json/world_output.hpp"
#include "io/replay/replay.hpp"

#include <fmt/core.h>

#include <cmath>

namespace osculate::cli {
namespace {

constexpr double most_frames = 1e8;

/// Times that are `apart` from each other, from 0 to `end`. A last one within rounding of the end is that.
class Ticks {
 public:
  Ticks(double apart, double end) : interval_(apart), end_(end) {}

  /// Infinity after the last.
  [[nodiscard]] double time() const {
    const double t = count_ * interval_;
    return std::abs(t - end_) <= 1e-9 * interval_ ? end_ : t < end_ ? t : HUGE_VAL;
  }
  void next() { count_ = time() == end_ ? HUGE_VAL : count_ + 1; }

 private:
  double interval_;
  double end_;
  double count_ = 0;
};

class Run {
 public:
  Run(const io::Staged& staged, const Options& options, const SimulateOptions& simulating)
      : staged_(staged), options_(options), simulating_(simulating), world_(staged.scene) {
    if (simulating.html) replay_.emplace(staged);
  }

  /// Returns why it ended early, or nothing. However it ends, the replay has the run so far.
  std::string play() {
    std::string failure;
    try {
      write_frames();
    } catch (const Error& error) {
      failure = DeferredStop::is_pending() ? fmt::format("the run was interrupted at t = {}", world_.time())
                                           : error.what();
    }
    if (replay_) {
      replay_->add_frame(world_);
      write_file(*simulating_.html, replay_->page(failure));
    }
    if (options_.stats) fmt::print(stderr, "{}\n", io::statistics_json(world_.statistics(), seconds_));
    return failure;
  }

 private:
  void write_frames() {
    Ticks written(simulating_.every, staged_.duration);
    Ticks replayed(replay_ ? replay_->interval() : HUGE_VAL, replay_ ? staged_.duration : -1);
    if (!options_.json) write_out(std::string(io::frame_header));
    for (double t = 0; t < HUGE_VAL; t = std::min(written.time(), replayed.time())) {
      advance_to(t);
      if (t == replayed.time()) {
        replay_->add_frame(world_);
        replayed.next();
      }
      if (t == written.time()) write_frame(written);
    }
    advance_to(staged_.duration);
  }

  void advance_to(double t) {
    // The world looks for an interruption only between events, and a scene may have none.
    detail::stop_if_asked();
    const Stopwatch watch(seconds_);
    world_.advance_to(t, [&](const world::ContactEvent& event) {
      if (options_.events) events_.push_back(event);
      if (replay_) replay_->add_event(world_, event);
    });
  }

  void write_frame(Ticks& ticks) {
    std::string text;
    const auto* events = options_.events ? &events_ : nullptr;
    options_.json ? io::write_frame(text, world_, staged_.scene.bodies.size(), events)
                  : io::tabulate_frame(text, world_, staged_.scene, events);
    write_out(text);
    events_.clear();
    ticks.next();
  }

  const io::Staged& staged_;
  const Options& options_;
  const SimulateOptions& simulating_;
  world::World world_;
  std::optional<io::Replay> replay_;
  std::vector<world::ContactEvent> events_;
  double seconds_ = 0;
};

}  // namespace

int run_simulate(const Options& options, const SimulateOptions& simulating) {
  if (simulating.html == "-") throw Error("--html needs a file, since the frames go to standard output");
  if (simulating.html) check_output(options.file, *simulating.html);
  Input input(options.file);
  const std::vector<io::Record> records = input.next(1);
  if (records.empty()) throw Error("the file holds no scene");
  const io::Staged staged = io::read_scene(records[0]);
  if (!staged.error.empty()) throw Error(staged.error);
  if (const std::vector<io::Record> more = input.next(1); !more.empty())
    throw Error(fmt::format("line {}: a file holds one scene, and this is a second", more[0].line));
  if (staged.duration > most_frames * simulating.every)
    throw Error("that is beyond the limit of 100,000,000 frames; raise --every");

  std::optional<Run> run;
  try {
    run.emplace(staged, options, simulating);
  } catch (const Error& error) {
    throw Error(staged.message(error.what()));
  }
  std::optional<DeferredStop> deferred;
  if (simulating.html) deferred.emplace();
  // The cause is written here, because a deferred signal ends the program when this function returns.
  try {
    if (const std::string failure = run->play(); !failure.empty()) throw Error(failure);
  } catch (const Error& error) {
    warn(error.what());
    return exit_refused;
  }
  return exit_done;
}

}  // namespace osculate::cli
