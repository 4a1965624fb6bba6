#pragma once

// A shape as a scene reads it: convex pieces in plain doubles, in a tree. A shape in the plane lies in z = 0.

#include "scene/index/r_tree.hpp"

#include <osculate/shape.hpp>
#include <osculate/space/shape.hpp>

namespace osculate::detail {
class ShapeData;
struct Outline;
}  // namespace osculate::detail

namespace osculate::detail::rigid3d {
struct Polytope;
}

namespace osculate::detail::scene {

/// A side of a convex piece, which lies where `dot(normal, x) <= offset`. The normal is within 8u of the true
/// unit normal, and the offset within 16u of the piece's reach.
struct Facet {
  [[nodiscard]] double height_of(Vec3 point) const { return dot(normal, point) - offset; }

  Vec3 normal;
  double offset = 0;
  /// What results call it: the three vertices of a face in space, or in the plane the number of an edge.
  std::array<std::uint32_t, 3> name{};
  /// False for a cut through a concave polygon, and for a side that is made of several edges of the input.
  bool is_named = true;
};

/// A stretch of one of a `PieceSet`'s arrays.
struct Run {
  template <class Value>
  [[nodiscard]] std::span<const Value> of(const std::vector<Value>& all) const {
    return {all.data() + first, count};
  }

  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// A convex part, a convex piece of a concave polygon, or a triangle of a mesh. Without its radius it is
/// called the core.
struct Piece {
  enum class Kind : std::uint8_t {
    solid,       ///< Its facets bound it.
    half_space,  ///< It has one facet, and no vertices.
    sheet,       ///< A segment in the plane or a flat polygon in space. It has a facet for each side.
    wire,        ///< A point, or a segment in space. It has no facets.
    triangle,    ///< It stores no facets and no edges.
  };

  [[nodiscard]] bool has_interior() const { return kind == Kind::solid || kind == Kind::half_space; }

  Kind kind = Kind::solid;
  bool bounds_a_solid = false;  ///< It is a triangle of a solid mesh.
  std::uint32_t part = 0;
  std::uint32_t triangle = 0;  ///< Its number in its mesh.
  Run vertices;
  Run facets;
  Run edges;
  double radius = 0;
  /// The radius of a ball that fits inside, roughly. It steers choices that hold whichever way they go.
  double thickness = 0;
};

struct PieceSet {
  /// Each is built when it is first asked for, and lives as long as the shape.
  [[nodiscard]] static const PieceSet& of(const Shape& shape);
  [[nodiscard]] static const PieceSet& of(const space::Shape& shape);

  explicit PieceSet(const ShapeData& shape);
  explicit PieceSet(const rigid3d::ShapeData& shape);

  /// The box of a piece's core, grown by its radius and rounded to nearest. @pre It is no half-space.
  [[nodiscard]] Box box_of(const Piece& piece) const;
  /// The facets of any piece. A triangle's two are computed into `room`, with the error of a cross product.
  [[nodiscard]] std::span<const Facet> facets_of(const Piece& piece, std::array<Facet, 2>& room) const;

  /// As `RTree::sweep`, with the numbers of pieces. The path is in the shape's frame.
  template <class Visit>
  void sweep(const SweptBox& path, const double& limit, Visit visit) const {
    for (const std::uint32_t piece : unindexed) {
      if (limit >= 0) visit(piece, 0.0);
    }
    tree.sweep(path, limit, visit);
  }

  /// Whether `sweep` would visit any piece.
  [[nodiscard]] bool has_a_piece_on(const SweptBox& path, double limit) const {
    sweep(path, limit, [&limit](std::uint32_t /*piece*/, double /*fraction*/) { limit = -1; });
    return limit < 0;
  }

  int axes;  ///< 2 in the plane and 3 in space.
  std::size_t part_count;
  bool has_half_space = false;
  bool has_solid_mesh = false;
  /// At least the distance of every vertex, and of every half-space's boundary, from the origin.
  double reach = 0;
  double rounding = 0;          ///< The largest radius.
  double thickness = infinity;  ///< The least of any piece.
  Box core_box;                 ///< Of all the vertices.
  std::vector<Piece> pieces;
  std::vector<Vec3> vertices;
  std::vector<Facet> facets;
  /// In space, the unit directions of a piece's edges. A small piece has parallel edges only once.
  std::vector<Vec3> edges;
  /// The half-spaces, or the only piece. The others are in the tree.
  std::vector<std::uint32_t> unindexed;
  RTree tree;

 private:
  void add_piece(std::uint32_t part, const Part& given, const Outline& outline,
                 std::span<const std::uint32_t> ring);
  void add_piece(const rigid3d::Polytope& polytope);
  [[nodiscard]] Piece started_piece(Piece::Kind kind, std::uint32_t part, double radius) const;
  /// Appends a piece that has all that was appended to the arrays since it was started.
  void finish_piece(Piece piece);
  void build_tree();
};

}  // namespace osculate::detail::scene
