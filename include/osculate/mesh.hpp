#pragma once

// Finds how far a deforming triangle mesh can move before it touches itself.

#include <osculate/linear.hpp>

#include <cstddef>

namespace osculate::linear {

/// A view of your arrays. Put all the objects of a scene in one mesh; it need not be connected or manifold.
struct Mesh {
  std::span<const Vec3> start{};  ///< The vertices at t = 0.
  std::span<const Vec3> end{};    ///< The vertices at t = 1.
  /// The sides of faces count as edges whether they are listed here or not. A vertex that is in no edge
  /// counts as an edge of zero length, so remove unused vertices.
  std::span<const std::array<std::uint32_t, 2>> edges{};
  std::span<const std::array<std::uint32_t, 3>> faces{};
};

/// The first touch in a mesh. Its `t_safe` holds for all pairs of primitives at once. If the brackets of
/// several pairs overlap, one of the pairs is described, and `t` contains the earliest touch.
struct MeshStep : Impact<Vec3> {
  Kind kind = Kind::vertex_face;
  std::array<std::uint32_t, 4> vertices{};  ///< The vertices of the pair, in the order of `weights`.
  std::size_t candidates = 0;               ///< The number of pairs whose swept boxes meet.
};

/// How far the mesh can move before a vertex touches a face, or an edge touches an edge. Primitives that
/// share a vertex are not tested against each other.
///
/// An edge that already pierces a face at the start does not count as a touch. The result does not depend on
/// the threads or the back end.
///
/// @throws Error for arrays of different sizes, an index out of range, or a number that a query would refuse.
/// The message names the vertex, the edge or the face. It also throws if the call, or one pair, goes over its
/// `Budget`.
[[nodiscard]] MeshStep largest_safe_step(const Mesh& mesh, const Settings& settings = {},
                                         const BatchOptions& options = {});

}  // namespace osculate::linear
