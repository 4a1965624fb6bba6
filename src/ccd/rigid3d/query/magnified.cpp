#include "ccd/rigid3d/query/magnified.hpp"

#include "ccd/rigid3d/shape/shape_data.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>
#include <cmath>

namespace osculate::detail::rigid3d {
namespace {

/// Above this size, a product of two lengths is still far above the pad.
constexpr double tiny = 0x1p-300;

Vec3 scaled_vector(Vec3 v, int exponent) {
  return {std::ldexp(v.x, exponent), std::ldexp(v.y, exponent), std::ldexp(v.z, exponent)};
}

/// At least each number of the body that grows with its lengths.
double sum_of_lengths(const space::Body& body, double far) {
  const ShapeData& shape = ShapeData::of(body.shape);
  const space::Motion& m = body.motion;
  double sum = shape.reach() + shape.rounding();
  for (const Vec3 v : {m.position, m.velocity, m.acceleration, m.centre}) sum += taxicab(v);
  sum += (taxicab(m.velocity) + taxicab(m.acceleration) * far) * far;
  if (!(sum < tiny)) return sum;
  // The reach leaves out the vertices that no triangle uses.
  for (const space::Part& part : shape.parts()) {
    for (const Vec3 vertex : part.vertices) sum = std::max(sum, taxicab(vertex));
  }
  for (const Polytope& piece : shape.convex_pieces()) {
    if (piece.half_space) sum += std::abs(piece.faces[0].offset);
  }
  return sum;
}

space::Body scaled_body(const space::Body& body, int exponent) {
  std::vector<space::Part> parts(body.shape.parts().begin(), body.shape.parts().end());
  for (space::Part& part : parts) {
    for (Vec3& vertex : part.vertices) vertex = scaled_vector(vertex, exponent);
    part.radius = std::ldexp(part.radius, exponent);
    if (part.half_space) part.half_space->offset = std::ldexp(part.half_space->offset, exponent);
  }
  space::Motion m = body.motion;
  for (Vec3* v : {&m.position, &m.velocity, &m.acceleration, &m.centre}) *v = scaled_vector(*v, exponent);
  return {space::Shape(std::move(parts)), m};
}

}  // namespace

std::optional<Magnified> Magnified::of(const space::Body& a, const space::Body& b, const Settings& settings) {
  const double far = magnitude(settings.window);
  const double size = sum_of_lengths(a, far) + sum_of_lengths(b, far) + std::abs(settings.separation) +
                      std::abs(settings.slop);
  if (!(0 < size && size < tiny)) return std::nullopt;
  // Lengths stay below 1/2, so the offset of a half-space stays below the largest coordinate of its normal.
  const int exponent = -2 - std::ilogb(size);
  Magnified large{{scaled_body(a, exponent), scaled_body(b, exponent), settings}, exponent};
  large.query.settings.separation = std::ldexp(settings.separation, exponent);
  large.query.settings.slop = std::ldexp(settings.slop, exponent);
  return large;
}

void Magnified::restore(space::Touch& touch) const {
  touch.point = scaled_vector(touch.point, -exponent);
  std::vector<space::Contact> contacts(touch.contacts.begin(), touch.contacts.end());
  for (space::Contact& contact : contacts) contact.point = scaled_vector(contact.point, -exponent);
  touch.contacts.assign(contacts);
  if (touch.depth_bound) touch.depth_bound = Dyadic(*touch.depth_bound).scaled(-exponent).enclosure().hi;
}

void Magnified::restore(space::Impact& impact) const {
  restore(static_cast<space::Touch&>(impact));
  impact.depth =
      std::isfinite(impact.depth) ? Dyadic(impact.depth).scaled(-exponent).enclosure().hi : impact.depth;
}

}  // namespace osculate::detail::rigid3d
