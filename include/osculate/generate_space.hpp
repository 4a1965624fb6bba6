#pragma once

// Generates hard queries for rigid bodies in space with known answers, as generate.hpp does in the plane.
// Link `osculate::testing`.

#include <osculate/generate.hpp>
#include <osculate/space.hpp>

namespace osculate::detail {
struct SpaceRecipe;
}

namespace osculate::space {

/// A query and its right answers. The members mean what they do in `osculate::Case`.
struct Case {
  Query query;
  ExpectedImpact contact;
  ExpectedImpact penetration;
  std::optional<std::vector<ExpectedTouch>> events;

  Family family = Family::tangent;
  int order = 0;
  double time = 0;
  double distance = 0;
  std::shared_ptr<const detail::SpaceRecipe> recipe;

  [[nodiscard]] const ExpectedImpact& expected(First first) const noexcept {
    return first == First::contact ? contact : penetration;
  }
};

/// The case number `index` of a seed. A `distance` in the kind may be scaled with the bodies, by a factor
/// from 1/2 to 1.
///
/// In the engine's support, `circle` stands for a sphere, `polygon` for a convex hull, `half_plane` for a
/// half-space, and `concave` for a triangle mesh.
///
/// @throws Error as `osculate::generate_case` does.
[[nodiscard]] Case generate_case(std::uint64_t seed, std::uint64_t index, const CaseKind& kind = {});

/// As `osculate::simpler_cases`.
[[nodiscard]] std::vector<Case> simpler_cases(const Case& from);

/// As `osculate::to_json`.
[[nodiscard]] std::string to_json(const Query& query);
[[nodiscard]] std::string to_json(const Case& generated);

}  // namespace osculate::space
