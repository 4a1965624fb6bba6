#pragma once

// One step of a sliding body: sweep to the first surface, take off the velocity that points into all that the
// body touches there, and go on.

#include "scene/slide/slopes.hpp"

namespace osculate::detail::scene {

/// Whether one of the contacts is with the same piece.
inline bool is_among(const SurfaceContact& contact, const SurfaceContacts& others) {
  return std::ranges::any_of(others, [&](const SurfaceContact& other) {
    return other.body == contact.body && other.piece == contact.piece;
  });
}

struct Slide {
  [[nodiscard]] bool met(SurfaceKind kind) const {
    return std::ranges::any_of(hits, [kind](const SurfaceContact& hit) { return hit.kind == kind; });
  }

  Moment end;
  Vec3 velocity;
  bool is_crushed = false;
  SurfaceContacts hits;      ///< All that changed the velocity.
  SurfaceContacts touching;  ///< Those of them that hold the last velocity.
};

/// Slides from the step's start to its end, or until the body is crushed.
[[nodiscard]] Slide slide(Surroundings& around, const Slopes& slopes, const Vec3& position,
                          const Vec3& velocity);

/// Describes the result of the last search, for a body that rests on it at this moment.
[[nodiscard]] SurfaceContact contact_with(const Surroundings& around, const Slopes& slopes,
                                          const Obstacle& obstacle, const Moment& at);

}  // namespace osculate::detail::scene
