// On a lattice, corners, edges and seams meet all the time. A label describes the two bodies, so it must not
// depend on which of them is first, on their handedness, on their numbering, or on how they are cut into
// parts.

#include "generators.hpp"

#include <osculate/osculate.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace osculate::test {
namespace {

using Ring = std::vector<Vec2>;

/// Twice the signed area. It is exact for these small numbers.
double area_of(Vec2 a, Vec2 b, Vec2 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

/// Columns of unit squares, each of which overlaps the one before it. The outline runs anticlockwise.
Ring draw_columns() {
  Ring bottom;
  Ring top;
  int low = 0;
  int high = 1;
  for (int x = -1, end = draw_int(0, 3); x < end; ++x) {
    const int new_low = draw_int(-2, high - 1);
    high = draw_int(std::max(low, new_low) + 1, 3);
    low = new_low;
    for (const double side : {x + 0.0, x + 1.0}) {
      bottom.push_back({side, 1.0 * low});
      top.insert(top.begin(), {side, 1.0 * high});
    }
  }
  bottom.insert(bottom.end(), top.begin(), top.end());
  bottom.erase(std::unique(bottom.begin(), bottom.end()), bottom.end());
  return bottom;
}

/// A polygon, anticlockwise, with a vertex in some of eight directions from the origin.
Ring draw_star() {
  const Ring ways{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
  Ring ring;
  for (int i = draw_int(0, 1); i < 8; i += draw_int(1, 2)) ring.push_back(1.0 * draw_int(1, 2) * ways[i]);
  return ring;
}

Ring draw_lattice_ring() {
  const int kind = draw_int(0, 7);
  return kind < 2 ? draw_grid_points(kind + 1, 2) : kind < 5 ? draw_columns() : draw_star();
}

/// Cuts off ears at random, and halves some of them through the middle of a side.
std::vector<Ring> cut_into_parts(Ring ring) {
  if (ring.size() == 1) return {ring, ring};
  if (ring.size() == 2) return {{ring[0], 0.5 * (ring[0] + ring[1])}, {0.5 * (ring[0] + ring[1]), ring[1]}};
  std::vector<Ring> parts;
  for (std::size_t failures = 0; ring.size() >= 3 && failures <= ring.size();) {
    std::rotate(ring.begin(), ring.begin() + (failures == 0 ? draw_int(0, 2) : 1), ring.end());
    const Vec2 a = ring[0];
    const Vec2 b = ring[1];
    const Vec2 c = ring[2];
    const bool is_ear = area_of(a, b, c) > 0 && std::none_of(ring.begin() + 3, ring.end(), [&](Vec2 p) {
                          return area_of(a, b, p) >= 0 && area_of(b, c, p) >= 0 && area_of(c, a, p) >= 0;
                        });
    failures = is_ear ? 0 : failures + 1;
    if (!is_ear) continue;
    if (const Vec2 middle = 0.5 * (a + b); draw_int(0, 1) == 0) {
      parts.insert(parts.end(), {{a, middle, c}, {middle, b, c}});
    } else {
      parts.push_back({a, b, c});
    }
    ring.erase(ring.begin() + 1);
  }
  RC_ASSERT(ring.size() < 3);
  return parts;
}

Shape shape_of(const std::vector<Ring>& rings, double radius) {
  std::vector<Part> parts;
  parts.reserve(rings.size());
  for (const Ring& ring : rings) parts.push_back({ring, radius});
  return Shape(std::move(parts));
}

Body mirror_image(const Body& body) {
  std::vector<Part> parts(body.shape.parts().begin(), body.shape.parts().end());
  Motion m = body.motion;
  for (Vec2* v : {&m.position, &m.velocity, &m.acceleration}) v->x = -v->x;
  m.angular_velocity = -m.angular_velocity;
  for (Part& part : parts) {
    for (Vec2& v : part.vertices) v.x = -v.x;
  }
  return {Shape(std::move(parts)), m};
}

Body renumbered(const Body& body) {
  std::vector<Part> parts(body.shape.parts().rbegin(), body.shape.parts().rend());
  for (Part& part : parts) {
    std::rotate(part.vertices.begin(), part.vertices.begin() + 1, part.vertices.end());
    if (draw_int(0, 1) == 0) std::ranges::reverse(part.vertices);
  }
  return {Shape(std::move(parts)), body.motion};
}

/// A line for the first penetration and for each event.
std::string labels_of(const Query& query) {
  std::ostringstream text;
  const auto add = [&text](const Touch& touch) {
    text << name(touch.before) << ' ' << name(touch.after) << ' ' << touch.order << ' '
         << name(touch.features) << " at " << std::lround(touch.t.lo * 9973) << '\n';
  };
  const Impact impact = time_of_impact(query);
  text << name(impact.status) << impact.message << '\n';
  if (impact.status == Status::hit) add(impact);
  const Timeline timeline = find_events(query);
  text << name(timeline.initial) << timeline.error.value_or("") << '\n';
  std::ranges::for_each(timeline.events, add);
  return text.str();
}

TEST(Lattice, LabelsDoNotDependOnHowTheBodiesAreWritten) {
  EXPECT_TRUE(check_fewer(2, [] {
    const std::array rings{draw_lattice_ring(), draw_lattice_ring()};
    const double radius = draw_int(0, 5) == 0 ? 1 : 0;
    // At t = 0 two vertices meet, or are one radius apart.
    Motion motion{*rc::gen::elementOf(rings[0]) - *rc::gen::elementOf(rings[1]) + Vec2{0, radius},
                  draw_grid_points(1, 1)[0], 2 * draw_grid_points(1, 1)[0]};
    // Segments that turn through a common line pass through each other only if one of them crosses it whole.
    const bool are_segments = rings[0].size() == 2 && rings[1].size() == 2;
    if (!are_segments && draw_int(0, 3) == 0) motion.angular_velocity = draw_int(-1, 1);
    const Settings settings{.window = {-0.5 * draw_int(0, 4), 2}, .first = First::penetration};
    const Body a{shape_of({rings[0]}, radius)};
    const Body b{shape_of({rings[1]}, 0), motion};
    const Body a_in_parts{shape_of(cut_into_parts(rings[0]), radius)};
    const Body b_in_parts{shape_of(cut_into_parts(rings[1]), 0), motion};

    const std::string whole = labels_of({a, b, settings});
    RC_LOG() << to_json(Query{a, b, settings}) << '\n';
    for (const Query& query :
         std::vector<Query>{{b, a, settings},
                            {mirror_image(a), mirror_image(b), settings},
                            {renumbered(a), renumbered(b), settings},
                            {a_in_parts, b, settings},
                            {a_in_parts, b_in_parts, settings},
                            {renumbered(b_in_parts), renumbered(a_in_parts), settings}}) {
      const std::string labels = labels_of(query);
      if (labels != whole) RC_LOG() << to_json(query) << '\n';
      RC_ASSERT(labels == whole);
    }
  }));
}

}  // namespace
}  // namespace osculate::test
