#pragma once

// Checks a mesh, and lists its vertices, edges and faces so that neighbours in space are neighbours in the
// lists.

#include "ccd/linear/moving_pair.hpp"

#include <osculate/mesh.hpp>

#include <vector>

namespace osculate::detail::straight {

/// @throws Error that names the vertex, the edge or the face at fault.
void check_mesh(const linear::Mesh& mesh, const linear::PairFilter& filter);

/// The primitives of one dimension, in the order of their owners. The owner of a primitive is the one of its
/// vertices that has the least rank.
struct PrimitiveList {
  std::vector<Primitive> items;
  std::vector<std::uint32_t>
      first;  ///< For each rank, where its primitives begin. The last entry is the end.
};

/// The vertices are ranked as in a k-d tree: a range of more ranks than this is cut at its middle by a plane.
inline constexpr std::uint32_t vertices_in_a_cell = 8;

/// The vertices, the edges and the faces. Each edge comes once: those listed, the sides of faces, and one of
/// no length for a vertex that has no other. @pre The mesh is valid.
[[nodiscard]] std::array<PrimitiveList, 3> list_primitives(const linear::Mesh& mesh);

}  // namespace osculate::detail::straight
