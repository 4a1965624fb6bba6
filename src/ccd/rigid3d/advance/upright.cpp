#include "ccd/rigid3d/advance/upright.hpp"

#include "ccd/rigid3d/advance/expanding_polytope.hpp"
#include "ccd/rigid3d/advance/overlap.hpp"
#include "ccd/rigid3d/advance/parallel.hpp"
#include "ccd/search/states.hpp"
#include "numeric/short_dyadic.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// A coordinate axis or its reverse, from a towards b.
struct Upwards {
  [[nodiscard]] OSCULATE_SHARED double of(Vec3 v) const { return sign * coordinate(v, k); }
  [[nodiscard]] OSCULATE_SHARED Vec3 vector() const { return {of({1, 0, 0}), of({0, 1, 0}), of({0, 0, 1})}; }

  int k;
  double sign;
  double top_of_a;  ///< In its own frame, as is the next. Both are exact.
  double bottom_of_b;
};

OSCULATE_SHARED Interval extent_of(const SupportTable& part, int k) {
  Interval extent{infinity, -infinity};
  for (std::uint32_t i = 0; i < part.count; ++i) {
    const double x = coordinate(part.vertex(i), k);
    extent = {std::min(extent.lo, x), std::max(extent.hi, x)};
  }
  return extent;
}

/// Of the axes about which both bodies are upright, the one with the widest gap.
OSCULATE_SHARED_CALL std::optional<Upwards> widest_axis(const Approach& start) {
  std::optional<Upwards> best;
  double widest = -infinity;
  const auto offer = [&](Upwards up) {
    const double gap = up.of(start.offset) + up.bottom_of_b - up.top_of_a;
    if (gap > widest) best = up;
    widest = std::max(widest, gap);
  };
  for (const int k : {0, 1, 2}) {
    if (!is_upright(ConstantSpin::of(*start.motions[0]), k) ||
        !is_upright(ConstantSpin::of(*start.motions[1]), k))
      continue;
    const Interval of_b = extent_of(*start.b.part, k);
    if (!start.a.part->is_half_space) {
      const Interval of_a = extent_of(*start.a.part, k);
      offer({k, 1, of_a.hi, of_b.lo});
      offer({k, -1, -of_a.lo, -of_b.hi});
    } else if (const std::optional<space::HalfSpace>& half = start.a.part->polytope->half_space;
               half && is_along(half->normal, k) && taxicab(half->normal) == 1) {
      const double sign = coordinate(half->normal, k);
      offer({k, sign, half->offset, sign > 0 ? of_b.lo : -of_b.hi});
    }
  }
  return best;
}

/// The gap along the axis is `value + slope h + bend h²`, at a time h after the window's start.
struct Quadratic {
  ShortDyadic value;
  ShortDyadic slope;
  ShortDyadic bend;
};

OSCULATE_SHARED_CALL Quadratic gap_upwards(const Approach& start, Upwards up, const Settings& settings) {
  const ConstantSpin a = ConstantSpin::of(*start.motions[0]);
  const ConstantSpin b = ConstantSpin::of(*start.motions[1]);
  const auto relative = [&](Vec3 of_a, Vec3 of_b) {
    return up.of(of_a) == up.of(of_b) ? ShortDyadic() : ShortDyadic(up.of(of_b)) - up.of(of_a);
  };
  Quadratic gap{relative(a.position(), b.position()), relative(a.velocity(), b.velocity()),
                relative(a.acceleration(), b.acceleration()) * 0.5};
  for (const double term : {up.bottom_of_b, -up.top_of_a, up.of(a.centre()), -up.of(b.centre()),
                            -start.a.part->radius, -start.b.part->radius, -settings.separation}) {
    if (term != 0) gap.value = gap.value + term;
  }
  if (start.t == 0) return gap;
  const ShortDyadic gain = gap.bend * start.t;
  gap.value = gap.value + (gap.slope + gain) * start.t;
  gap.slope = gap.slope + 2 * gain;
  return gap;
}

