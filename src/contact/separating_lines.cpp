#include "contact/separating_lines.hpp"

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

/// Which parts have `holds(piece, vertex)` at all their vertices. A half-plane never does.
template <class Holds>
std::vector<bool> parts_where(const Model& model, Holds holds) {
  std::vector<bool> parts(model.parts.size(), true);
  for (const Piece& piece : model.pieces) {
    parts[piece.part] =
        parts[piece.part] && piece.form != Form::half_plane &&
        std::ranges::all_of(model.faces_of(piece), [&](const Face& face) { return holds(piece, face.from); });
  }
  return parts;
}

}  // namespace

SeparatingLines::SeparatingLines(Scene& scene, First sought)
    : scene_(scene),
      may_touch_(sought == First::penetration && scene.allowed_depth().is_zero()),
      line_cost_(least_line_cost + 2 * (scene.model(0).faces.size() + scene.model(1).faces.size())),
      next_try_(scene.budget().spent() + line_cost_) {}

void SeparatingLines::try_faces(std::array<std::uint32_t, 2> faces, Interval rest) {
  const bool slides = valid_until_.size() < std::numeric_limits<Marks>::digits && rest.lo < rest.hi &&
                      scene_.passage(rest).angle_error() < most_relative_turn;
  if (!slides) {
    next_try_ = 2 * scene_.budget().spent();
    return;
  }
  const bool added = try_line({Probe::Kind::height, 0, faces[0], faces[1]}, rest) ||
                     try_line({Probe::Kind::height, 1, faces[1], faces[0]}, rest);
  if (added || ++failures_ == tries_in_a_row) {
    failures_ = 0;
    next_try_ = scene_.budget().spent() + line_cost_;
  }
}

bool SeparatingLines::try_line(Probe probe, Interval rest) {
  scene_.budget().spend(2);
  const PiecePair pair = scene_.pieces(probe);
  const Form form = scene_.piece(pair, probe.owner).form;
  const Piece& other = scene_.piece(pair, 1 - probe.owner);
  if (form == Form::point || form == Form::half_plane || other.form == Form::half_plane) return false;
  probe.vertex =
      scene_.lowest_under(probe.owner, probe.face, other, scene_.passage({rest.lo, rest.lo})).first;
  // A line is worth its cost only if the other piece moves along it.
  const Passage passage = scene_.passage(rest);
  const Interval height = scene_.estimate(probe, passage);
  if (!(16 * radius(height) < passage.travel(probe.owner, scene_.vertex(probe)))) return false;
  if (may_touch_ && strict_sign(height) == 0 && scene_.gap(probe).function()->is_zero())
    return try_line_in_contact(probe, rest.hi);
  return try_line_with_room(probe, rest);
}

// The line runs through the middle of the room between the face and the vertex. With a slop that room is the
// depth that is still allowed. `along` leaves room for the rounding of these sums.
bool SeparatingLines::try_line_with_room(Probe probe, Interval rest) {
  const auto room_until = [&](double t) { return scene_.estimate(probe, scene_.passage({rest.lo, t})).lo; };
  const double wanted = room_until(rest.lo) / 1024;
  if (!(wanted > 0)) return false;
  // A body that sinks slowly gets a line for as long as it keeps some of its room.
  if (!(room_until(rest.hi) > wanted)) {
    Interval until = rest;
    for (int i = 0; i < bisections; ++i)
      (room_until(middle(until)) > wanted ? until.lo : until.hi) = middle(until);
    scene_.budget().spend(bisections);
    if (until.lo == rest.lo) return false;
    rest.hi = until.lo;
  }
  const Passage passage = scene_.passage(rest);
  const int owner = probe.owner;
  const Vec2 normal = scene_.face(probe).normal();
  const double level = dot(normal, scene_.face(probe).from) +
                       scene_.piece(scene_.pieces(probe), owner).radius + room_until(rest.hi) / 2;
  const double depth = scene_.allowed_depth().nearest();
  // Two points or segments may be allowed less than that depth.
  const bool thin_is_special = depth > 0 && scene_.model(0).has_thin_piece && scene_.model(1).has_thin_piece;
  Sides sides;
  sides[owner] = parts_where(scene_.model(owner), [&](const Piece& piece, Vec2 vertex) {
    return !(thin_is_special && piece.is_thin()) && dot(normal, vertex) + piece.radius <= level;
  });
  sides[1 - owner] = parts_where(scene_.model(1 - owner), [&](const Piece& piece, Vec2 vertex) {
    return passage.along(owner, normal, vertex).lo - (piece.radius + scene_.separation() - depth) > level;
  });
  add(sides, rest.hi);
  return true;
}

