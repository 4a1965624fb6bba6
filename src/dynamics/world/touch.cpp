#include "dynamics/world/touch.hpp"

#include "ccd/rigid2d/query/partial_queries.hpp"
#include "ccd/rigid2d/shape/shape_data.hpp"

namespace osculate::world::detail {
namespace {

using osculate::detail::ConvexPieces;
using osculate::detail::Face;
using osculate::detail::Form;
using osculate::detail::Piece;
using osculate::detail::ShapeData;

/// A body now.
struct Side {
  Side(const Actor& body, double t)
      : actor(body),
        model(ShapeData::of(body.shape).model()),
        frame(body.path.pose(t)),
        twist(body.path.twist(t)) {}

  [[nodiscard]] Vec2 arm(Vec2 vertex) const { return vertex - actor.mass.centre; }
  [[nodiscard]] Vec2 to_world(Vec2 vertex) const { return frame.position + rotated(arm(vertex), frame.turn); }
  [[nodiscard]] Vec2 to_arm(Vec2 point) const { return unrotated(point - frame.position, frame.turn); }
  [[nodiscard]] Vec2 velocity(Vec2 point) const { return twist.at(point - frame.position); }

  const Actor& actor;
  const ConvexPieces& model;
  Frame frame;
  Twist twist;
};

/// A direction along which two pieces may be apart: the normal of a face, or the line between two corners.
struct Axis {
  int owner;
  bool at_corner;
  std::uint32_t face;    ///< Or corner; counted within the piece.
  std::uint32_t lowest;  ///< The other's vertex.
  Vec2 normal;           ///< Out of the owner.
  double gap;
};

class PiecePair {
 public:
  PiecePair(const std::array<Side, 2>& sides, PointKey key, double limit)
      : sides_(sides),
        key_(key),
        limit_(limit),
        depths_(sides[0].actor, sides[1].actor),
        pieces_{&sides[0].model.pieces[key.piece_a], &sides[1].model.pieces[key.piece_b]},
        radius_(pieces_[0]->radius + pieces_[1]->radius + depths_.skin) {
    for (const int k : {0, 1}) {
      vertices_[k].reserve(pieces_[k]->count);
      for (const Face& face : sides[k].model.faces_of(*pieces_[k]))
        vertices_[k].push_back(sides[k].to_world(face.from));
    }
    axes_.reserve(vertices_[0].size() + vertices_[1].size() + 1);
  }

  void find(std::vector<TouchPoint>& points) {
    if (!add_faces(0) || !add_faces(1)) return;
    add_corners();
    const Axis* axis = widest_ <= limit_ ? choose() : nullptr;
    if (axis == nullptr) return;
    const std::vector<Vec2>& others = vertices_[1 - axis->owner];
    if (!axis->at_corner) return clip(*axis, points);
    emit(*axis, others[axis->lowest], 0, points);
  }

 private:
  [[nodiscard]] const Face& face_of(int side, std::uint32_t i) const {
    return sides_[side].model.faces[pieces_[side]->first + i];
  }

  void add(int owner, bool at_corner, std::uint32_t face, Vec2 normal) {
    Axis axis{owner, at_corner, face, 0, normal, never};
    const std::vector<Vec2>& others = vertices_[1 - owner];
    for (std::uint32_t i = 0; i < others.size(); ++i) {
      const double gap = dot(normal, others[i] - vertices_[owner][face]) - radius_;
      if (gap < axis.gap) std::tie(axis.gap, axis.lowest) = std::pair(gap, i);
    }
    widest_ = std::max(widest_, axis.gap);
    if (!at_corner && !sides_[owner].actor.open[pieces_[owner]->first + face]) return;
    axes_.push_back(axis);
    widest_open_ = std::max(widest_open_, axis.gap);
  }

  /// False once the pieces are known to be too far apart.
  bool add_faces(int owner) {
    if (pieces_[owner]->form == Form::point || pieces_[1 - owner]->form == Form::half_plane) return true;
    for (std::uint32_t i = 0; i < pieces_[owner]->count && widest_ <= limit_; ++i)
      add(owner, false, i, rotated(face_of(owner, i).normal(), sides_[owner].frame.turn));
    return widest_ <= limit_;
  }

  /// Rounded corners have normals between those of their faces.
  void add_corners() {
    if (radius_ == 0 || pieces_[0]->form == Form::half_plane || pieces_[1]->form == Form::half_plane) return;
    Vec2 nearest{never, 0};
    std::uint32_t corner = 0;
    for (std::uint32_t i = 0; i < vertices_[0].size(); ++i) {
      for (const Vec2 other : vertices_[1]) {
        const Vec2 way = other - vertices_[0][i];
        if (dot(way, way) < dot(nearest, nearest)) std::tie(nearest, corner) = std::pair(way, i);
      }
    }
    // Each must be the furthest of its piece that way, or else a face is nearer.
    const auto is_beyond = [&](Vec2 own) { return dot(nearest, own - vertices_[0][corner]) > 0; };
    const auto is_before = [&](Vec2 other) {
      return dot(nearest, other - vertices_[0][corner]) < dot(nearest, nearest);
    };
    if (std::ranges::none_of(vertices_[0], is_beyond) && std::ranges::none_of(vertices_[1], is_before))
      add(0, true, corner, unit(nearest));
  }

