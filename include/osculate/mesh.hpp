#pragma once

// Finds how far a deforming triangle mesh can move before it touches itself.

#include <osculate/linear.hpp>

#include <cstddef>
#include <functional>
#include <optional>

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

/// Two sets of bits. Two primitives are tested only if the `category` of each shares a bit with the `mask` of
/// the other. An edge or a face has the bits of all its vertices.
struct Group {
  std::uint32_t category = 1;
  std::uint32_t mask = UINT32_MAX;
};

/// Which pairs of primitives are tested. Those that are left out may pass through each other.
struct PairFilter {
  /// The group of each vertex, or empty. The search skips whole regions whose groups do not collide.
  std::span<const Group> groups{};
  /// If set, a pair is tested only if this returns true for the vertices of its two primitives, in either
  /// order. It is asked only about near pairs that the groups allow, by many threads at once, and perhaps
  /// more than once.
  std::function<bool(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b)> can_collide{};
};

/// The first touch in a mesh. Its `t_safe` holds for all pairs of primitives at once. If the brackets of
/// several pairs overlap, one of the pairs is described, and `t` contains the earliest touch.
struct MeshStep : Impact<Vec3> {
  Kind kind = Kind::vertex_face;
  std::array<std::uint32_t, 4> vertices{};  ///< The vertices of the pair, in the order of `weights`.
  std::size_t candidates = 0;               ///< How many pairs the search found whose moving boxes meet.
};

/// How far the mesh can move before a vertex touches a face, or an edge touches an edge. Primitives that
/// share a vertex are not tested against each other.
///
/// An edge that already pierces a face at the start does not count as a touch: `find_crossing` looks for
/// those. The result does not depend on the threads or the back end.
///
/// @throws Error for arrays of different sizes, an index out of range, or a number that a query would refuse.
/// The message names the vertex, the edge or the face. It also throws if the call, or one pair, goes over its
/// `Budget`.
[[nodiscard]] MeshStep largest_safe_step(const Mesh& mesh, const Settings& settings = {},
                                         const BatchOptions& options = {});

/// The same, for only the pairs that the filter allows.
/// @throws Error also if there are groups, but not one for each vertex.
[[nodiscard]] MeshStep largest_safe_step(const Mesh& mesh, const Settings& settings,
                                         const BatchOptions& options, const PairFilter& filter);

/// An edge and a face that have a point in common, and no vertex.
struct Crossing {
  std::array<std::uint32_t, 2> edge{};  ///< Its vertices, the lesser first. It need not be in `Mesh::edges`.
  std::size_t face = 0;                 ///< An index into `Mesh::faces`.
  Vec3 point{};                         ///< A common point, computed in doubles.
};

/// Checks that the mesh starts untangled. Returns an edge that crosses or touches a face at `mesh.start`, or
/// nothing if there is none. It is exact, also for an edge in the plane of a face and for faces without area.
/// `mesh.end` is not read. The result does not depend on the threads or the back end.
///
/// @throws Error as `largest_safe_step` does.
[[nodiscard]] std::optional<Crossing> find_crossing(const Mesh& mesh, const BatchOptions& options = {},
                                                    const PairFilter& filter = {});

}  // namespace osculate::linear
