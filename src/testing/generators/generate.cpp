#include "core/environment.hpp"
#include "testing/generators/case_transform.hpp"
#include "testing/generators/draw_case.hpp"
#include "testing/generators/engine_support.hpp"
#include "testing/generators/first_supported.hpp"

#include <osculate/generate.hpp>

#include <array>
#include <cmath>

namespace osculate {
namespace detail {

/// All that a case is built from. Shrinking changes only the choices.
struct CaseRecipe : DrawnKind {
  std::array<Choices, 2> choices;  ///< For the scenario, and for its transform.
  EngineSupport support;
  std::optional<double> rate_in_space;
};

}  // namespace detail

namespace {

using namespace detail;

constexpr std::array all_families{Family::tangent,    Family::near_graze,    Family::corner,
                                  Family::parallel,   Family::resting,       Family::together,
                                  Family::window_end, Family::extreme_scale, Family::tunnel};

/// Whether the family has no scenarios of its own, and transforms those of the others.
bool is_derived(Family family) { return family == Family::window_end || family == Family::extreme_scale; }
bool is_tangency(Family family) { return family == Family::tangent || family == Family::near_graze; }

/// Names the kind's order, skew axes or distance if the family cannot have it. Otherwise it is null.
const char* unsupported_option(Family family, const CaseKind& kind) {
  if (!is_tangency(family) && !is_derived(family) && (kind.order || kind.skew))
    return kind.order ? "an order" : "skew axes";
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
  if (const char* lack = unsupported_option(*kind.family, kind); lack != nullptr)
    throw Error(std::string("the family ").append(name(*kind.family)).append(" cannot have ").append(lack));
}

template <class Allowed>
Family draw_family(const CaseKind& kind, Random& random, Allowed allowed) {
  for (;;) {
    const Family family = all_families[random.below(all_families.size())];
    if (unsupported_option(family, kind) == nullptr && allowed(family)) return family;
  }
}

Scenario scenario_of(const CaseRecipe& recipe, ChoiceSequence& draw) {
  const Offset offset(recipe.distance, recipe.base == Family::near_graze);
  switch (recipe.base) {
    case Family::corner: return corner_scenario(offset, draw);
    case Family::parallel: return parallel_scenario(offset, draw);
    case Family::resting: return resting_scenario(offset, draw);
    case Family::together: return together_scenario(offset, draw);
    case Family::tunnel: return tunnel_scenario(draw);
    default: return tangent_scenario(recipe.order, recipe.base == Family::tangent ? Offset(0) : offset, draw);
  }
}

Case build(CaseRecipe recipe, Random* random) {
  ChoiceSequence for_scenario(std::move(recipe.choices[0]), random);
  ChoiceSequence for_transform(std::move(recipe.choices[1]), random);
  Scenario scenario = scenario_of(recipe, for_scenario);
  // These bodies share their axis and their angle, which space has no exact form for. Any other angle does as
  // well.
  if (recipe.rate_in_space && recipe.base == Family::together)
    scenario.a.motion.angle = scenario.b.motion.angle = 0;
  Case result = transformed_case(scenario, recipe.family, recipe.distance.value_or(0) != 0,
                                 recipe.rate_in_space, for_transform);
  result.order = recipe.order;
  recipe.choices = {for_scenario.used(), for_transform.used()};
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
  return draw_case({seed, index}, kind);
}

Case detail::draw_case(Random random, const CaseKind& kind) {
  const DefaultEnvironment environment;
  if (kind.skew) throw Error("skew axes are only for cases in space");
  return first_supported(random, [&kind](Random& from) {
    Case drawn = build({draw_kind(from, kind), {}, kind.support, {}}, &from);
    return is_supported(drawn.query, kind.support) ? std::optional(std::move(drawn)) : std::nullopt;
  });
}

// The engine's support is judged after the extrusion.
Case detail::draw_case_to_extrude(Random& random, const DrawnKind& kind, double rate_in_space) {
  return build({kind, {}, {}, rate_in_space}, &random);
}

detail::DrawnKind detail::draw_kind(Random& random, const CaseKind& kind) {
  check_kind(kind);
  DrawnKind drawn;
  drawn.base = drawn.family =
      kind.family ? *kind.family : draw_family(kind, random, [](Family) { return true; });
  const bool at_end = drawn.family == Family::window_end;
  drawn.distance = at_end ? 0 : kind.distance;
  if (is_derived(drawn.family)) {
    drawn.base = draw_family({{}, kind.order, drawn.distance, {}, kind.skew}, random, [at_end](Family base) {
      return !is_derived(base) && !(at_end && base == Family::tunnel);
    });
  }
  if (is_tangency(drawn.base)) drawn.order = kind.order ? *kind.order : 1 + random.below(8);
  return drawn;
}

std::vector<Case> simpler_cases(const Case& from) {
  const DefaultEnvironment environment;
  std::vector<Case> result;
  if (!from.recipe) return result;
  // The transform is simplified first. An exact touch must stay exact.
  for (const int which : {1, 0}) {
    for (Choices& choices : shrink_candidates(from.recipe->choices[which])) {
      CaseRecipe recipe = *from.recipe;
      recipe.choices[which] = std::move(choices);
      Case simpler = build(std::move(recipe), nullptr);
      if ((from.distance != 0 || simpler.distance == 0) && is_supported(simpler.query, from.recipe->support))
        result.push_back(std::move(simpler));
    }
  }
  return result;
}

}  // namespace osculate
