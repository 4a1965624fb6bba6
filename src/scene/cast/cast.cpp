#include "scene/cast/cast.hpp"

#include "ccd/search/input_checks.hpp"
#include "scene/cast/ray_cast.hpp"
#include "scene/cast/union_exit.hpp"
#include "scene/cast/union_search.hpp"

namespace osculate::detail::scene {
namespace {

/// A cast of any shape, with its results in their public form.
template <class In>
class ShapeCast {
 public:
  using FirstImpact = typename In::FirstImpact;
  using Result = BasicCastResult<In>;

  ShapeCast(const CastScope<In>& scope, const typename In::Body& mover, const Settings& settings)
      : scope_(scope),
        settings_(settings),
        shape_(PieceSet::of(mover.shape)),
        search_(scope, mover, settings) {}

  void find(Wanted wanted, Result& result) {
    describe(search_.run(wanted), result);
    if (result.status == Status::overlap &&
        scope_.store.index.size() + scope_.store.index[result.body->index].shape->part_count > 2 &&
        !shape_.has_half_space && scope_.store.index[result.body->index].stands_still)
      free_from_union(result);
  }

  std::vector<Result> find_all() {
    std::vector<FirstImpact> impacts;
    const double limit = 1;
    search_.sweep().for_each_near_body(limit, [&](std::uint32_t index, double /*fraction*/) {
      stop_if_asked();
      FirstImpact impact{search_.sweep().rules().solve(index, settings_), index};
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
    if (search_.mend(first)) {
      // What is hit before the union is was a ghost.
      std::erase_if(impacts, [&](const FirstImpact& impact) {
        return first.status == Status::miss || impact.body == first.body || impact.t.hi < first.t.lo;
      });
      if (first.status != Status::miss) impacts.insert(impacts.begin(), std::move(first));
    }
    if (slop_in(settings_) > 0 && impacts.size() > 1) {
      const auto is_ghost = [this](const FirstImpact& impact) { return search_.slides_over_a_seam(impact); };
      impacts.erase(std::remove_if(impacts.begin() + 1, impacts.end(), is_ghost), impacts.end());
    }
    std::vector<Result> results(impacts.size());
    for (std::size_t i = 0; i < impacts.size(); ++i) describe(std::move(impacts[i]), results[i]);
    return results;
  }

 private:
  void free_from_union(Result& overlap) {
    const PlacedBody start{shape_, search_.sweep().path(), settings_.window.lo, settings_.separation, 0};
    const std::optional<Vec3> out =
        exit_from_union(scope_.store.index, scope_.filter, start, -overlap.depth * in_space(overlap.normal));
    if (!out) return;
    overlap.depth = length(*out);
    overlap.normal = as<typename In::Vector>(Vec3{} - unit(*out));
  }

  void describe(FirstImpact impact, Result& result) {
    const std::optional<std::size_t> body = impact.body;
    static_cast<typename In::Impact&>(result) = std::move(impact);
    if (!body) return;
    result.body = scope_.store.index.id_of(*body);
    result.user_data = scope_.store.index[*body].user_data;
    if (result.status != Status::hit) return;
    const LocalSurface surface = search_.sweep().rules().surface_of(*body, result, settings_);
    if (surface.normals.size() < 2) return;
    for (const Vec3 normal : surface.normals)
      result.face_normals.push_back(as<typename In::Vector>(Vec3{} - normal));
  }

  const CastScope<In>& scope_;
  const Settings& settings_;
  const PieceSet& shape_;
  UnionSearch<In> search_;
};

template <class In>
void check_cast(const CastScope<In>& scope, const typename In::Body& mover, const Settings& settings) {
  check_window(settings.window);
  check_motion(mover.motion, settings.window, "the body");
  check_settings(settings);
  if (scope.frozen_at) check_number(*scope.frozen_at, "", "the time");
}

/// Whether the broad phase finds any body near the mover's path.
template <class In>
bool is_near_a_body(const CastScope<In>& scope, const PieceSet& shape, const Path& path,
                    const Settings& settings) {
  double limit = 1;
  scope.store.index.sweep(path_of(shape, path, settings.window, settings.separation),
                          scope.times(settings.window), scope.among, scope.filter, limit,
                          [&limit](std::uint32_t /*index*/, double /*fraction*/) { limit = -1; });
  return limit < 0;
}

/// `result` is new. Unless the broad phase `has_found_a_body` already, it is asked before a search is set up,
/// since most casts of a frame have nothing near them.
template <class In>
void cast_into(const CastScope<In>& scope, const typename In::Body& mover, const Settings& settings,
               Wanted wanted, bool has_found_a_body, BasicCastResult<In>& result) {
  try {
    check_cast(scope, mover, settings);
    // A batch that was stopped comes here for each cast that is left, and throwing would cost more than
    // casting.
    if (const std::string_view reason = reason_to_stop(); !reason.empty()) {
      result = refusal<BasicCastResult<In>>(reason, settings);
      return;
    }
    const PieceSet& shape = PieceSet::of(mover.shape);
    const Path path(mover.motion);
    if (!is_a_ray(shape, path, settings) || !try_as_ray(scope, shape, path, settings, wanted, result)) {
      if (!has_found_a_body && !is_near_a_body(scope, shape, path, settings))
        return make_a_miss(result, settings);
      ShapeCast<In>(scope, mover, settings).find(wanted, result);
    }
    // An earlier impact with another body has not been ruled out.
    if (wanted == Wanted::any && result.status != Status::miss) result.t_safe = settings.window.lo;
  } catch (const Error& error) {
    result = refusal<BasicCastResult<In>>(error.what(), settings);
  }
}

}  // namespace

template <class In>
BasicCastResult<In> cast(const CastScope<In>& scope, const typename In::Body& mover, const Settings& settings,
                         Wanted wanted) {
  BasicCastResult<In> result;
  cast_into(scope, mover, settings, wanted, false, result);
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
    // Each single cast reports that the batch was stopped.
    RTree::PathSet near = reason_to_stop().empty() ? 0 : ~RTree::PathSet{0};
    for (std::size_t i = 0; i < count; ++i) {
      if (first + i + 8 < casts.size()) prefetch(&casts[first + i + 8], sizeof(BasicCast<In>));
      ::new (&paths[i]) SweptBox(path_for(casts[first + i]));
      near |= RTree::PathSet{paths[i].half.x >= SceneIndex::everywhere.half.x ? 1U : 0U} << i;
    }
    near |= store.index.near_paths(std::span(paths).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      const auto& [body, settings, filter] = casts[first + i];
      BasicCastResult<In>& result = results[first + i];
      std::destroy_at(&result);
      ::new (&result) BasicCastResult<In>;
      if ((near >> i & 1U) != 0) {
        cast_into<In>({store, filter}, body, settings, wanted, true, result);
      } else {
        make_a_miss(result, settings);
      }
    }
  }
}

template <class In>
std::vector<BasicCastResult<In>> cast_all(const CastScope<In>& scope, const typename In::Body& mover,
                                          const Settings& settings) {
  try {
    check_cast(scope, mover, settings);
    if (const std::string_view reason = reason_to_stop(); !reason.empty())
      return {refusal<BasicCastResult<In>>(reason, settings)};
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
