#include "scene/cast/cast.hpp"

#include "ccd/search/input_checks.hpp"
#include "scene/cast/leak.hpp"
#include "scene/cast/ray_cast.hpp"
#include "scene/cast/union_exit.hpp"

namespace osculate::detail::scene {
namespace {

/// A cast of any shape. It adds to the search what only the union of the standing bodies has: the way out of
/// an overlap, and the hit of a thin body on a seam.
template <class In>
class ShapeCast {
 public:
  using FirstImpact = typename In::FirstImpact;
  using Result = BasicCastResult<In>;

  ShapeCast(const CastScope<In>& scope, const typename In::Body& mover, const Settings& settings)
      : scope_(scope),
        mover_(mover),
        settings_(settings),
        shape_(PieceSet::of(mover.shape)),
        sweep_(scope, mover, settings, true) {}

  void find(Wanted wanted, Result& result) {
    FirstImpact first = sweep_.search(wanted);
    if (wanted == Wanted::first) prefer_entry(first);
    if (wanted == Wanted::first || first.status == Status::miss) close_seams(first);
    describe(std::move(first), result);
    if (result.status == Status::overlap && scope_.store.index[result.body->index].stands_still)
      free_from_union(result);
  }

  std::vector<Result> find_all() {
    std::vector<FirstImpact> impacts;
    const double limit = 1;
    sweep_.for_each_near_body(limit, [&](std::uint32_t index, double /*fraction*/) {
      stop_if_asked();
      FirstImpact impact{sweep_.rules().solve(index, settings_), index};
      if (impact.status != Status::miss) impacts.push_back(std::move(impact));
    });
    const auto order = [](const FirstImpact& impact) {
      return std::tuple(impact.status != Status::error, impact.status == Status::hit,
                        impact.status == Status::hit ? impact.t.lo : -impact.depth, impact.body);
    };
    std::ranges::sort(impacts, {}, order);

    FirstImpact first;
    make_a_miss(first, settings_);
    if (!impacts.empty()) first = impacts[0];
    if (close_seams(first)) {
      std::erase_if(impacts, [&](const FirstImpact& impact) { return impact.body == first.body; });
      impacts.insert(impacts.begin(), std::move(first));
    }
    std::vector<Result> results(impacts.size());
    for (std::size_t i = 0; i < impacts.size(); ++i) describe(std::move(impacts[i]), results[i]);
    return results;
  }

 private:
  [[nodiscard]] std::optional<Vec3> exit_at_the_start(Vec3 proposal = {}) const {
    return exit_from_union(scope_.store.index, scope_.filter,
                           {shape_, sweep_.path(), settings_.window.lo, settings_.separation}, proposal);
  }

  void free_from_union(Result& overlap) const {
    if (shape_.has_half_space) return;
    const std::optional<Vec3> out = exit_at_the_start(-overlap.depth * in_space(overlap.normal));
    if (!out) return;
    overlap.depth = length(*out);
    overlap.normal = as<typename In::Vector>(Vec3{} - unit(*out));
  }

  [[nodiscard]] double seam_width() const {
    return 2 * (sweep_.seam_width() + sweep_.path().error(shape_, magnitude(settings_.window)));
  }
  [[nodiscard]] bool is_thin() const {
    return shape_.thickness + settings_.separation <= seam_width() + slop_in(settings_);
  }

  /// The time in which the mover's point at a hit goes this far.
  [[nodiscard]] double time_to_go(double distance, const FirstImpact& hit) const {
    return distance / (length(sweep_.path().velocity_at(hit.t.lo, in_space(hit.point))) + DBL_MIN);
  }

  /// Whether a hit is at a seam, and says that the mover only touches. It may enter the union all the same.
  [[nodiscard]] bool only_touches_a_seam(const FirstImpact& first) {
    return first.status == Status::hit && first.transition != Transition::entering &&
           sweep_.rules().surface_of(*first.body, first, settings_).is_seam;
  }

  /// A box that lands beside a seam enters one tile, and only slides down the side of the other.
  void prefer_entry(FirstImpact& first) {
    if (!only_touches_a_seam(first)) return;
    Settings settings = settings_;
    settings.first = First::penetration;
    settings.slop = 0;
    settings.tolerance = settings_.tolerance.value_or(1e-9 * (settings_.window.hi - settings_.window.lo));
    settings.window.hi = std::min(settings_.window.hi, first.t.hi + time_to_go(0x1p12 * seam_width(), first));
    FirstImpact entry = Sweep<In>(scope_, mover_, settings, true).search(Wanted::first);
    if (entry.status == Status::hit) take_description(first, std::move(entry));
  }

  /// Describes a hit as another one that is at the same time but for rounding.
  static void take_description(FirstImpact& hit, FirstImpact other) {
    other.t = hit.t;
    other.t_safe = hit.t_safe;
    other.stage = std::max(other.stage, hit.stage);
    hit = std::move(other);
  }

  /// Replaces the result if the mover goes down a seam before it, and returns whether it did.
  bool close_seams(FirstImpact& first) {
    // With a slop, a sharp corner of a thick body can go down a seam too.
    const bool may_leak = is_thin() || (slop_in(settings_) > 0 && sweep_.rules().has_mended_a_normal());
    if (!may_leak || sweep_.seam_width() == 0 || shape_.has_half_space || first.status == Status::error ||
        first.status == Status::overlap)
      return false;
    const double slop = slop_in(settings_);
    const double depth = slop > 0 ? slop + length(exit_at_the_start().value_or(Vec3{})) : 0;
    const bool is_hit = first.status == Status::hit;
    double until = is_hit ? first.t.lo : settings_.window.hi;
    if (only_touches_a_seam(first) || (is_hit && slop > 0))
      until =
          std::min(settings_.window.hi, first.t.hi + time_to_go(0x1p16 * seam_width() + 64 * depth, first));
    FirstImpact leak = find_leak(scope_, mover_, settings_, {until, seam_width(), depth});
    if (leak.status == Status::miss || (leak.status == Status::overlap && slop > 0)) return false;
    if (leak.status == Status::hit && is_hit &&
        leak.t.hi + time_to_go(8 * seam_width(), first) >= first.t.lo) {
      if (first.transition == Transition::entering) return false;
      take_description(first, std::move(leak));
      return true;
    }
    if (leak.status == Status::overlap) leak.depth = 0;
    leak.stage = std::max(leak.stage, first.stage);
    first = std::move(leak);
    return true;
  }

