// Stages a story as four vertices. Every number stays a multiple of 2⁻³⁶ below 2¹³ until it is scaled by a
// power of two, so nothing is rounded.

#include "core/environment.hpp"
#include "testing/generators/chosen.hpp"
#include "testing/generators/linear_stories.hpp"

#include <charconv>
#include <cmath>

namespace osculate::detail {

struct LinearRecipe {
  linear::CaseKind kind;  ///< Its family is set.
  Family base = Family::tangent;
  Choices choices;
};

namespace {

using Rows = std::array<Vec3, 3>;

/// Shears keep every touch. A separation needs distances kept too, but for the factor that it is multiplied
/// by.
Rows draw_map(Dice& dice, double& separation) {
  Rows rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  if (separation == 0) {
    for (int k = 0; k < 3; ++k) rows[k] = rows[k] + dice.within(2) * rows[(k + 1) % 3];
  } else if (dice.one_in(2)) {
    rows = {{{1, 2, 2}, {2, 1, -2}, {2, -2, 1}}};
    separation *= 3;
  }
  std::rotate(rows.begin(), rows.begin() + dice.below(3), rows.end());
  for (Vec3& row : rows) row = dice.sign() * row;
  return rows;
}

/// Four vertices with the story's polygon, the first of them at the origin.
std::array<Vec3, 4> cast(const LinearStory& story, linear::Kind kind, double tau) {
  const auto at = [tau](const Drift& drift) { return drift.at + tau * drift.rate; };
  const Vec3 base = at(story.base);
  if (kind == linear::Kind::vertex_face) return {{{}, base, base + at(story.first), base + at(story.second)}};
  return {{{}, -at(story.first), base, base + at(story.second)}};
}

void shuffle_vertices(linear::Case& staged, Dice& dice) {
  auto& v = staged.vertices;
  if (dice.one_in(2)) std::swap(v[2], v[3]);
  if (staged.kind == linear::Kind::vertex_face) {
    std::rotate(v.begin() + 1, v.begin() + 1 + dice.below(3), v.end());
    return;
  }
  if (dice.one_in(2)) std::swap(v[0], v[1]);
  if (dice.one_in(2)) std::rotate(v.begin(), v.begin() + 2, v.end());
}

linear::Case build_linear(LinearRecipe recipe, Random* random) {
  Dice dice(std::move(recipe.choices), random);
  const Family family = recipe.kind.family.value_or(Family::tangent);
  const LinearStory story = recipe.kind.separated
                                ? separated_story(dice)
                                : linear_story(recipe.base, family == Family::window_end, dice);
  Interval window{-1.0 - dice.below(3), 1.0 + dice.below(3)};
  if (family == Family::window_end) (dice.one_in(2) ? window.lo : window.hi) = 0;

  linear::Case staged{
      .kind = recipe.kind.kind, .settings = {.separation = story.separation}, .family = family};
  staged.status = story.touch ? Status::hit : Status::miss;
  if (story.touch) staged.t = (*story.touch - window.lo) / (window.hi - window.lo);
  Rows rows = draw_map(dice, staged.settings.separation);
  Vec3 units{1, 1, 1};
  if (family == Family::extreme_scale) {
    const auto power = [&dice] { return std::ldexp(1, 15 * dice.within(20)); };
    units = dice.one_in(2) ? Vec3{power(), power(), power()} : power() * units;
  }
  for (const bool at_end : {false, true}) {
    const Vec3 shift{1.0 * dice.within(100), 1.0 * dice.within(100), 1.0 * dice.within(100)};
    const std::array<Vec3, 4> places = cast(story, staged.kind, at_end ? window.hi : window.lo);
    for (std::size_t i = 0; i < 4; ++i) {
      const Vec3 place =
          Vec3{dot(rows[0], places[i]), dot(rows[1], places[i]), dot(rows[2], places[i])} + shift;
      (at_end ? staged.vertices[i].end : staged.vertices[i].start) = {units.x * place.x, units.y * place.y,
                                                                      units.z * place.z};
    }
  }
  shuffle_vertices(staged, dice);
  recipe.choices = dice.used();
  staged.recipe = std::make_shared<const LinearRecipe>(std::move(recipe));
  return staged;
}

/// @pre It is whole.
std::string all_digits(double x) {
  std::array<char, 320> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), x, std::chars_format::fixed, 0).ptr};
}

std::string doubled(std::string number) {
  int carry = 0;
  for (auto digit = number.rbegin(); digit != number.rend(); ++digit, carry /= 10) {
    carry += 2 * (*digit - '0');
    *digit = static_cast<char>('0' + carry % 10);
  }
  return carry > 0 ? number.insert(0, 1, '1') : number;
}

std::string as_fraction(double x) {
  if (!std::isfinite(x)) throw Error("a fraction cannot hold a number that is not finite");
  int halvings = 0;
  for (; x != std::floor(x); ++halvings) x *= 2;
  std::string denominator = all_digits(std::ldexp(1, std::min(halvings, 1023)));
  for (; halvings > 1023; --halvings) denominator = doubled(denominator);
  return all_digits(x + 0.0).append(",").append(denominator).append(",");
}

}  // namespace

linear::Case chosen_case(Random random, const linear::CaseKind& kind) {
  const DefaultEnvironment environment;
  if (kind.family && name(*kind.family).empty()) throw Error("there is no such family");
  if (kind.family && kind.separated) throw Error("cases with a separation take no family");
  const auto any = [&random] { return families()[random.below(families().size())]; };
  LinearRecipe recipe{kind, kind.separated ? Family::tangent : kind.family ? *kind.family : any(), {}};
  recipe.kind.family = recipe.base;
  while (recipe.base == Family::window_end || recipe.base == Family::extreme_scale) recipe.base = any();
  return build_linear(std::move(recipe), &random);
}

}  // namespace osculate::detail

namespace osculate::linear {

Case generate_case(std::uint64_t seed, std::uint64_t index, const CaseKind& kind) {
  return detail::chosen_case({seed, index}, kind);
}

std::vector<Case> simpler_cases(const Case& from) {
  const detail::DefaultEnvironment environment;
  std::vector<Case> result;
  if (!from.recipe) return result;
  for (detail::Choices& choices : detail::lowered(from.recipe->choices))
    result.push_back(
        detail::build_linear({from.recipe->kind, from.recipe->base, std::move(choices)}, nullptr));
  return result;
}

std::string to_csv(const Case& generated) {
  const detail::DefaultEnvironment environment;
  std::string text;
  for (const auto end : {&Path<Vec3>::start, &Path<Vec3>::end}) {
    for (const Path<Vec3>& path : generated.vertices) {
      for (const double x : {(path.*end).x, (path.*end).y, (path.*end).z}) text += detail::as_fraction(x);
      text += generated.status == Status::hit ? "1\n" : "0\n";
    }
  }
  return text;
}

}  // namespace osculate::linear
