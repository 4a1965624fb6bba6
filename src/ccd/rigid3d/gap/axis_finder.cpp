#include "ccd/rigid3d/gap/axis_finder.hpp"

#include <algorithm>

namespace osculate::detail::rigid3d {
namespace {

template <class Value>
void sort_and_drop_repeats(std::vector<Value>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace

AxisFinder::AxisFinder(BodyPair& bodies, PiecePair pair, const MotionBounds& motion_bounds, Clearance level,
                       Wanted wanted)
    : bodies_(bodies),
      pair_(pair),
      pieces_(bodies.pieces(pair)),
      motion_bounds_(motion_bounds),
      at_middle_(bodies.motion_bounds({middle(motion_bounds.span()), middle(motion_bounds.span())})),
      level_(std::move(level)),
      wanted_(wanted) {}

// Two points that are within reach of each other are also within reach along the separating direction. So
// each is in a thin cap of its piece, and its feature has a vertex there. Against a half-space only the
// lowest vertex counts.
std::vector<Axis> AxisFinder::find(const Separation& separation, double reach, bool with_vertex_axes) {
  const bool has_half_space = pieces_[0]->half_space || pieces_[1]->half_space;
  const double depth = has_half_space ? 0 : std::max(0.0, above(reach - separation.gap().lo));
  const std::array features{features_of(0, separation.cap(0, depth)),
                            features_of(1, separation.cap(1, depth))};
  for (const int owner : {0, 1}) {
    const Features& own = features[owner];
    const Features& other = features[1 - owner];
    for (const std::uint32_t face : own.faces) {
      for (const Bounded& vertex : other.vertices)
        add({pair_, Axis::Kind::face_vertex, owner, face, vertex.number});
    }
    add_near(Axis::Kind::edge_edge, owner, own.edges, other.edges, reach);
    if (!with_vertex_axes) continue;
    add_near(Axis::Kind::edge_vertex, owner, own.edges, other.vertices, reach);
    if (owner == 0) add_near(Axis::Kind::vertex_vertex, owner, own.vertices, other.vertices, reach);
  }
  sort_and_drop_repeats(found_);
  return std::exchange(found_, {});
}

AxisFinder::Features AxisFinder::features_of(int body, const std::vector<std::uint32_t>& cap) const {
  const Polytope& piece = *pieces_[body];
  Features features;
  if (piece.half_space) features.faces.push_back(0);
  const double travel = travel_of(piece, body, motion_bounds_);
  const auto bounded = [&](std::uint32_t number, std::uint32_t from, std::uint32_t to) {
    const VectorModel start = at_middle_.point(body, piece.vertices[from]);
    const VectorModel end = at_middle_.point(body, piece.vertices[to]);
    return Bounded{number, 0.5 * (start.value + end.value),
                   length(end.value - start.value) / 2 + 2 * (start.error + end.error) + travel};
  };
  std::vector<std::uint32_t> edges;
  for (const std::uint32_t vertex : cap) {
    features.vertices.push_back(bounded(vertex, vertex, vertex));
    for (const Polytope::Link& link : piece.links_of(vertex)) edges.push_back(link.edge);
  }
  bodies_.budget().spend(edges.size());
  sort_and_drop_repeats(edges);
  for (const std::uint32_t number : edges) {
    const Polytope::Edge& edge = piece.edges[number];
    features.edges.push_back(bounded(number, edge.ends[0], edge.ends[1]));
    if (piece.dimension > 1)
      features.faces.insert(features.faces.end(), edge.faces.begin(), edge.faces.end());
  }
  sort_and_drop_repeats(features.faces);
  return features;
}

void AxisFinder::add_near(Axis::Kind kind, int owner, std::span<const Bounded> own,
                          std::span<const Bounded> other, double reach) {
  for (const Bounded& x : own) {
    bodies_.budget().spend(other.size() / 16);
    for (const Bounded& y : other) {
      if (!(length(y.centre - x.centre) > inflated(x.radius + y.radius + reach)))
        add({pair_, kind, owner, x.number, y.number});
    }
  }
}

void AxisFinder::add(const Axis& axis) {
  if (may_matter(axis) && !(axis.kind == Axis::Kind::edge_edge && add_equal_faces(axis)))
    found_.push_back(axis);
}

// If an edge stays parallel to a face beside the other edge, their cross product is that face's normal. Faces
// that lie flat on each other have many such pairs of edges, and the face's own gap is the simpler function.
bool AxisFinder::add_equal_faces(const Axis& edges) {
  bool found = false;
  for (const int body : {0, 1}) {
    if (pieces_[body]->dimension < 2) continue;
    const bool is_owner = body == edges.owner;
    const std::array<std::uint32_t, 2> ends =
        pieces_[1 - body]->edges[is_owner ? edges.other : edges.own].ends;
    for (const std::uint32_t face : pieces_[body]->edges[is_owner ? edges.own : edges.other].faces) {
      const Axis of_face{pair_, Axis::Kind::face_vertex, body, face, ends[0]};
      if (!is_always_zero(support_test(of_face, 1 - body, ends[0], ends[1]))) continue;
      add(of_face);
      found = true;
    }
    if (found) break;
  }
  return found;
}

bool AxisFinder::is_always_zero(const Measure& measure) const {
  return strict_sign(estimate(measure, pieces_, at_middle_, level_.rounded)) == 0 &&
         bodies_.function(measure).f->is_zero();
}

Interval AxisFinder::range(const Measure& measure) const {
  bodies_.budget().spend(2);
  return estimate(measure, pieces_, motion_bounds_, level_.rounded);
}

bool AxisFinder::may_matter(const Axis& axis) const {
  return may_have_wanted_gap(axis) &&
         all_support_tests(axis, pieces_, [this](const Measure& test) { return !(range(test).hi < 0); });
}

bool AxisFinder::may_have_wanted_gap(const Axis& axis) const {
  const int level_sign = level_.exact.sign();
  const bool is_squared = axis.kind != Axis::Kind::face_vertex && (level_sign != 0 || !axis.is_planar());
  // The proved sign of the axis's gap less the level, or 0.
  int sign = strict_sign(range({axis, Measure::Kind::gap}));
  if (is_squared && level_sign < 0) sign = axis.is_planar() ? -sign : 1;
  if (is_squared && axis.is_planar()) {
    // The square says nothing where the gap and the level may have opposite signs.
    const int height_sign = strict_sign(range({axis, Measure::Kind::height}));
    if (height_sign == -level_sign) {
      sign = -level_sign;
    } else if (height_sign == 0 && sign == level_sign) {
      return wanted_ == Wanted::at_least_level;
    }
  }
  return sign == 0 || (sign > 0 && wanted_ == Wanted::at_least_level);
}

}  // namespace osculate::detail::rigid3d