  void describe(FirstImpact impact, Result& result) {
    const std::optional<std::size_t> body = impact.body;
    static_cast<typename In::Impact&>(result) = std::move(impact);
    if (!body) return;
    result.body = scope_.store.index.id_of(*body);
    result.user_data = scope_.store.index[*body].user_data;
    if (result.status != Status::hit) return;
    const LocalSurface surface = sweep_.rules().surface_of(*body, result, settings_);
    if (surface.normals.size() < 2) return;
    for (const Vec3 normal : surface.normals)
      result.face_normals.push_back(as<typename In::Vector>(Vec3{} - normal));
  }

  const CastScope<In>& scope_;
  const typename In::Body& mover_;
  const Settings& settings_;
  const PieceSet& shape_;
  Sweep<In> sweep_;
};

template <class In>
void check_cast(const CastScope<In>& scope, const typename In::Body& mover, const Settings& settings) {
  check_window(settings.window);
  check_motion(mover.motion, settings.window, "the body");
  check_settings(settings);
  if (scope.frozen_at) check_number(*scope.frozen_at, "", "the time");
  stop_if_asked();
}

}  // namespace

template <class In>
BasicCastResult<In> cast(const CastScope<In>& scope, const typename In::Body& mover, const Settings& settings,
                         Wanted wanted) {
  BasicCastResult<In> result;
  try {
    check_cast(scope, mover, settings);
    const PieceSet& shape = PieceSet::of(mover.shape);
    const Path path(mover.motion);
    if (is_a_ray(shape, path, settings) && try_as_ray(scope, shape, path, settings, wanted, result))
      return result;
    // Most casts of a frame have nothing near them.
    double limit = 1;
    scope.store.index.sweep(path_of(shape, path, settings.window, settings.separation),
                            scope.times(settings.window), scope.among, scope.filter, limit,
                            [&limit](std::uint32_t, double) { limit = -1; });
    if (limit < 0) {
      ShapeCast<In>(scope, mover, settings).find(wanted, result);
    } else {
      make_a_miss(result, settings);
    }
  } catch (const Error& error) {
    result = refusal<BasicCastResult<In>>(error.what(), settings);
  }
  return result;
}

template <class In>
void cast_each(const BodyStore<In>& store, std::span<const BasicCast<In>> casts,
               std::span<BasicCastResult<In>> results, Wanted wanted) {
  const auto path_for = [&store](const BasicCast<In>& one) {
    try {
      check_cast<In>({store, one.filter}, one.body, one.settings);
    } catch (const Error&) {
      return SceneIndex::everywhere;  // The single cast reports it.
    }
    if (!store.index.covers(one.settings.window) && !store.index.moving_bodies().empty())
      return SceneIndex::everywhere;
    return path_of(PieceSet::of(one.body.shape), Path(one.body.motion), one.settings.window,
                   one.settings.separation);
  };
  std::array<SweptBox, RTree::most_paths> paths;
  for (std::size_t first = 0; first < casts.size(); first += paths.size()) {
    const std::size_t count = std::min(paths.size(), casts.size() - first);
    RTree::PathSet near = 0;
    for (std::size_t i = 0; i < count; ++i) {
      std::construct_at(&paths[i], path_for(casts[first + i]));
      near |= RTree::PathSet{paths[i].half == SceneIndex::everywhere.half ? 1U : 0U} << i;
    }
    near |= store.index.near_paths(std::span(paths).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      const auto& [body, settings, filter] = casts[first + i];
      BasicCastResult<In>& result = results[first + i];
      if ((near >> i & 1U) != 0) {
        result = cast<In>({store, filter}, body, settings, wanted);
      } else {
        std::destroy_at(&result);
        make_a_miss(*::new (&result) BasicCastResult<In>, settings);
      }
    }
  }
}

template <class In>
std::vector<BasicCastResult<In>> cast_all(const CastScope<In>& scope, const typename In::Body& mover,
                                          const Settings& settings) {
  try {
    check_cast(scope, mover, settings);
    return ShapeCast<In>(scope, mover, settings).find_all();
  } catch (const Error& error) {
    return {refusal<BasicCastResult<In>>(error.what(), settings)};
  }
}

template BasicCastResult<Plane> cast(const CastScope<Plane>&, const Body&, const Settings&, Wanted);
template BasicCastResult<Space> cast(const CastScope<Space>&, const space::Body&, const Settings&, Wanted);
template void cast_each(const BodyStore<Plane>&, std::span<const BasicCast<Plane>>,
                        std::span<BasicCastResult<Plane>>, Wanted);
template void cast_each(const BodyStore<Space>&, std::span<const BasicCast<Space>>,
                        std::span<BasicCastResult<Space>>, Wanted);
template std::vector<BasicCastResult<Plane>> cast_all(const CastScope<Plane>&, const Body&, const Settings&);
template std::vector<BasicCastResult<Space>> cast_all(const CastScope<Space>&, const space::Body&,
                                                      const Settings&);

}  // namespace osculate::detail::scene
