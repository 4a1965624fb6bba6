#include "core/environment.hpp"
#include "testing/generators/chosen.hpp"
#include "testing/generators/staging.hpp"

#include <osculate/generate.hpp>

#include <array>
#include <cmath>

namespace osculate {
namespace detail {

/// All that a case is built from. Shrinking changes only the choices.
struct CaseRecipe {
  Family family = Family::tangent;
  Family base = Family::tangent;  ///< Whose story it tells.
  int order = 0;
  std::optional<double> distance;
  std::array<Choices, 2> choices;  ///< Of the story, and of its staging.
};

}  // namespace detail

namespace {

using namespace detail;

constexpr std::array all_families{Family::tangent,    Family::near_graze,    Family::corner,
                                  Family::parallel,   Family::resting,       Family::together,
                                  Family::window_end, Family::extreme_scale, Family::tunnel};

bool is_restaging(Family family) { return family == Family::window_end || family == Family::extreme_scale; }
bool is_tangency(Family family) { return family == Family::tangent || family == Family::near_graze; }

/// What the family lacks of the kind's order and distance; null if nothing.
const char* lack_of(Family family, const CaseKind& kind) {
  if (kind.order && !is_tangency(family) && !is_restaging(family)) return "an order";
  const bool exact = family == Family::tangent || family == Family::window_end || family == Family::tunnel;
  if (exact && kind.distance.value_or(0) != 0) return "a distance";
  return family == Family::near_graze && kind.distance == 0 ? "a distance of 0" : nullptr;
}

void check_kind(const CaseKind& kind) {
  if (kind.order && (*kind.order < 1 || *kind.order > 8)) throw Error("the order must be from 1 to 8");
  if (kind.distance && !(std::abs(*kind.distance) <= 0x1p-6))
    throw Error("the distance must be from -1/64 to 1/64");
  if (!kind.family) return;
  if (name(*kind.family).empty()) throw Error("there is no such family");
  if (const char* lack = lack_of(*kind.family, kind); lack != nullptr)
    throw Error(std::string("the family ").append(name(*kind.family)).append(" cannot have ").append(lack));
}

template <class Allowed>
Family draw_family(const CaseKind& kind, Random& random, Allowed allowed) {
  for (;;) {
    const Family family = all_families[random.below(all_families.size())];
    if (lack_of(family, kind) == nullptr && allowed(family)) return family;
  }
}

Story story_of(const CaseRecipe& recipe, Dice& dice) {
  const Offset offset(recipe.distance, recipe.base == Family::near_graze);
  switch (recipe.base) {
    case Family::corner: return corner_story(offset, dice);
    case Family::parallel: return parallel_story(offset, dice);
    case Family::resting: return resting_story(offset, dice);
    case Family::together: return together_story(offset, dice);
    case Family::tunnel: return tunnel_story(dice);
    default: return tangent_story(recipe.order, recipe.base == Family::tangent ? Offset(0) : offset, dice);
  }
}

Case build(CaseRecipe recipe, Random* random) {
  Dice for_story(std::move(recipe.choices[0]), random);
  Dice for_staging(std::move(recipe.choices[1]), random);
  const Story story = story_of(recipe, for_story);
  Case result = stage(story, recipe.family, recipe.distance.value_or(0) != 0, for_staging);
  result.order = recipe.order;
  recipe.choices = {for_story.used(), for_staging.used()};
  result.recipe = std::make_shared<const CaseRecipe>(std::move(recipe));
  return result;
}

}  // namespace

std::span<const Family> families() noexcept { return all_families; }

std::string_view name(Family family) noexcept {
  constexpr std::array names{"tangent",  "near-graze", "corner",        "parallel", "resting",
                             "together", "window-end", "extreme-scale", "tunnel"};
  const auto i = static_cast<std::size_t>(family);
  return i < names.size() ? names[i] : "";
}

Case generate_case(std::uint64_t seed, std::uint64_t index, const CaseKind& kind) {
  return chosen_case({seed, index}, kind);
}

Case detail::chosen_case(Random random, const CaseKind& kind) {
  const DefaultEnvironment environment;
  check_kind(kind);
  CaseRecipe recipe;
  recipe.base = recipe.family =
      kind.family ? *kind.family : draw_family(kind, random, [](Family) { return true; });
  const bool at_end = recipe.family == Family::window_end;
  recipe.distance = at_end ? 0 : kind.distance;
  if (is_restaging(recipe.family)) {
    recipe.base = draw_family({{}, kind.order, recipe.distance}, random, [at_end](Family base) {
      return !is_restaging(base) && !(at_end && base == Family::tunnel);
    });
  }
  if (is_tangency(recipe.base)) recipe.order = kind.order ? *kind.order : 1 + random.below(8);
  return build(std::move(recipe), &random);
}

std::vector<Case> simpler_cases(const Case& from) {
  const DefaultEnvironment environment;
  std::vector<Case> result;
  if (!from.recipe) return result;
  for (const int which : {1, 0}) {
    for (Choices& choices : lowered(from.recipe->choices[which])) {
      CaseRecipe recipe = *from.recipe;
      recipe.choices[which] = std::move(choices);
      Case simpler = build(std::move(recipe), nullptr);
      if (from.distance != 0 || simpler.distance == 0) result.push_back(std::move(simpler));
    }
  }
  return result;
}

}  // namespace osculate
