#pragma once

// What a replay keeps of a run, and the compact text in which its page carries that.

#include <osculate/world.hpp>

#include <array>
#include <string>
#include <vector>

namespace osculate::io {

struct Recording {
  /// The x and y of the point about which a body turns, and the body's angle.
  using Place = std::array<double, 3>;

  struct Body {
    Vec2 centre{};  ///< The point about which it turns, in its frame.
    /// How far it extends from that point. It is infinite for a half-plane, and 0 for a point.
    double reach = 0;
    std::vector<Place> places{};  ///< One for each frame.
  };

  struct Frame {
    double time = 0;
    double energy = 0;
  };

  struct Event {
    world::ContactEvent contact{};
    std::size_t frame = 0;          ///< The last frame before the event.
    std::array<Place, 2> places{};  ///< Of its two bodies.
  };

  std::vector<Body> bodies{};
  std::vector<Frame> frames{};
  std::vector<Event> events{};
};

/// The labels that many events share.
struct EventKind {
  Transition transition = Transition::entering;
  Features features = Features::vertex_edge;
  int order = 1;
  bool sensor = false;

  bool operator==(const EventKind&) const = default;
};

/// A recording as whole numbers, which the `unpack` functions of replay.html read. A place is counted in its
/// body's `steps`, from the body's place in the first frame.
struct PackedRecording {
  std::vector<Recording::Place> steps{};  ///< For each body.
  /// For each body and each of its three coordinates, the second differences over all frames. They are 0
  /// while a body stands still, and small while it flies.
  std::string places{};
  /// For each event: its time, its bodies, its index in `kinds`, and the places of its bodies relative to the
  /// frame before. Unless it is a sensor's, its point, normal and impulse follow.
  std::string events{};
  std::vector<EventKind> kinds{};
};

/// Rounds more coarsely the longer the text would be, and leaves out the last events if that is not enough.
/// @pre The recording has a frame.
[[nodiscard]] PackedRecording pack(const Recording& recording);

}  // namespace osculate::io
