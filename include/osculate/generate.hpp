#pragma once

// Hard queries whose answers are known from how they were built, and not from any solver. Link
// `osculate::testing`. A seed gives the same cases on every machine, but a later release may draw others.

#include <osculate/query.hpp>
#include <osculate/toi.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace osculate {

enum class Family : std::uint8_t {
  tangent,        ///< A vertex meets an edge with a root of order 1 to 8, exactly.
  near_graze,     ///< The same with the edge moved, by as little as one ulp.
  corner,         ///< Corner on corner, sharp or rounded.
  parallel,       ///< Faces that land flat, and edges that slide along one line.
  resting,        ///< Sliding, rolling and pivoting, over seams and into walls.
  together,       ///< Bodies that turn about one axis.
  window_end,     ///< A touch at an end of the window, or one ulp from it.
  extreme_scale,  ///< Any other, tiny, huge, far from the origin, brief, slow or late.
  tunnel,         ///< A deep, plain collision that is over before the window ends.
};

[[nodiscard]] std::span<const Family> families() noexcept;
/// Such as "near-graze".
[[nodiscard]] std::string_view name(Family family) noexcept;

/// Which cases to draw. What is unset is drawn anew for each.
struct CaseKind {
  /// If unset, any that can have the order and the distance.
  std::optional<Family> family{};
  /// Of the tangency, from 1 to 8. For `tangent`, `near_graze`, `window_end` and `extreme_scale`.
  std::optional<int> order{};
  /// The gap where the touch would be exact: positive for clear, negative for too deep, and at most 1/64 of
  /// bodies about a unit across. It is rounded to what the coordinates can hold, and at least to one ulp.
  /// Not for `tangent`, `window_end` and `tunnel`, and not 0 for `near_graze`.
  std::optional<double> distance{};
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
  ExpectedTouch touch;  ///< Of a hit.
};

namespace detail {
struct CaseRecipe;
}

/// A query and its right answers.
struct Case {
  Query query;
  ExpectedImpact contact;      ///< With `First::contact`,
  ExpectedImpact penetration;  ///< and with `First::penetration`.
  /// As `find_events` gives them. Unset where only the first is known.
  std::optional<std::vector<ExpectedTouch>> events;

  Family family = Family::tangent;
  int order = 0;        ///< Of the tangency that it is built on; 0 if it is built on none.
  double time = 0;      ///< Nearest to where the exact touch is, or would be.
  double distance = 0;  ///< The gap there.
  std::shared_ptr<const detail::CaseRecipe> recipe;

  [[nodiscard]] const ExpectedImpact& expected(First first) const noexcept {
    return first == First::contact ? contact : penetration;
  }
};

/// Case number `index` of a seed. It does not depend on any other case.
///
/// @throws Error if the kind asks for what its family does not have.
[[nodiscard]] Case generate_case(std::uint64_t seed, std::uint64_t index, const CaseKind& kind = {});

/// Cases that are built from simpler choices, the simplest first. Each has the same family and order, an
/// exact tangency stays exact, and the answers are right for it. Repeating this always ends. They are built
/// anew, so changes that you made to `from` are not in them.
[[nodiscard]] std::vector<Case> simpler_cases(const Case& from);

/// One line in the format of `osculate toi`, without its newline. That of a case has `expect`.
///
/// @throws Error for a number that is not finite.
[[nodiscard]] std::string to_json(const Query& query);
[[nodiscard]] std::string to_json(const Case& generated);

}  // namespace osculate
