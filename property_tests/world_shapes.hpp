#pragma once

// The shapes of the bodies and of the grounds in random scenes.

#include "benchmarks/world_dice.hpp"

#include <osculate/shape.hpp>

#include <string_view>
#include <vector>

namespace osculate::test::trials {

[[nodiscard]] Part box_part(Vec2 centre, Vec2 half);

/// True for points and segments with no radius.
[[nodiscard]] bool is_bare(const Shape& shape);

/// A shape of any kind, which reaches at most 0.55 from its origin.
[[nodiscard]] Shape any_shape(plain::Dice& dice);

struct Ground {
  std::string_view name;
  std::vector<Part> parts{};
  double top = 0;  ///< The space from this height up is clear, within the width that was asked for.
  bool is_flat = false;
  std::vector<Vec2> solid{};  ///< As in `Trial`.
  std::vector<Vec2> room{};
};

/// A ground of any kind, with clear space for `half_width` on each side of x = 0, and for `height`.
[[nodiscard]] Ground any_ground(plain::Dice& dice, double half_width, double height);

}  // namespace osculate::test::trials
