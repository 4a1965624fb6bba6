#include "ccd/rigid3d/depth/depth.hpp"

#include "ccd/rigid3d/classify/pair_touch.hpp"
#include "ccd/rigid3d/depth/pair_gap.hpp"
#include "ccd/rigid3d/depth/pusher.hpp"
#include "ccd/rigid3d/depth/sphere_move.hpp"
#include "ccd/rigid3d/gap/near_pairs.hpp"
#include "ccd/rigid3d/gap/separation.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// The precision for a depth that is too small to resolve at the first precision. It reaches down to the
/// least double.
constexpr int tiny_depth_bits = 1536;

Move move_of(BodyPair& bodies, const Dyadic& u) {
  std::optional<PairDepth> deepest = deepest_pair(bodies, u, first_bits);
  if (!deepest) return {0, {1, 0, 0}};
  if (deepest->depth.lo <= (deepest->depth.hi - deepest->depth.lo).scaled(56))
    deepest = deepest_pair(bodies, u, tiny_depth_bits);
  const PairDepth found = deepest.value_or(PairDepth());
  return {std::max(found.depth.hi.enclosure().hi, DBL_TRUE_MIN), found.normal};
}

}  // namespace

std::optional<PairDepth> deepest_pair(BodyPair& bodies, const Dyadic& u, int bits) {
  const Precision precision(bodies.budget().capped(bits), bodies.budget());
  Instant instant(u);
  Snapshot now(bodies, instant);
  std::optional<PairDepth> deepest;
  all_near_pairs(bodies, now.motion_bounds(), 0, [&](PiecePair pair) {
    if (deepest && bodies.clearance(pair).exact -
                           Separation(bodies.pieces(pair), now.motion_bounds(), bodies.budget()).gap().lo <
                       deepest->depth.lo)
      return true;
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
  if (bodies.is_one_pair_of_pieces()) return move_of(bodies, u);
  // No move that separates the whole bodies is shorter than that of a pair. Meshes have too many pairs to
  // measure.
  const bool has_mesh = bodies.has_mesh();
  const Move of_pair = has_mesh ? Move{0, {1, 0, 0}} : move_of(bodies, u);
  Instant instant(u);
  Snapshot now(bodies, instant);
  const Move pushed = push_apart(now, of_pair);
  if (pushed.length == infinity || pushed.length == 0) return has_mesh ? move_of(bodies, u) : of_pair;
  for (const int body : {0, 1}) {
    const bool is_sphere = bodies.shape(body).piece_count() == 1 && bodies.piece(body, 0).dimension == 0;
    if (is_sphere && pushed.length > of_pair.length) return shortest_move_of_sphere(now, body, pushed);
  }
  return pushed;
}

}  // namespace osculate::detail::rigid3d
