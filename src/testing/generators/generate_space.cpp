#include "core/environment.hpp"
#include "testing/generators/engine_support.hpp"
#include "testing/generators/extrusion.hpp"
#include "testing/generators/first_supported.hpp"
#include "testing/generators/skew.hpp"

namespace osculate {
namespace detail {

/// All that a case in space is built from.
struct SpaceRecipe {
  DrawnKind kind;
  std::optional<Case> plane;  ///< The case to extrude. Without one, the bodies spin about skew axes.
  Tilt tilt;                  ///< Of the extrusion.
  Choices choices;
  EngineSupport support;
};

}  // namespace detail

namespace {

std::optional<space::Case> extruded_case(const Case& plane, const detail::Tilt& tilt,
                                         detail::ChoiceSequence& draw) {
  std::optional<detail::Extruded> made = detail::extruded(plane.query, tilt, draw);
  if (!made) return std::nullopt;
  return space::Case{std::move(made->query),
                     plane.contact,
                     plane.penetration,
                     plane.events,
                     plane.family,
                     plane.order,
                     plane.time,
                     plane.distance * made->scale,
                     nullptr};
}

/// It is empty if the case has no exact form in space, or if the engine does not support that.
std::optional<space::Case> build_in_space(detail::SpaceRecipe recipe, detail::Random* random) {
  detail::ChoiceSequence draw(std::move(recipe.choices), random);
  std::optional<space::Case> made =
      recipe.plane ? extruded_case(*recipe.plane, recipe.tilt, draw) : detail::skew_case(recipe.kind, draw);
  if (!made || !detail::is_supported(made->query, recipe.support)) return std::nullopt;
  recipe.choices = draw.used();
  made->recipe = std::make_shared<const detail::SpaceRecipe>(std::move(recipe));
  return made;
}

}  // namespace

space::Case detail::draw_case_in_space(Random random, const CaseKind& kind) {
  const DefaultEnvironment environment;
  if (kind.skew && !kind.support.spin) throw Error("skew axes need spin");
  return first_supported(random, [&kind](Random& from) {
    SpaceRecipe recipe{draw_kind(from, kind), {}, {}, {}, kind.support};
    const bool is_skew = kind.skew || (recipe.kind.order > 0 && kind.support.spin && from.below(2) == 0);
    if (!is_skew) {
      recipe.tilt = draw_tilt(from);
      recipe.plane = draw_case_to_extrude(from, recipe.kind, recipe.tilt.scale());
    }
    return build_in_space(std::move(recipe), &from);
  });
}

space::Case space::generate_case(std::uint64_t seed, std::uint64_t index, const CaseKind& kind) {
  return detail::draw_case_in_space({seed, index}, kind);
}

std::vector<space::Case> space::simpler_cases(const Case& from) {
  const detail::DefaultEnvironment environment;
  std::vector<Case> result;
  if (!from.recipe) return result;
  const detail::SpaceRecipe& recipe = *from.recipe;
  const auto add = [&](const std::optional<osculate::Case>& plane, const detail::Choices& choices) {
    if (std::optional<Case> simpler =
            build_in_space({recipe.kind, plane, recipe.tilt, choices, recipe.support}, nullptr))
      result.push_back(std::move(*simpler));
  };
  for (const detail::Choices& choices : detail::shrink_candidates(recipe.choices)) add(recipe.plane, choices);
  if (!recipe.plane) return result;
  for (const osculate::Case& plane : osculate::simpler_cases(*recipe.plane)) add(plane, recipe.choices);
  return result;
}

}  // namespace osculate
