#pragma once

// What the filter proves, as plain data for the host and a device alike.

#include "numeric/simd/lanes.hpp"

#include <osculate/space.hpp>

namespace osculate::detail::rigid3d {

/// Its members mean what they mean in `space::Impact`.
struct Verdict {
  /// No hit has more contacts.
  static constexpr std::size_t most_contacts = 64;

  /// Where the first contacts of a hit are written. Whoever asks for a verdict sets this, and it may be
  /// empty.
  std::span<space::Contact> room{};
  std::uint32_t contact_count = 0;
  Status status = Status::miss;
  space::Features features = space::Features::vertex_face;
  State before = State::apart;
  State after = State::apart;
  int order = 0;
  int sign = 0;
  Interval t{};
  double t_safe = 0;
  double depth = 0;
  Vec3 point{};
  Vec3 normal{};
};

/// Overwrites all of a verdict but its room.
OSCULATE_PORTABLE void write_miss(double end, Verdict& verdict) {
  verdict = {.room = verdict.room, .t_safe = end};
}

}  // namespace osculate::detail::rigid3d