// The vertex is at the clearance from the face's line at all times. So is a parallel line through it that is
// fixed in its body, and each body is tested exactly against its own line.
bool SeparatingLines::try_line_in_contact(Probe probe, double until) {
  const std::optional<Arrow> direction = direction_in_other(probe);
  if (!direction) return false;
  const int owner = probe.owner;
  const PiecePair pair = scene_.pieces(probe);
  const Face& face = scene_.face(probe);
  const Vec2 anchor = scene_.vertex(probe);
  Sides sides;
  sides[owner] = parts_where(scene_.model(owner), [&](const Piece& piece, Vec2 vertex) {
    return piece.radius <= scene_.piece(pair, owner).radius && orientation(face.from, face.to, vertex) >= 0;
  });
  sides[1 - owner] = parts_where(scene_.model(1 - owner), [&](const Piece& piece, Vec2 vertex) {
    return piece.radius <= scene_.piece(pair, 1 - owner).radius &&
           cross_sign(*direction, {anchor, vertex}) <= 0;
  });
  // A point or a segment can penetrate a body at a seam or a joint, where it only touches each part. That is
  // ruled out only if the whole of that body is solid and on its own side.
  std::array<bool, 2> wholly_solid_and_clear{};
  for (const int body : {0, 1}) {
    wholly_solid_and_clear[body] = std::ranges::none_of(scene_.model(body).pieces, [&](const Piece& piece) {
      return piece.has_no_interior() || !sides[body][piece.part];
    });
  }
  for (const int body : {0, 1}) {
    for (const Piece& piece : scene_.model(body).pieces) {
      if (piece.has_no_interior() && !wholly_solid_and_clear[1 - body]) sides[body][piece.part] = false;
    }
  }
  add(sides, until);
  return true;
}

std::optional<Arrow> SeparatingLines::direction_in_other(Probe probe) {
  const Motion& a = scene_.body(0).motion;
  const Motion& b = scene_.body(1).motion;
  if (a.angle == b.angle && a.angular_velocity == b.angular_velocity) return scene_.face(probe).arrow();
  // Otherwise a neighbour of the vertex must keep the same height.
  const Model& model = scene_.model(1 - probe.owner);
  const Piece& piece = model.pieces[model.faces[probe.vertex].piece];
  for (const std::uint32_t neighbour : {piece.next(probe.vertex), piece.previous(probe.vertex)}) {
    if (neighbour == probe.vertex ||
        !scene_.gap({probe.kind, probe.owner, probe.face, neighbour}).function()->is_zero()) {
      continue;
    }
    const Arrow edge{scene_.vertex(probe), model.faces[neighbour].from};
    // The two are parallel, so this is within rounding of 1 or -1.
    const double cosine = dot(scene_.passage({0, 0}).direction(probe.owner, unit(edge.to - edge.from)),
                              scene_.face(probe).tangent);
    return cosine > 0 ? edge : Arrow{edge.to, edge.from};
  }
  return std::nullopt;
}

void SeparatingLines::add(const Sides& sides, double until) {
  scene_.budget().spend(line_cost_ / 4);
  for (const int body : {0, 1}) {
    const Model& model = scene_.model(body);
    marks_[body].resize(model.nodes.size());
    for (const std::uint32_t root : model.outline_roots) mark(body, root, sides[body]);
    if (scene_.allowed_depth().is_zero()) continue;
    for (const std::uint32_t root : model.seam_roots) mark(body, root, sides[body]);
  }
  valid_until_.push_back(until);
}

/// Marks the nodes from `node` down for the line that is being added, and returns whether `node` was.
bool SeparatingLines::mark(int body, std::uint32_t node, const std::vector<bool>& parts) {
  const Model& model = scene_.model(body);
  const Node& here = model.nodes[node];
  bool marked = false;
  if (here.leaf) {
    marked = parts[model.pieces[model.faces[here.item].piece].part];
  } else {
    marked = mark(body, here.item, parts);
    marked = mark(body, here.item + 1, parts) && marked;
  }
  if (marked) marks_[body][node] |= Marks{1} << valid_until_.size();
  return marked;
}

}  // namespace osculate::detail
