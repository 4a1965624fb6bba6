#pragma once

// Collision queries for rigid bodies in space. They have the settings, the states and the guarantees of those
// in the plane, and each name here means what it means in `osculate`. docs/space.md has what differs.

#include <osculate/batch.hpp>
#include <osculate/space/contact.hpp>
#include <osculate/space/motion.hpp>
#include <osculate/toi.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace osculate::space {

using osculate::name;

struct Query {
  Body a{};
  Body b{};
  Settings settings{};
};

/// The answer to a time-of-impact query. The status says which fields have a meaning, as in
/// `osculate::Impact`.
struct Impact : Touch {
  Status status = Status::error;
  Stage stage = Stage::filter;
  /// The time to move to. On a `hit`, the rounded poses from `pose_at` are proved not to penetrate then.
  double t_safe = 0;
  /// Moving `b` this far along `normal` separates the whole bodies, to rounding. For two convex bodies it is
  /// the shortest such move. docs/space.md has the limits for bodies of several parts.
  double depth = 0;
  /// The cause of an `error`.
  std::string message;
};

/// Finds when two bodies first touch or first penetrate, and how. Safe to call from many threads.
[[nodiscard]] Impact time_of_impact(const Query& query, Method method = Method::automatic);

/// Answers `queries[i]` in `results[i]`. A bad query gets `Status::error` and costs the others nothing.
/// `Backend::automatic` never uses a device for these.
///
/// @throws Error if the two sizes differ, or if `Backend::cuda` cannot run or fails.
BatchStats time_of_impact(std::span<const Query> queries, std::span<Impact> results,
                          const BatchOptions& options = {});

/// The earliest impact of one body with any of several.
struct FirstImpact : Impact {
  /// The index in `others` of the body that the result is about.
  std::optional<std::size_t> body;
};

/// Sweeps `a` against each of `others`, by the rules of `osculate::first_impact`.
[[nodiscard]] FirstImpact first_impact(const Body& a, std::span<const Body> others,
                                       const Settings& settings = {}, Method method = Method::automatic);

struct Event : Touch {
  /// For a `resting` event: the bodies touch up to this time.
  std::optional<double> until;
};

/// Everything that happens in a window.
struct Timeline {
  State initial = State::apart;  ///< The state at the window's start.
  std::vector<Event> events;     ///< In time order.
  /// The cause, if the query is invalid or past a limit. The other fields then have no meaning.
  std::optional<std::string> error;
};

/// Every instant at which the whole bodies touch, as if they could pass through each other.
[[nodiscard]] Timeline find_events(const Query& query, Method method = Method::automatic);

/// The gap of two bodies at one instant.
struct GapSample {
  /// Contains the signed distance, less the radii. If bodies of several parts penetrate, it runs from minus
  /// the length of a move that separates them, which is along `normal`, up to the gap of their deepest pair
  /// of parts.
  Interval value;
  Vec3 normal;  ///< The direction, in the world, in which moving `b` widens the gap fastest.
  /// Features whose distance along their common normal is the gap of the nearest or deepest pair of parts.
  Feature a;
  Feature b;
};

/// @throws Error for bodies that a query would refuse.
[[nodiscard]] GapSample gap_at(const Body& a, const Body& b, double t);

}  // namespace osculate::space
