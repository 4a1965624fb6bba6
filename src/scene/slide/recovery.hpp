#pragma once

// Moves that take a body out of the scene, in no time.

#include "scene/slide/projection.hpp"
#include "scene/slide/surroundings.hpp"

namespace osculate::detail::scene {

/// The shortest move that keeps the constraints and lifts the body to `gap` above the planes that it meets.
/// The move is swept, so it passes through nothing. The gap is at most one skin.
[[nodiscard]] std::optional<Vec3> push_out(Surroundings& around, const Moment& at, double gap,
                                           Constraints constraints = {});

/// `push_out` to a gap of one skin, or in an exact fit to a gap of 0.
[[nodiscard]] std::optional<Vec3> push_to_rest(Surroundings& around, const Moment& at);

enum class Walls : std::uint8_t {
  respected,    ///< The body passes through no piece that its middle is outside of.
  last_resort,  ///< It does so only if it has no other way.
  ignored,
};

/// A short move that frees a body which may be deep inside, or nothing if none is found. It is the better of
/// `push_to_rest` and of the straight ways out along a few directions, of which `preferred` is the first.
[[nodiscard]] std::optional<Vec3> way_out(Surroundings& around, const Moment& at, const Vec3& preferred,
                                          Walls walls);

}  // namespace osculate::detail::scene
