// Casts bodies and rays through a scene, singly and in batches.

#include "c/batch.hpp"
#include "c/callbacks.hpp"
#include "c/lists.hpp"

namespace osculate::c {
namespace {

/// Which impact a cast looks for.
enum class Sought : std::uint8_t { first, any };

template <class CResult>
CResult cast_result_of(const auto& found) {
  return {to_c(found), to_c(found.body.value_or(BodyId{})), found.user_data};
}

template <class CResult>
CResult unanswered_cast(const osculate_settings* settings) noexcept {
  return {unanswered<decltype(CResult::impact)>(settings), {}, 0};
}

/// Fills an empty list. Returns the first result that is an error, or null.
template <class CList>
const auto* fill_cast_list(CList& list, const auto& found) {
  using CResult = std::remove_pointer_t<decltype(CList::results)>;
  return fill_with_impacts(list, &CList::results, found,
                           [](const auto& one) { return cast_result_of<CResult>(one); });
}

template <class CResult>
osculate_code deliver_cast(const osculate_settings* settings, CResult* result, auto* manifold,
                           const auto& search) {
  reset(manifold);
  return deliver(result, "result", unanswered_cast<CResult>(settings), [&](CResult& answer) {
    const auto found = search();
    describe_hit(found, manifold);
    answer = cast_result_of<CResult>(found);
    pass_on_refusal(found);
  });
}

/// Reads the arguments of a single cast.
template <class CScene>
auto read_cast(const CScene* scene, const auto* body, const osculate_settings* settings,
               const osculate_filter* filter) {
  opened(scene, "scene");
  return BasicCast<typename CScene::Dimension>{read(body, "body"), read(settings, "settings"),
                                               read_filter(scene, filter, "filter")};
}

template <class CManifold>
osculate_code cast_body(Sought sought, const auto* scene, const auto* body, const osculate_settings* settings,
                        const osculate_filter* filter, auto* result, CManifold* manifold) {
  return deliver_cast(settings, result, manifold, [&] {
    const auto cast = read_cast(scene, body, settings, filter);
    return sought == Sought::first ? scene->scene.cast(cast.body, cast.settings, cast.filter)
                                   : scene->scene.cast_any(cast.body, cast.settings, cast.filter);
  });
}

template <class CList>
osculate_code cast_for_list(const auto* scene, const auto* body, const osculate_settings* settings,
                            const osculate_filter* filter, CList* list) {
  return deliver(list, "list", no_list<CList>, [&](CList& result) {
    const auto cast = read_cast(scene, body, settings, filter);
    const auto found = scene->scene.cast_all(cast.body, cast.settings, cast.filter);
    if (const auto* refused = fill_cast_list(result, found)) pass_on_refusal(*refused);
  });
}

void check_ray(const auto& ray, const Name& name) {
  check(ray.start, name.dot("start"));
  check(ray.end, name.dot("end"));
  check(ray.time, name.dot("time"));
}

auto follow_ray(const auto* scene, const auto& ray, const BodyFilter& filter) {
  return scene->scene.cast_ray(from_c(ray.start), from_c(ray.end), filter, ray.time);
}

osculate_code cast_ray(const auto* scene, const auto* ray, const osculate_filter* filter, auto* result,
                       auto* manifold) {
  return deliver_cast(nullptr, result, manifold, [&] {
    opened(scene, "scene");
    check_ray(required(ray, "ray"), "ray");
    return follow_ray(scene, *ray, read_filter(scene, filter, "filter"));
  });
}

template <class CResult>
void store_cast(CResult* results, std::size_t i, const auto& found, FirstRefusal& refusal) {
  results[i] = cast_result_of<CResult>(found);
  if (found.status == Status::error) refusal.note(i, found.message);
}

template <class CResult>
osculate_code cast_rays(const auto* scene, const auto* rays, std::size_t count, const osculate_filter* filter,
                        std::uint32_t threads, CResult* results) {
  const auto fail = [&](std::size_t i) { results[i] = unanswered_cast<CResult>(nullptr); };
  return deliver_batch(results, count, "results", fail, [&] {
    opened(scene, "scene");
    const Name name = "rays";
    array_of(rays, count, name);
    const BodyFilter shared = read_filter(scene, filter, "filter");
    FirstRefusal refusal;
    detail::schedule_on_cpu(count, threads, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i)
        store_cast(results, i, follow_ray(scene, rays[i], shared), refusal);
    });
    return refusal.text("ray", [&](std::size_t i) { check_ray(rays[i], name[i]); });
  });
}

