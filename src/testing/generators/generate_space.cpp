#include "core/environment.hpp"
#include "testing/generators/draw_case.hpp"
#include "testing/generators/engine_support.hpp"
#include "testing/generators/extrusion.hpp"

namespace osculate {
namespace detail {

/// All that a case in space is built from.
struct SpaceRecipe {
  Case plane;
  Tilt tilt;
  Choices choices;  ///< For the extrusion.
  EngineSupport support;
};

}  // namespace detail

namespace {

/// It is empty if the case has no exact form in space, or if the engine does not support that.
std::optional<space::Case> build_in_space(detail::SpaceRecipe recipe, detail::Random* random) {
  detail::ChoiceSequence draw(std::move(recipe.choices), random);
  std::optional<detail::Extruded> made = detail::extruded(recipe.plane.query, recipe.tilt, draw);
  if (!made || !detail::is_supported(made->query, recipe.support)) return std::nullopt;
  recipe.choices = draw.used();
  const auto kept = std::make_shared<const detail::SpaceRecipe>(std::move(recipe));
  const Case& plane = kept->plane;
  return space::Case{std::move(made->query),
                     plane.contact,
                     plane.penetration,
                     plane.events,
                     plane.family,
                     plane.order,
                     plane.time,
                     plane.distance * made->scale,
                     kept};
}

}  // namespace

space::Case space::generate_case(std::uint64_t seed, std::uint64_t index, const CaseKind& kind) {
  const detail::DefaultEnvironment environment;
  detail::Random random(seed, index);
  return detail::first_supported([&] {
    const detail::Tilt tilt = detail::draw_tilt(random);
    return build_in_space({detail::draw_any_case(random, kind, tilt.scale()), tilt, {}, kind.support},
                          &random);
  });
}

std::vector<space::Case> space::simpler_cases(const Case& from) {
  const detail::DefaultEnvironment environment;
  std::vector<Case> result;
  if (!from.recipe) return result;
  const detail::SpaceRecipe& recipe = *from.recipe;
  const auto add = [&](const osculate::Case& plane, const detail::Choices& choices) {
    if (std::optional<Case> simpler = build_in_space({plane, recipe.tilt, choices, recipe.support}, nullptr))
      result.push_back(std::move(*simpler));
  };
  for (const detail::Choices& choices : detail::shrink_candidates(recipe.choices)) add(recipe.plane, choices);
  for (const osculate::Case& plane : osculate::simpler_cases(recipe.plane)) add(plane, recipe.choices);
  return result;
}

}  // namespace osculate
