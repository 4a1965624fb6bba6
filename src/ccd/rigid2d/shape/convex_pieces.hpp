#pragma once

#include "ccd/rigid2d/shape/hierarchy.hpp"
#include "ccd/rigid2d/shape/outline.hpp"
#include "ccd/rigid2d/shape/predicates.hpp"

#include <span>
#include <vector>

namespace osculate::detail {

/// A side of a convex piece, with the piece on its left. A face's number also names its first vertex.
/// A segment has two faces, one each way. A point has one, of no length, that is only a vertex.
struct Face {
  Vec2 from;
  Vec2 to;
  Vec2 tangent;  ///< Of unit length.
  double length = 0;
  double bearing = 0;  ///< Of the normal. It rises around the piece.
  std::uint32_t piece = 0;
  std::uint32_t vertex = 0;  ///< `from`, in the input's numbering.
  EdgeRun edges;
  bool seam = false;  ///< A diagonal, inside its part.

  [[nodiscard]] Vec2 normal() const { return {tangent.y, -tangent.x}; }
  [[nodiscard]] Arrow arrow() const { return {from, to}; }
};

/// A convex piece of a part.
struct Piece {
  Form form = Form::point;
  std::uint32_t part = 0;
  std::uint32_t first = 0;  ///< Its faces are numbered from here, anticlockwise.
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

/// Some consecutive vertices of a piece.
struct VertexRun {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// A shape as the spectral and precise stages read it: convex pieces, their faces, and hierarchies of both.
struct ConvexPieces {
  ConvexPieces(std::span<const Part> input, std::span<const Outline> outlines);

  /// Vertices that are proved to include all those that lie furthest in a direction, which may be wrong by
  /// `error` radians. O(log n).
  /// @pre The piece is no half-plane.
  [[nodiscard]] VertexRun furthest(const Piece& piece, Vec2 way, double error) const;

  [[nodiscard]] std::span<const Face> faces_of(const Piece& piece) const {
    return std::span(faces).subspan(piece.first, piece.count);
  }

  std::span<const Part> parts;
  std::vector<Face> faces;
  std::vector<Piece> pieces;
  std::vector<Capsule> piece_bounds;
  bool has_thin_piece = false;
  double size = 0;  ///< The largest |x| + |y| of a vertex, which sets how far rounding can have moved a face.
  Hierarchy nodes;
  std::vector<std::uint32_t> outline_roots;  ///< Over the faces that are no seams.
  std::vector<std::uint32_t> seam_roots;
  std::vector<std::uint32_t> piece_roots;

 private:
  /// Fills in the members before `nodes`, and gives what that is made from.
  [[nodiscard]] Hierarchy add_pieces(std::span<const Outline> outlines);
  /// An empty ring stands for all the outline's corners.
  void add_piece(std::uint32_t part, const Outline& outline, const Ring& ring);
  /// The faces have the first ids, and the pieces those after.
  [[nodiscard]] Leaf leaf(std::uint32_t id) const;
};

}  // namespace osculate::detail