/// `answer_in_chunks` for an array of casts.
template <class Answer, class CScene>
auto answer_casts(const CScene* scene, const auto* casts, std::size_t count, std::uint32_t threads,
                  const auto& solve, const auto& store) {
  opened(scene, "scene");
  const Name name = "casts";
  array_of(casts, count, name);
  return answer_in_chunks<BasicCast<typename CScene::Dimension>, Answer>(
      "cast", count, threads,
      [&](std::size_t i, auto& cast) {
        load(casts[i].body, name[i].dot("body"), cast.body);
        cast.settings = from_c(casts[i].settings, name[i].dot("settings"));
        cast.filter = read_filter(scene, casts[i].filter, name[i].dot("filter"));
      },
      solve, store,
      [&](std::size_t i) {
        check(casts[i].body, name[i].dot("body"));
        check(casts[i].settings, name[i].dot("settings"));
      });
}

template <class CScene, class CResult>
osculate_code cast_bodies(Sought sought, const CScene* scene, const auto* casts, std::size_t count,
                          std::uint32_t threads, CResult* results) {
  const auto fail = [&](std::size_t i) {
    results[i] = unanswered_cast<CResult>(casts == nullptr ? nullptr : casts[i].settings);
  };
  return deliver_batch(results, count, "results", fail, [&] {
    return answer_casts<BasicCastResult<typename CScene::Dimension>>(
        scene, casts, count, threads,
        [&](auto some, auto answers) {
          sought == Sought::first ? scene->scene.cast(some, answers, 1)
                                  : scene->scene.cast_any(some, answers, 1);
        },
        [&](std::size_t i, const auto& found, FirstRefusal& refusal) {
          store_cast(results, i, found, refusal);
        });
  });
}

template <class CScene, class CList>
osculate_code cast_for_lists(const CScene* scene, const auto* casts, std::size_t count, std::uint32_t threads,
                             CList* lists) {
  if (is_writable(lists, count)) std::fill_n(lists, count, no_list<CList>);
  const auto fail = [&](std::size_t i) { release_list(&lists[i], &CList::results); };
  return deliver_batch(lists, count, "lists", fail, [&] {
    return answer_casts<std::vector<BasicCastResult<typename CScene::Dimension>>>(
        scene, casts, count, threads,
        [&](auto some, auto answers) { scene->scene.cast_all(some, answers, 1); },
        [&](std::size_t i, const auto& found, FirstRefusal& refusal) {
          if (const auto* refused = fill_cast_list(lists[i], found)) refusal.note(i, refused->message);
        });
  });
}

}  // namespace
}  // namespace osculate::c

using namespace osculate;

osculate_filter osculate_default_filter() { return {OSCULATE_API_VERSION, UINT64_MAX, {}, nullptr, nullptr}; }

void osculate_cast_list_release(osculate_cast_list* list) {
  c::release_list(list, &osculate_cast_list::results);
}

void osculate_space_cast_list_release(osculate_space_cast_list* list) {
  c::release_list(list, &osculate_space_cast_list::results);
}

osculate_code osculate_scene_cast(const osculate_scene* scene, const osculate_body* body,
                                  const osculate_settings* settings, const osculate_filter* filter,
                                  osculate_cast_result* result, osculate_manifold* manifold) {
  return c::cast_body(c::Sought::first, scene, body, settings, filter, result, manifold);
}

osculate_code osculate_space_scene_cast(const osculate_space_scene* scene, const osculate_space_body* body,
                                        const osculate_settings* settings, const osculate_filter* filter,
                                        osculate_space_cast_result* result,
                                        osculate_space_manifold* manifold) {
  return c::cast_body(c::Sought::first, scene, body, settings, filter, result, manifold);
}

