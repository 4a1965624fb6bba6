// Each piece has one extreme feature along an axis on which they touch. Seen along that axis, the two
// features are convex sets in a plane, and the contact is what they share. Its corners are the vertices of
// each that lie in the other, and the crossings of their edges. All tests are exact.

#include "ccd/rigid3d/classify/manifold.hpp"

#include <algorithm>
#include <set>

namespace osculate::detail::rigid3d {
namespace {

using Kind = space::Feature::Kind;

/// A vertex, an edge or a face of a piece.
struct Site {
  Kind kind;
  std::uint32_t number;

  friend bool operator==(Site, Site) = default;
};

/// The extreme feature of one piece, with its corners in order. The face of a half-space has none.
struct ExtremeFeature {
  Site whole;
  std::vector<std::uint32_t> corners;
  int winding = 1;  ///< For a face: the sign of the turn that its corners make about the axis.

  [[nodiscard]] std::size_t edge_count() const {
    return corners.size() > 2 ? corners.size() : corners.size() / 2;
  }
  [[nodiscard]] std::uint32_t after(std::size_t i) const { return corners[(i + 1) % corners.size()]; }
};

struct Corner {
  std::array<Site, 2> sites;
  Vec3 point;  ///< On the core of one body.
  int body;
};

[[noreturn]] void refuse_unclear() {
  throw Error("the deepest precision left the features of a touch unclear");
}

Site edge_between(const Polytope& piece, std::uint32_t from, std::uint32_t to) {
  const std::span<const Polytope::Link> links = piece.links_of(from);
  const auto link = std::ranges::find(links, to, &Polytope::Link::neighbour);
  if (link == links.end()) refuse_unclear();
  return {Kind::edge, link->edge};
}

space::Feature name_of(const Polytope& piece, Site site) {
  if (site.kind == Kind::vertex) return piece.vertex_feature(site.number);
  return site.kind == Kind::edge ? piece.edge_feature(site.number) : piece.face_feature(site.number);
}

space::Features label_of(Kind a, Kind b) {
  using enum space::Features;
  if (std::max(a, b) == Kind::face)
    return std::array{vertex_face, edge_face, face_face}[static_cast<int>(std::min(a, b))];
  return std::array{vertex_vertex, vertex_edge, edge_edge}[static_cast<int>(a) + static_cast<int>(b)];
}

class ManifoldBuilder {
 public:
  ManifoldBuilder(Snapshot& now, const Axis& axis, Side side)
      : now_(now),
        axis_(axis),
        side_(side),
        pieces_(now.bodies().pieces(axis.pair)),
        extreme_{extreme_feature(0), extreme_feature(1)} {}

  Manifold build(Vec3 normal) {
    find_corners();
    if (corners_.empty()) refuse_unclear();
    turn_faces_along(normal);
    const std::array holders{site_that_holds_all(0), site_that_holds_all(1)};
    Manifold manifold{{},
                      label_of(holders[0].kind, holders[1].kind),
                      {name_of(*pieces_[0], holders[0]), name_of(*pieces_[1], holders[1])}};
    const double clearance = now_.bodies().clearance(axis_.pair).rounded.value;
    for (const Corner& corner : corners_) {
      const double to_middle =
          (clearance + pieces_[corner.body]->radius - pieces_[1 - corner.body]->radius) / 2;
      manifold.contacts.push_back({now_.motion_bounds().origin() +
                                       (corner.point + (corner.body == 0 ? to_middle : -to_middle) * normal),
                                   normal, name_of(*pieces_[0], corner.sites[0]),
                                   name_of(*pieces_[1], corner.sites[1])});
    }
    return manifold;
  }

  std::vector<Location> exact_corners() {
    find_corners();
    std::vector<Location> locations;
    for (const Corner& corner : corners_) {
      const Site own = corner.sites[corner.body];
      if (own.kind == Kind::vertex) {
        locations.push_back(Location::of(corner.body, pieces_[corner.body]->vertices[own.number]));
        continue;
      }
      Location& crossing = locations.emplace_back(Location{.kind = Location::Kind::crossing});
      for (const int body : {0, 1}) {
        const auto [from, to] = pieces_[body]->edges[corner.sites[body].number].ends;
        crossing.edges[body] = {pieces_[body]->vertices[from], pieces_[body]->vertices[to]};
      }
    }
    return locations;
  }