/// Whether the gap never falls to minus the slop, or for a penetration never below it. The tests are on
/// the coefficients of its Bézier curve.
OSCULATE_SHARED_CALL bool stays_clear(const Quadratic& gap, const Settings& settings) {
  const ShortDyadic first = has_slop(settings) ? gap.value + settings.slop : gap.value;
  const bool may_touch = settings.first == First::penetration;
  if (!(may_touch ? first.is_at_least_zero() : first.is_positive())) return false;
  if (gap.slope.is_at_least_zero() && gap.bend.is_at_least_zero()) return true;
  const ShortDyadic duration = ShortDyadic(settings.window.hi) - settings.window.lo;
  const ShortDyadic rise = gap.slope * duration;
  // At a touch at the window's end, the bodies could be about to penetrate.
  return (first + rise * 0.5).is_at_least_zero() &&
         (first + rise + gap.bend * duration * duration).is_positive();
}

/// Whether the vertices that are level along the axis but for rounding are exactly so.
OSCULATE_SHARED bool is_exactly_level(const SupportTable& part, const TopVertices& top, Upwards up) {
  if (top.count == 0 || top.count == TopVertices::capacity) return false;
  const std::span<const std::uint32_t> numbers(top.numbers.data(), top.count);
  return holds_for_all(numbers, [&](std::uint32_t vertex) {
    return up.of(part.vertex(vertex)) == up.of(part.vertex(numbers[0]));
  });
}

/// @pre The gap is zero at the start.
OSCULATE_SHARED_CALL bool settle_touch(const Approach& start, const std::array<TopVertices, 2>& tops,
                                       const Quadratic& gap, First first, Verdict& verdict) {
  const int order = !gap.slope.is_zero() ? 1 : !gap.bend.is_zero() ? 2 : 0;
  const int sign = (order == 1 ? gap.slope : gap.bend).sign();
  Verdict touch{.room = verdict.room, .status = Status::hit, .t_safe = start.t};
  if ((first == First::penetration && sign >= 0) || !describe_rest(start, tops, touch)) return false;
  touch.t = {start.t, start.t};
  touch.before = state_of(order == 1 ? -sign : sign);
  touch.after = state_of(sign);
  touch.order = order;
  touch.sign = sign;
  verdict = touch;
  return true;
}

/// Whether a gap along the axis that is just below zero is the signed distance. The proof needs cores that
/// clearly overlap, so it moves b further in. A ball about the origin's new place then holds the one that is
/// needed, or the nearest points if the cores are apart.
OSCULATE_SHARED_CALL bool is_shallowest(Approach start, const std::array<TopVertices, 2>& tops,
                                        double depth) {
  if (start.a.part->is_half_space) return true;
  const double shift = 2 * start.epsilon * start.size;
  const double sunk = 4 * std::max(depth, least_measured_depth(start));
  start.offset = start.offset - (start.clearance - depth + sunk) * start.axis;
  return has_no_other_exit(start, tops, 2 * sunk, shift);
}

}  // namespace

OSCULATE_SHARED_CALL bool settle_upright(const Approach& start, const Settings& settings, Verdict& verdict) {
  // Two cores without an interior can cross at no depth.
  const double slop = has_slop(settings) ? settings.slop : 0;
  if (!start.a.part->is_solid && !start.b.part->is_solid && !(inflated(slop) < start.clearance)) return false;
  const std::optional<Upwards> up = widest_axis(start);
  if (!up) return false;
  const Quadratic gap = gap_upwards(start, *up, settings);
  if (gap.value.is_lost() || gap.slope.is_lost() || gap.bend.is_lost()) return false;
  if (stays_clear(gap, settings)) {
    write_miss(settings.window.hi, verdict);
    return true;
  }
  if (has_slop(settings) || gap.value.is_positive()) return false;
  const double depth = gap.value.size_rounded_up();
  if (depth > 2 * least_measured_depth(start)) return false;

  Approach along = start;
  along.axis = up->vector();
  const std::array<TopVertices, 2> tops = tops_of(along);
  if (!is_exactly_level(*start.a.part, tops[0], *up) || !is_exactly_level(*start.b.part, tops[1], *up))
    return false;
  if (gap.value.is_zero()) return settle_touch(along, tops, gap, settings.first, verdict);
  if (!is_shallowest(along, tops, depth)) return false;
  write_overlap(start, depth, along.axis, verdict);
  return true;
}

}  // namespace osculate::detail::rigid3d
