#pragma once

// As generate.hpp, for the queries of linear.hpp. Link `osculate::testing`.

#include <osculate/generate.hpp>
#include <osculate/linear.hpp>

namespace osculate::detail {
struct LinearRecipe;
}

namespace osculate::linear {

struct CaseKind {
  Kind kind = Kind::vertex_face;
  /// If unset, any. Here `tangent` is a double or triple root, `corner` a touch on a side or a corner,
  /// `parallel` parallel and collinear edges, `resting` motion in one plane, and `together` a primitive that
  /// collapses.
  std::optional<Family> family{};
  /// Cases with a separation: landing on it, sliding at it and grazing it. They take no family.
  bool separated = false;
};

/// A query and its right answer.
struct Case {
  Kind kind = Kind::vertex_face;
  std::array<Path<Vec3>, 4> vertices{};
  Settings settings{};
  Status status = Status::miss;
  double t = 0;  ///< Of a hit: the double nearest to the true time, so every valid bracket contains it.
  Family family = Family::tangent;
  std::shared_ptr<const detail::LinearRecipe> recipe{};

  [[nodiscard]] VertexFace vertex_face() const {
    return {vertices[0], {vertices[1], vertices[2], vertices[3]}};
  }
  [[nodiscard]] EdgeEdge edge_edge() const {
    return {{vertices[0], vertices[1]}, {vertices[2], vertices[3]}};
  }
};

/// Case number `index` of a seed. @throws Error for a family with `separated`.
[[nodiscard]] Case generate_case(std::uint64_t seed, std::uint64_t index, const CaseKind& kind);

/// Cases of the same family that are built from simpler choices. Repeating this always ends.
[[nodiscard]] std::vector<Case> simpler_cases(const Case& from);

/// Eight rows in the format of `osculate toi --format`, whose last column is 1 for a hit. They do not hold
/// the kind or the separation. @throws Error for a number that is not finite.
[[nodiscard]] std::string to_csv(const Case& generated);

}  // namespace osculate::linear
