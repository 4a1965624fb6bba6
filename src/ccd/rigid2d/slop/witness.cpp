#include "ccd/rigid2d/slop/witness.hpp"

#include "ccd/rigid2d/candidates/candidate_search.hpp"
#include "ccd/rigid2d/classify/body_touch.hpp"
#include "ccd/rigid2d/gap/proximity.hpp"
#include "numeric/rounding.hpp"
#include "roots/exact/exp_poly_roots.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

bool is_within(const Complex& move, const WitnessLimit& limit) {
  return dot(move, move) <= limit.radius * limit.radius;
}

/// Whether start + speed s + bend s² is proved to be within the radius for s from 0 to `span`. As a Bézier
/// curve it stays in the triangle of its control points, and so in any disc that holds all three.
bool stays_within(const Complex& start, const Complex& speed, const Complex& bend, const Dyadic& span,
                  const WitnessLimit& limit) {
  return is_within(start, limit) && is_within(start + span.scaled(-1) * speed, limit) &&
         is_within(start + span * (speed + span * bend), limit);
}

/// A vector along `heading` that is at most `size` long. The norm is rounded up, and the quotients are
/// rounded down.
Complex with_length(const Complex& heading, const Dyadic& size, int bits) {
  if (heading.is_zero()) return {};
  const Dyadic square = dot(heading, heading);
  Dyadic norm = square_root(square, bits);
  if (norm * norm != square) norm = norm + norm.scaled(1 - bits);
  return {quotient(heading.re * size, norm, bits), quotient(heading.im * size, norm, bits)};
}

/// The body in whose frame the minimum translation changes least: the one with the face that sets the depth,
/// or else the one that spins less.
int steady_frame(const BodyPair& bodies, const MinimumTranslation& translation) {
  const RelativeMotion& motion = bodies.motion();
  if (motion.rate[0] == motion.rate[1]) return 0;
  if (translation.first && translation.first->kind == FeaturePair::Kind::height)
    return translation.first->owner;
  return abs(motion.rate[1]) < abs(motion.rate[0]) ? 1 : 0;
}

/// A time from `from` to `to` up to which a function is proved not to be positive, or `from` if nothing is
/// proved.
Dyadic last_time_not_positive(const std::shared_ptr<const ExpPoly>& f, const Dyadic& from, const Dyadic& to,
                              int bits, BudgetMeter& budget) {
  Instant start(from);
  if (leading_term_at(*f, start, budget).sign > 0) return from;
  if (f->is_zero()) return to;
  for (Instant& root : find_roots(f, {from.enclosure().lo, to.enclosure().hi}, budget)) {
    if (compare(root, start, budget) <= 0) continue;
    root.refine(budget.capped(bits + 16) - 16, budget);
    root.detect_fraction();
    return std::clamp(root.lo(), from, to);
  }
  return to;
}

/// The direction, in the frame of body 0, in which all the touching pairs separate fastest. A pair separates
/// along any one of its axes. The best direction is a normal, or halfway between two normals.
Complex widest_opening(Placement& placement) {
  constexpr std::size_t most_normals = 16;
  Snapshot& now = placement.now();
  const Vec2 frame = now.motion_bounds().world_direction(0, {1, 0});
  std::vector<std::vector<Vec2>> pairs;
  std::vector<Vec2> normals;
  for (const PairTouch& touch : placement.touch().touches) {
    pairs.emplace_back();
    for (const Axis& axis : touch.axes) {
      const Vec2 normal =
          unrotated(world_normal(now.bodies(), axis.zeros.front(), now.motion_bounds()), frame);
      pairs.back().push_back(normal);
      if (normals.size() < most_normals && std::ranges::find(normals, normal) == normals.end())
        normals.push_back(normal);
    }
  }
  const auto separation_rate = [&pairs](Vec2 direction) {
    double least = infinity;
    for (const std::vector<Vec2>& axes : pairs)
      least = std::min(
          least,
          dot(direction, std::ranges::max(axes, {}, [direction](Vec2 n) { return dot(direction, n); })));
    return least;
  };
  Vec2 best{1, 0};
  for (std::size_t i = 0; i < normals.size(); ++i) {
    now.bodies().budget().spend(pairs.size());
    for (std::size_t j = 0; j <= i; ++j)
      best = std::ranges::max(best, unit(normals[i] + normals[j]), {}, separation_rate);
  }
  return exact(best);
}

}  // namespace

