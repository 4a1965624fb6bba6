#include "scene/cast/union_search.hpp"

#include "scene/cast/leak.hpp"
#include "scene/cast/union_exit.hpp"

namespace osculate::detail::scene {
namespace {

/// Describes a hit as another one that is at the same time but for rounding.
template <class Impact>
void take_description(Impact& hit, Impact other) {
  other.t = hit.t;
  other.t_safe = hit.t_safe;
  other.stage = std::max(other.stage, hit.stage);
  hit = std::move(other);
}

bool is_a_surface(const Slot& slot) { return slot.shape->thickness == 0 && !slot.shape->has_solid_mesh; }

}  // namespace

template <class In>
typename In::FirstImpact UnionSearch<In>::run(Wanted wanted) {
  // With a slop, some hit of one body need not be a hit of the union.
  if (slop_in(settings_) > 0) wanted = Wanted::first;
  FirstImpact first = sweep_.search(wanted);
  if (wanted == Wanted::first || first.status == Status::miss) mend(first);
  return first;
}

template <class In>
bool UnionSearch<In>::mend(FirstImpact& first) {
  if (sweep_.standing_bodies() == 0 || shape_.has_half_space || first.status == Status::error ||
      first.status == Status::overlap)
    return false;
  if (slop_in(settings_) > 0) return mend_with_a_slop(first);
  if (!sweep_.has_met_several_parts()) return false;
  const bool has_entered = prefer_entry(first);
  has_leaked_ = is_thin() && close_seams(first);
  return has_entered || has_leaked_;
}

template <class In>
double UnionSearch<In>::time_to_go(double widths, const FirstImpact& hit) const {
  const Path& path = sweep_.path();
  const Vec3 velocity = hit.status == Status::hit ? path.velocity_at(hit.t.lo, in_space(hit.point))
                                                  : path.velocity_at(settings_.window.hi);
  return std::min(widths * seam_width() / (length(velocity) + DBL_MIN),
                  0x1p-10 * (settings_.window.hi - settings_.window.lo));
}

template <class In>
bool UnionSearch<In>::only_touches_a_seam(const FirstImpact& first) {
  return first.status == Status::hit && first.transition != Transition::entering &&
         sweep_.rules().surface_of(*first.body, first, settings_).is_seam;
}

// A box that lands beside a seam enters one tile, and only slides down the side of the other.
template <class In>
bool UnionSearch<In>::prefer_entry(FirstImpact& first) {
  if (!only_touches_a_seam(first)) return false;
  Settings settings = settings_;
  settings.first = First::penetration;
  settings.slop = 0;
  settings.tolerance = tolerance();
  settings.window.hi = std::min(settings_.window.hi, first.t.hi + time_to_go(0x1p12, first));
  FirstImpact entry = Sweep<In>(scope_, mover_, settings, true).search(Wanted::first);
  if (entry.status != Status::hit) return false;
  take_description(first, std::move(entry));
  return true;
}

// The copies of the mover enter a little after it does, so they are followed a little further.
template <class In>
bool UnionSearch<In>::close_seams(FirstImpact& first) {
  const bool is_hit = first.status == Status::hit;
  double until = first.t.lo;
  if (!is_hit || only_touches_a_seam(first))
    until = (is_hit ? first.t.hi : settings_.window.hi) + time_to_go(0x1p16, first);
  FirstImpact leak = find_leak(scope_, mover_, settings_, {until, seam_width()});
  if (leak.status == Status::miss) return false;
  if (leak.status == Status::hit && is_hit && leak.t.hi + time_to_go(8, first) >= first.t.lo) {
    if (first.transition == Transition::entering) return false;
    take_description(first, std::move(leak));
    return true;
  }
  if (leak.status == Status::overlap) leak.depth = 0;
  leak.stage = std::max(leak.stage, first.stage);
  first = std::move(leak);
  return true;
}

template <class In>
Vec3 UnionSearch<In>::exit_at(double t, double slop) const {
  return exit_from_union(scope_.store.index, scope_.filter,
                         {shape_, sweep_.path(), t, settings_.separation, slop})
      .value_or(Vec3{});
}

template <class In>
Vec3 UnionSearch<In>::start_exit() {
  if (!start_exit_) start_exit_ = exit_at(settings_.window.lo, slop_in(settings_));
  return *start_exit_;
}

template <class In>
bool UnionSearch<In>::slides_over_a_seam(const FirstImpact& impact) {
  if (impact.status != Status::hit || shape_.has_half_space || !scope_.store.index[*impact.body].stands_still)
    return false;
  const LocalSurface surface =
      sweep_.rules().surface_of(*impact.body, impact, settings_, length(start_exit()));
  const Vec3 velocity = sweep_.path().velocity_at(impact.t.lo, in_space(impact.point));
  const auto is_run_into = [&](Vec3 normal) { return dot(normal, velocity) < -0x1p-20 * length(velocity); };
  return surface.is_ghost && !surface.normals.empty() && std::ranges::none_of(surface.normals, is_run_into);
}

// While a copy that is moved by the allowed depth stays free, the mover is no deeper than that. Where the
// copy hits, either the mover is that deep, or its way out there gives the next copy a better direction.
template <class In>
std::optional<typename In::FirstImpact> UnionSearch<In>::sink(double until, Vec3 first_exit) const {
  constexpr int most_rounds = 64;
  const double allowed = length(first_exit) + slop_in(settings_);
  const CastScope<In> standing{scope_.store, scope_.filter, scope_.frozen_at, Among::standing};
  Settings settings = settings_;
  settings.slop = 0;
  settings.tolerance = tolerance();
  settings.window.hi = until;
  std::optional<FirstImpact> last;
  Vec3 shift = first_exit == Vec3{} ? Vec3{} : allowed * unit(first_exit);
  for (int round = 0; round < most_rounds; ++round) {
    const typename In::Body copy = shifted(mover_, shift);
    UnionSearch search(standing, copy, settings);
    FirstImpact impact = search.run(Wanted::first);
    if (impact.status == Status::miss || impact.status == Status::error) return impact;
    const bool is_hit = impact.status == Status::hit;
    const Vec3 outward = -in_space(impact.normal);
    if (is_hit) {
      shift_contacts(last.emplace(std::move(impact)), -0.5 * shift);
      // A surface has no depth, and a one-way body has one only along the normal.
      const Slot& slot = scope_.store.index[*last->body];
      if ((search.has_leaked_ && is_a_surface(slot)) ||
          (slot.is_one_way && dot(shift, outward) >= allowed * (1 - 0x1p-30)))
        break;
      if (slot.is_one_way) {
        shift = allowed * outward;
        settings.window.lo = last->t.lo;
        continue;
      }
      settings.window.lo = std::min(last->t.hi, until);
    }
    const Vec3 exit = exit_at(settings.window.lo, 2 * allowed);
    if (length(exit) >= allowed * (1 - 0x1p-30)) break;
    // A copy that starts in the opposite wall comes back half of the way.
    const double distance = is_hit ? allowed : (length(exit) + std::max(length(exit), length(shift))) / 2;
    const Vec3 without_exit = shift == Vec3{} ? allowed * outward : Vec3{};
    shift = exit == Vec3{} ? without_exit : distance * unit(exit);
  }
  return last;
}

// No depth shows that a thin body has crossed a surface, so for it each surface counts alone, as what moves
// does.
template <class In>
typename In::FirstImpact UnionSearch<In>::hit_outside_the_union() const {
  const BodyFilter filter{scope_.filter.mask, [this](BodyId id) {
                            const Slot& slot = scope_.store.index[id.index];
                            return (!slot.stands_still || (is_thin() && is_a_surface(slot))) &&
                                   (!scope_.filter.accepts || scope_.filter.accepts(id));
                          }};
  const CastScope<In> others{scope_.store, filter, scope_.frozen_at, scope_.among};
  return Sweep<In>(others, mover_, settings_, false).search(Wanted::first);
}

template <class In>
bool UnionSearch<In>::is_near_several_bodies(double distance) const {
  if (sweep_.standing_bodies() > 1) return true;
  Settings wider = settings_;
  wider.separation += distance;
  Sweep<In> sweep(scope_, mover_, wider, false);
  double limit = 1;
  sweep.for_each_near_body(limit, [&](std::uint32_t /*index*/, double /*fraction*/) {
    limit = sweep.standing_bodies() > 1 ? -1 : 1;
  });
  return limit < 0;
}

// One body alone stops the mover too early if it is hit on a hidden face, or on the surface that the mover
// had already sunk into. It stops it too late, or never, if the mover's way out of it leads into a neighbour.
template <class In>
bool UnionSearch<In>::mend_with_a_slop(FirstImpact& first) {
  const bool is_hit = first.status == Status::hit;
  const bool is_on_standing = is_hit && scope_.store.index[*first.body].stands_still;
  const Vec3 exit = start_exit();
  const bool is_ghost =
      is_on_standing && sweep_.rules().surface_of(*first.body, first, settings_, length(exit)).is_ghost;
  // The exact query knows the union of one body's parts, unless they abut only to within rounding.
  if (!is_ghost && !(is_thin() && sweep_.has_met_several_parts()) &&
      !is_near_several_bodies(length(exit) + slop_in(settings_)))
    return false;
  const bool may_be_early = is_ghost || (is_on_standing && -dot(in_space(first.normal), exit) >
                                                               0x1p-10 * length(exit) + 64 * seam_width());

  std::optional<FirstImpact> followed =
      sink(is_hit && !may_be_early ? first.t.hi : settings_.window.hi, exit);
  if (!followed) {
    // Each body then counts alone, unless that could let a thin mover down a seam.
    if (is_hit || !is_thin()) return false;
    first = refusal<FirstImpact>("the depth in the bodies that abut could not be followed", settings_);
    return true;
  }
  FirstImpact& sunk = *followed;
  const double moment = time_to_go(0x1p10, first);
  const bool is_at_the_same_time = is_hit && sunk.status == Status::hit && sunk.t.lo <= first.t.hi + moment &&
                                   first.t.lo <= sunk.t.hi + moment;
  if (is_at_the_same_time ? !is_ghost : sunk.status == Status::miss && !may_be_early) return false;
  if (may_be_early && sunk.status != Status::error) {
    FirstImpact other = hit_outside_the_union();
    if (other.status != Status::miss && (sunk.status == Status::miss || other.t.lo < sunk.t.lo))
      sunk = std::move(other);
  }
  first = std::move(sunk);
  return true;
}

template class UnionSearch<Plane>;
template class UnionSearch<Space>;

}  // namespace osculate::detail::scene
