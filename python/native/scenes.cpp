#include "columns.hpp"
#include "scene.hpp"
#include "support.hpp"

namespace osculate::python {
namespace {

/// The mask, the handles to leave out in rising order, and a function that tests a handle, or None.
using PlainFilter = std::tuple<std::uint64_t, std::vector<std::uint64_t>, std::optional<nb::object>>;

/// One call of a query. It holds the scene, and the filter in the library's form.
template <class In>
class SceneCall {
 public:
  using Scene = detail::BasicCollisionScene<In>;

  SceneCall(const SharedScene<In>& shared, const PlainFilter& given)
      : scene_(shared.hold()), callback_(std::get<2>(given).value_or(nb::none())) {
    const std::vector<std::uint64_t>& ignored = std::get<1>(given);
    filter_.mask = std::get<0>(given);
    if (ignored.empty() && !callback_.is_set()) return;
    // Two references fit in a `std::function` without allocating, so a batch can copy it for each cast.
    filter_.accepts = [this, &ignored](BodyId id) {
      const std::uint64_t handle = handle_of(id);
      return !std::ranges::binary_search(ignored, handle) &&
             (!callback_.is_set() || callback_.ask([handle] { return nb::make_tuple(handle); }));
    };
  }

  auto query(const auto& work) { return run_query(work, callback_); }
  auto batch(std::size_t count, const auto& work) { return run_batch(count, work, callback_); }

  const Scene* operator->() const { return scene_.get(); }
  [[nodiscard]] const BodyFilter& filter() const { return filter_; }
  [[nodiscard]] std::uint64_t handle_of(BodyId id) const { return scene_->body(id).user_data; }

 private:
  std::shared_ptr<const Scene> scene_;
  Callback callback_;
  BodyFilter filter_;
};

template <class In>
nb::tuple plain_cast(const BasicCastResult<In>& result) {
  return nb::make_tuple(plain_impact(result), result.body ? std::optional(result.user_data) : std::nullopt,
                        plain_list(result.face_normals));
}

template <class In>
nb::tuple one_cast(const SharedScene<In>& shared, const typename In::Body& body, const Settings& settings,
                   const PlainFilter& filter, bool any_will_do) {
  SceneCall<In> scene(shared, filter);
  return plain_cast(scene.query([&] {
    return any_will_do ? scene->cast_any(body, settings, scene.filter())
                       : scene->cast(body, settings, scene.filter());
  }));
}

template <class In>
nb::list cast_at_all(const SharedScene<In>& shared, const typename In::Body& body, const Settings& settings,
                     const PlainFilter& filter) {
  SceneCall<In> scene(shared, filter);
  nb::list all;
  for (const auto& result : scene.query([&] { return scene->cast_all(body, settings, scene.filter()); }))
    all.append(plain_cast(result));
  return all;
}

template <class In>
nb::tuple one_ray(const SharedScene<In>& shared, typename In::Vector from, typename In::Vector to,
                  double time, const PlainFilter& filter) {
  SceneCall<In> scene(shared, filter);
  return plain_cast(scene.query([&] { return scene->cast_ray(from, to, scene.filter(), time); }));
}

/// The arrays of `osculate.CastResults`.
template <class In>
struct CastColumns {
  CastColumns(const nb::dict& arrays, std::size_t count)
      : impacts(arrays, count), body(numbers_of<std::int64_t>(arrays, "body", count)) {}

  void write(std::size_t i, const BasicCastResult<In>& result, RefusalList& refusals) const {
    impacts.write(i, result, refusals);
    body[i] = result.body ? static_cast<std::int64_t>(result.user_data) : -1;
  }

