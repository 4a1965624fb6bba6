#include "io/replay/scene_run.hpp"

#include "core/budget.hpp"
#include "core/stopwatch.hpp"

#include <cmath>

namespace osculate::io {
namespace {

/// The multiples of an interval from 0 to `end`. A multiple that is within rounding of `end` becomes `end`.
class FrameTimes {
 public:
  FrameTimes(double interval, double end) : interval_(interval), end_(end) {}

  /// The time of the frame that is due next, or infinity after the last frame.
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

world::World checked_world(const SceneRecord& parsed, double every) {
  constexpr double most_frames = 1e8;
  if (parsed.duration > most_frames * every)
    throw Error("that is beyond the limit of 100,000,000 frames; raise --every");
  try {
    return world::World(parsed.scene);
  } catch (const Error& error) {
    throw Error(parsed.message(error.what()));
  }
}

}  // namespace

SceneRun::SceneRun(const SceneRecord& parsed, double every, bool with_replay)
    : duration_(parsed.duration), every_(every), world_(checked_world(parsed, every)) {
  if (with_replay) replay_.emplace(parsed);
}

std::string SceneRun::play(const std::function<void()>& on_frame,
                           const std::function<void(const world::ContactEvent&)>& on_event) {
  FrameTimes for_caller(every_, duration_);
  // Without a replay the interval is infinite, which leaves no frames.
  FrameTimes for_replay(replay_ ? replay_->interval() : HUGE_VAL, replay_ ? duration_ : -1);
  try {
    for (double t = 0; t < HUGE_VAL; t = std::min(for_caller.time(), for_replay.time())) {
      advance_to(t, on_event);
      if (t == for_replay.time()) {
        replay_->add_frame(world_);
        for_replay.next();
      }
      if (t != for_caller.time()) continue;
      if (on_frame) on_frame();
      for_caller.next();
    }
    advance_to(duration_, on_event);
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

std::string SceneRun::replay_page(std::string_view failure) {
  replay_->add_frame(world_);
  return replay_->page(failure);
}

void SceneRun::advance_to(double time, const std::function<void(const world::ContactEvent&)>& on_event) {
  // The world looks for an interruption only between events, and a scene may have none.
  detail::stop_if_asked();
  const detail::Stopwatch watch(seconds_);
  world_.advance_to(time, [&](const world::ContactEvent& event) {
    if (on_event) on_event(event);
    if (replay_) replay_->add_event(world_, event);
  });
}

}  // namespace osculate::io
