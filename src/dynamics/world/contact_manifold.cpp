#include "dynamics/world/contact_manifold.hpp"

#include "ccd/rigid2d/query/partial_queries.hpp"

namespace osculate::world::detail {
namespace {

using osculate::detail::Form;

/// Finds the contact points of two convex pieces. A separating-axis test chooses the reference face, and the
/// incident edge is clipped to that face.
class ManifoldSearch : AxisSearch {
 public:
  ManifoldSearch(const PosedBody& a, const PosedBody& b, ContactKey key, double limit)
      : AxisSearch(a, b, {key.piece_a, key.piece_b}, limit), key_(key) {}

  SeparatingAxis find(std::vector<ManifoldPoint>& points) const {
    const SeparatingAxis* axis = widest_.gap <= limit_ ? choose() : nullptr;
    if (axis == nullptr) return widest_;
    axis->at_corner ? emit(*axis, vertices_[1 - axis->owner][axis->lowest], 0, points) : clip(*axis, points);
    return *axis;
  }

 private:
  /// The pieces stay out of each other if any one axis separates them. Of the axes that do so now, this
  /// chooses the one with the widest gap a moment later. That avoids ghost collisions: a body that slides
  /// over a seam is not caught by the side of the next tile.
  [[nodiscard]] const SeparatingAxis* choose() const {
    if (axes_.size() == 1) return axes_.data();
    const double speed = length(sides_[1]->twist.velocity - sides_[0]->twist.velocity) +
                         sides_[0]->body.speed({{}, sides_[0]->twist.spin}) +
                         sides_[1]->body.speed({{}, sides_[1]->twist.spin});
    const double moment = (4 * std::max(widest_.gap, 0.0) + 8 * tolerances_.max_depth) /
                          (speed + 1e3 * tolerances_.creep_speed());
    // Once the pieces are deep in each other, only the axis of least penetration is allowed.
    const double least =
        widest_exposed_ < -tolerances_.margin() ? widest_exposed_ : -1.5 * tolerances_.margin();
    const SeparatingAxis* best = nullptr;
    double best_gap = -never;
    for (const SeparatingAxis& axis : axes_) {
      if (axis.gap < least) continue;
      const Vec2 vertex = vertices_[1 - axis.owner][axis.lowest];
      const double gap = axis.gap + moment * dot(axis.normal, sides_[1 - axis.owner]->velocity(vertex) -
                                                                  sides_[axis.owner]->velocity(vertex));
      if (gap > best_gap + 1e-4 * tolerances_.max_depth) std::tie(best, best_gap) = std::pair(&axis, gap);
    }
    return best;
  }

  /// Clips the incident edge to the reference face, and emits the ends of what is left. The incident edge is
  /// the flatter of the two at the other piece's lowest vertex.
  void clip(const SeparatingAxis& axis, std::vector<ManifoldPoint>& points) const {
    const Vertices& others = vertices_[1 - axis.owner];
    const auto count = static_cast<std::uint32_t>(others.size());
    const Vec2 lowest = others[axis.lowest];
    const bool unbounded = pieces_[axis.owner]->form == Form::half_plane;
    const Vec2 after = others[axis.lowest + 1 == count ? 0 : axis.lowest + 1];
    const std::uint32_t previous = (axis.lowest == 0 ? count : axis.lowest) - 1;
    const Vec2 before = others[previous];
    const auto slope = [&](Vec2 end, std::uint32_t face) {
      return dot(axis.normal, end - lowest) / face_of(1 - axis.owner, face).length;
    };
    const Vec2 next = count < 3 || slope(after, axis.lowest) < slope(before, previous) ? after : before;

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
    const PosedBody& own = *sides_[axis.owner];
    ManifoldPoint point{key_,
                        axis.owner == 1,
                        axis.at_corner,
                        unrotated(axis.normal, own.frame.rotation),
                        own.arm(face_of(axis.owner, axis.face).from),
                        sides_[1 - axis.owner]->to_arm(vertex),
                        pieces_[axis.owner]->radius + tolerances_.skin,
                        pieces_[1 - axis.owner]->radius};
    point.key.end = end;
    point.now = point.place(sides_[0]->frame, sides_[1]->frame);
    point.closing =
        dot(point.now.normal, sides_[0]->velocity(point.now.point) - sides_[1]->velocity(point.now.point));
    if (point.now.gap <= limit_) points.push_back(point);
  }

  ContactKey key_;
};

}  // namespace

std::optional<SeparatingAxis> find_manifold_points(const PosedBody& a, const PosedBody& b, double limit,
                                                   std::vector<ManifoldPoint>& points) {
  const double reach = limit + PairTolerances(a.body, b.body).skin;
  const Vec2 way = b.frame.position - a.frame.position;
  const double radii = a.body.bounding_radius + b.body.bounding_radius + reach;
  if (!a.body.unbounded && !b.body.unbounded && dot(way, way) > radii * radii) return std::nullopt;
  if (a.body.pieces.empty() && b.body.pieces.empty())
    return ManifoldSearch(a, b, {a.id, b.id, 0, 0, 0}, limit).find(points);

  const std::size_t before = points.size();
  osculate::detail::for_each_near_piece_pair(a.held(), b.held(), {0, 0}, reach, [&](auto pair) {
    ManifoldSearch(a, b, {a.id, b.id, pair[0], pair[1], 0}, limit).find(points);
  });
  std::sort(points.begin() + static_cast<std::ptrdiff_t>(before), points.end(),
            [](const ManifoldPoint& x, const ManifoldPoint& y) { return x.key < y.key; });
  return std::nullopt;
}

}  // namespace osculate::world::detail
