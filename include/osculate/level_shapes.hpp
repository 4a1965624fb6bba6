#pragma once

// Shapes that levels are made of. Each is an ordinary shape, which every query takes, and each function
// throws `Error` for input that a shape's constructor would refuse.

#include <osculate/shape.hpp>
#include <osculate/space/shape.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace osculate {

/// Segments from each point to the next, which stop bodies on both sides. Part i starts at point i.
/// @throws Error for fewer than two points.
[[nodiscard]] Shape open_chain(std::span<const Vec2> points, double radius = 0);
/// The same, with a last segment back to the first point. Unlike a polygon it is hollow, and may cross
/// itself.
/// @throws Error for fewer than three points.
[[nodiscard]] Shape closed_chain(std::span<const Vec2> points, double radius = 0);

/// A grid of tiles, which are solid where `tiles` is not 0. The tile in column x and row y is
/// `tiles[y * columns + x]`, and has its least corner at `(x * size.x, y * size.y)`. Neighbouring tiles are
/// merged into larger rectangles, so find the tile of a hit from its point.
/// @throws Error unless the rows are whole, the size is positive, and some tile is solid.
[[nodiscard]] Shape tile_grid(std::span<const std::uint8_t> tiles, std::size_t columns, Vec2 size = {1, 1});

namespace space {

/// The same with layers along z. The tile at x, y and z is `tiles[(z * rows + y) * columns + x]`.
[[nodiscard]] Shape tile_grid(std::span<const std::uint8_t> tiles, std::size_t columns, std::size_t rows,
                              Vec3 size = {1, 1, 1});

/// A surface through the points `(x * spacing.x, y * spacing.y, heights[y * columns + x])`. The cell whose
/// least corner is at x and y has the triangles `2 * (y * (columns - 1) + x)` and the next, which share the
/// diagonal from that corner. In a world whose y axis points up, turn the body.
/// @throws Error unless the rows are whole, there are two rows and two columns, and the spacing is positive.
[[nodiscard]] Shape height_field(std::span<const double> heights, std::size_t columns, Vec2 spacing = {1, 1});

}  // namespace space
}  // namespace osculate
