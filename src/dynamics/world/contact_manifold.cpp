#include "dynamics/world/contact_manifold.hpp"

#include "ccd/rigid2d/query/partial_queries.hpp"
#include "ccd/rigid2d/shape/shape_data.hpp"

namespace osculate::world::detail {
namespace {

using osculate::detail::ConvexPieces;
using osculate::detail::Face;
using osculate::detail::Form;
using osculate::detail::Piece;
using osculate::detail::ShapeData;

/// A body with its pose and velocities at one time.
struct PosedBody {
  PosedBody(const WorldBody& given, double t)
      : body(given),
        model(ShapeData::of(given.shape).convex_pieces()),
        frame(given.path.pose(t)),
        twist(given.path.twist(t)) {}

  [[nodiscard]] Vec2 arm(Vec2 vertex) const { return vertex - body.mass.centre; }
  [[nodiscard]] Vec2 to_world(Vec2 vertex) const {
    return frame.position + rotated(arm(vertex), frame.rotation);
  }
  [[nodiscard]] Vec2 to_arm(Vec2 point) const { return unrotated(point - frame.position, frame.rotation); }
  [[nodiscard]] Vec2 velocity(Vec2 point) const { return twist.at(point - frame.position); }

  const WorldBody& body;
  const ConvexPieces& model;
  Frame frame;
  Twist twist;
};

/// A candidate separating axis of two convex pieces: the normal of a face, or the line between two corners.
struct SeparatingAxis {
  int owner;  ///< Which of the two pieces has the face or the corner.
  bool at_corner;
  std::uint32_t face;    ///< The face or the corner, counted within its piece.
  std::uint32_t lowest;  ///< The vertex of the other piece that is lowest along the normal.
  Vec2 normal;           ///< It points out of the owner.
  double gap;
};

/// Finds the contact points of two convex pieces. A separating-axis test chooses the reference face, and the
/// incident edge is clipped to that face.
class PiecePair {
 public:
  PiecePair(const std::array<PosedBody, 2>& sides, ContactKey key, double limit)
      : sides_(sides),
        key_(key),
        limit_(limit),
        tolerances_(sides[0].body, sides[1].body),
        pieces_{&sides[0].model.pieces[key.piece_a], &sides[1].model.pieces[key.piece_b]},
        radius_(pieces_[0]->radius + pieces_[1]->radius + tolerances_.skin) {
    for (const int k : {0, 1}) {
      vertices_[k].reserve(pieces_[k]->count);
      for (const Face& face : sides[k].model.faces_of(*pieces_[k]))
        vertices_[k].push_back(sides[k].to_world(face.from));
    }
    axes_.reserve(vertices_[0].size() + vertices_[1].size() + 1);
  }

  void find(std::vector<ManifoldPoint>& points) {
    if (!add_faces(0) || !add_faces(1)) return;
    add_corners();
    const SeparatingAxis* axis = widest_ <= limit_ ? choose() : nullptr;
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
    SeparatingAxis axis{owner, at_corner, face, 0, normal, never};
    const std::vector<Vec2>& others = vertices_[1 - owner];
    for (std::uint32_t i = 0; i < others.size(); ++i) {
      const double gap = dot(normal, others[i] - vertices_[owner][face]) - radius_;
      if (gap < axis.gap) std::tie(axis.gap, axis.lowest) = std::pair(gap, i);
    }
    widest_ = std::max(widest_, axis.gap);
    if (!at_corner && !sides_[owner].body.exposed[pieces_[owner]->first + face]) return;
    axes_.push_back(axis);
    widest_exposed_ = std::max(widest_exposed_, axis.gap);
  }

  /// Adds an axis for each face of one piece. Returns false once the pieces are known to be too far apart.
  bool add_faces(int owner) {
    if (pieces_[owner]->form == Form::point || pieces_[1 - owner]->form == Form::half_plane) return true;
    for (std::uint32_t i = 0; i < pieces_[owner]->count && widest_ <= limit_; ++i)
      add(owner, false, i, rotated(face_of(owner, i).normal(), sides_[owner].frame.rotation));
    return widest_ <= limit_;
  }

  /// Adds the axis between the two nearest corners. Only rounded corners need it, since their normals lie
  /// between those of the faces.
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
    // Each corner must be the furthest point of its piece towards the other. Otherwise a face is nearer.
    const auto is_beyond = [&](Vec2 own) { return dot(nearest, own - vertices_[0][corner]) > 0; };
    const auto is_before = [&](Vec2 other) {
      return dot(nearest, other - vertices_[0][corner]) < dot(nearest, nearest);
    };
    if (std::ranges::none_of(vertices_[0], is_beyond) && std::ranges::none_of(vertices_[1], is_before))
      add(0, true, corner, unit(nearest));
  }

  /// The pieces stay out of each other if any one axis separates them. Of the axes that do so now, this
  /// chooses the one with the widest gap a moment later. That avoids ghost collisions: a body that slides
  /// over a seam is not caught by the side of the next tile.
  [[nodiscard]] const SeparatingAxis* choose() const {
    const double speed = length(sides_[1].twist.velocity - sides_[0].twist.velocity) +
                         sides_[0].body.speed({{}, sides_[0].twist.spin}) +
                         sides_[1].body.speed({{}, sides_[1].twist.spin});
    const double moment =
        (4 * std::max(widest_, 0.0) + 8 * tolerances_.max_depth) / (speed + 1e3 * tolerances_.creep_speed());
    // Once the pieces are deep in each other, only the axis of least penetration is allowed.
    const double least = widest_exposed_ < -tolerances_.margin()
                             ? std::max(widest_exposed_, -tolerances_.max_depth)
                             : -1.5 * tolerances_.margin();
    const SeparatingAxis* best = nullptr;
    double best_gap = -never;
    for (const SeparatingAxis& axis : axes_) {
      if (axis.gap < least) continue;
      const Vec2 vertex = vertices_[1 - axis.owner][axis.lowest];
      const double gap = axis.gap + moment * dot(axis.normal, sides_[1 - axis.owner].velocity(vertex) -
                                                                  sides_[axis.owner].velocity(vertex));
      if (gap > best_gap + 1e-4 * tolerances_.max_depth) std::tie(best, best_gap) = std::pair(&axis, gap);
    }
    return best;
  }

