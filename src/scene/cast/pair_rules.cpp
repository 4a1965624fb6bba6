#include "scene/cast/pair_rules.hpp"

#include "ccd/search/refusal.hpp"

namespace osculate::detail::scene {
namespace {

Motion frozen(const Motion& motion, double t) {
  const Pose pose = pose_at(motion, t);
  return {.position = pose.position, .angle = pose.angle, .centre = motion.centre};
}

space::Motion frozen(const space::Motion& motion, double t) {
  const space::Pose pose = pose_at(motion, t);
  return {.position = pose.position, .orientation = pose.orientation, .centre = motion.centre};
}

template <class Impact>
Impact miss_in(const Settings& settings, Stage stage) {
  Impact miss;
  make_a_miss(miss, settings);
  miss.stage = stage;
  return miss;
}

Settings at_the_start(const Settings& settings) {
  return {.window = {settings.window.lo, settings.window.lo},
          .separation = settings.separation,
          .max_precision = settings.max_precision};
}

}  // namespace

template <class In>
const typename In::Body& PairRules<In>::other(std::size_t i) {
  const Body& body = scope_.store.bodies[i];
  if (!scope_.frozen_at || scope_.store.index[i].stands_still) return body;
  return frozen_.emplace(Body{body.shape, frozen(body.motion, *scope_.frozen_at)});
}

template <class In>
typename In::Impact PairRules<In>::solve(std::size_t i, const Settings& settings) {
  Impact impact = solve_alone(mover_, i, settings);
  if (impact.status == Status::miss || impact.status == Status::error) return impact;
  const Slot& slot = scope_.store.index[i];
  if (slot.is_one_way) {
    impact = solve_one_way(i, settings, std::move(impact));
  } else if (mends_seams_ && slot.stands_still && impact.status == Status::hit) {
    mend_seam(i, settings, impact);
  }
  return impact;
}

template <class In>
double PairRules<In>::safe_time(std::size_t i, const Settings& settings, double t) {
  const auto exception = std::ranges::find(exceptions_, i, &Exception::body);
  if (exception == exceptions_.end())
    return geometry_.safe_time(mover_, other(i), settings, Method::automatic, t);
  if (!exception->lift) return t;
  return geometry_.safe_time(shifted(mover_, *exception->lift), other(i), settings, Method::automatic, t);
}

template <class In>
bool PairRules<In>::is_stopped(std::uint32_t i, const Impact& impact, double t) const {
  return scope_.store.index[i].stops(in_space(impact.normal), scope_.frozen_at.value_or(t));
}

// A body that stands on the platform has sunk in by up to the slop, and by the rounding of its pose.
template <class In>
bool PairRules<In>::starts_clear(std::uint32_t i, const Settings& settings) {
  const Impact start = solve_alone(mover_, i, at_the_start(settings));
  const double far = magnitude(settings.window);
  const double rounding =
      scope_.store.index[i].error_until(far) + path_.error(PieceSet::of(mover_.shape), far);
  return start.status != Status::overlap ||
         (start.depth <= slop_in(settings) + rounding && is_stopped(i, start, settings.window.lo));
}

template <class In>
typename In::Impact PairRules<In>::solve_one_way(std::uint32_t i, const Settings& settings, Impact first) {
  const bool may_start_inside = first.status == Status::overlap || slop_in(settings) > 0;
  const bool is_clear = !may_start_inside || starts_clear(i, settings);
  if (is_clear && is_stopped(i, first, first.status == Status::hit ? first.t.lo : settings.window.lo))
    return first;
  exceptions_.push_back({i, std::nullopt});

  // Convex bodies that move along a line meet only once. Others may meet again, as when a jump lands.
  const Slot& slot = scope_.store.index[i];
  const bool meet_once = path_.is_straight() && slot.path.is_straight() && slot.shape->pieces.size() == 1 &&
                         PieceSet::of(mover_.shape).pieces.size() == 1;
  if (!is_clear || meet_once) return miss_in<Impact>(settings, first.stage);
  Settings later = settings;
  later.slop = 0;
  const typename In::Timeline timeline = find_events(typename In::Query{mover_, other(i), later});
  if (timeline.error) return refusal<Impact>(*timeline.error, settings);
  later = settings;
  later.tolerance = settings.tolerance.value_or(1e-9 * (settings.window.hi - settings.window.lo));
  for (std::size_t k = 1; k < timeline.events.size(); ++k) {
    const auto& last = timeline.events[k - 1];
    const Interval next = timeline.events[k].t;
    if (timeline.events[k].before != State::apart) continue;
    // The search goes on from a time at which the bodies are apart.
    later.window.lo = std::min(next.lo, middle({last.until.value_or(last.t.hi), next.lo}));
    Impact again = solve_alone(mover_, i, later);
    if (again.status == Status::miss) break;
    if (again.status == Status::error || (again.status == Status::hit && is_stopped(i, again, again.t.lo)))
      return again;
  }
  return miss_in<Impact>(settings, first.stage);
}

// The point is computed for some time in the bracket, and is halfway between the surfaces.
template <class In>
HitPlace PairRules<In>::place_of(std::uint32_t i, const Impact& hit, const Settings& settings,
                                 double depth) const {
  const Slot& slot = scope_.store.index[i];
  const Vec3 normal = -in_space(hit.normal);
  const Vec3 point = in_space(hit.point) - settings.separation / 2 * normal;
  const double speed = length(path_.velocity_at(hit.t.lo, point)) +
                       (scope_.frozen_at ? 0 : length(slot.path.velocity_at(hit.t.lo, point)));
  const PieceSet& shape = PieceSet::of(mover_.shape);
  const double rounding = path_.error(shape, magnitude(hit.t));
  // A point is on the surface at the hit, so its side is that of a moment earlier.
  const Vec3 middle =
      shape.has_half_space ? point + normal : path_.frame_at(hit.t.lo).to_world(shape.core_box.centre());
  const double radius = 2 * (speed * (hit.t.hi - hit.t.lo) + rounding + slop_in(settings) + depth);
  return {i,      scope_.frozen_at.value_or(hit.t.lo),
          point,  normal,
          radius, middle - 4 * radius * unit(path_.velocity_at(hit.t.lo))};
}

template <class In>
LocalSurface PairRules<In>::surface_of(std::uint32_t i, const Impact& hit, const Settings& settings) {
  if (!last_surface_ || last_surface_->first != in_space(hit.point) + in_space(hit.normal)) {
    last_surface_.emplace(in_space(hit.point) + in_space(hit.normal),
                          surface_at(scope_.store.index, scope_.filter, place_of(i, hit, settings, 0)));
  }
  return last_surface_->second;
}

template <class In>
Vec3 PairRules<In>::start_exit(const Settings& settings) {
  if (start_exit_) return *start_exit_;
  const Settings start = at_the_start(settings);
  Vec3 exit;
  const double limit = 1;
  const SweptBox place = path_of(PieceSet::of(mover_.shape), path_, start.window, start.separation);
  scope_.store.index.sweep(place, start.window, Among::standing, scope_.filter, limit,
                           [&](std::uint32_t i, double) {
                             const Impact impact = solve_alone(mover_, i, start);
                             if (impact.status == Status::overlap && impact.depth > length(exit) &&
                                 (!scope_.store.index[i].is_one_way || starts_clear(i, settings)))
                               exit = -impact.depth * in_space(impact.normal);
                           });
  return start_exit_.emplace(exit);
}

template <class In>
void PairRules<In>::mend_normal(const LocalSurface& surface, Impact& hit) {
  if (!surface.is_ghost || surface.normals.empty()) return;
  const Vec3 velocity = path_.velocity_at(hit.t.lo, in_space(hit.point));
  const Vec3 open =
      std::ranges::min(surface.normals, {}, [velocity](Vec3 normal) { return dot(normal, velocity); });
  const auto hidden = hit.normal;
  change_contacts(hit, [&]<class Vector>(Vector& /*point*/, Vector& normal) {
    if (dot(normal, hidden) > 1 - 0x1p-20) normal = as<Vector>(-open);
  });
  has_mended_a_normal_ = true;
}

// A hit on a face that is hidden in a seam may be real, if the mover also runs into the open surface. So the
// pair is solved again, with the mover lifted off that surface by the width of the seam and by how far it had
// sunk in.
template <class In>
void PairRules<In>::mend_seam(std::uint32_t i, const Settings& settings, Impact& hit) {
  LocalSurface surface = surface_of(i, hit, settings);
  if (!surface.is_seam) return;
  const Vec3 exit = slop_in(settings) > 0 ? start_exit(settings) : Vec3{};
  const auto surface_around = [&](const Impact& impact) {
    return surface_at(scope_.store.index, scope_.filter, place_of(i, impact, settings, length(exit)));
  };
  if (exit != Vec3{}) surface = surface_around(hit);
  if (!surface.is_ghost) return;
  const Vec3 outward = exit != Vec3{} ? unit(exit) : surface.way_out();
  if (settings.first == First::contact || outward == Vec3{}) return mend_normal(surface, hit);

  const double width =
      surface.seam_width + path_.error(PieceSet::of(mover_.shape), magnitude(settings.window));
  const Vec3 lift = exit + 2 * width * outward;
  Impact lifted = solve_alone(shifted(mover_, lift), i, settings);
  const double delay = (lifted.t.lo - hit.t.hi) * length(path_.velocity_at(hit.t.lo, in_space(hit.point)));
  if (lifted.status == Status::overlap || (lifted.status == Status::hit && delay <= 0x1p12 * width))
    return mend_normal(surface, hit);
  exceptions_.push_back({i, lift});
  hit = std::move(lifted);
  if (hit.status != Status::hit) return;
  mend_normal(surface_around(hit), hit);
}

template class PairRules<Plane>;
template class PairRules<Space>;

}  // namespace osculate::detail::scene
