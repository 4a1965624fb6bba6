#pragma once

// Turns a query in the plane into one in space that has the same answers.
//
// One body, the wide one, is extruded along z. The other becomes any convex set whose projection along z is
// its shape in the plane, and moves along z by less than the wide body's margin. The distance of the two is
// then that of their projections, and their interiors meet just when those of the projections do. So a vertex
// on an edge in the plane becomes a vertex on a face, two edges that cross, or an edge on a face, as each
// vertex stays one point or becomes two. Two corners become parallel edges, and two edges become flat faces.
//
// The whole is then tilted, with all lengths multiplied by the scale of the tilt.

#include "testing/generators/choices.hpp"
#include "testing/generators/tilt.hpp"

#include <osculate/generate_space.hpp>

namespace osculate::detail {

/// A convex polygon, extruded along z by `half` to each side of `middle`. As a mesh, it has inner edges and
/// vertices at `middle`.
[[nodiscard]] space::Part prism(std::span<const Vec2> ring, double middle, double half, bool is_mesh);

[[nodiscard]] Tilt draw_tilt(Random& random);

struct Extruded {
  space::Query query;
  double scale;  ///< Of its lengths.
};

/// It is empty if the query has no exact form in space: a body has an angle at t = 0, a polygon is concave,
/// or a number would be rounded. Where only the tilt would round, quarter turns are taken for it.
[[nodiscard]] std::optional<Extruded> extruded(const Query& query, const Tilt& tilt, ChoiceSequence& draw);

}  // namespace osculate::detail