  ImpactColumns<In> impacts;
  std::int64_t* body;
};

/// Casts each body of the rows. `answer` is as for `answer_on_threads`.
template <class Result, class In, class Answer, class Store>
void cast_rows(const BodyRows<In>& bodies, const Settings& settings, const BodyFilter& filter,
               unsigned threads, const Answer& answer, const Store& store) {
  const auto load = [&](std::size_t i, BasicCast<In>& cast) {
    bodies.load(i, cast.body);
    cast.settings = settings;
    cast.filter = filter;
  };
  detail::answer_on_threads<BasicCast<In>, Result>(bodies.size(), threads, load, answer, store);
}

template <class In>
Refusals many_casts(const SharedScene<In>& shared, const PlainBodies<In>& given, const Settings& settings,
                    const PlainFilter& filter, bool any_will_do, unsigned threads, const nb::dict& arrays) {
  using Result = BasicCastResult<In>;
  SceneCall<In> scene(shared, filter);
  const BodyRows<In> bodies(given);
  const CastColumns<In> out(arrays, bodies.size());
  return scene.batch(bodies.size(), [&] {
    RefusalList refusals;
    cast_rows<Result>(
        bodies, settings, scene.filter(), threads,
        [&](std::span<const BasicCast<In>> casts, std::span<Result> results) {
          any_will_do ? scene->cast_any(casts, results, 1) : scene->cast(casts, results, 1);
        },
        [&](std::size_t i, const Result& result) { out.write(i, result, refusals); });
    return std::move(refusals).in_order();
  });
}

/// `allocate(count)` gives the arrays for so many results, with one more for the row of each one's cast.
template <class In>
nb::tuple many_casts_at_all(const SharedScene<In>& shared, const PlainBodies<In>& given,
                            const Settings& settings, const PlainFilter& filter, unsigned threads,
                            const std::function<nb::dict(std::size_t)>& allocate) {
  using Results = std::vector<BasicCastResult<In>>;
  SceneCall<In> scene(shared, filter);
  const BodyRows<In> bodies(given);
  const std::vector<Results> found = scene.batch(bodies.size(), [&] {
    std::vector<Results> all(bodies.size());
    cast_rows<Results>(
        bodies, settings, scene.filter(), threads,
        [&](std::span<const BasicCast<In>> casts, std::span<Results> results) {
          scene->cast_all(casts, results, 1);
        },
        [&](std::size_t i, Results& results) { all[i] = std::move(results); });
    return all;
  });

  std::size_t count = 0;
  for (const Results& results : found) count += results.size();
  const nb::dict arrays = allocate(count);
  const CastColumns<In> out(arrays, count);
  auto* const cast_of = numbers_of<std::int64_t>(arrays, "cast", count);
  RefusalList refusals;
  for (std::size_t i = 0, row = 0; i < found.size(); ++i) {
    for (const BasicCastResult<In>& result : found[i]) {
      cast_of[row] = static_cast<std::int64_t>(i);
      out.write(row++, result, refusals);
    }
  }
  return nb::make_tuple(arrays, std::move(refusals).in_order());
}

template <class In>
Refusals many_rays(const SharedScene<In>& shared, const Input<double, 2>& starts,
                   const Input<double, 2>& ends, double time, const PlainFilter& filter, unsigned threads,
                   const nb::dict& arrays) {
  SceneCall<In> scene(shared, filter);
  const std::size_t count = starts.shape(0);
  const StructRows<typename In::Vector> from({starts}, count);
  const StructRows<typename In::Vector> to({ends}, count);
  const CastColumns<In> out(arrays, count);
  return scene.batch(count, [&] {
    RefusalList refusals;
    detail::schedule_on_cpu(count, threads, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i)
        out.write(i, scene->cast_ray(from[i], to[i], scene.filter(), time), refusals);
    });
    return std::move(refusals).in_order();
  });
}

template <class In>
nb::list overlapping_bodies(const SharedScene<In>& shared, const typename In::Body& body, double time,
                            const PlainFilter& filter) {
  SceneCall<In> scene(shared, filter);
  nb::list all;
  for (const BodyId id : scene.query([&] { return scene->overlapping(body, scene.filter(), time); }))
    all.append(scene.handle_of(id));
  return all;
}

template <class In>
nb::object nearest_body(const SharedScene<In>& shared, const typename In::Body& body, double max_distance,
                        double time, const PlainFilter& filter) {
  SceneCall<In> scene(shared, filter);
  const auto found = scene.query([&] { return scene->nearest(body, max_distance, scene.filter(), time); });
  if (!found) return nb::none();
  return nb::make_tuple(scene.handle_of(found->body), plain(found->distance), plain(found->point_on_shape),
                        plain(found->point_on_body));
}

