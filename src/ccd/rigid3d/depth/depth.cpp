#include "ccd/rigid3d/depth/depth.hpp"

#include "ccd/rigid3d/classify/pair_touch.hpp"
#include "ccd/rigid3d/depth/pair_gap.hpp"
#include "ccd/rigid3d/gap/near_pairs.hpp"
#include "ccd/rigid3d/gap/separation.hpp"

#include <set>

namespace osculate::detail::rigid3d {
namespace {

/// The precision for a depth that is too small to resolve at the first precision. It reaches down to the
/// least double.
constexpr int tiny_depth_bits = 1536;
/// The most directions in which a move of several pieces is tried.
constexpr std::size_t most_directions = 32;

/// Finds moves that separate all pairs of pieces, by pushing body 1 along a line until no pair is left.
class Pusher {
 public:
  Pusher(BodyPair& bodies, const MotionBounds& motion_bounds)
      : bodies_(bodies), motion_bounds_(motion_bounds) {}

  /// The length of a move along `direction`, from `length` up, or infinity if none below `limit` was found.
  double push(Vec3 direction, double length, double limit) {
    // A pair that is apart along an axis that the move only widens stays apart.
    std::set<PiecePair> settled;
    for (double last = -1; length > last && length < limit;) {
      last = length;
      const auto settle = [&](PiecePair pair) {
        const double more = settled.contains(pair) ? 0 : needed_for(pair, direction, length);
        if (more > 0) settled.insert(pair);
        length += more;
        return length < limit;
      };
      all_near_pairs(bodies_, motion_bounds_, 0, settle, last * direction);
    }
    return length < limit ? length : infinity;
  }

  /// The directions of the pairs that have been in the way.
  std::vector<Vec3> directions;

 private:
  double needed_for(PiecePair pair, Vec3 direction, double length) {
    const Pieces pieces = bodies_.pieces(pair);
    const Separation best(pieces, motion_bounds_, bodies_.budget(), length * direction);
    const double clearance = range_of(bodies_.clearance(pair).rounded).hi;
    // Solids may be left touching. A thin piece must come clear, since it could otherwise still be in a seam.
    const bool may_touch =
        std::ranges::all_of(pieces, [](const Polytope* p) { return p->dimension == 3 || p->radius > 0; });
    if ((may_touch ? best.gap().hi : best.gap().lo) >= clearance) return 0;
    if (directions.size() < most_directions) directions.push_back(best.normal());
    double least = infinity;
    for (const Separation& axis : {best, best.along(direction)}) {
      if (const double rate = dot(axis.normal(), direction); rate > 0)
        least = std::min(least, std::max(clearance - axis.gap().lo, underflow_pad) / rate);
    }
    return least;
  }

  BodyPair& bodies_;
  const MotionBounds& motion_bounds_;
};

Move move_of(BodyPair& bodies, const Dyadic& u) {
  std::optional<PairDepth> deepest = deepest_pair(bodies, u, first_bits);
  if (!deepest) return {0, {1, 0, 0}};
  if (deepest->depth.lo <= (deepest->depth.hi - deepest->depth.lo).scaled(56))
    deepest = deepest_pair(bodies, u, tiny_depth_bits);
  const PairDepth found = deepest.value_or(PairDepth());
  return {std::max(found.depth.hi.enclosure().hi, DBL_TRUE_MIN), found.normal};
}

/// Moves the bodies' outermost boxes clear of each other.
Move past_each_other(BodyPair& bodies, const Dyadic& u) {
  const MotionBounds bounds = bodies.motion_bounds(u.enclosure());
  Vec3 direction = unit(bounds.point(1, {}).value - bounds.point(0, {}).value);
  for (const int body : {0, 1}) {
    for (const Polytope& piece : bodies.shape(body).convex_pieces()) {
      if (piece.half_space) direction = (body == 0 ? 1 : -1) * bounds.to_world(body, piece.faces[0].normal);
    }
  }
  for (double length = 1e-3 * (bodies.shape(0).reach() + bodies.shape(1).reach()) + underflow_pad;;
       length *= 2) {
    if (std::ranges::all_of(root_pairs(bodies), [&](NodePair roots) {
          return gap_of_nodes(bodies, roots, bounds, length * direction).least > 0;
        }))
      return {length, direction};
  }
}

}  // namespace

std::optional<PairDepth> deepest_pair(BodyPair& bodies, const Dyadic& u, int bits) {
  const Precision precision(bodies.budget().capped(bits), bodies.budget());
  Instant instant(u);
  Snapshot now(bodies, instant);
  std::optional<PairDepth> deepest;
  all_near_pairs(bodies, now.motion_bounds(), 0, [&](PiecePair pair) {
    if (PairTouch touch; examine_pair(now, pair, touch) != State::penetrating) return true;
    const PairGap measured = gap_of_pair(now, pair, u);
    PairDepth next{pair, (-measured.gap).not_negative(), measured.normal};
    const Dyadic most = deepest ? std::max(deepest->depth.hi, next.depth.hi) : next.depth.hi;
    if (!deepest || next.depth.lo > deepest->depth.lo) deepest = std::move(next);
    deepest->depth.hi = most;
    return true;
  });
  return deepest;
}

Move separating_move(BodyPair& bodies, const Dyadic& u) {
  if (!bodies.shape(0).meshes().empty() || !bodies.shape(1).meshes().empty())
    return past_each_other(bodies, u);
  const Move of_pair = move_of(bodies, u);
  if (bodies.shape(0).piece_count() + bodies.shape(1).piece_count() == 2) return of_pair;
  const MotionBounds motion_bounds = bodies.motion_bounds(u.enclosure());
  Pusher pusher(bodies, motion_bounds);
  pusher.directions = {of_pair.direction};
  for (const int body : {0, 1}) {
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
      if (bodies.shape(body).piece_count() == 1) continue;
      pusher.directions.push_back(motion_bounds.to_world(body, axis));
      pusher.directions.push_back(-pusher.directions.back());
    }
  }
  // No move that separates the whole bodies is shorter than that of a pair.
  Move best{infinity, {}};
  for (std::size_t i = 0; i < pusher.directions.size() && best.length > of_pair.length; ++i) {
    const Vec3 direction = pusher.directions[i];
    if (const double length = pusher.push(direction, of_pair.length, best.length); length < best.length)
      best = {length, direction};
  }
  return best.length < infinity ? best : of_pair;
}

}  // namespace osculate::detail::rigid3d
