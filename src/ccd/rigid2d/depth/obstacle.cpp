#include "ccd/rigid2d/depth/obstacle.hpp"

#include "ccd/rigid2d/gap/proximity.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

constexpr AxisBox whole_plane{{-infinity, -infinity}, {infinity, infinity}};

AxisBox box_around(Arrow segment, double room) {
  return {{std::min(segment.from.x, segment.to.x) - room, std::min(segment.from.y, segment.to.y) - room},
          {std::max(segment.from.x, segment.to.x) + room, std::max(segment.from.y, segment.to.y) + room}};
}

/// The translation that brings a vertex of body 1 onto a vertex of body 0.
Vec2 vertex_difference(const BodyPair& bodies, const MotionBounds& motion_bounds, FeaturePair corners) {
  return bodies.face(corners).from - motion_bounds.position(0, bodies.vertex(corners));
}

}  // namespace

// A length that is computed from one point and one normal, times a length within the scene, errs by less than
// twice the error of `motion_bounds`. Doubling that again leaves room for the few operations that follow.
Obstacle::Obstacle(const BodyPair& bodies, const MotionBounds& motion_bounds, PiecePair pair)
    : pair_(pair),
      radius_(bodies.piece(pair, 0).radius + bodies.piece(pair, 1).radius + bodies.separation()),
      error_(4 * motion_bounds.slack()),
      angle_error_(motion_bounds.angle_error()),
      box_{whole_plane.hi, whole_plane.lo} {
  std::vector<FeaturePair> corners;
  for (const int owner : {0, 1}) add_edges(bodies, motion_bounds, owner, corners);
  if (borders_.empty())
    corners.push_back(
        {FeaturePair::Kind::corners, 0, bodies.piece(pair, 0).first, bodies.piece(pair, 1).first});
  if (radius_ == 0) return;
  std::ranges::sort(corners, {}, key_of);
  const auto same = [](FeaturePair x, FeaturePair y) { return key_of(x) == key_of(y); };
  corners.erase(std::unique(corners.begin(), corners.end(), same), corners.end());
  for (const FeaturePair feature_pair : corners) {
    Border circle;
    circle.feature_pair = feature_pair;
    circle.from = circle.to = vertex_difference(bodies, motion_bounds, feature_pair);
    add(circle);
  }
}

/// Each face gives an edge, with the vertex that is lowest under it. If doubles cannot tell which vertex that
/// is, each candidate gives an edge, and the wrong ones lie just inside the obstacle.
void Obstacle::add_edges(const BodyPair& bodies, const MotionBounds& motion_bounds, int owner,
                         std::vector<FeaturePair>& corners) {
  const Piece& own = bodies.piece(pair_, owner);
  const Piece& other = bodies.piece(pair_, 1 - owner);
  if (own.form == Form::point || other.form == Form::half_plane) return;
  for (std::uint32_t face = own.first; face < own.first + own.count; ++face) {
    const Vec2 normal = bodies.shape(owner).faces[face].normal();
    for_each_vertex(other, bodies.lowest_under(owner, face, other, motion_bounds), [&](std::uint32_t vertex) {
      bodies.budget().spend(1);
      const auto corners_at = [&](std::uint32_t end) {
        return FeaturePair{FeaturePair::Kind::corners, 0, owner == 0 ? end : vertex,
                           owner == 0 ? vertex : end};
      };
      Border edge;
      edge.feature_pair = {FeaturePair::Kind::height, owner, face, vertex};
      edge.from = vertex_difference(bodies, motion_bounds, corners_at(face));
      edge.to = vertex_difference(bodies, motion_bounds, corners_at(own.next(face)));
      edge.normal = owner == 0 ? normal : -motion_bounds.direction(0, normal);
      edge.endless = own.form == Form::half_plane;
      add(edge);
      if (!edge.endless && radius_ > 0)
        corners.insert(corners.end(), {corners_at(face), corners_at(own.next(face))});
    });
  }
}

void Obstacle::add(Border border) {
  border.pair = pair_;
  border.radius = radius_;
  const Arrow ends = border.ends();
  if (border.endless) {
    border.distance = {std::abs(dot(border.normal, ends.from)), infinity};
    border.box = whole_plane;
  } else if (border.is_circle()) {
    border.distance = {std::abs(length(border.from) - radius_), length(border.from) + radius_};
    border.box = box_around(ends, radius_ + error_);
  } else {
    border.distance = {distance_to(ends, {}), std::max(length(ends.from), length(ends.to))};
    border.box = box_around(ends, error_);
  }
  border.distance = {border.distance.lo - error_, border.distance.hi + error_};
  farthest_ = std::max(farthest_, border.distance.hi);
  box_ = {{std::min(box_.lo.x, border.box.lo.x), std::min(box_.lo.y, border.box.lo.y)},
          {std::max(box_.hi.x, border.box.hi.x), std::max(box_.hi.y, border.box.hi.y)}};
  borders_.push_back(border);
}

// A point is inside if it is behind every edge of the unrounded obstacle, or nearer to one edge than the
// radius.
bool Obstacle::covers(RoughMove move, BudgetMeter& budget) const {
  const Vec2 point = move.middle;
  if (!box_.meets({point, point})) return false;
  budget.spend(1 + borders_.size() / 16);
  const double total_error = move.error + error_ + 2 * angle_error_ * taxicab(point);
  const auto height = [point](const Border& edge) { return dot(edge.normal, point - edge.from); };
  if (borders_.front().endless) return height(borders_.front()) < radius_ - total_error;
  double highest = borders_.front().is_circle() ? 0 : -infinity;
  for (const Border& border : borders_) {
    if (!border.is_circle()) highest = std::max(highest, height(border));
  }
  if (highest < -total_error) return true;
  return highest < radius_ - total_error && std::ranges::any_of(borders_, [&](const Border& border) {
           return distance_to({border.from, border.to}, point) < radius_ - total_error;
         });
}

}  // namespace osculate::detail
