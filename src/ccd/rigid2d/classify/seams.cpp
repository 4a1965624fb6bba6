#include "ccd/rigid2d/classify/seams.hpp"

#include "numeric/rounding.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace osculate::detail {
namespace {

/// The directions that a rounded piece fills around a vertex on one of its flat sides. Only flat sides can
/// meet a neighbour without leaving room. At an end of such a side, only the quarter turn under the side
/// counts.
std::optional<Wedge> wedge_under_flat_side(Snapshot& now, FeaturePair height, Side side) {
  if (now.sign(height, side) != 0) return std::nullopt;
  const Face& face = now.bodies().face(height);
  const bool is_endless = now.bodies().shape(height.owner).pieces[face.piece].form == Form::half_plane;
  const int past_start = is_endless ? 1 : now.sign(height.as(FeaturePair::Kind::past_start), side);
  const int before_end = is_endless ? 1 : now.sign(height.as(FeaturePair::Kind::before_end), side);
  if (past_start < 0 || before_end < 0) return std::nullopt;
  const Arrow inward{perpendicular(face.from), perpendicular(face.to)};
  return Wedge{before_end > 0 ? face.arrow() : inward, past_start > 0 ? reversed(face.arrow()) : inward};
}

/// The directions that a solid piece fills around a vertex of the other body, if the vertex is on its
/// boundary on the given side of the instant. `site` is where the vertex touches the piece at the instant
/// itself.
std::optional<Wedge> wedge_around(Snapshot& now, int solid, BoundarySite site, std::uint32_t vertex,
                                  Side side) {
  const ConvexPieces& shape = now.bodies().shape(solid);
  const Piece& piece = shape.pieces[shape.faces[site.face].piece];
  const FeaturePair leaving{FeaturePair::Kind::height, solid, site.face, vertex};
  // The inside of a segment is on both its faces.
  const bool has_one_face = site.inside && piece.form != Form::segment;
  const FeaturePair arriving{FeaturePair::Kind::height, solid,
                             has_one_face ? site.face : piece.previous(site.face), vertex};
  if (now.bodies().clearance(now.bodies().pieces(leaving)).sign > 0) {
    if (piece.form == Form::point) return std::nullopt;
    const std::optional<Wedge> wedge = wedge_under_flat_side(now, leaving, side);
    return wedge ? wedge : wedge_under_flat_side(now, arriving, side);
  }
  const int over_leaving = now.sign(leaving, side);
  const int over_arriving = now.sign(arriving, side);
  if (std::max(over_leaving, over_arriving) != 0) return std::nullopt;
  if (over_leaving == over_arriving) return wedge_at(shape, site);
  return wedge_at(shape, {(over_leaving == 0 ? leaving : arriving).face, true});
}

/// Whether a point, or an end of a segment, is inside the union of the solid pieces that touch it. Their
/// wedges cover all directions if, where each wedge ends, another continues.
bool surround_vertex(Snapshot& now, std::span<const PairTouch* const> touches, int solid, Side side) {
  std::map<std::uint32_t, std::vector<Wedge>> wedges_at;
  for (const PairTouch* touch : touches) {
    for (const ContactLocation& location : locations_of(now, *touch, Side::at)) {
      const auto [vertex, inside] = location.site[1 - solid];
      const std::optional<Wedge> wedge =
          inside ? std::nullopt : wedge_around(now, solid, location.site[solid], vertex, side);
      if (wedge) wedges_at[vertex].push_back(*wedge);
    }
  }
  return std::ranges::any_of(wedges_at, [&now](const auto& entry) {
    const std::vector<Wedge>& wedges = entry.second;
    return std::ranges::all_of(wedges, [&](const Wedge& wedge) {
      now.bodies().budget().spend(wedges.size() / 8);
      return std::ranges::any_of(wedges, [&](const Wedge& next) { return next.holds_just_past(wedge.end); });
    });
  });
}

/// Whether a segment is inside a seam. It is if it lies along two opposite faces, and each two of those three
/// share a stretch.
bool surround_segment(Snapshot& now, std::span<const PairTouch* const> touches, int solid, Side side) {
  struct Wall {
    Arrow edge;
    bool endless;
  };
  std::array<std::vector<Wall>, 2> walls;  // One list for each side of the segment.
  for (const PairTouch* touch : touches) {
    const bool endless = now.bodies().piece(touch->pair, solid).form == Form::half_plane;
    for (const Axis& axis : touch->axes) {
      const auto some_end = [&](FeaturePair::Kind kind, auto test) {
        return std::ranges::any_of(axis.zeros,
                                   [&](FeaturePair p) { return test(now.sign(p.as(kind), side)); });
      };
      const auto positive = [](int sign) { return sign > 0; };
      if (!axis.is_face() || axis.zeros.front().owner != solid || axis.zeros.size() != 2 ||
          some_end(FeaturePair::Kind::height, [](int sign) { return sign != 0; }) ||
          !(endless || (some_end(FeaturePair::Kind::past_start, positive) &&
                        some_end(FeaturePair::Kind::before_end, positive)))) {
        continue;
      }
      const Arrow edge = now.bodies().face(axis.zeros.front()).arrow();
      walls[walls[0].empty() || dot_sign(walls[0][0].edge, edge) > 0 ? 0 : 1].push_back({edge, endless});
    }
  }
  return std::ranges::any_of(walls[0], [&](const Wall& one) {
    now.bodies().budget().spend(walls[1].size() / 8);
    return std::ranges::any_of(walls[1], [&](const Wall& other) {
      return one.endless || other.endless ||
             (dot_sign(one.edge, {one.edge.from, other.edge.from}) > 0 &&
              dot_sign(one.edge, {other.edge.to, one.edge.to}) > 0);
    });
  });
}

/// What a piece of the other body has in common with the line of a segment that it touches.
struct Footprint {
  /// The footprint's ends, in the other body's frame. Lexicographic order is an order along any line.
  std::array<std::pair<double, double>, 2> ends;
  int side = 0;  ///< The side of the line that the piece takes up next to the segment's inside, or 0.
  bool is_solid = false;
};

Footprint footprint_between(Vec2 p, Vec2 q, int side, bool is_solid) {
  const std::pair one{p.x, p.y};
  const std::pair other{q.x, q.y};
  return {{std::min(one, other), std::max(one, other)}, side, is_solid};
}

/// The footprint of a solid piece that shares a stretch with the segment `line`.
std::optional<Footprint> footprint_of_face(Snapshot& now, const PairTouch& touch, int solid, const Face& line,
                                           Side side) {
  for (const Axis& axis : touch.axes) {
    if (!axis.is_face() || axis.zeros.front().owner != solid || axis.zeros.size() != 2 ||
        now.sign(axis.zeros[0], side) != 0 || now.sign(axis.zeros[1], side) != 0) {
      continue;
    }
    const Face& face = now.bodies().face(axis.zeros.front());
    // The two are parallel, so the cosine is within rounding of 1 or -1. A solid lies behind its faces.
    const int behind = dot(now.motion_bounds().direction(solid, line.tangent), face.tangent) > 0 ? -1 : 1;
    if (now.bodies().piece(touch.pair, solid).form != Form::half_plane)
      return footprint_between(face.from, face.to, behind, true);
    return footprint_between({-infinity, -infinity}, {infinity, infinity}, behind, true);
  }
  return std::nullopt;
}

/// The footprint of any piece. It is `nullopt` if the piece touches only an end of the segment, or is a point
/// or rounded.
std::optional<Footprint> footprint_of(Snapshot& now, const PairTouch& touch, int other, Side side) {
  const BodyPair& bodies = now.bodies();
  const Piece& piece = bodies.piece(touch.pair, other);
  if (piece.form == Form::point || piece.radius > 0) return std::nullopt;
  const std::vector<Face>& faces = bodies.shape(other).faces;
  const std::uint32_t line = bodies.piece(touch.pair, 1 - other).first;
  const bool is_solid = piece.form != Form::segment;
  const std::vector<ContactLocation> locations = locations_of(now, touch, side);
  if (locations.size() > 1) {
    if (is_solid) return footprint_of_face(now, touch, other, bodies.shape(1 - other).faces[line], side);
    return footprint_between(faces[piece.first].from, faces[piece.first].to, 0, false);
  }
  if (locations.empty() || !locations[0].site[1 - other].inside) return std::nullopt;
  const std::uint32_t vertex = locations[0].site[other].face;
  return footprint_between(faces[vertex].from, faces[vertex].from,
                           now.sign({FeaturePair::Kind::height, 1 - other, line, piece.next(vertex)}, side),
                           is_solid);
}

/// A segment is crossed where a segment of the other body leaves it on one side, and another piece on the
/// other side. The two must meet, or be joined by pieces that run along the segment. Two solids that meet
/// only at a corner do not cross it, since they leave a way between them for a point too.
bool is_crossed_at_joint(Snapshot& now, std::span<const PairTouch* const> touches, int other, Side side) {
  std::vector<Footprint> footprints;
  for (const PairTouch* touch : touches) {
    if (const std::optional<Footprint> footprint = footprint_of(now, *touch, other, side))
      footprints.push_back(*footprint);
  }
  std::ranges::sort(footprints, {}, &Footprint::ends);
  // Goes through the runs of footprints that are joined, and notes which sides each run takes up.
  for (auto next = footprints.begin(); next != footprints.end();) {
    std::array<bool, 2> is_taken{};
    bool has_arm = false;
    for (auto end = next->ends[1]; next != footprints.end() && next->ends[0] <= end; ++next) {
      end = std::max(end, next->ends[1]);
      if (next->side == 0) continue;
      is_taken[next->side > 0 ? 1 : 0] = true;
      has_arm = has_arm || !next->is_solid;
    }
    if (has_arm && is_taken[0] && is_taken[1]) return true;
  }
  return false;
}

/// Whether the face `arm` of body 1 points strictly between two faces of body 0, going anticlockwise from
/// `first` to `second`. All three are segments that start at one point.
bool points_between(Snapshot& now, std::uint32_t first, std::uint32_t second, std::uint32_t arm, Side side) {
  const std::vector<Face>& faces = now.bodies().shape(0).faces;
  const ConvexPieces& other = now.bodies().shape(1);
  const std::uint32_t tip = other.pieces[other.faces[arm].piece].next(arm);
  const bool past_first = now.sign({FeaturePair::Kind::height, 0, first, tip}, side) < 0;
  const bool before_second = now.sign({FeaturePair::Kind::height, 0, second, tip}, side) > 0;
  return cross_sign(faces[first].arrow(), faces[second].arrow()) >= 0 ? past_first && before_second
                                                                      : past_first || before_second;
}

/// Whether two chains of segments cross where their joints meet. They do if their segments alternate around
/// that point.
bool cross_joint_on_joint(Snapshot& now, std::span<const PairTouch* const> touches, Side side) {
  const BodyPair& bodies = now.bodies();
  std::map<std::pair<double, double>, std::array<std::set<std::uint32_t>, 2>> arms_at;
  for (const PairTouch* touch : touches) {
    for (const ContactLocation& location : locations_of(now, *touch, side)) {
      if (location.site[0].inside || location.site[1].inside) continue;
      const Vec2 joint = bodies.shape(0).faces[location.site[0].face].from;
      for (const int body : {0, 1}) arms_at[{joint.x, joint.y}][body].insert(location.site[body].face);
    }
  }
  return std::ranges::any_of(arms_at, [&](const auto& joint) {
    const std::array<std::set<std::uint32_t>, 2>& arms = joint.second;
    const auto has_arm_between = [&](std::uint32_t first, std::uint32_t second) {
      bodies.budget().spend(arms[1].size());
      return std::ranges::any_of(
          arms[1], [&](std::uint32_t arm) { return points_between(now, first, second, arm, side); });
    };
    return std::ranges::any_of(arms[0], [&](std::uint32_t one) {
      return std::ranges::any_of(arms[0], [&](std::uint32_t next) {
        return one < next && has_arm_between(one, next) && has_arm_between(next, one);
      });
    });
  });
}

}  // namespace