 private:
  /// A point touches a flat polygon on the axes of both its faces. The one to name looks at the other body.
  void turn_faces_along(Vec3 normal) {
    for (Corner& corner : corners_) {
      for (const int body : {0, 1}) {
        Site& site = corner.sites[body];
        if (site.kind != Kind::face || pieces_[body]->dimension != 2) continue;
        const Vec3 own = now_.motion_bounds().to_world(body, pieces_[body]->faces[site.number].normal);
        if (dot(own, body == 0 ? normal : -normal) < -0.5) site.number = 1 - site.number;
      }
    }
  }

  [[nodiscard]] ExtremeFeature extreme_feature(int body) {
    const Polytope& piece = *pieces_[body];
    if (body == axis_.owner && axis_.kind == Axis::Kind::face_vertex) return whole_face(body, axis_.own);
    std::vector<std::uint32_t> level{anchor_of(axis_, pieces_, body)};
    std::set<std::uint32_t> seen{level[0]};
    for (std::size_t i = 0; i < level.size(); ++i) {
      for (const Polytope::Link& link : piece.links_of(level[i])) {
        if (seen.contains(link.neighbour) ||
            now_.sign(support_test(axis_, body, level[i], link.neighbour), side_) != 0)
          continue;
        seen.insert(link.neighbour);
        level.push_back(link.neighbour);
      }
    }
    if (level.size() == 1) return {{Kind::vertex, level[0]}, level};
    const Site edge = edge_between(piece, level[0], level[1]);
    if (level.size() == 2) return {edge, level};
    for (const std::uint32_t face : piece.edges[edge.number].faces) {
      if (std::ranges::all_of(piece.corners_of(face), [&seen](std::uint32_t v) { return seen.contains(v); }))
        return whole_face(body, face);
    }
    refuse_unclear();
  }

  [[nodiscard]] ExtremeFeature whole_face(int body, std::uint32_t face) {
    const std::span<const std::uint32_t> corners = pieces_[body]->corners_of(face);
    // The face is at right angles to the axis, so this product is 1 or -1 but for the small error of each.
    const double cosine = dot(now_.motion_bounds().to_world(body, pieces_[body]->faces[face].normal),
                              now_.normal(axis_, side_));
    return {
        {Kind::face, face}, {corners.begin(), corners.end()}, (cosine > 0) == (axis_.owner == 0) ? 1 : -1};
  }

  [[nodiscard]] int turn(VertexOf p, VertexOf q, VertexOf r) {
    return now_.sign({axis_, Measure::Kind::turn, {p, q, r}}, side_);
  }

  /// Where a vertex of one body lies in the other body's extreme feature, if it does. @pre That is no vertex.
  [[nodiscard]] std::optional<Site> locate(VertexOf v) {
    const int body = 1 - v.body;
    const ExtremeFeature& feature = extreme_[body];
    std::vector<std::size_t> edges_under;
    for (std::size_t i = 0; i < feature.edge_count(); ++i) {
      const int side = feature.winding * turn({body, feature.corners[i]}, {body, feature.after(i)}, v);
      if (side < 0 || (side > 0 && feature.whole.kind == Kind::edge)) return std::nullopt;
      if (side == 0) edges_under.push_back(i);
    }
    if (edges_under.empty()) return feature.whole;
    const std::array ends{feature.corners[edges_under[0]], feature.after(edges_under[0])};
    for (const int k : {0, 1}) {
      const int inward =
          now_.sign({axis_, Measure::Kind::along, {{{body, ends[k]}, {body, ends[1 - k]}, v}}}, side_);
      if (inward < 0) return std::nullopt;
      if (inward == 0) return Site{Kind::vertex, ends[k]};
    }
    return edge_between(*pieces_[body], ends[0], ends[1]);
  }

  [[nodiscard]] Vec3 position(VertexOf v) const {
    return now_.motion_bounds().point(v.body, pieces_[v.body]->vertices[v.vertex]).value;
  }

  void add_vertex(VertexOf v, Site on_other) {
    const Site own{Kind::vertex, v.vertex};
    corners_.push_back({{v.body == 0 ? own : on_other, v.body == 0 ? on_other : own}, position(v), v.body});
  }

