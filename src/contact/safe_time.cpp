#include "contact/safe_time.hpp"

#include "contact/encounter.hpp"
#include "contact/proximity.hpp"
#include "contact/witness.hpp"
#include "geometry/numbers.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

double margin(const Scene& scene, double t) {
  return pose_error(scene.body(0), t) + pose_error(scene.body(1), t);
}

bool pairs_have_margin(const Scene& scene, double t) {
  return nearest_pairs(scene, scene.passage(scene.clock().local(Interval{t, t})), margin(scene, t)).empty();
}

bool limits_whole_depth(const Scene& scene) {
  return !scene.allowed_depth().is_zero() && has_several_pieces(scene);
}

/// A way out can take a tenth of a query's work, and a safe time is not worth the query's answer.
bool can_afford_way_out(const Scene& scene) {
  return scene.budget().spent() < scene.budget().limit() / 4 * 3;
}

/// Some translation within the allowed depth parts the bodies by the margin. The way out of the deepest pair
/// of pieces is the cheapest to try.
bool has_witness_with_margin(const Scene& scene, double t) {
  const Dyadic u = scene.clock().local(t);
  const Passage passage = scene.passage(u.enclosure());
  const double depth = scene.allowed_depth().enclosure().lo;
  const std::vector<PairGap> near = nearest_pairs(scene, passage, above(depth + margin(scene, t)));
  if (near.empty()) return true;
  const auto parts_them = [&](const Shift& witness) { return pairs_have_margin(scene.shifted(witness), t); };
  const Vec2 guess = depth * (1 - 64 * roundoff) * world_normal(scene, near.front().nearest, passage);
  if (depth > 0x1p-1000 && parts_them({.path = {exact(guess), {}, {}}})) return true;

  if (!can_afford_way_out(scene)) return false;
  const WitnessLimit limit{scene.allowed_depth(), scene.budget().capped(way_out_bits)};
  const DepthSample sample{u, find_way_out(scene, u, limit.bits, 2 * depth)};
  if (sample.way.kind != WayOut::Kind::shortest) return false;
  if (parts_them(stretched_witness(scene, sample, limit))) return true;
  const std::optional<Complex> step = step_into_open(scene, sample, limit);
  const std::optional<Shift> witness = step ? constant_witness(scene, sample, *step, limit) : std::nullopt;
  return witness && parts_them(*witness);
}

/// The exact gap exceeds any rounding of the poses.
bool has_margin(const Scene& scene, double t) {
  return pairs_have_margin(scene, t) && (!limits_whole_depth(scene) || has_witness_with_margin(scene, t));
}

/// Bodies that rest on each other have no margin, but their rounded poses can be tested exactly. A thin
/// piece is left out, since it could be on the wrong side of another and penetrate nothing.
bool rounded_poses_are_clear(const Scene& scene, double t) {
  if (scene.model(0).has_thin_piece && scene.model(1).has_thin_piece) return false;
  const auto frozen = [t](const Body& body) {
    const Pose pose = pose_at(body.motion, t);
    return Body{body.shape, {.position = pose.position, .angle = pose.angle, .centre = body.motion.centre}};
  };
  const Body a = frozen(scene.body(0));
  const Body b = frozen(scene.body(1));
  Scene still(a, b, {}, scene.separation(), scene.budget());
  still.allow_depth(scene.allowed_depth(), scene.started_crossed());
  Instant instant(0);
  if (Encounter(still, instant).state(Side::at) == State::penetrating) return false;
  if (!limits_whole_depth(still)) return true;
  if (!can_afford_way_out(still)) return false;
  // Bodies that nothing frees are held to the depth of their pairs of pieces.
  const WayOut way = find_way_out(still, 0, still.budget().capped(way_out_bits));
  return way.kind == WayOut::Kind::none || way.move.most <= still.allowed_depth();
}

/// About the time in which the bodies can close by the margin.
double first_step(const Scene& scene, double lo) {
  const Passage passage = scene.passage(scene.clock().local(Interval{lo, lo}));
  return std::ldexp((margin(scene, lo) + 6 * passage.slack()) / passage.speed(), scene.clock().scale());
}

}  // namespace

// A position has at most four roundings, an angle two, and placing a point adds less than 8u of its arm.
// If t² underflows, the acceleration magnifies that.
double pose_error(const Body& body, double t) {
  return 8 * roundoff * size_of_terms(body.motion, ShapeData::of(body.shape).reach(), t) +
         taxicab(body.motion.acceleration) * DBL_MIN + underflow_pad;
}

double safe_time(std::span<const Scene* const> scenes, double start, double lo) {
  if (lo <= start) return start;
  double first = lo - start;
  for (const Scene* scene : scenes) first = std::min(first, first_step(*scene, lo));
  first = std::max({first, (lo - start) * 0x1p-60, std::abs(lo) * 2 * roundoff, DBL_TRUE_MIN});

  // Step back, four times as far each time. Which times are tried needs no proof; each is tested.
  const auto search = [&](double furthest, auto is_safe) {
    for (double back = 0; back < furthest; back = std::max(first, 4 * back)) {
      const double t = lo - back;
      if (t > start && std::ranges::all_of(scenes, [&](const Scene* scene) { return is_safe(*scene, t); }))
        return t;
    }
    return start;
  };
  // A margin is the better proof, but not at the price of much time.
  if (const double t = search(std::min(lo - start, first * 0x1p20), has_margin); t > start) return t;
  return search(lo - start, [](const Scene& scene, double t) {
    return has_margin(scene, t) || rounded_poses_are_clear(scene, t);
  });
}

}  // namespace osculate::detail
