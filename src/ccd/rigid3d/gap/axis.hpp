#pragma once

// The candidate separating axes of two convex pieces, and the functions of time that describe each.
//
// The signed distance of two cores is the largest, over all directions, of their gap along that direction.
// The best direction is one of four kinds of axis, each made from a feature of each core. An axis is *valid*
// while both features are extreme along it. Its own gap is then the cores' gap along it. So the signed
// distance is the largest gap of a valid axis.

#include "ccd/rigid3d/shape/polytope.hpp"

#include <array>
#include <compare>
#include <cstdint>

namespace osculate::detail::rigid3d {

/// The number of a piece of each body.
using PiecePair = std::array<std::uint32_t, 2>;
/// Those two pieces.
using Pieces = std::array<const Polytope*, 2>;

/// A direction from the `owner`'s piece to the other body's.
struct Axis {
  enum class Kind : std::uint8_t {
    face_vertex,    ///< The normal of the owner's face.
    edge_edge,      ///< Body 0's edge crossed with body 1's. So the other owner gives the opposite axis.
    edge_vertex,    ///< The perpendicular from the line of the owner's edge to the vertex.
    vertex_vertex,  ///< From the owner's vertex to the other's.
  };

  PiecePair pair{};
  Kind kind = Kind::face_vertex;
  int owner = 0;
  std::uint32_t own = 0;    ///< The owner's feature.
  std::uint32_t other = 0;  ///< The other body's feature.

  /// Whether it is the normal of a face of the pieces' Minkowski difference. Only such an axis can have a
  /// negative gap.
  [[nodiscard]] bool is_planar() const { return kind == Kind::face_vertex || kind == Kind::edge_edge; }

  friend auto operator<=>(const Axis&, const Axis&) = default;
};

struct VertexOf {
  int body = 0;
  std::uint32_t vertex = 0;

  friend auto operator<=>(const VertexOf&, const VertexOf&) = default;
};

/// One function of time about an axis. Below, n is the axis, not made a unit vector; d leads from a point of
/// the owner's feature to a point of the other's; c is the clearance; and p, q and r are the `vertices`.
struct Measure {
  enum class Kind : std::uint8_t {
    height,  ///< n · d.
    norm,    ///< n · n.
    /// Zero wherever the axis's gap is c. For a face it is that gap less c, and for two edges with c = 0 it
    /// is n · d. Otherwise it is the square of the gap less c², times n · n for two edges.
    gap,
    support,  ///< How far the neighbour q is behind p, along n as it points away from their body.
    turn,     ///< n · ((q - p) × (r - p)): positive if they go anticlockwise about n.
    along,    ///< (q - p) · (r - p).
    x,        ///< The three coordinates of n in the world.
    y,
    z,
  };

  Axis axis;
  Kind kind = Kind::gap;
  std::array<VertexOf, 3> vertices{};

  friend auto operator<=>(const Measure&, const Measure&) = default;
};

/// A vertex of the feature that an axis has on that body. @pre The body's piece is no half-space.
inline std::uint32_t anchor_of(const Axis& axis, const Pieces& pieces, int body) {
  const Polytope& piece = *pieces[body];
  if (body != axis.owner)
    return axis.kind == Axis::Kind::edge_edge ? piece.edges[axis.other].ends[0] : axis.other;
  if (axis.kind == Axis::Kind::face_vertex) return piece.corners_of(axis.own)[0];
  return axis.kind == Axis::Kind::vertex_vertex ? axis.own : piece.edges[axis.own].ends[0];
}

/// The `support` measure for a vertex of `body` and a neighbour.
inline Measure support_test(Axis axis, int body, std::uint32_t from, std::uint32_t to) {
  // A face's normal does not depend on the vertex, so all axes of that face share the function.
  if (axis.kind == Axis::Kind::face_vertex) axis.other = 0;
  return {axis, Measure::Kind::support, {{{body, from}, {body, to}}}};
}

/// Whether `passes` holds for each measure that must not be negative for the axis to be valid. A piece is
/// convex, so a feature is extreme if none of its neighbours is further out.
template <class Passes>
bool all_support_tests(const Axis& axis, const Pieces& pieces, Passes passes) {
  for (const int body : {1 - axis.owner, axis.owner}) {
    const bool is_owner = body == axis.owner;
    if (is_owner && axis.kind == Axis::Kind::face_vertex) continue;
    const Polytope& piece = *pieces[body];
    const std::uint32_t anchor = anchor_of(axis, pieces, body);
    if (axis.kind == Axis::Kind::edge_edge || (is_owner && axis.kind == Axis::Kind::edge_vertex)) {
      const Polytope::Edge& edge = piece.edges[is_owner ? axis.own : axis.other];
      // An edge has two wings on a solid, one on a polygon and none on a segment.
      for (int i = 0; i < piece.dimension - 1; ++i) {
        if (!passes(support_test(axis, body, anchor, edge.wings[i]))) return false;
      }
      continue;
    }
    for (const Polytope::Link& link : piece.links_of(anchor)) {
      if (!passes(support_test(axis, body, anchor, link.neighbour))) return false;
    }
  }
  return true;
}

}  // namespace osculate::detail::rigid3d