template <class In>
nb::list pairs_that_touch(const SharedScene<In>& shared, const Settings& settings, const nb::object& accepts,
                          unsigned threads) {
  const SceneCall<In> scene(shared, {});
  Callback callback(accepts);
  std::function<bool(BodyId, BodyId)> test;
  if (callback.is_set()) {
    test = [&](BodyId a, BodyId b) {
      return callback.ask([&] { return nb::make_tuple(scene.handle_of(a), scene.handle_of(b)); });
    };
  }
  const auto find = [&] { return scene->touching_pairs(settings, test, threads); };
  nb::list all;
  for (const auto& pair : run_batch(scene->size(), find, callback)) {
    const std::uint64_t a = scene.handle_of(pair.a);
    const std::uint64_t b = scene.handle_of(pair.b);
    if (pair.status == Status::error)
      throw Error("the bodies " + std::to_string(a) + " and " + std::to_string(b) + ": " + pair.message);
    all.append(nb::make_tuple(plain_impact(pair), a, b));
  }
  return all;
}

template <class In>
nb::tuple plain_hit(const BasicMoveHit<In>& hit) {
  return nb::make_tuple(hit.user_data, plain(hit.t), plain(hit.point), plain(hit.normal), plain(hit.velocity),
                        plain(hit.kind));
}

/// `limits` has the slop, the separation, the steepest slope, the step height and the snap distance.
template <class In>
nb::tuple slide(const SharedScene<In>& shared, const typename In::Body& body, Interval window,
                typename In::Vector up, const std::array<double, 5>& limits, const PlainFilter& filter) {
  SceneCall<In> scene(shared, filter);
  const BasicMoveSettings<In> settings{window, limits[0], limits[1], scene.filter(),
                                       up,     limits[2], limits[3], limits[4]};
  const auto moved = scene.query([&] { return scene->move_and_slide(body, settings); });
  if (moved.error) throw Error(*moved.error);
  nb::list hits;
  for (const auto& hit : moved.hits) hits.append(plain_hit(hit));
  return nb::make_tuple(plain(moved.position), plain(moved.velocity),
                        moved.floor ? nb::object(plain_hit(*moved.floor)) : nb::none(), moved.hit_wall,
                        moved.hit_ceiling, moved.crushed, hits);
}

template <class In>
void bind_scene(nb::module_& module) {
  using Shared = SharedScene<In>;
  nb::class_<Shared>(module, "Scene")
      .def(nb::init<Interval>())
      .def_rw("next_handle", &Shared::next_handle)
      .def("add",
           [](Shared& scene, const typename In::Body& body, std::uint64_t category,
              typename In::Vector one_way) {
             return scene.add({body.shape, body.motion, category, 0, one_way});
           })
      .def("remove", &Shared::remove)
      .def("set_motion",
           [](Shared& scene, std::uint64_t handle, const typename In::Motion& motion) {
             scene.change().set_motion(scene.id_of(handle), motion);
           })
      .def("set_category",
           [](Shared& scene, std::uint64_t handle, std::uint64_t category) {
             scene.change().set_category(scene.id_of(handle), category);
           })
      .def("set_step", [](Shared& scene, Interval step) { scene.change().set_step(step); })
      .def("rebuild_index", [](Shared& scene) { scene.change().rebuild_index(); })
      .def("size", [](const Shared& scene) { return scene.hold()->size(); })
      .def("step", [](const Shared& scene) { return plain(scene.hold()->step()); })
      .def("cast", one_cast<In>)
      .def("cast_all", cast_at_all<In>)
      .def("cast_ray", one_ray<In>)
      .def("cast_batch", many_casts<In>)
      .def("cast_all_batch", many_casts_at_all<In>)
      .def("cast_ray_batch", many_rays<In>)
      .def("overlapping", overlapping_bodies<In>)
      .def("nearest", nearest_body<In>)
      .def("touching_pairs", pairs_that_touch<In>, nb::arg(), nb::arg().none(), nb::arg())
      .def("move_and_slide", slide<In>);
}

}  // namespace

void bind_scenes(Dimensions& in) {
  bind_scene<Plane>(in.plane);
  bind_scene<Space>(in.space);
}

}  // namespace osculate::python
