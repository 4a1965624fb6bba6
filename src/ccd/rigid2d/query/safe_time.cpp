#include "ccd/rigid2d/query/safe_time.hpp"

#include "ccd/rigid2d/classify/contact_classifier.hpp"
#include "ccd/rigid2d/gap/proximity.hpp"
#include "ccd/rigid2d/motion/kinematics.hpp"
#include "ccd/rigid2d/slop/witness.hpp"
#include "ccd/search/input_checks.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

double margin(const BodyPair& bodies, double t) {
  return pose_error(bodies.body(0), t) + pose_error(bodies.body(1), t);
}

bool pairs_have_margin(const BodyPair& bodies, double t) {
  return nearest_pairs(bodies, bodies.motion_bounds(bodies.local_time().local(Interval{t, t})),
                       margin(bodies, t))
      .empty();
}

bool limits_whole_depth(const BodyPair& bodies) {
  return !bodies.allowed_depth().is_zero() && has_several_pieces(bodies);
}

/// A minimum translation can take a tenth of a query's work, and a better safe time is not worth losing the
/// answer.
bool can_afford_translation(const BodyPair& bodies) {
  return bodies.budget().spent() < bodies.budget().limit() / 4 * 3;
}

/// Whether some translation within the allowed depth separates the bodies by the margin. The cheapest one to
/// try is along the normal of the deepest pair of pieces.
bool has_witness_with_margin(const BodyPair& bodies, double t) {
  const Dyadic u = bodies.local_time().local(t);
  const MotionBounds motion_bounds = bodies.motion_bounds(u.enclosure());
  const double depth = bodies.allowed_depth().enclosure().lo;
  const std::vector<PairGap> near = nearest_pairs(bodies, motion_bounds, above(depth + margin(bodies, t)));
  if (near.empty()) return true;
  const auto parts_them = [&](const Shift& witness) { return pairs_have_margin(bodies.shifted(witness), t); };
  const Vec2 guess = depth * (1 - 64 * roundoff) * world_normal(bodies, near.front().nearest, motion_bounds);
  if (depth > 0x1p-1000 && parts_them({.path = {exact(guess), {}, {}}})) return true;

  if (!can_afford_translation(bodies)) return false;
  const WitnessLimit limit{bodies.allowed_depth(), bodies.budget().capped(translation_bits)};
  const DepthSample sample{u, find_minimum_translation(bodies, u, limit.bits, 2 * depth)};
  if (sample.way.kind != MinimumTranslation::Kind::shortest) return false;
  if (parts_them(stretched_witness(bodies, sample, limit))) return true;
  const std::optional<Complex> step = step_into_open(bodies, sample, limit);
  const std::optional<Shift> witness = step ? constant_witness(bodies, sample, *step, limit) : std::nullopt;
  return witness && parts_them(*witness);
}

/// Whether the exact gap exceeds any rounding of the poses.
bool has_margin(const BodyPair& bodies, double t) {
  return pairs_have_margin(bodies, t) && (!limits_whole_depth(bodies) || has_witness_with_margin(bodies, t));
}

/// Bodies that rest on each other have no margin, but their rounded poses can be tested exactly. That is not
/// done if both have a thin piece, since one could be on the wrong side of the other and still penetrate
/// nothing.
bool rounded_poses_are_clear(const BodyPair& bodies, double t) {
  if (bodies.shape(0).has_thin_piece && bodies.shape(1).has_thin_piece) return false;
  const auto frozen = [t](const Body& body) {
    const Pose pose = pose_at(body.motion, t);
    return Body{body.shape, {.position = pose.position, .angle = pose.angle, .centre = body.motion.centre}};
  };
  const Body a = frozen(bodies.body(0));
  const Body b = frozen(bodies.body(1));
  BodyPair still(a, b, {}, bodies.separation(), bodies.budget());
  still.allow_depth(bodies.allowed_depth(), bodies.started_crossed());
  Instant instant(0);
  if (ContactClassifier(still, instant).state(Side::at) == State::penetrating) return false;
  if (!limits_whole_depth(still)) return true;
  if (!can_afford_translation(still)) return false;
  // Bodies that no translation separates are limited by the depth of their pairs of pieces.
  const MinimumTranslation translation =
      find_minimum_translation(still, 0, still.budget().capped(translation_bits));
  return translation.kind == MinimumTranslation::Kind::none || translation.move.most <= still.allowed_depth();
}

/// An estimate of the time in which the bodies can close by the margin.
double first_step(const BodyPair& bodies, double lo) {
  const MotionBounds motion_bounds = bodies.motion_bounds(bodies.local_time().local(Interval{lo, lo}));
  return std::ldexp((margin(bodies, lo) + 6 * motion_bounds.slack()) / motion_bounds.speed(),
                    bodies.local_time().scale());
}

}  // namespace

double safe_time(std::span<const BodyPair* const> body_pairs, double start, double lo) {
  if (lo <= start) return start;
  double first = lo - start;
  for (const BodyPair* bodies : body_pairs) first = std::min(first, first_step(*bodies, lo));
  first = std::max({first, (lo - start) * 0x1p-60, std::abs(lo) * 2 * roundoff, DBL_TRUE_MIN});

  // Step back, four times as far each time. The choice of times needs no proof, because each is tested.
  const auto search = [&](double furthest, auto is_safe) {
    for (double back = 0; back < furthest; back = std::max(first, 4 * back)) {
      const double t = lo - back;
      if (t > start &&
          std::ranges::all_of(body_pairs, [&](const BodyPair* bodies) { return is_safe(*bodies, t); }))
        return t;
    }
    return start;
  };
  // A margin is the better proof, since it covers any rounding. But it is not worth stepping back far for.
  if (const double t = search(std::min(lo - start, first * 0x1p20), has_margin); t > start) return t;
  return search(lo - start, [](const BodyPair& bodies, double t) {
    return has_margin(bodies, t) || rounded_poses_are_clear(bodies, t);
  });
}

}  // namespace osculate::detail
