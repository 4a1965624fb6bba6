#include "core/environment.hpp"

#include <osculate/level_shapes.hpp>
#include <osculate/limits.hpp>

#include <algorithm>
#include <array>
#include <string>

namespace osculate {
namespace {

Shape chain_of(std::span<const Vec2> points, std::size_t segments, double radius) {
  std::vector<Part> parts;
  parts.reserve(segments);
  for (std::size_t i = 0; i < segments; ++i)
    parts.push_back({{points[i], points[(i + 1) % points.size()]}, radius});
  return Shape(std::move(parts));
}

/// The number of runs of `length` entries. @throws Error unless there is at least one, and none is left over.
std::size_t whole_runs(std::size_t entries, std::size_t length, const char* runs) {
  if (length > 0 && entries >= length && entries % length == 0) return entries / length;
  throw Error(std::string("the grid's ") + runs + " are not whole: " + std::to_string(entries) +
              " is not a positive multiple of " + std::to_string(length));
}

using Cell = std::array<std::size_t, 3>;

/// The tiles from `first` up to, but not including, `stop`.
struct TileBlock {
  Cell first;
  Cell stop;
};

/// Covers the solid tiles with blocks, each grown as far as it goes along x, then y, then z.
class TileMerger {
 public:
  TileMerger(std::span<const std::uint8_t> tiles, Cell counts)
      : uncovered_(tiles.begin(), tiles.end()), counts_(counts) {}

  std::vector<TileBlock> run() && {
    std::vector<TileBlock> blocks;
    for (std::size_t i = 0; i < uncovered_.size(); ++i) {
      if (uncovered_[i] == 0) continue;
      blocks.push_back(grown({i % counts_[0], i / counts_[0] % counts_[1], i / counts_[0] / counts_[1]}));
      all_tiles(blocks.back(), [](std::uint8_t& tile) { return (tile = 0) == 0; });
    }
    if (blocks.empty()) throw Error("the grid has no solid tile");
    return blocks;
  }

 private:
  template <class Test>
  bool all_tiles(const TileBlock& block, Test test) {
    for (std::size_t z = block.first[2]; z < block.stop[2]; ++z) {
      for (std::size_t y = block.first[1]; y < block.stop[1]; ++y) {
        std::uint8_t* const row = &uncovered_[(z * counts_[1] + y) * counts_[0]];
        if (!std::all_of(row + block.first[0], row + block.stop[0], test)) return false;
      }
    }
    return true;
  }

  TileBlock grown(Cell first) {
    TileBlock block{first, {first[0] + 1, first[1] + 1, first[2] + 1}};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (; block.stop[axis] < counts_[axis]; ++block.stop[axis]) {
        TileBlock next = block;
        next.first[axis] = next.stop[axis]++;
        if (!all_tiles(next, [](std::uint8_t tile) { return tile != 0; })) break;
      }
    }
    return block;
  }

  std::vector<std::uint8_t> uncovered_;
  Cell counts_;
};

/// Neighbouring blocks round a shared corner in the same way, so they abut exactly.
Vec3 corner_of(Cell cell, Vec3 size) {
  return {static_cast<double>(cell[0]) * size.x, static_cast<double>(cell[1]) * size.y,
          static_cast<double>(cell[2]) * size.z};
}

void check_cell_size(Vec3 size) {
  if (!(size.x > 0 && size.y > 0 && size.z > 0)) throw Error("the size of the grid's cells is not positive");
}

}  // namespace

Shape open_chain(std::span<const Vec2> points, double radius) {
  if (points.size() < 2) throw Error("an open chain needs at least two points");
  return chain_of(points, points.size() - 1, radius);
}

Shape closed_chain(std::span<const Vec2> points, double radius) {
  if (points.size() < 3) throw Error("a closed chain needs at least three points");
  return chain_of(points, points.size(), radius);
}

Shape tile_grid(std::span<const std::uint8_t> tiles, std::size_t columns, Vec2 size) {
  const detail::DefaultEnvironment environment;
  const Vec3 cell{size.x, size.y, 1};
  check_cell_size(cell);
  std::vector<Part> parts;
  for (const TileBlock& block :
       TileMerger(tiles, {columns, whole_runs(tiles.size(), columns, "rows"), 1}).run()) {
    const Vec3 lo = corner_of(block.first, cell);
    const Vec3 hi = corner_of(block.stop, cell);
    parts.push_back({{{lo.x, lo.y}, {hi.x, lo.y}, {hi.x, hi.y}, {lo.x, hi.y}}});
  }
  return Shape(std::move(parts));
}

space::Shape space::tile_grid(std::span<const std::uint8_t> tiles, std::size_t columns, std::size_t rows,
                              Vec3 size) {
  const detail::DefaultEnvironment environment;
  check_cell_size(size);
  const std::size_t layers = whole_runs(whole_runs(tiles.size(), columns, "rows"), rows, "layers");
  std::vector<Part> parts;
  for (const TileBlock& block : TileMerger(tiles, {columns, rows, layers}).run()) {
    const std::array ends{corner_of(block.first, size), corner_of(block.stop, size)};
    Part& part = parts.emplace_back();
    for (unsigned i = 0; i < 8; ++i)
      part.vertices.push_back({ends[i & 1U].x, ends[i >> 1U & 1U].y, ends[i >> 2U].z});
  }
  return Shape(std::move(parts));
}

space::Shape space::height_field(std::span<const double> heights, std::size_t columns, Vec2 spacing) {
  const detail::DefaultEnvironment environment;
  const Vec3 cell{spacing.x, spacing.y, 1};
  check_cell_size(cell);
  const std::size_t rows = whole_runs(heights.size(), columns, "rows");
  if (rows < 2 || columns < 2) throw Error("a height field needs at least two rows and two columns");
  if (const std::size_t count = 2 * (rows - 1) * (columns - 1); count > limits::triangles) {
    throw Error("the height field has " + std::to_string(count) + " triangles, beyond the limit of " +
                std::to_string(limits::triangles));
  }
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
  const auto up = static_cast<std::uint32_t>(columns);
  for (std::uint32_t i = 0; i < heights.size(); ++i) {
    const Cell at{i % columns, i / columns, 0};
    vertices.push_back(corner_of(at, cell) + Vec3{0, 0, heights[i]});
    if (at[0] + 1 == columns || at[1] + 1 == rows) continue;
    triangles.push_back({i, i + 1, i + up + 1});
    triangles.push_back({i, i + up + 1, i + up});
  }
  return Shape::mesh(std::move(vertices), std::move(triangles));
}

}  // namespace osculate
