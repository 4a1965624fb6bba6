#include "ccd/rigid2d/gap/closest_points.hpp"

namespace osculate::detail {
namespace {

/// The points x with `dot(normal, x - point) <= 0`.
struct CoreSide {
  Vec2 point;
  Vec2 normal;

  [[nodiscard]] double height_of(Vec2 x) const { return dot(normal, x - point); }
};

/// Of the half-planes whose intersection is a core, the one that `x` is furthest outside.
CoreSide side_facing(const ConvexPieces& shape, const Piece& piece, Vec2 x) {
  const std::span<const Face> faces = shape.faces_of(piece);
  CoreSide furthest{faces[0].from, faces[0].normal()};
  const auto consider = [&](const CoreSide& side) {
    if (side.height_of(x) > furthest.height_of(x)) furthest = side;
  };
  for (const Face& face : faces) {
    consider({face.from, face.normal()});
    if (piece.form == Form::segment) consider({face.to, face.tangent});
  }
  return furthest;
}

/// One step of Sutherland and Hodgman's clipping.
std::vector<Vec2> clipped_by(const CoreSide& side, const std::vector<Vec2>& polygon) {
  std::vector<Vec2> kept;
  Vec2 from = polygon.back();
  for (const Vec2 to : polygon) {
    const double before = side.height_of(from);
    const double after = side.height_of(to);
    if ((before > 0) != (after > 0)) kept.push_back(from + before / (before - after) * (to - from));
    if (after <= 0) kept.push_back(to);
    from = to;
  }
  return kept;
}

/// A point of two cores that meet, in the world. It is a cutting-plane method: the core with fewer vertices
/// is clipped by a side of the other that its middle is outside, until there is none.
Vec2 shared_point(const BodyPair& bodies, PiecePair pair, const MotionBounds& motion_bounds) {
  constexpr int most_cuts = 200;
  const auto rank = [&](int body) {
    const Piece& piece = bodies.piece(pair, body);
    return std::pair(piece.form == Form::half_plane, piece.count);
  };
  const int owner = rank(0) < rank(1) ? 1 : 0;
  std::vector<Vec2> polygon;
  for (const Face& face : bodies.shape(1 - owner).faces_of(bodies.piece(pair, 1 - owner)))
    polygon.push_back(motion_bounds.position(owner, face.from));
  Vec2 mean;
  for (int cut = 0; cut < most_cuts; ++cut) {
    bodies.budget().spend(1 + (polygon.size() + bodies.piece(pair, owner).count) / 16);
    mean = {};
    for (const Vec2 corner : polygon) mean = mean + 1 / static_cast<double>(polygon.size()) * corner;
    const CoreSide side = side_facing(bodies.shape(owner), bodies.piece(pair, owner), mean);
    if (const double height = side.height_of(mean); height <= motion_bounds.error())
      return motion_bounds.world_position(owner, mean - std::max(height, 0.0) * side.normal);
    // Cores that only touch may be apart by rounding, so each side is moved out by that much.
    std::vector<Vec2> kept =
        clipped_by({side.point + motion_bounds.error() / 2 * side.normal, side.normal}, polygon);
    if (kept.empty()) kept = {std::ranges::min(polygon, {}, [&](Vec2 x) { return side.height_of(x); })};
    if (kept == polygon) break;
    polygon = std::move(kept);
  }
  return motion_bounds.world_position(owner, mean);
}

}  // namespace

ProximitySample<Vec2> closest_points(const BodyPair& bodies, const PairGap& nearest,
                                     const MotionBounds& motion_bounds) {
  ProximitySample<Vec2> sample{.distance = middle(nearest.value),
                               .most_distance = nearest.value.hi,
                               .noise = motion_bounds.error() / 16};
  const std::array radii{bodies.piece(nearest.pair, 0).radius, bodies.piece(nearest.pair, 1).radius};
  const double apart = sample.distance + radii[0] + radii[1];
  if (apart <= 2 * motion_bounds.error()) {
    const Vec2 shared = shared_point(bodies, nearest.pair, motion_bounds);
    sample.points = {shared, shared};
    return sample;
  }
  const int owner = nearest.nearest.owner;
  const double way = owner == 0 ? 1 : -1;
  const Vec2 vertex = bodies.vertex(nearest.nearest);
  const Face& face = bodies.face(nearest.nearest);
  const Vec2 offset = motion_bounds.position(owner, vertex) - face.from;
  // The vertex may be behind a segment's face.
  const Vec2 outward = nearest.nearest.kind == FeaturePair::Kind::corners ? unit(offset)
                       : dot(offset, face.normal()) < 0                   ? -face.normal()
                                                                          : face.normal();
  std::array<Vec2, 2> cores;
  cores[owner] = motion_bounds.world_position(owner, face.from + (offset - apart * outward));
  cores[1 - owner] = motion_bounds.world_position(1 - owner, vertex);
  sample.points = on_rounded_parts(cores, way * motion_bounds.world_direction(owner, outward), apart, radii);
  sample.rate = dot(outward, motion_bounds.velocity(owner, vertex));
  return sample;
}

}  // namespace osculate::detail
