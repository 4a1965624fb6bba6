#pragma once

// Generates hard queries for tests. Their answers are known from how they were built, and not from any
// solver. Link `osculate::testing`. A seed gives the same cases on every machine, but a later release may
// draw others.

#include <osculate/query.hpp>
#include <osculate/toi.hpp>

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace osculate {

enum class Family : std::uint8_t {
  tangent,        ///< A vertex meets an edge with a root of order 1 to 8, exactly.
  near_graze,     ///< Like `tangent`, but with the edge moved by as little as one ulp.
  corner,         ///< Corner on corner, sharp or rounded.
  parallel,       ///< Faces that land flat, and edges that slide along one line.
  resting,        ///< Sliding, rolling and pivoting, over seams and into walls.
  together,       ///< Bodies that turn about one axis.
  window_end,     ///< A touch at an end of the window, or one ulp from it.
  extreme_scale,  ///< Another family, made tiny, huge, far from the origin, brief, slow or late.
  tunnel,         ///< A deep, plain collision that is over before the window ends.
};

[[nodiscard]] std::span<const Family> families() noexcept;
/// A family's name, such as "near-graze".
[[nodiscard]] std::string_view name(Family family) noexcept;

enum class ShapeKind : std::uint8_t {
  point,
  circle,
  segment,
  capsule,
  polygon,
  rounded_polygon,
  concave,  ///< The polygons that are allowed need not be convex.
  half_plane,
  compound,  ///< A body may have several parts.
};

/// A kind's name, such as "rounded-polygon". It is empty for a value past the last kind.
[[nodiscard]] std::string_view name(ShapeKind kind) noexcept;

/// What the engine under test can be asked. By default that is everything.
struct EngineSupport {
  std::vector<ShapeKind> shapes{};  ///< If empty, all kinds.
  bool spin = true;
  bool acceleration = true;
  bool separation = true;  ///< A query may have a `Settings::separation`.
  /// The engine holds its input in single precision, so every number must be a `float` exactly.
  bool floats = false;
  std::size_t most_vertices = SIZE_MAX;  ///< Of a polygon.
  /// The largest angle through which a body may turn in the window, in radians.
  double largest_turn = std::numeric_limits<double>::infinity();
};

/// Which cases to draw. A member that is unset is drawn at random for each case.
struct CaseKind {
  /// If unset, any family that allows the order and the distance below.
  std::optional<Family> family{};
  /// The order of the tangency, from 1 to 8. It applies to `tangent`, `near_graze`, `window_end` and
  /// `extreme_scale`.
  std::optional<int> order{};
  /// The gap at the instant where the touch would be exact: positive for a near miss, and negative for a
  /// penetration. The bodies are about a unit across, and its size is at most 1/64. It is rounded to what the
  /// coordinates can hold, and to at least one ulp. It does not apply to `tangent`, `window_end` and
  /// `tunnel`, and must not be 0 for `near_graze`.
  std::optional<double> distance{};
  /// Only cases that the engine supports are drawn, and they shrink only to such cases.
  EngineSupport support{};
  /// Only cases in which both bodies spin, about axes that are not parallel. It is for
  /// `space::generate_case`, and applies to the families that have an order. Without it, about half of the
  /// tangencies in space are such.
  bool skew = false;
};

struct ExpectedTouch {
  double t = 0;  ///< The double nearest to the true time, so every valid bracket contains it.
  State before = State::apart;
  State after = State::apart;
  Transition transition = Transition::resting;
  int order = 0;
  int sign = 0;
};

struct ExpectedImpact {
  Status status = Status::miss;
  ExpectedTouch touch;  ///< Set for a hit.
};

namespace detail {
struct CaseRecipe;
}

/// A query and its right answers.
struct Case {
  Query query;
  ExpectedImpact contact;      ///< The answer with `First::contact`.
  ExpectedImpact penetration;  ///< The answer with `First::penetration`.
  /// The events, as `find_events` gives them. It is unset if only the first event is known.
  std::optional<std::vector<ExpectedTouch>> events;

  Family family = Family::tangent;
  int order = 0;        ///< The order of the tangency that the case is built on, or 0 if there is none.
  double time = 0;      ///< The double nearest to the time at which the exact touch is, or would be.
  double distance = 0;  ///< The gap at that time.
  std::shared_ptr<const detail::CaseRecipe> recipe;

  [[nodiscard]] const ExpectedImpact& expected(First first) const noexcept {
    return first == First::contact ? contact : penetration;
  }
};

/// The case number `index` of a seed. It does not depend on any other case.
///
/// @throws Error if `kind` sets an option that its family does not have, or if the engine supports none of
/// 20,000 cases of that kind.
[[nodiscard]] Case generate_case(std::uint64_t seed, std::uint64_t index, const CaseKind& kind = {});

/// Simpler variants of a case, for shrinking a counterexample, with the simplest first. Each has the same
/// family and order, an exact tangency stays exact, and each has its own right answers. Repeated shrinking
/// always ends. The variants are built anew, so they do not have any changes that you made to `from`.
[[nodiscard]] std::vector<Case> simpler_cases(const Case& from);

/// One line in the format of `osculate toi`, without its newline. The line for a `Case` also has the member
/// `expect`.
///
/// @throws Error for a number that is not finite.
[[nodiscard]] std::string to_json(const Query& query);
[[nodiscard]] std::string to_json(const Case& generated);

}  // namespace osculate