  void find_corners() {
    for (const int body : {0, 1}) {
      if (extreme_[body].whole.kind != Kind::vertex) continue;
      const VertexOf only{body, extreme_[body].whole.number};
      const Site other = extreme_[1 - body].whole;
      if (const std::optional<Site> site = other.kind == Kind::vertex ? other : locate(only))
        add_vertex(only, *site);
      return;
    }
    for (const int body : {0, 1}) {
      for (const std::uint32_t vertex : extreme_[body].corners) {
        const std::optional<Site> site = locate({body, vertex});
        // Two vertices that meet are listed once.
        if (site && (body == 0 || site->kind != Kind::vertex)) add_vertex({body, vertex}, *site);
      }
    }
    for (std::size_t i = 0; i < extreme_[0].edge_count(); ++i) {
      for (std::size_t j = 0; j < extreme_[1].edge_count(); ++j)
        add_crossing({0, extreme_[0].corners[i]}, {0, extreme_[0].after(i)}, {1, extreme_[1].corners[j]},
                     {1, extreme_[1].after(j)});
    }
  }

  /// Adds the point at which the insides of the edges pq and rs cross, if they do.
  void add_crossing(VertexOf p, VertexOf q, VertexOf r, VertexOf s) {
    if (turn(p, q, r) * turn(p, q, s) >= 0 || turn(r, s, p) * turn(r, s, q) >= 0) return;
    const Vec3 across = cross(now_.normal(axis_, side_), unit(position(s) - position(r)));
    const double before = std::abs(dot(across, position(p) - position(r)));
    const double beyond = std::abs(dot(across, position(q) - position(r)));
    const double share = before > 0 ? before / (before + beyond) : 0;
    corners_.push_back(
        {{edge_between(*pieces_[0], p.vertex, q.vertex), edge_between(*pieces_[1], r.vertex, s.vertex)},
         position(p) + share * (position(q) - position(p)),
         0});
  }

  /// The smallest feature of a body that holds every corner.
  [[nodiscard]] Site site_that_holds_all(int body) const {
    const Site first = corners_.front().sites[body];
    if (std::ranges::all_of(corners_, [&](const Corner& corner) { return corner.sites[body] == first; }))
      return first;
    const ExtremeFeature& feature = extreme_[body];
    for (std::size_t i = 0; i < feature.edge_count(); ++i) {
      const std::array parts{edge_between(*pieces_[body], feature.corners[i], feature.after(i)),
                             Site{Kind::vertex, feature.corners[i]}, Site{Kind::vertex, feature.after(i)}};
      const auto is_on_edge = [&](const Corner& corner) {
        return std::ranges::find(parts, corner.sites[body]) != parts.end();
      };
      if (std::ranges::all_of(corners_, is_on_edge)) return parts[0];
    }
    return feature.whole;
  }

  Snapshot& now_;
  const Axis& axis_;
  Side side_;
  Pieces pieces_;
  std::array<ExtremeFeature, 2> extreme_;
  std::vector<Corner> corners_;
};

}  // namespace

// Every axis on which the pieces touch gives the same contact, and the first is the simplest. Points and
// segments on one line have only axes without a direction. Along those, each whole piece is extreme and every
// turn is zero.
Manifold manifold_of(Snapshot& now, const PairTouch& touch, Vec3 normal) {
  if (touch.axes.empty() && touch.degenerate.empty()) refuse_unclear();
  return ManifoldBuilder(now, touch.axes.empty() ? touch.degenerate.front() : touch.axes.front(), Side::at)
      .build(normal);
}

std::vector<Location> contact_corners(Snapshot& now, const PairTouch& touch, Side side) {
  const LeadingAxis leading = side == Side::at ? LeadingAxis() : leading_axis_of(now, touch, side);
  if (leading.term.sign != 0) return {};
  if (side == Side::at && !touch.axes.empty())
    return ManifoldBuilder(now, touch.axes.front(), side).exact_corners();
  if (leading.axis == nullptr && touch.degenerate.empty()) refuse_unclear();
  return ManifoldBuilder(now, leading.axis != nullptr ? *leading.axis : touch.degenerate.front(), side)
      .exact_corners();
}

}  // namespace osculate::detail::rigid3d
