#pragma once

#include "io/replay/replay.hpp"

#include <functional>

namespace osculate::io {

/// Simulates a scene for its duration, and records a replay on the way if one is wanted.
class SceneRun {
 public:
  /// The caller's frames are `every` apart. The record must outlive the run.
  ///
  /// @throws Error if that makes too many frames, or if the world refuses the scene.
  SceneRun(const SceneRecord& parsed, double every, bool with_replay);

  /// As `World::set_threads`.
  void set_threads(unsigned threads) { world_.set_threads(threads); }

  /// Calls `on_frame` when the world is at the time of each frame, and `on_event` with each contact event.
  /// Either may be empty. Returns the message of the `Error` that ended the run early, or an empty string.
  [[nodiscard]] std::string play(const std::function<void()>& on_frame = {},
                                 const std::function<void(const world::ContactEvent&)>& on_event = {});

  /// The replay of the run so far, as HTML. `failure` says why the run ended early, if it did.
  /// @pre The run was made with a replay.
  [[nodiscard]] std::string replay_page(std::string_view failure);

  [[nodiscard]] const world::World& world() const { return world_; }
  /// The wall time that was spent in advancing the world.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  void advance_to(double time, const std::function<void(const world::ContactEvent&)>& on_event);

  double duration_;
  double every_;
  world::World world_;
  std::optional<Replay> replay_;
  double seconds_ = 0;
};

}  // namespace osculate::io
