#include "ccd/rigid2d/candidates/separating_lines.hpp"

#include "ccd/rigid2d/motion/kinematics.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>
#include <limits>

namespace osculate::detail {
namespace {

// When lines are tried affects only the cost.
constexpr std::size_t least_line_cost = 1000;
constexpr int tries_in_a_row = 32;
constexpr int bisections = 24;
constexpr double most_relative_turn = 0x1p-10;

/// For each part, whether `holds(piece, vertex)` is true at all its vertices. It is false for a half-plane.
template <class Holds>
std::vector<bool> parts_where(const ConvexPieces& shape, Holds holds) {
  std::vector<bool> parts(shape.parts.size(), true);
  for (const Piece& piece : shape.pieces) {
    parts[piece.part] =
        parts[piece.part] && piece.form != Form::half_plane &&
        std::ranges::all_of(shape.faces_of(piece), [&](const Face& face) { return holds(piece, face.from); });
  }
  return parts;
}

}  // namespace

SeparatingLines::SeparatingLines(BodyPair& bodies, First sought)
    : bodies_(bodies),
      may_touch_(sought == First::penetration && bodies.allowed_depth().is_zero()),
      line_cost_(least_line_cost + 2 * (bodies.shape(0).faces.size() + bodies.shape(1).faces.size())),
      next_try_(bodies.budget().spent() + line_cost_) {}

void SeparatingLines::try_faces(std::array<std::uint32_t, 2> faces, Interval rest) {
  const bool slides = valid_until_.size() < std::numeric_limits<Marks>::digits && rest.lo < rest.hi &&
                      bodies_.motion_bounds(rest).angle_error() < most_relative_turn;
  if (!slides) {
    next_try_ = 2 * bodies_.budget().spent();
    return;
  }
  const bool added = try_line({FeaturePair::Kind::height, 0, faces[0], faces[1]}, rest) ||
                     try_line({FeaturePair::Kind::height, 1, faces[1], faces[0]}, rest);
  if (added || ++failures_ == tries_in_a_row) {
    failures_ = 0;
    next_try_ = bodies_.budget().spent() + line_cost_;
  }
}

bool SeparatingLines::try_line(FeaturePair feature_pair, Interval rest) {
  bodies_.budget().spend(2);
  const PiecePair pair = bodies_.pieces(feature_pair);
  const Form form = bodies_.piece(pair, feature_pair.owner).form;
  const Piece& other = bodies_.piece(pair, 1 - feature_pair.owner);
  if (form == Form::point || form == Form::half_plane || other.form == Form::half_plane) return false;
  feature_pair.vertex = bodies_
                            .lowest_under(feature_pair.owner, feature_pair.face, other,
                                          bodies_.motion_bounds({rest.lo, rest.lo}))
                            .first;
  // A line is worth its cost only if the other piece moves along it.
  const MotionBounds motion_bounds = bodies_.motion_bounds(rest);
  const Interval height = bodies_.estimate(feature_pair, motion_bounds);
  if (!(16 * radius(height) < motion_bounds.travel(feature_pair.owner, bodies_.vertex(feature_pair))))
    return false;
  if (may_touch_ && strict_sign(height) == 0 && bodies_.gap(feature_pair).function()->is_zero())
    return try_line_in_contact(feature_pair, rest.hi);
  return try_line_with_room(feature_pair, rest);
}

// The line runs through the middle of the gap between the face and the vertex. With a slop, that gap is the
// depth that is still allowed. `MotionBounds::along` leaves room for the rounding of these sums.
bool SeparatingLines::try_line_with_room(FeaturePair feature_pair, Interval rest) {
  const auto room_until = [&](double t) {
    return bodies_.estimate(feature_pair, bodies_.motion_bounds({rest.lo, t})).lo;
  };
  const double wanted = room_until(rest.lo) / 1024;
  if (!(wanted > 0)) return false;
  // If the body sinks slowly, the line holds only while some of the gap is left. Bisection finds how long
  // that is.
  if (!(room_until(rest.hi) > wanted)) {
    Interval until = rest;
    for (int i = 0; i < bisections; ++i)
      (room_until(middle(until)) > wanted ? until.lo : until.hi) = middle(until);
    bodies_.budget().spend(bisections);
    if (until.lo == rest.lo) return false;
    rest.hi = until.lo;
  }
  const MotionBounds motion_bounds = bodies_.motion_bounds(rest);
  const int owner = feature_pair.owner;
  const Vec2 normal = bodies_.face(feature_pair).normal();
  const double level = dot(normal, bodies_.face(feature_pair).from) +
                       bodies_.piece(bodies_.pieces(feature_pair), owner).radius + room_until(rest.hi) / 2;
  const double depth = bodies_.allowed_depth().nearest();
  // Two thin pieces may be allowed less than that depth, so the line does not cover them.
  const bool thin_is_special =
      depth > 0 && bodies_.shape(0).has_thin_piece && bodies_.shape(1).has_thin_piece;
  Sides sides;
  sides[owner] = parts_where(bodies_.shape(owner), [&](const Piece& piece, Vec2 vertex) {
    return !(thin_is_special && piece.is_thin()) && dot(normal, vertex) + piece.radius <= level;
  });
  sides[1 - owner] = parts_where(bodies_.shape(1 - owner), [&](const Piece& piece, Vec2 vertex) {
    return motion_bounds.along(owner, normal, vertex).lo - (piece.radius + bodies_.separation() - depth) >
           level;
  });
  add(sides, rest.hi);
  return true;
}

// The vertex is at the clearance from the face's line at all times. So is the parallel line through the
// vertex that is fixed in its body. Each body is then tested exactly against its own line.
bool SeparatingLines::try_line_in_contact(FeaturePair feature_pair, double until) {
  const std::optional<Arrow> direction = direction_in_other(feature_pair);
  if (!direction) return false;
  const int owner = feature_pair.owner;
  const PiecePair pair = bodies_.pieces(feature_pair);
  const Face& face = bodies_.face(feature_pair);
  const Vec2 anchor = bodies_.vertex(feature_pair);
  Sides sides;
  sides[owner] = parts_where(bodies_.shape(owner), [&](const Piece& piece, Vec2 vertex) {
    return piece.radius <= bodies_.piece(pair, owner).radius && orientation(face.from, face.to, vertex) >= 0;
  });
  sides[1 - owner] = parts_where(bodies_.shape(1 - owner), [&](const Piece& piece, Vec2 vertex) {
    return piece.radius <= bodies_.piece(pair, 1 - owner).radius &&
           cross_sign(*direction, {anchor, vertex}) <= 0;
  });
  // A point or a segment can penetrate a body at a seam or a joint, where it only touches each part. That is
  // ruled out only if the whole of that body is solid and on its own side.
  std::array<bool, 2> wholly_solid_and_clear{};
  for (const int body : {0, 1}) {
    wholly_solid_and_clear[body] = std::ranges::none_of(bodies_.shape(body).pieces, [&](const Piece& piece) {
      return piece.has_no_interior() || !sides[body][piece.part];
    });
  }
  for (const int body : {0, 1}) {
    for (const Piece& piece : bodies_.shape(body).pieces) {
      if (piece.has_no_interior() && !wholly_solid_and_clear[1 - body]) sides[body][piece.part] = false;
    }
  }
  add(sides, until);
  return true;
}

std::optional<Arrow> SeparatingLines::direction_in_other(FeaturePair feature_pair) {
  if (have_equal_angles(bodies_.body(0).motion, bodies_.body(1).motion))
    return bodies_.face(feature_pair).arrow();
  // Otherwise the direction is known only if an edge at the vertex also stays at zero height.
  const ConvexPieces& shape = bodies_.shape(1 - feature_pair.owner);
  const Piece& piece = shape.pieces[shape.faces[feature_pair.vertex].piece];
  for (const std::uint32_t neighbour :
       {piece.next(feature_pair.vertex), piece.previous(feature_pair.vertex)}) {
    if (neighbour == feature_pair.vertex ||
        !bodies_.gap({feature_pair.kind, feature_pair.owner, feature_pair.face, neighbour})
             .function()
             ->is_zero()) {
      continue;
    }
    const Arrow edge{bodies_.vertex(feature_pair), shape.faces[neighbour].from};
    // The edge and the face are parallel, so this is within rounding of 1 or -1.
    const double cosine =
        dot(bodies_.motion_bounds({0, 0}).direction(feature_pair.owner, unit(edge.to - edge.from)),
            bodies_.face(feature_pair).tangent);
    return cosine > 0 ? edge : Arrow{edge.to, edge.from};
  }
  return std::nullopt;
}

void SeparatingLines::add(const Sides& sides, double until) {
  bodies_.budget().spend(line_cost_ / 4);
  for (const int body : {0, 1}) {
    const ConvexPieces& shape = bodies_.shape(body);
    marks_[body].resize(shape.nodes.size());
    for (const std::uint32_t root : shape.outline_roots) mark(body, root, sides[body]);
    if (bodies_.allowed_depth().is_zero()) continue;
    for (const std::uint32_t root : shape.seam_roots) mark(body, root, sides[body]);
  }
  valid_until_.push_back(until);
}

/// Marks the nodes from `node` down for the line that is being added. Returns whether `node` itself was
/// marked.
bool SeparatingLines::mark(int body, std::uint32_t node, const std::vector<bool>& parts) {
  const ConvexPieces& shape = bodies_.shape(body);
  const Node& here = shape.nodes[node];
  bool marked = false;
  if (here.leaf) {
    marked = parts[shape.pieces[shape.faces[here.item].piece].part];
  } else {
    marked = mark(body, here.item, parts);
    marked = mark(body, here.item + 1, parts) && marked;
  }
  if (marked) marks_[body][node] |= Marks{1} << valid_until_.size();
  return marked;
}

}  // namespace osculate::detail
