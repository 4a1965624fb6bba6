#pragma once

// Vertex-face, edge-edge and point-segment queries, for deforming meshes and outlines. Each vertex moves on
// its own straight line, from t = 0 to t = 1. The answers are exact: there is no false miss and no false hit,
// even for primitives that are coplanar, parallel or collapsed.

#include <osculate/batch.hpp>
#include <osculate/vec3.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace osculate::linear {

/// A vertex whose position at time t is `start + t (end - start)`, without rounding.
template <class Vector>
struct Path {
  Vector start{};
  Vector end{};
};

/// Where to put a vertex at time `t`. It is `start + t * (end - start)` with every operation rounded, and
/// exactly `end` at t = 1.
[[nodiscard]] Vec3 position_at(const Path<Vec3>& path, double t) noexcept;
[[nodiscard]] Vec2 position_at(const Path<Vec2>& path, double t) noexcept;

struct VertexFace {
  Path<Vec3> vertex{};
  std::array<Path<Vec3>, 3> face{};
};

struct EdgeEdge {
  std::array<Path<Vec3>, 2> a{};
  std::array<Path<Vec3>, 2> b{};
};

struct PointSegment {
  Path<Vec2> point{};
  std::array<Path<Vec2>, 2> segment{};
};

/// Whether four consecutive vertices are the members of a `VertexFace` or of an `EdgeEdge`.
enum class Kind : std::uint8_t { vertex_face, edge_edge };

struct Settings {
  /// The primitives count as touching at this Euclidean distance. A touch at a separation is also decided
  /// exactly.
  double separation = 0;
  /// The widest bracket allowed, down to 1 ulp.
  double tolerance = 1e-9;
};

/// The time and the status are proved. The weights, the point and the normal are computed in doubles at
/// `t.lo`, and have a meaning only on a hit.
template <class Vector>
struct Impact {
  Status status = Status::error;  ///< Never `overlap`: a touch at the start is a hit at 0.
  Stage stage = Stage::filter;
  /// Contains the time of the first touch. If the primitives start apart, `t.lo` is positive, unless the
  /// touch comes before the least positive double. On an error, it is proved that there is no touch before
  /// `t.lo`.
  Interval t{};
  /// The time to move to. The straight move from the start to `position_at(path, t_safe)`, with its rounding,
  /// is a proved miss. It is 1 on a miss, and 0 if no such time was found. **The positions at an earlier time
  /// round differently**, so to stop there, ask again about that move.
  double t_safe = 0;
  /// The barycentric weight of each vertex in the nearest point of its primitive, in the query's order. The
  /// weights of each primitive add up to 1. In the plane the last weight is 0.
  std::array<double, 4> weights{};
  Vector point{};  ///< Halfway between the nearest points.
  /// The unit normal from the first primitive to the second, along the shortest line between them just before
  /// the touch. If they touch at the start, it is perpendicular to the primitives and opposes their relative
  /// motion.
  Vector normal{};
  std::string_view message{};  ///< The cause of an `error`. The text never goes out of scope.
};

/// Finds the first time at which the two primitives touch. Safe to call from many threads.
[[nodiscard]] Impact<Vec3> time_of_impact(const VertexFace& query, const Settings& settings = {});
[[nodiscard]] Impact<Vec3> time_of_impact(const EdgeEdge& query, const Settings& settings = {});
[[nodiscard]] Impact<Vec2> time_of_impact(const PointSegment& query, const Settings& settings = {});

/// Answers `queries[i]` in `results[i]`, with the same bits as a single call on every back end.
/// `Method::spectral` skips the filter, and `Backend::automatic` never uses a device.
///
/// @throws Error if the two sizes differ, or if `Backend::cuda` cannot run or fails.
BatchStats time_of_impact(std::span<const VertexFace> queries, std::span<Impact<Vec3>> results,
                          const Settings& settings = {}, const BatchOptions& options = {});
BatchStats time_of_impact(std::span<const EdgeEdge> queries, std::span<Impact<Vec3>> results,
                          const Settings& settings = {}, const BatchOptions& options = {});
BatchStats time_of_impact(std::span<const PointSegment> queries, std::span<Impact<Vec2>> results,
                          const Settings& settings = {}, const BatchOptions& options = {});

}  // namespace osculate::linear