  /// The pieces stay out of each other if any one axis keeps them apart. Of those that do now, this is the
  /// one that will do it best in a moment. So a body that slides over a seam is not caught by the next tile's
  /// side.
  [[nodiscard]] const Axis* choose() const {
    const double speed = length(sides_[1].twist.velocity - sides_[0].twist.velocity) +
                         sides_[0].actor.speed({{}, sides_[0].twist.spin}) +
                         sides_[1].actor.speed({{}, sides_[1].twist.spin});
    const double moment = (4 * std::max(widest_, 0.0) + 8 * depths_.bound) / (speed + 1e3 * depths_.creep());
    // Once they are deep in each other, only the shortest way out will do.
    const double least =
        widest_open_ < -depths_.margin() ? std::max(widest_open_, -depths_.bound) : -1.5 * depths_.margin();
    const Axis* best = nullptr;
    double best_gap = -never;
    for (const Axis& axis : axes_) {
      if (axis.gap < least) continue;
      const Vec2 vertex = vertices_[1 - axis.owner][axis.lowest];
      const double gap = axis.gap + moment * dot(axis.normal, sides_[1 - axis.owner].velocity(vertex) -
                                                                  sides_[axis.owner].velocity(vertex));
      if (gap > best_gap + 1e-4 * depths_.bound) std::tie(best, best_gap) = std::pair(&axis, gap);
    }
    return best;
  }

  /// The part of the other's flatter edge at its lowest vertex that lies over the face.
  void clip(const Axis& axis, std::vector<TouchPoint>& points) const {
    const std::vector<Vec2>& others = vertices_[1 - axis.owner];
    const std::size_t count = others.size();
    const Vec2 lowest = others[axis.lowest];
    const Vec2 after = others[(axis.lowest + 1) % count];
    const Vec2 before = others[(axis.lowest + count - 1) % count];
    const Vec2 next =
        dot(axis.normal, unit(after - lowest)) < dot(axis.normal, unit(before - lowest)) ? after : before;

    const bool endless = pieces_[axis.owner]->form == Form::half_plane;
    const double first = endless ? -never : 0;
    const double last = endless ? never : face_of(axis.owner, axis.face).length;
    const double from = cross(axis.normal, lowest - vertices_[axis.owner][axis.face]);
    const double to = cross(axis.normal, next - vertices_[axis.owner][axis.face]);
    const double low = std::clamp(from, first, last);
    const double high = std::clamp(to, first, last);
    if (std::abs(high - low) <= depths_.bound) {
      // A vertex beside the face counts if it may be over it within the step.
      if (std::abs(from - low) <= limit_ + depths_.bound) emit(axis, lowest, 0, points);
      return;
    }
    const auto at = [&](double along) { return lowest + (along - from) / (to - from) * (next - lowest); };
    // In the same order whichever body owns the face.
    const bool forwards = (low < high) == (axis.owner == 0);
    emit(axis, at(forwards ? low : high), 0, points);
    emit(axis, at(forwards ? high : low), 1, points);
  }

  void emit(const Axis& axis, Vec2 vertex, std::uint32_t end, std::vector<TouchPoint>& points) const {
    const Side& own = sides_[axis.owner];
    TouchPoint point{key_,
                     axis.owner == 1,
                     axis.at_corner,
                     unrotated(axis.normal, own.frame.turn),
                     own.arm(face_of(axis.owner, axis.face).from),
                     sides_[1 - axis.owner].to_arm(vertex),
                     pieces_[axis.owner]->radius + depths_.skin,
                     pieces_[1 - axis.owner]->radius};
    point.key.end = end;
    point.now = point.place(sides_[0].frame, sides_[1].frame);
    point.closing =
        dot(point.now.normal, sides_[0].velocity(point.now.point) - sides_[1].velocity(point.now.point));
    if (point.now.gap <= limit_) points.push_back(point);
  }

  const std::array<Side, 2>& sides_;
  PointKey key_;
  double limit_;
  Depths depths_;
  std::array<const Piece*, 2> pieces_;
  double radius_;
  std::array<std::vector<Vec2>, 2> vertices_;  ///< In the world.
  std::vector<Axis> axes_;                     ///< Without faces that lie inside their body.
  double widest_ = -never;                     ///< With them.
  double widest_open_ = -never;
};

}  // namespace

Placed TouchPoint::place(const Frame& a, const Frame& b) const {
  const Frame& owner = owned_by_b ? b : a;
  const Frame& guest = owned_by_b ? a : b;
  const Vec2 arm = rotated(other, guest.turn);
  const Vec2 way = (guest.position - owner.position) + (arm - rotated(own, owner.turn));
  const Vec2 out = at_corner ? unit(way) : rotated(normal, owner.turn);
  const double gap = dot(out, way) - own_radius - other_radius;
  return {guest.position + arm - (other_radius + gap / 2) * out, owned_by_b ? -out : out, gap};
}

void find_points(const Cast& cast, std::uint32_t a, std::uint32_t b, double limit,
                 std::vector<TouchPoint>& points) {
  const Actor& first = cast.actors[a];
  const Actor& second = cast.actors[b];
  const double reach = limit + Depths(first, second).skin;
  if (!first.endless && !second.endless &&
      length(second.path.pose(cast.now).position - first.path.pose(cast.now).position) >
          first.reach + second.reach + reach)
    return;
  const std::array sides{Side(first, cast.now), Side(second, cast.now)};
  if (sides[0].model.pieces.size() * sides[1].model.pieces.size() == 1)
    return PiecePair(sides, {a, b, 0, 0, 0}, limit).find(points);

  const Body body_a{first.shape, first.path.from(cast.now)};
  const Body body_b{second.shape, second.path.from(cast.now)};
  const std::size_t before = points.size();
  osculate::detail::for_each_near_piece_pair(body_a, body_b, {0, 0}, reach, [&](auto pair) {
    PiecePair(sides, {a, b, pair[0], pair[1], 0}, limit).find(points);
  });
  std::sort(points.begin() + static_cast<std::ptrdiff_t>(before), points.end(),
            [](const TouchPoint& x, const TouchPoint& y) { return x.key < y.key; });
}

}  // namespace osculate::world::detail
