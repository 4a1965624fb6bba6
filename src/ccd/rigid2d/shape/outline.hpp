#pragma once

// The validation of one part of a shape, and the map from its corners back to the input's vertices and edges.

#include "ccd/rigid2d/shape/decompose.hpp"

#include <osculate/shape.hpp>

#include <cstdint>
#include <vector>

namespace osculate::detail {

enum class Form : std::uint8_t { point, segment, polygon, half_plane };

/// The input edges that make up one straight side of an outline: from vertex `first` up to vertex `stop`.
struct EdgeRun {
  std::uint32_t first = 0;
  std::uint32_t stop = 0;
};

/// A validated part, without its repeated and collinear vertices.
struct Outline {
  /// @throws Error if the part is invalid.
  explicit Outline(const Part& part);

  /// The input edges along the side that starts at corner `i`.
  [[nodiscard]] EdgeRun side(std::size_t i) const;

  Form form = Form::point;
  /// Indices into the part's vertices, anticlockwise.
  std::vector<std::uint32_t> corners;
  bool reversed = false;  ///< The input's vertices run clockwise.
  /// The convex pieces, as indices into `corners`. Empty if the part is convex itself.
  std::vector<Ring> pieces;
};

/// The input edge in `run` that lies nearest to `point`.
[[nodiscard]] std::uint32_t edge_near(const Part& part, EdgeRun run, Vec2 point);

}  // namespace osculate::detail