bool is_inside_seam(Snapshot& now, std::span<const PairTouch> touches, Side side) {
  const BodyPair& bodies = now.bodies();
  if (touches.size() < 2 || bodies.separation() > 0) return false;
  // For each point or segment with no radius, collect the pieces that touch it.
  std::map<std::pair<int, std::uint32_t>, std::vector<const PairTouch*>> around_thin;
  std::vector<const PairTouch*> of_two_segments;
  for (const PairTouch& touch : touches) {
    for (const int thin : {0, 1}) {
      const Piece& piece = bodies.piece(touch.pair, thin);
      const Piece& other = bodies.piece(touch.pair, 1 - thin);
      const bool at_surface =
          bodies.allowed_depth().is_zero() ||
          (other.is_thin() && bodies.clearance(touch.pair).sign == 0 && other.radius == 0);
      if (piece.has_no_interior() && at_surface &&
          sign_on(leading_axis_of(now, touch, side).term, side) == 0) {
        around_thin[{thin, touch.pair[thin]}].push_back(&touch);
        if (thin == 0 && piece.form == Form::segment && other.form == Form::segment && other.radius == 0)
          of_two_segments.push_back(&touch);
      }
    }
  }
  if (of_two_segments.size() >= 4 && cross_joint_on_joint(now, of_two_segments, side)) return true;
  return std::ranges::any_of(around_thin, [&](const auto& group) {
    const auto [thin, piece] = group.first;
    const int other = 1 - thin;
    const bool is_segment = bodies.shape(thin).pieces[piece].form == Form::segment;
    std::vector<const PairTouch*> solids = group.second;
    const bool has_thin_neighbour = std::erase_if(solids, [&](const PairTouch* touch) {
                                      return bodies.piece(touch->pair, other).has_no_interior();
                                    }) > 0;
    if (is_segment && has_thin_neighbour && group.second.size() > 1 &&
        is_crossed_at_joint(now, group.second, other, side))
      return true;
    return solids.size() > 1 && (surround_vertex(now, solids, other, side) ||
                                 (is_segment && surround_segment(now, solids, other, side)));
  });
}

}  // namespace osculate::detail
