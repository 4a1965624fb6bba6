// Turns a linear scenario into the paths of four vertices. Every number stays a multiple of 2⁻³⁶ below 2¹³
// until it is scaled by a power of two, so nothing is rounded.

#include "core/environment.hpp"
#include "testing/generators/draw_case.hpp"
#include "testing/generators/linear_scenarios.hpp"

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

/// A random linear map with whole entries. Shears preserve every touch. A separation also needs distances
/// preserved up to a factor, so it gets a multiple of an orthogonal map and is multiplied by that factor.
Rows draw_map(ChoiceSequence& draw, double& separation) {
  Rows rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  if (separation == 0) {
    for (int k = 0; k < 3; ++k) rows[k] = rows[k] + draw.within(2) * rows[(k + 1) % 3];
  } else if (draw.one_in(2)) {
    rows = {{{1, 2, 2}, {2, 1, -2}, {2, -2, 1}}};
    separation *= 3;
  }
  std::rotate(rows.begin(), rows.begin() + draw.below(3), rows.end());
  for (Vec3& row : rows) row = draw.sign() * row;
  return rows;
}

/// Four vertices whose difference polygon is the scenario's at the time τ. Vertex 0 is at the origin.
std::array<Vec3, 4> vertices_at(const LinearScenario& scenario, linear::Kind kind, double tau) {
  const auto at = [tau](const MovingVector& vector) { return vector.at + tau * vector.rate; };
  const Vec3 base = at(scenario.base);
  if (kind == linear::Kind::vertex_face)
    return {{{}, base, base + at(scenario.first), base + at(scenario.second)}};
  return {{{}, -at(scenario.first), base, base + at(scenario.second)}};
}

void shuffle_vertices(linear::Case& generated, ChoiceSequence& draw) {
  auto& v = generated.vertices;
  if (draw.one_in(2)) std::swap(v[2], v[3]);
  if (generated.kind == linear::Kind::vertex_face) {
    std::rotate(v.begin() + 1, v.begin() + 1 + draw.below(3), v.end());
    return;
  }
  if (draw.one_in(2)) std::swap(v[0], v[1]);
  if (draw.one_in(2)) std::rotate(v.begin(), v.begin() + 2, v.end());
}

linear::Case build_linear(LinearRecipe recipe, Random* random) {
  ChoiceSequence draw(std::move(recipe.choices), random);
  const Family family = recipe.kind.family.value_or(Family::tangent);
  const LinearScenario scenario = recipe.kind.separated
                                      ? separated_scenario(draw)
                                      : linear_scenario(recipe.base, family == Family::window_end, draw);
  Interval window{-1.0 - draw.below(3), 1.0 + draw.below(3)};
  if (family == Family::window_end) (draw.one_in(2) ? window.lo : window.hi) = 0;

  linear::Case generated{
      .kind = recipe.kind.kind, .settings = {.separation = scenario.separation}, .family = family};
  generated.status = scenario.touch ? Status::hit : Status::miss;
  if (scenario.touch) generated.t = (*scenario.touch - window.lo) / (window.hi - window.lo);
  Rows rows = draw_map(draw, generated.settings.separation);
  Vec3 units{1, 1, 1};
  if (family == Family::extreme_scale) {
    const auto power = [&draw] { return std::ldexp(1, 15 * draw.within(20)); };
    units = draw.one_in(2) ? Vec3{power(), power(), power()} : power() * units;
  }
  for (const bool at_end : {false, true}) {
    const Vec3 shift{1.0 * draw.within(100), 1.0 * draw.within(100), 1.0 * draw.within(100)};
    const std::array<Vec3, 4> places = vertices_at(scenario, generated.kind, at_end ? window.hi : window.lo);
    for (std::size_t i = 0; i < 4; ++i) {
      const Vec3 place =
          Vec3{dot(rows[0], places[i]), dot(rows[1], places[i]), dot(rows[2], places[i])} + shift;
      (at_end ? generated.vertices[i].end : generated.vertices[i].start) = {
          units.x * place.x, units.y * place.y, units.z * place.z};
    }
  }
  shuffle_vertices(generated, draw);
  recipe.choices = draw.used();
  generated.recipe = std::make_shared<const LinearRecipe>(std::move(recipe));
  return generated;
}

/// @pre x is a whole number.
std::string all_digits(double x) {
  std::array<char, 320> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), x, std::chars_format::fixed, 0).ptr};
}

/// Twice a decimal number. Denominators above 2¹⁰²³ do not fit a double.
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

linear::Case draw_case(Random random, const linear::CaseKind& kind) {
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
  return detail::draw_case({seed, index}, kind);
}

std::vector<Case> simpler_cases(const Case& from) {
  const detail::DefaultEnvironment environment;
  std::vector<Case> result;
  if (!from.recipe) return result;
  for (detail::Choices& choices : detail::shrink_candidates(from.recipe->choices))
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
