#pragma once

// Small random scenes for the world. Each is valid and has a motion: all fixed bodies move as one rigid
// frame, so the free ones could always stay still in that frame, and nothing can be crushed.

#include <osculate/world.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace osculate::test::trials {

struct Trial {
  /// Its polygons run anticlockwise. A one-way platform is a box that stops what comes from above.
  world::Scene scene{};
  double duration = 1;
  bool driven = false;  ///< Something may add energy.
  /// Outlines in the frame of body 0, or empty. `solid` is the union of a ground that has seams, and `room`
  /// is what a closed ground surrounds.
  std::vector<Vec2> solid{};
  std::vector<Vec2> room{};
  std::string label{};  ///< The kinds of its ground and of its assembly.
};

/// A scene of 2 to 8 free bodies that lasts 1 to 2 s.
[[nodiscard]] Trial make_trial(std::uint64_t seed);

/// The scene as a file for `osculate simulate`. Every number reads back to the same double.
[[nodiscard]] std::string to_json(const Trial& trial);

}  // namespace osculate::test::trials
