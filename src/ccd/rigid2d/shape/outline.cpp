#include "ccd/rigid2d/shape/outline.hpp"

#include "ccd/rigid2d/shape/predicates.hpp"
#include "ccd/search/input_checks.hpp"

#include <osculate/limits.hpp>

#include <algorithm>
#include <string>

namespace osculate::detail {
namespace {

std::vector<std::uint32_t> without_repeats(const std::vector<Vec2>& vertices) {
  std::vector<std::uint32_t> kept;
  kept.reserve(vertices.size());
  for (std::uint32_t i = 0; i < vertices.size(); ++i) {
    if (kept.empty() || vertices[i] != vertices[kept.back()]) kept.push_back(i);
  }
  if (kept.size() > 1 && vertices[kept.back()] == vertices[0]) kept.pop_back();
  return kept;
}

/// The vertices at which a ring turns, and the winding and convexity that follow from those turns.
struct Turns {
  std::vector<std::uint32_t> corners;
  bool clockwise = false;
  bool convex = false;
};

Turns find_turns(const std::vector<Vec2>& vertices, const std::vector<std::uint32_t>& ring) {
  Turns turns;
  turns.corners.reserve(ring.size());
  std::size_t lefts = 0;
  int reversals = 0;
  const std::uint32_t* spike = nullptr;
  const Vec2* least = nullptr;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 before = vertices[ring[(i == 0 ? ring.size() : i) - 1]];
    const Vec2& here = vertices[ring[i]];
    const Vec2 after = vertices[ring[i + 1 == ring.size() ? 0 : i + 1]];
    const int turn = orientation(before, here, after);
    const bool reverses = precedes(before, here) != precedes(here, after);
    if (turn == 0) {
      if (reverses) spike = &ring[i];
      continue;
    }
    turns.corners.push_back(ring[i]);
    lefts += turn > 0 ? 1 : 0;
    reversals += reverses ? 1 : 0;
    // The lexicographically least vertex is on the convex hull, so its turn gives the winding.
    if (least == nullptr || precedes(here, *least)) {
      least = &here;
      turns.clockwise = turn < 0;
    }
  }
  if (turns.corners.empty()) throw Error("the polygon has no area: all its vertices are collinear");
  if (spike != nullptr)
    throw Error("the polygon is not simple: it doubles back at vertex " + std::to_string(*spike));
  turns.convex = reversals == 2 && (lefts == 0 || lefts == turns.corners.size());
  return turns;
}

}  // namespace

Outline::Outline(const Part& part) {
  if (part.vertices.empty()) throw Error("a shape needs at least one vertex");
  for (const Vec2 vertex : part.vertices) check_number(vertex, "", "a coordinate");
  check_size(part.radius, "", "the radius");
  corners = without_repeats(part.vertices);
  if (part.half_plane) {
    if (corners.size() != 2) throw Error("a half-plane needs exactly two different vertices");
    form = Form::half_plane;
    return;
  }
  if (corners.size() <= 2) {
    form = corners.size() == 1 ? Form::point : Form::segment;
    return;
  }
  form = Form::polygon;
  Turns turns = find_turns(part.vertices, corners);
  corners = std::move(turns.corners);
  reversed = turns.clockwise;
  if (reversed) std::reverse(corners.begin(), corners.end());
  if (turns.convex) return;

  std::vector<Vec2> points;
  points.reserve(corners.size());
  for (const std::uint32_t i : corners) points.push_back(part.vertices[i]);
  try {
    pieces = convex_pieces(points);
  } catch (const NotSimple& fault) {
    const auto [first, second] = std::minmax({side(fault.first).first, side(fault.second).first});
    throw Error("the polygon is not simple: the sides that leave vertices " + std::to_string(first) +
                " and " + std::to_string(second) + " cross or touch");
  }
}

EdgeRun Outline::side(std::size_t i) const {
  if (form != Form::polygon) return {corners.front(), corners.back()};
  const std::uint32_t next = corners[i + 1 == corners.size() ? 0 : i + 1];
  return reversed ? EdgeRun{next, corners[i]} : EdgeRun{corners[i], next};
}

std::uint32_t edge_near(const Part& part, EdgeRun run, Vec2 point) {
  const std::vector<Vec2>& vertices = part.vertices;
  std::uint32_t nearest = run.first;
  for (std::uint32_t i = run.first, next = 0; i != run.stop; i = next) {
    next = i + 1 == vertices.size() ? 0 : i + 1;
    if (vertices[i] == vertices[next]) continue;
    nearest = i;
    if (next == run.stop || dot(point - vertices[next], unit(vertices[next] - vertices[i])) <= 0) break;
  }
  return nearest;
}

}  // namespace osculate::detail
