#pragma once

// The minimum translation: the shortest translation of body 1 that separates the whole bodies, convex or not.
// Its length is the penetration depth. docs/depth.md derives the search.

#include "ccd/rigid2d/depth/critical_point.hpp"

#include <limits>
#include <optional>

namespace osculate::detail {

/// The precision at which a minimum translation is first sought. A product of two such numbers needs no
/// allocation.
inline constexpr int translation_bits = 176;

struct MinimumTranslation {
  enum class Kind : std::uint8_t {
    shortest,    ///< `move` is the shortest translation that frees the bodies. It is zero if they are free.
    unfinished,  ///< The search used up its work. `move` frees them, and none shorter than `move.least` does.
    too_long,    ///< None shorter than `move.least` frees them, and that is more than the limit.
    none,        ///< It is proved that no translation frees them, since half-planes leave no room.
  };

  Kind kind = Kind::shortest;
  PreciseMove move;
  /// The features that touch after the translation: one pair at a foot, and two pairs in a wedge.
  std::optional<FeaturePair> first;
  std::optional<FeaturePair> second;

  [[nodiscard]] bool is_free() const { return kind == Kind::shortest && !first; }
};

/// Whether the depth of the bodies can differ from that of a pair of their convex pieces.
inline bool has_several_pieces(const BodyPair& bodies) {
  return bodies.shape(0).pieces.size() + bodies.shape(1).pieces.size() > 2;
}

/// Finds the minimum translation at the local time `u`, to about `bits` bits of the scene's size. It gives up
/// on lengths above `limit`, and ignores the bodies' allowed depth.
[[nodiscard]] MinimumTranslation find_minimum_translation(
    const BodyPair& bodies, const Dyadic& u, int bits,
    double limit = std::numeric_limits<double>::infinity());

/// The unit direction of a minimum translation, in the world.
[[nodiscard]] Vec2 world_direction_of(const MinimumTranslation& translation,
                                      const MotionBounds& motion_bounds);

}  // namespace osculate::detail
