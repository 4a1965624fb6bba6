#pragma once

// Generates hard queries for linear.hpp with known answers, as generate.hpp does for rigid bodies. Link
// `osculate::testing`.

#include <osculate/generate.hpp>
#include <osculate/linear.hpp>

namespace osculate::detail {
struct LinearRecipe;
}

namespace osculate::linear {

struct CaseKind {
  Kind kind = Kind::vertex_face;
  /// If unset, any family. Here `tangent` is a double or triple root, `corner` is a touch on a side or a
  /// corner, `parallel` is parallel or collinear edges, `resting` is motion in one plane, and `together` is a
  /// primitive that collapses.
  std::optional<Family> family{};
  /// Draw cases with a separation, which land on it, slide at it or graze it. `family` must then be unset.
  bool separated = false;
};

/// A query and its right answer.
struct Case {
  Kind kind = Kind::vertex_face;
  std::array<Path<Vec3>, 4> vertices{};
  Settings settings{};
  Status status = Status::miss;
  double t = 0;  ///< For a hit, the double nearest to the true time. Every valid bracket contains it.
  Family family = Family::tangent;
  std::shared_ptr<const detail::LinearRecipe> recipe{};

  [[nodiscard]] VertexFace vertex_face() const {
    return {vertices[0], {vertices[1], vertices[2], vertices[3]}};
  }
  [[nodiscard]] EdgeEdge edge_edge() const {
    return {{vertices[0], vertices[1]}, {vertices[2], vertices[3]}};
  }
};

/// The case number `index` of a seed.
/// @throws Error if both `family` and `separated` are set.
[[nodiscard]] Case generate_case(std::uint64_t seed, std::uint64_t index, const CaseKind& kind);

/// Simpler variants of a case, of the same family, for shrinking a counterexample. Repeated shrinking always
/// ends.
[[nodiscard]] std::vector<Case> simpler_cases(const Case& from);

/// Eight rows in the format of `osculate toi --format`, whose last column is 1 for a hit. The rows do not
/// hold the kind or the separation.
/// @throws Error for a number that is not finite.
[[nodiscard]] std::string to_csv(const Case& generated);

}  // namespace osculate::linear
