#pragma once

#include "io/json/scene_json.hpp"

namespace osculate::io {

/// Collects a run, and writes it as one HTML page that needs nothing else.
class Replay {
 public:
  explicit Replay(const Staged& staged);

  /// The times at which to call `add_frame` are this far apart, and do not depend on what else is written.
  [[nodiscard]] double interval() const { return interval_; }

  void add_frame(const world::World& world);
  /// With a frame at its time, for as long as there is room.
  void add_event(const world::World& world, const world::ContactEvent& event);

  /// `failure` is why the run ended early, if it did.
  [[nodiscard]] std::string page(std::string_view failure) const;

 private:
  const Staged& staged_;
  std::size_t most_frames_;  ///< At even times, and as many again at events.
  double interval_;
  std::string frames_;
  std::string events_;
  double last_frame_ = -1;
  std::size_t events_seen_ = 0;
};

}  // namespace osculate::io
