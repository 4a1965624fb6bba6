#pragma once

// The partition of a simple polygon into monotone pieces. It also detects a polygon that is not simple.

#include <osculate/vec2.hpp>

#include <cstdint>
#include <exception>
#include <span>
#include <utility>
#include <vector>

namespace osculate::detail {

/// Two corners of a polygon, joined by a segment through its interior.
using Diagonal = std::pair<std::uint32_t, std::uint32_t>;

/// Thrown if the sides that start at the corners `first` and `second` cross or touch.
struct NotSimple : std::exception {
  NotSimple(std::uint32_t one, std::uint32_t other) : first(one), second(other) {}
  std::uint32_t first;
  std::uint32_t second;
};

/// Diagonals that cut a polygon into pieces that are monotone in x, with ties broken by y. It is exact, and
/// takes O(n log n).
///
/// @pre The ring turns at every corner, and turns left at its lexicographically least corner.
/// @throws NotSimple
[[nodiscard]] std::vector<Diagonal> monotone_diagonals(std::span<const Vec2> ring);

}  // namespace osculate::detail
