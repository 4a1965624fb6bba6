#pragma once

#include <osculate/linear.hpp>

#include <cstddef>

namespace osculate::linear {

/// A view of your arrays. Put all the objects of a scene in one mesh; it need not be connected or manifold.
struct Mesh {
  std::span<const Vec3> start{};  ///< The vertices at t = 0,
  std::span<const Vec3> end{};    ///< and at t = 1.
  /// The sides of faces count whether they are listed or not, and a vertex in no edge is an edge of no
  /// length. So drop unused vertices.
  std::span<const std::array<std::uint32_t, 2>> edges{};
  std::span<const std::array<std::uint32_t, 3>> faces{};
};

/// The first touch in a mesh. Its `t_safe` holds for all pairs at once. Where the brackets of several pairs
/// meet, one of them is described, and `t` contains the earliest.
struct MeshStep : Impact<Vec3> {
  Kind kind = Kind::vertex_face;
  std::array<std::uint32_t, 4> vertices{};  ///< Of that pair, in the order of `weights`.
  std::size_t candidates = 0;               ///< The pairs whose swept boxes meet.
};

/// How far the mesh can move before a vertex touches a face, or an edge an edge, with which it shares no
/// vertex.
///
/// An edge that pierces a face at the start is no touch. The result does not depend on threads or back end.
///
/// @throws Error for arrays of different sizes, an index out of range, or a number that a query would refuse.
/// It names the vertex, the edge or the face. Also if the call, or one pair, goes over its `Budget`.
[[nodiscard]] MeshStep largest_safe_step(const Mesh& mesh, const Settings& settings = {},
                                         const BatchOptions& options = {});

}  // namespace osculate::linear
