#include "world_shapes.hpp"

#include "benchmarks/world_geometry.hpp"

#include <numbers>

namespace osculate::test::trials {
namespace {

using plain::Dice;

Part convex_part(Dice& dice, double radius) {
  const int corners = dice.whole(3, 7);
  const double width = dice.between(0.2, 0.4);
  const double height = width * dice.between(0.7, 1.1);
  Part part{.radius = radius};
  for (int k = 0; k < corners; ++k) {
    const Vec2 way = plain::direction(2 * std::numbers::pi * (k + dice.within(0.12)) / corners);
    part.vertices.push_back({width * way.x, height * way.y});
  }
  return part;
}

/// An L, a cup or a star.
Part concave_part(Dice& dice) {
  const double out = dice.between(0.25, 0.38);
  const double in = out - dice.between(0.08, 0.15);
  const int kind = dice.whole(0, 2);
  if (kind == 0) return {{{-out, -out}, {out, -out}, {out, -in}, {-in, -in}, {-in, out}, {-out, out}}};
  if (kind == 1)
    return {
        {{-out, -out}, {out, -out}, {out, out}, {in, out}, {in, -in}, {-in, -in}, {-in, out}, {-out, out}}};
  Part star;
  for (int k = 0; k < 10; ++k)
    star.vertices.push_back((k % 2 == 0 ? 1.3 : 0.75) * out * plain::direction(std::numbers::pi * k / 5));
  return star;
}

/// A dumbbell, a hammer, or two discs that do not touch.
std::vector<Part> several_parts(Dice& dice) {
  const double arm = dice.between(0.2, 0.35);
  const double size = dice.between(0.08, 0.15);
  const Part left{{{-arm, 0}}, size};
  const Part right{{{arm, 0}}, size};
  const Part bar = box_part({}, {arm, 0.04});
  switch (dice.whole(0, 2)) {
    case 0: return {left, bar, right};
    case 1: return {bar, box_part({arm, 0}, {0.08, 1.5 * size})};
    default: return {left, right};
  }
}

Ground tiles(Dice& dice, double half_width) {
  const double tile = dice.one_of({0.5, 0.6, 1.0});
  const int each_side = static_cast<int>(half_width / tile) + 2;
  Ground ground{
      .name = "tiles", .is_flat = true, .solid = box_part({0, -0.25}, {each_side * tile, 0.25}).vertices};
  for (int k = -each_side; k < each_side; ++k)
    ground.parts.push_back({{{k * tile, -0.5}, {(k + 1) * tile, -0.5}, {(k + 1) * tile, 0}, {k * tile, 0}}});
  return ground;
}

/// Of two half-planes, two bare segments or one concave polygon.
Ground vee(Dice& dice, double half_width) {
  const double slope = dice.one_of({0.2, 0.5, 1.0, 2.0});
  const Vec2 right{half_width + 1, slope * (half_width + 1)};
  const Vec2 left{-right.x, right.y};
  Ground ground{.name = "V", .top = slope * half_width};
  switch (dice.whole(0, 2)) {
    case 0: ground.parts = {{{right, {}}, 0, true}, {{{}, left}, 0, true}}; break;
    case 1: ground.parts = {{{left, {}}}, {{{}, right}}}; break;
    default: ground.parts = {{{{left.x, -1}, {right.x, -1}, right, {}, left}}};
  }
  return ground;
}

Ground closed_box(double half_width, double height) {
  const double middle = height / 2;
  return {.name = "closed box",
          .parts = {box_part({0, -0.25}, {half_width + 0.5, 0.25}),
                    box_part({0, height + 0.25}, {half_width + 0.5, 0.25}),
                    box_part({-half_width - 0.25, middle}, {0.25, middle}),
                    box_part({half_width + 0.25, middle}, {0.25, middle})},
          .room = box_part({0, middle}, {half_width, middle}).vertices};
}

/// A closed chain of bare segments, whose floor is level or rough.
Ground segment_chain(Dice& dice, double half_width, double height) {
  Ground ground{.name = "segments", .top = dice.one_of({0.0, 0.3})};
  const int count = dice.whole(2, 6);
  for (int k = 0; k <= count; ++k)
    ground.room.push_back({half_width * (2.0 * k / count - 1), dice.between(0, ground.top)});
  ground.room.push_back({half_width, ground.top + height});
  ground.room.push_back({-half_width, ground.top + height});
  for (std::size_t i = 0; i < ground.room.size(); ++i)
    ground.parts.push_back({{ground.room[i], ground.room[(i + 1) % ground.room.size()]}});
  return ground;
}

}  // namespace

Part box_part(Vec2 centre, Vec2 half) {
  const Vec2 mirrored{half.x, -half.y};
  return {{centre - half, centre + mirrored, centre + half, centre - mirrored}};
}

bool is_bare(const Shape& shape) {
  const Part& part = shape.parts()[0];
  return part.vertices.size() <= 2 && part.radius == 0 && !part.half_plane;
}

Shape any_shape(Dice& dice) {
  const double size = dice.between(0.15, 0.38);
  const double thin = dice.between(0.04, 0.12);
  switch (dice.whole(0, 12)) {
    case 0:
    case 1: return Shape::circle({}, size);
    case 2: return Shape::circle({thin, dice.within(0.1)}, size);
    case 3: return Shape::segment({-size, 0}, {size, 0}, thin);
    case 4:
    case 5: return Shape::box(size, dice.between(0.1, 0.38));
    case 6: return Shape::box(thin, 0.5);
    case 7: return Shape({convex_part(dice, 0)});
    case 8: return Shape({convex_part(dice, thin / 2)});
    case 9: return Shape({concave_part(dice)});
    case 10: return Shape(several_parts(dice));
    case 11: return Shape::segment({-size - thin, 0}, {size + thin, 0});
    default: return Shape::point({dice.one_of({0.0, thin}), 0});
  }
}

Ground any_ground(Dice& dice, double half_width, double height) {
  switch (dice.whole(0, 5)) {
    case 0: return {.name = "half-plane", .parts = {{{{1, 0}, {-1, 0}}, 0, true}}, .is_flat = true};
    case 1: return {.name = "box", .parts = {box_part({0, -0.5}, {half_width + 1, 0.5})}, .is_flat = true};
    case 2: return tiles(dice, half_width);
    case 3: return vee(dice, half_width);
    case 4: return closed_box(half_width, height);
    default: return segment_chain(dice, half_width, height);
  }
}

}  // namespace osculate::test::trials