Shift stretched_witness(const BodyPair& bodies, const DepthSample& sample, const WitnessLimit& limit) {
  if (sample.way.is_free()) return {};
  const int frame = steady_frame(bodies, sample.way);
  const Complex heading = in_frame(frame, bodies, sample.time, sample.way.move.heading, limit.bits);
  return Shift::fixed_in(frame, with_length(heading, limit.radius, limit.bits));
}

std::optional<Complex> step_into_open(const BodyPair& bodies, const DepthSample& sample,
                                      const WitnessLimit& limit) {
  const PreciseMove& move = sample.way.move;
  Placement placement(bodies, sample.time, move.middle, move.error, limit.bits);
  if (placement.touch().state == State::apart) return Complex();
  const Dyadic room = (limit.radius - move.most).scaled(-1);
  const Dyadic noise = std::max(move.error.scaled(8),
                                Dyadic(scene_size(placement.now().motion_bounds())).scaled(12 - limit.bits));
  if (room <= noise) return std::nullopt;

  for (const Complex& heading : {move.opening, widest_opening(placement)}) {
    const Complex full = with_length(heading, room, limit.bits);
    const auto parts_them = [&](int halvings) {
      return Placement(bodies, sample.time, move.middle + power_of_two(-halvings) * full).touch().state ==
             State::apart;
    };
    if (parts_them(0)) return full;
    // The full step fails in a narrow crack. Find the crack's width to a factor of two by bisecting the
    // exponent, and take less than half of it.
    int too_few = 0;
    int enough = room.top_bit() - noise.top_bit();
    if (!parts_them(enough)) continue;
    while (enough - too_few > 1) {
      const int half = (enough + too_few) / 2;
      (parts_them(half) ? enough : too_few) = half;
    }
    return power_of_two(-enough - 1) * full;
  }
  return std::nullopt;
}

std::optional<Shift> constant_witness(const BodyPair& bodies, const DepthSample& sample, const Complex& step,
                                      const WitnessLimit& limit) {
  const int frame = steady_frame(bodies, sample.way);
  const Complex move = in_frame(frame, bodies, sample.time, sample.way.move.middle + step, limit.bits);
  return is_within(move, limit) ? std::optional(Shift::fixed_in(frame, move)) : std::nullopt;
}

Complex in_frame(int body, const BodyPair& bodies, const Dyadic& u, const Complex& vector, int bits) {
  if (body == 0) return vector;
  const RelativeMotion& motion = bodies.motion();
  bodies.budget().spend_precise(bits);
  const Dyadic angle = motion.phase[1] - motion.phase[0] + (motion.rate[1] - motion.rate[0]) * u;
  return vector * conjugate(exp_i(angle, bits));
}

Complex in_world(const BodyPair& bodies, const Dyadic& u, const Complex& vector, int bits) {
  bodies.budget().spend_precise(bits);
  return vector * exp_i(bodies.motion().phase[0] + bodies.motion().rate[0] * u, bits);
}

// With s = u - from, the path is moves[0] + speed s + bend s². The division is rounded, so it is applied to
// the positions that the translations lead to, and the bodies' own motion is then subtracted exactly.
// Positions on one line thus give a path on exactly that line, which a slot without any play needs.
std::optional<Shift> curved_witness(const BodyPair& bodies, const Dyadic& from, const Dyadic& to,
                                    const std::array<Complex, 3>& moves, const WitnessLimit& limit) {
  const Dyadic span = to - from;
  const Dyadic inverse = quotient(1, span, limit.bits);
  const std::array<Complex, 3>& offset = bodies.motion().offset;
  const Complex own_speed = offset[1] + from.scaled(1) * offset[2];
  const auto displacement_to = [&](const Complex& move, const Dyadic& s) {
    return move - moves[0] + s * (own_speed + s * offset[2]);
  };
  const Complex whole = displacement_to(moves[2], span);
  const Complex sag = Dyadic(2) * (whole - Dyadic(2) * displacement_to(moves[1], span.scaled(-1)));
  const Complex speed = inverse * (whole - sag) - own_speed;
  const Complex bend = inverse * inverse * sag - offset[2];
  if (!stays_within(moves[0], speed, bend, span, limit)) return std::nullopt;
  // Larger coefficients would swamp the bounds in doubles, and leave all the work to the exact stage.
  const Dyadic fastest = Dyadic(scene_size(bodies.motion_bounds({-1, 1}))).scaled(20);
  if (dot(speed, speed) + dot(bend, bend) > fastest * fastest) return std::nullopt;
  return Shift{.path = {moves[0] - from * (speed - from * bend), speed - from.scaled(1) * bend, bend}};
}

