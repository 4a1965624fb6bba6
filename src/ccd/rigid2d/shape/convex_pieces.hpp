#pragma once

// A shape cut into convex pieces, with a support function for each piece and bounding volume hierarchies over
// the faces and the pieces. The stages after the filter read a shape in this form.

#include "ccd/rigid2d/shape/hierarchy.hpp"
#include "ccd/rigid2d/shape/outline.hpp"
#include "ccd/rigid2d/shape/predicates.hpp"

#include <span>
#include <vector>

namespace osculate::detail {

/// A side of a convex piece, with the piece on its left. A face's index also identifies its first vertex. A
/// segment has two faces, one in each direction. A point has one face of zero length, which is only a vertex.
struct Face {
  Vec2 from;
  Vec2 to;
  Vec2 tangent;  ///< Has unit length.
  double length = 0;
  double normal_angle = 0;  ///< The pseudo-angle of the normal, from 0 to 4. It rises around the piece.
  std::uint32_t piece = 0;
  std::uint32_t vertex = 0;  ///< The index of `from` among the input's vertices.
  EdgeRun edges;
  bool seam = false;  ///< The face is a diagonal of the decomposition, so it lies inside its part.

  [[nodiscard]] Vec2 normal() const { return {tangent.y, -tangent.x}; }
  [[nodiscard]] Arrow arrow() const { return {from, to}; }
};

/// A convex piece of a part.
struct Piece {
  Form form = Form::point;
  std::uint32_t part = 0;
  std::uint32_t first = 0;  ///< The index of its first face. The others follow anticlockwise.
  std::uint32_t count = 0;
  double radius = 0;

  [[nodiscard]] bool is_thin() const { return form == Form::point || form == Form::segment; }
  [[nodiscard]] bool has_no_interior() const { return is_thin() && radius == 0; }
  [[nodiscard]] std::uint32_t next(std::uint32_t face) const {
    return face + 1 == first + count ? first : face + 1;
  }
  [[nodiscard]] std::uint32_t previous(std::uint32_t face) const {
    return (face == first ? first + count : face) - 1;
  }
};

/// Consecutive vertices of a piece. The run may wrap around.
struct VertexRun {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// The convex pieces of a shape, their faces, and hierarchies over both.
struct ConvexPieces {
  ConvexPieces(std::span<const Part> input, std::span<const Outline> outlines);

  /// The support function: a run of vertices that is proved to include every vertex that lies furthest in
  /// `direction`, even if that direction is wrong by `error` radians. Takes O(log n).
  /// @pre The piece is not a half-plane.
  [[nodiscard]] VertexRun support_vertices(const Piece& piece, Vec2 direction, double error) const;

  [[nodiscard]] std::span<const Face> faces_of(const Piece& piece) const {
    return std::span(faces).subspan(piece.first, piece.count);
  }

  std::span<const Part> parts;
  std::vector<Face> faces;
  std::vector<Piece> pieces;
  std::vector<Capsule> piece_bounds;
  bool has_thin_piece = false;
  double size = 0;  ///< The largest |x| + |y| of a vertex. Rounding errors are proportional to it.
  Hierarchy nodes;
  std::vector<std::uint32_t> outline_roots;  ///< The trees over the faces that are not seams.
  std::vector<std::uint32_t> seam_roots;
  std::vector<std::uint32_t> piece_roots;

 private:
  /// Fills in the members that are declared before `nodes`, and returns the hierarchy for `nodes`.
  [[nodiscard]] Hierarchy add_pieces(std::span<const Outline> outlines);
  /// An empty ring stands for all the corners of the outline.
  void add_piece(std::uint32_t part, const Outline& outline, const Ring& ring);
  /// The leaf with this id. The faces have the first ids, and the pieces follow them.
  [[nodiscard]] Leaf leaf(std::uint32_t id) const;
};

}  // namespace osculate::detail
