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

/// Gives a hit, and the contacts that share its normal, that of a face which points `outward`.
template <class Impact>
void replace_normal(Impact& hit, Vec3 outward) {
  change_contacts(hit, [outward, old = hit.normal]<class Vector>(Vector& /*point*/, Vector& normal) {
    if (dot(normal, old) > 1 - 0x1p-20) normal = as<Vector>(Vec3{} - outward);
  });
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
double PairRules<In>::rounding_with(std::uint32_t i, const Settings& settings) const {
  const double far = magnitude(settings.window);
  return scope_.store.index[i].error_until(far) + path_.error(PieceSet::of(mover_.shape), far);
}

template <class In>
bool PairRules<In>::is_above(const Impact& hit, Vec3 normal, double radius) const {
  const PieceSet& shape = PieceSet::of(mover_.shape);
  const Frame frame = path_.frame_at(hit.t.lo);
  return !shape.has_half_space && std::ranges::all_of(shape.pieces, [&](const Piece& piece) {
    return std::ranges::all_of(piece.vertices.of(shape.vertices), [&](Vec3 vertex) {
      return dot(normal, frame.to_world(vertex) - in_space(hit.point)) >= piece.radius - radius;
    });
  });
}

// At a corner or a seam the normal does not tell. There the mover is stopped if it comes down on an open face
// from wholly above it, and passes if it meets only the corner of the next tile on its way through.
template <class In>
bool PairRules<In>::is_stopped(std::uint32_t i, Impact& hit, const Settings& settings) {
  const Slot& slot = scope_.store.index[i];
  const double t = scope_.frozen_at.value_or(hit.t.lo);
  const LocalSurface surface = surface_of(i, hit, settings);
  if (!surface.is_ghost && slot.stops(in_space(hit.normal), t)) return true;
  const Vec3 velocity = path_.velocity_at(hit.t.lo, in_space(hit.point)) -
                        (scope_.frozen_at ? Vec3{} : slot.path.velocity_at(t, in_space(hit.point)));
  const double radius = place_of(i, hit, settings, settings.separation).radius + surface.seam_width;
  for (const Vec3 normal : surface.normals) {
    if (!slot.stops(-normal, t) || dot(normal, velocity) >= -0x1p-30 * length(velocity) ||
        !is_above(hit, normal, radius))
      continue;
    replace_normal(hit, normal);
    return true;
  }
  return false;
}

template <class In>
typename In::Impact PairRules<In>::solve_one_way(std::uint32_t i, const Settings& settings, Impact first) {
  const Slot& slot = scope_.store.index[i];
  const Impact start = first.status == Status::overlap || slop_in(settings) == 0
                           ? first
                           : solve_alone(mover_, i, at_the_start(settings));
  // A body that stands on the platform has sunk in by up to the slop, and by the rounding of its pose.
  const double rounding = rounding_with(i, settings);
  const bool is_clear = start.status != Status::overlap ||
                        (start.depth <= slop_in(settings) + rounding &&
                         slot.stops(in_space(start.normal), scope_.frozen_at.value_or(settings.window.lo)));
  if (is_clear && first.status == Status::overlap) {
    if (settings.first == First::contact) return first;
    const Vec3 lift = -(start.depth + rounding) * in_space(start.normal);
    exceptions_.push_back({i, lift});
    return solve_alone(shifted(mover_, lift), i, settings);
  }
  if (is_clear && is_stopped(i, first, settings)) return first;
  exceptions_.push_back({i, std::nullopt});

  // Convex bodies that move along a line meet only once. Others may meet again, as when a jump lands, and a
  // body that starts in one ledge of a level may be clear of the others.
  const bool may_meet_again =
      slot.shape->pieces.size() > 1 || (is_clear && !(path_.is_straight() && slot.path.is_straight() &&
                                                      PieceSet::of(mover_.shape).pieces.size() == 1));
  return may_meet_again ? later_landing(i, settings) : miss_in<Impact>(settings, first.stage);
}

template <class In>
typename In::Impact PairRules<In>::later_landing(std::uint32_t i, const Settings& settings) {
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
    if (again.status == Status::error || (again.status == Status::hit && is_stopped(i, again, settings)))
      return again;
  }
  return miss_in<Impact>(settings, Stage::spectral);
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
LocalSurface PairRules<In>::surface_of(std::uint32_t i, const Impact& hit, const Settings& settings,
                                       double depth) {
  const std::tuple key{i, in_space(hit.point), in_space(hit.normal), depth};
  if (!last_surface_ || last_surface_->first != key)
    last_surface_.emplace(key,
                          surface_at(scope_.store.index, scope_.filter, place_of(i, hit, settings, depth)));
  return last_surface_->second;
}

template <class In>
void PairRules<In>::mend_normal(const LocalSurface& surface, Impact& hit) const {
  if (!surface.is_ghost || surface.normals.empty()) return;
  const Vec3 velocity = path_.velocity_at(hit.t.lo, in_space(hit.point));
  replace_normal(
      hit, std::ranges::min(surface.normals, {}, [velocity](Vec3 normal) { return dot(normal, velocity); }));
}

// A hit on a face that is hidden in a seam may be real, if the mover also runs into the open surface. So the
// pair is solved again, with the mover lifted off that surface by the width of the seam.
template <class In>
void PairRules<In>::mend_seam(std::uint32_t i, const Settings& settings, Impact& hit) {
  const LocalSurface surface = surface_of(i, hit, settings);
  if (!surface.is_ghost) return;
  if (settings.first == First::contact || surface.way_out() == Vec3{}) return mend_normal(surface, hit);

  const double width = surface.seam_width + path_.error(PieceSet::of(mover_.shape), magnitude(hit.t));
  const Vec3 lift = 2 * width * surface.way_out();
  Impact lifted = solve_alone(shifted(mover_, lift), i, settings);
  const double delay = (lifted.t.lo - hit.t.hi) * length(path_.velocity_at(hit.t.lo, in_space(hit.point)));
  if (lifted.status == Status::overlap || (lifted.status == Status::hit && delay <= 0x1p12 * width))
    return mend_normal(surface, hit);
  exceptions_.push_back({i, lift});
  hit = std::move(lifted);
  if (hit.status == Status::hit) mend_normal(surface_of(i, hit, settings), hit);
}

template class PairRules<Plane>;
template class PairRules<Space>;

}  // namespace osculate::detail::scene
