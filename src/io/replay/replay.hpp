#pragma once

#include "io/json/scene_json.hpp"
#include "io/replay/recording.hpp"

namespace osculate::io {

/// Records the frames and events of a run, and writes them as a self-contained HTML page.
class Replay {
 public:
  explicit Replay(const SceneRecord& parsed);

  /// The time between calls of `add_frame`. It depends only on the scene, so the command's flags do not
  /// change a page.
  [[nodiscard]] double interval() const { return interval_; }

  void add_frame(const world::World& world);
  /// Adds the event and the poses of its two bodies. Past the limit, events are only counted.
  void add_event(const world::World& world, const world::ContactEvent& event);

  /// `failure` is why the run ended early, if it did. @pre A frame has been added.
  [[nodiscard]] std::string page(std::string_view failure) const;

 private:
  const SceneRecord& parsed_;
  double interval_;
  Recording recording_;
  std::size_t events_seen_ = 0;
};

}  // namespace osculate::io