osculate_code osculate_scene_cast_any(const osculate_scene* scene, const osculate_body* body,
                                      const osculate_settings* settings, const osculate_filter* filter,
                                      osculate_cast_result* result) {
  return c::cast_body<osculate_manifold>(c::Sought::any, scene, body, settings, filter, result, nullptr);
}

osculate_code osculate_space_scene_cast_any(const osculate_space_scene* scene,
                                            const osculate_space_body* body,
                                            const osculate_settings* settings, const osculate_filter* filter,
                                            osculate_space_cast_result* result) {
  return c::cast_body<osculate_space_manifold>(c::Sought::any, scene, body, settings, filter, result,
                                               nullptr);
}

osculate_code osculate_scene_cast_all(const osculate_scene* scene, const osculate_body* body,
                                      const osculate_settings* settings, const osculate_filter* filter,
                                      osculate_cast_list* list) {
  return c::cast_for_list(scene, body, settings, filter, list);
}

osculate_code osculate_space_scene_cast_all(const osculate_space_scene* scene,
                                            const osculate_space_body* body,
                                            const osculate_settings* settings, const osculate_filter* filter,
                                            osculate_space_cast_list* list) {
  return c::cast_for_list(scene, body, settings, filter, list);
}

osculate_code osculate_scene_cast_ray(const osculate_scene* scene, const osculate_ray* ray,
                                      const osculate_filter* filter, osculate_cast_result* result,
                                      osculate_manifold* manifold) {
  return c::cast_ray(scene, ray, filter, result, manifold);
}

osculate_code osculate_space_scene_cast_ray(const osculate_space_scene* scene, const osculate_space_ray* ray,
                                            const osculate_filter* filter, osculate_space_cast_result* result,
                                            osculate_space_manifold* manifold) {
  return c::cast_ray(scene, ray, filter, result, manifold);
}

osculate_code osculate_scene_cast_batch(const osculate_scene* scene, const osculate_cast* casts,
                                        std::size_t count, std::uint32_t threads,
                                        osculate_cast_result* results) {
  return c::cast_bodies(c::Sought::first, scene, casts, count, threads, results);
}

osculate_code osculate_space_scene_cast_batch(const osculate_space_scene* scene,
                                              const osculate_space_cast* casts, std::size_t count,
                                              std::uint32_t threads, osculate_space_cast_result* results) {
  return c::cast_bodies(c::Sought::first, scene, casts, count, threads, results);
}

osculate_code osculate_scene_cast_any_batch(const osculate_scene* scene, const osculate_cast* casts,
                                            std::size_t count, std::uint32_t threads,
                                            osculate_cast_result* results) {
  return c::cast_bodies(c::Sought::any, scene, casts, count, threads, results);
}

osculate_code osculate_space_scene_cast_any_batch(const osculate_space_scene* scene,
                                                  const osculate_space_cast* casts, std::size_t count,
                                                  std::uint32_t threads,
                                                  osculate_space_cast_result* results) {
  return c::cast_bodies(c::Sought::any, scene, casts, count, threads, results);
}

osculate_code osculate_scene_cast_all_batch(const osculate_scene* scene, const osculate_cast* casts,
                                            std::size_t count, std::uint32_t threads,
                                            osculate_cast_list* lists) {
  return c::cast_for_lists(scene, casts, count, threads, lists);
}

osculate_code osculate_space_scene_cast_all_batch(const osculate_space_scene* scene,
                                                  const osculate_space_cast* casts, std::size_t count,
                                                  std::uint32_t threads, osculate_space_cast_list* lists) {
  return c::cast_for_lists(scene, casts, count, threads, lists);
}

osculate_code osculate_scene_cast_ray_batch(const osculate_scene* scene, const osculate_ray* rays,
                                            std::size_t count, const osculate_filter* filter,
                                            std::uint32_t threads, osculate_cast_result* results) {
  return c::cast_rays(scene, rays, count, filter, threads, results);
}

osculate_code osculate_space_scene_cast_ray_batch(const osculate_space_scene* scene,
                                                  const osculate_space_ray* rays, std::size_t count,
                                                  const osculate_filter* filter, std::uint32_t threads,
                                                  osculate_space_cast_result* results) {
  return c::cast_rays(scene, rays, count, filter, threads, results);
}