// All the vertices of the other body move alike in the owner's frame. So the witness is as long as the
// distance from any one of them to the position that the minimum translation gave it.
Dyadic keep_relative_position_until(const BodyPair& bodies, const DepthSample& sample, const Dyadic& from,
                                    const Dyadic& to, const WitnessLimit& limit) {
  const auto is_point = [&bodies](int body) {
    return bodies.shape(body).faces.size() == 1 && bodies.shape(body).has_thin_piece;
  };
  RelativeMotion motion = bodies.motion();
  const bool turn_alike = motion.rate[0] == motion.rate[1];
  if (!turn_alike && !is_point(0) && !is_point(1)) return from;
  const int owner = turn_alike || is_point(1) ? 0 : 1;
  const Vec2 vertex = bodies.shape(1 - owner).faces.front().from;
  const Dyadic& u = sample.time;
  const auto turn = [&](int body) { return motion.phase[body] + motion.rate[body] * u; };
  const Dyadic sign = owner == 0 ? 1 : -1;
  const Complex offset = sign * (motion.offset[0] + u * (motion.offset[1] + u * motion.offset[2]));
  const Complex place =
      motion.exact_centre[owner] + offset * exp_i(-turn(owner), limit.bits) +
      (exact(vertex) - motion.exact_centre[1 - owner]) * exp_i(turn(1 - owner) - turn(owner), limit.bits) +
      sign * in_frame(owner, bodies, u, sample.way.move.middle, limit.bits);
  // The cosine and the sine of each turn err by 2^-bits.
  const PreciseMove& move = sample.way.move;
  const Dyadic size = move.most + move.error + scene_size(bodies.motion_bounds(u.enclosure()));
  const bool upright = turn(0).is_zero() && turn(1).is_zero();
  const Dyadic radius = limit.radius - move.error - (upright ? Dyadic() : size.scaled(1 - limit.bits));
  if (radius.sign() <= 0) return from;

  motion.add(Shift::fixed_in(owner, -sign * place));
  const FeatureGap excess = owner == 0 ? FeatureGap::point_point(motion, {}, vertex, radius)
                                       : FeatureGap::point_point(motion, vertex, {}, radius);
  return last_time_not_positive(excess.function(), from, to, limit.bits, bodies.budget());
}

WitnessProgress follow_witness(BodyPair& shifted, const Dyadic& from, const Dyadic& to, int bits,
                               TraceRecorder* recorder) {
  WitnessProgress followed{from, {}};
  const auto is_blocked_at = [&](Instant& instant) {
    Snapshot now(shifted, instant);
    const bool blocked = overlaps_from(now);
    if (!blocked) followed.depth_bound = std::max(followed.depth_bound, now.depth_bound());
    return blocked;
  };
  Instant start(from);
  if (is_blocked_at(start)) return followed;
  BudgetMeter& budget = shifted.budget();
  Instant end(to);
  CandidateSearch search(shifted, start, {start.bounds().lo, end.bounds().hi}, recorder, First::penetration);
  for (Instant* instant = search.next(); instant != nullptr && compare(*instant, end, budget) < 0;
       instant = search.next()) {
    if (!is_blocked_at(*instant)) continue;
    instant->refine(bits, budget);
    instant->detect_fraction();
    followed.until = std::clamp(instant->lo(), from, to);
    return followed;
  }
  followed.until = to;
  return followed;
}

}  // namespace osculate::detail