  /// Clips the incident edge to the reference face, and emits the ends of what is left. The incident edge is
  /// the flatter of the two at the other piece's lowest vertex.
  void clip(const SeparatingAxis& axis, std::vector<ManifoldPoint>& points) const {
    const std::vector<Vec2>& others = vertices_[1 - axis.owner];
    const std::size_t count = others.size();
    const Vec2 lowest = others[axis.lowest];
    const Vec2 after = others[(axis.lowest + 1) % count];
    const Vec2 before = others[(axis.lowest + count - 1) % count];
    const Vec2 next =
        dot(axis.normal, unit(after - lowest)) < dot(axis.normal, unit(before - lowest)) ? after : before;

    const bool unbounded = pieces_[axis.owner]->form == Form::half_plane;
    const double first = unbounded ? -never : 0;
    const double last = unbounded ? never : face_of(axis.owner, axis.face).length;
    const double from = cross(axis.normal, lowest - vertices_[axis.owner][axis.face]);
    const double to = cross(axis.normal, next - vertices_[axis.owner][axis.face]);
    const double low = std::clamp(from, first, last);
    const double high = std::clamp(to, first, last);
    if (std::abs(high - low) <= tolerances_.max_depth) {
      // A vertex beside the face counts if it may be over it within the step.
      if (std::abs(from - low) <= limit_ + tolerances_.max_depth) emit(axis, lowest, 0, points);
      return;
    }
    const auto at = [&](double along) { return lowest + (along - from) / (to - from) * (next - lowest); };
    // The ends come in the same order whichever body owns the face, so that their keys last.
    const bool forwards = (low < high) == (axis.owner == 0);
    emit(axis, at(forwards ? low : high), 0, points);
    emit(axis, at(forwards ? high : low), 1, points);
  }

  void emit(const SeparatingAxis& axis, Vec2 vertex, std::uint32_t end,
            std::vector<ManifoldPoint>& points) const {
    const PosedBody& own = sides_[axis.owner];
    ManifoldPoint point{key_,
                        axis.owner == 1,
                        axis.at_corner,
                        unrotated(axis.normal, own.frame.rotation),
                        own.arm(face_of(axis.owner, axis.face).from),
                        sides_[1 - axis.owner].to_arm(vertex),
                        pieces_[axis.owner]->radius + tolerances_.skin,
                        pieces_[1 - axis.owner]->radius};
    point.key.end = end;
    point.now = point.place(sides_[0].frame, sides_[1].frame);
    point.closing =
        dot(point.now.normal, sides_[0].velocity(point.now.point) - sides_[1].velocity(point.now.point));
    if (point.now.gap <= limit_) points.push_back(point);
  }

  const std::array<PosedBody, 2>& sides_;
  ContactKey key_;
  double limit_;
  PairTolerances tolerances_;
  std::array<const Piece*, 2> pieces_;
  double radius_;
  std::array<std::vector<Vec2>, 2> vertices_;  ///< In the world.
  std::vector<SeparatingAxis> axes_;           ///< It leaves out faces that lie inside their body.
  double widest_ = -never;          ///< The widest gap along any axis, including those of hidden faces.
  double widest_exposed_ = -never;  ///< The widest gap in `axes_`.
};

}  // namespace

ContactGeometry ManifoldPoint::place(const Frame& a, const Frame& b) const {
  const Frame& owner = owned_by_b ? b : a;
  const Frame& guest = owned_by_b ? a : b;
  const Vec2 arm = rotated(other, guest.rotation);
  const Vec2 way = (guest.position - owner.position) + (arm - rotated(own, owner.rotation));
  const Vec2 out = at_corner ? unit(way) : rotated(normal, owner.rotation);
  const double gap = dot(out, way) - own_radius - other_radius;
  return {guest.position + arm - (other_radius + gap / 2) * out, owned_by_b ? -out : out, gap};
}

void find_manifold_points(const WorldState& state, std::uint32_t a, std::uint32_t b, double limit,
                          std::vector<ManifoldPoint>& points) {
  const WorldBody& first = state.bodies[a];
  const WorldBody& second = state.bodies[b];
  const double reach = limit + PairTolerances(first, second).skin;
  if (!first.unbounded && !second.unbounded &&
      length(second.path.pose(state.now).position - first.path.pose(state.now).position) >
          first.bounding_radius + second.bounding_radius + reach)
    return;
  const std::array sides{PosedBody(first, state.now), PosedBody(second, state.now)};
  if (sides[0].model.pieces.size() * sides[1].model.pieces.size() == 1)
    return PiecePair(sides, {a, b, 0, 0, 0}, limit).find(points);

  const Body body_a{first.shape, first.path.from(state.now)};
  const Body body_b{second.shape, second.path.from(state.now)};
  const std::size_t before = points.size();
  osculate::detail::for_each_near_piece_pair(body_a, body_b, {0, 0}, reach, [&](auto pair) {
    PiecePair(sides, {a, b, pair[0], pair[1], 0}, limit).find(points);
  });
  std::sort(points.begin() + static_cast<std::ptrdiff_t>(before), points.end(),
            [](const ManifoldPoint& x, const ManifoldPoint& y) { return x.key < y.key; });
}

}  // namespace osculate::world::detail
