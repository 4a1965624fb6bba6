#pragma once

#include <osculate/vec2.hpp>

#include <cstdint>
#include <exception>
#include <span>
#include <utility>
#include <vector>

namespace osculate::detail {

/// Two corners of a polygon that see each other.
using Diagonal = std::pair<std::uint32_t, std::uint32_t>;

/// The sides that leave these two corners meet where they should not.
struct NotSimple : std::exception {
  NotSimple(std::uint32_t one, std::uint32_t other) : first(one), second(other) {}
  std::uint32_t first;
  std::uint32_t second;
};

/// Diagonals that cut a polygon into pieces that are monotone in x, ties going by y. O(n log n), and exact.
///
/// @pre The ring turns at every corner, and to the left at its least one.
/// @throws NotSimple
[[nodiscard]] std::vector<Diagonal> monotone_diagonals(std::span<const Vec2> ring);

}  // namespace osculate::detail
