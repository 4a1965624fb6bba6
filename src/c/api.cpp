#include "batch/rigid2d/converted.hpp"
#include "ccd/rigid2d/shape/shape_data.hpp"
#include "core/shared_budget.hpp"

#include <osculate/osculate.h>
#include <osculate/events.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>
#include <mutex>

struct osculate_shape {
  osculate::Shape shape;
};

struct osculate_budget {
  std::shared_ptr<osculate::detail::SharedBudget> shared;
};

namespace osculate {
namespace {

template <class Enum>
constexpr std::int32_t number(Enum value) {
  return static_cast<std::int32_t>(value);
}

static_assert(number(Status::hit) == OSCULATE_HIT && number(Status::error) == OSCULATE_ERROR &&
              number(State::penetrating) == OSCULATE_PENETRATING &&
              number(Features::edge_edge) == OSCULATE_EDGE_EDGE &&
              number(Transition::entering) == OSCULATE_ENTERING);

/// Of a fixed size, so that reporting a failure cannot fail.
thread_local std::array<char, 512> last_error{};

thread_local std::shared_ptr<const detail::SharedBudget> budget_in_use;

struct BadArgument {
  const char* cause;
};

void expect(bool holds, const char* cause) {
  if (!holds) throw BadArgument{cause};
}

osculate_code failure(osculate_code code, const char* cause) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s", cause);
  return code;
}

template <class Work>
osculate_code guarded(Work work) noexcept {
  try {
    const BudgetScope scope(budget_in_use ? budget_in_use->for_call() : detail::current_budget);
    work();
    return OSCULATE_OK;
  } catch (const BadArgument& bad) {
    return failure(OSCULATE_BAD_ARGUMENT, bad.cause);
  } catch (const Error& error) {
    return failure(OSCULATE_REFUSED, error.what());
  } catch (const std::bad_alloc&) {
    return failure(OSCULATE_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return failure(OSCULATE_FAILED, error.what());
  } catch (...) {
    return failure(OSCULATE_FAILED, "an unknown failure");
  }
}

Vec2 from_c(osculate_vec2 v) { return {v.x, v.y}; }

Motion motion_of(const osculate_body& body) {
  return {from_c(body.position), from_c(body.velocity), from_c(body.acceleration), body.angle,
          body.angular_velocity, from_c(body.centre)};
}

Body from_c(const osculate_body& body) {
  expect(body.shape != nullptr, "a body's shape is null");
  return {detail::ShapeData::borrow(body.shape->shape), motion_of(body)};
}

Settings from_c(const osculate_settings* given) {
  if (given == nullptr) return {};
  expect(given->api_version == OSCULATE_API_VERSION,
         "the settings do not come from osculate_default_settings");
  expect(given->first == OSCULATE_FIRST_CONTACT || given->first == OSCULATE_FIRST_PENETRATION,
         "first is neither OSCULATE_FIRST_CONTACT nor OSCULATE_FIRST_PENETRATION");
  return {{given->start, given->end},
          given->first == OSCULATE_FIRST_CONTACT ? First::contact : First::penetration,
          given->separation,
          given->slop,
          std::isless(given->tolerance, 0) ? std::nullopt : std::optional(given->tolerance)};
}

osculate_touch to_c(const Touch& touch) {
  return {touch.t.lo,
          touch.t.hi,
          {touch.point.x, touch.point.y},
          {touch.normal.x, touch.normal.y},
          touch.depth_bound.value_or(-1),
          number(touch.features),
          number(touch.before),
          number(touch.after),
          number(touch.transition),
          touch.order,
          touch.sign};
}

osculate_impact to_c(const Impact& impact) {
  return {number(impact.status), impact.t_safe, impact.depth, to_c(static_cast<const Touch&>(impact))};
}

osculate_impact unanswered(const osculate_settings* settings) noexcept {
  return {OSCULATE_ERROR, settings == nullptr ? 0 : settings->start, 0, to_c(Touch())};
}

/// The queries and the results of a batch, as the C interface has them.
class WorkloadFromC final : public detail::ConvertedWorkload {
 public:
  WorkloadFromC(std::span<const osculate_query> queries, const Settings& settings, osculate_impact* impacts)
      : ConvertedWorkload(queries.size()), queries_(queries), settings_(settings), impacts_(impacts) {}

  /// Why the first refused query was refused, or empty if none was.
  [[nodiscard]] const std::string& first_refusal() const { return refusal_; }

 private:
  void load(std::size_t first, std::span<Query> some) const override {
    for (std::size_t i = 0; i < some.size(); ++i)
      some[i] = {from_c(queries_[first + i].a), from_c(queries_[first + i].b), settings_};
  }

  void store(std::size_t first, std::span<const Impact> some) const override {
    for (std::size_t i = 0; i < some.size(); ++i) {
      impacts_[first + i] = to_c(some[i]);
      if (some[i].status != Status::error) continue;
      const std::scoped_lock lock(mutex_);
      if (first + i > first_refused_) continue;
      first_refused_ = first + i;
      refusal_ = "query " + std::to_string(first_refused_) + ": " + some[i].message;
    }
  }

  std::span<const osculate_query> queries_;
  const Settings& settings_;
  osculate_impact* impacts_;
  mutable std::mutex mutex_;  ///< It guards the next two.
  mutable std::size_t first_refused_ = SIZE_MAX;
  mutable std::string refusal_;
};

/// Returns why the first refused query was refused, or an empty string.
std::string answer_batch(std::span<const osculate_query> queries, const Settings& settings, unsigned threads,
                         osculate_impact* impacts) {
  const WorkloadFromC workload(queries, settings, impacts);
  detail::schedule(workload, {.backend = Backend::simd, .threads = threads});
  return workload.first_refusal();
}

}  // namespace
}  // namespace osculate

using namespace osculate;

std::int32_t osculate_api_version() { return OSCULATE_API_VERSION; }
const char* osculate_version() { return OSCULATE_VERSION; }
const char* osculate_last_error() { return last_error.data(); }

osculate_code osculate_shape_create(const osculate_part* parts, std::size_t part_count,
                                    osculate_shape** shape) {
  return guarded([&] {
    expect(shape != nullptr, "the place for the shape is null");
    *shape = nullptr;
    expect(parts != nullptr || part_count == 0, "the parts are null");
    // The counts are checked before anything is read or copied.
    const auto refuse_beyond_limit = [](std::size_t count) {
      if (count > limits::vertices) throw Error("the shape is beyond the limit of 1,000,000 vertices");
    };
    refuse_beyond_limit(part_count);
    std::vector<Part> copies;
    std::size_t vertices = 0;
    for (const osculate_part& part : std::span(parts, part_count)) {
      expect(part.vertices != nullptr || part.vertex_count == 0, "a part's vertices are null");
      refuse_beyond_limit(part.vertex_count);
      refuse_beyond_limit(vertices += part.vertex_count);
      Part& copy = copies.emplace_back(Part{{}, part.radius, part.half_plane != 0});
      for (const osculate_vec2 vertex : std::span(part.vertices, part.vertex_count))
        copy.vertices.push_back(from_c(vertex));
    }
    *shape = new osculate_shape{Shape(std::move(copies))};
  });
}

void osculate_shape_destroy(osculate_shape* shape) { delete shape; }

osculate_code osculate_pose_at(const osculate_body* body, double t, osculate_pose* pose) {
  return guarded([&] {
    expect(body != nullptr && pose != nullptr, "the body or the pose is null");
    const Pose found = pose_at(motion_of(*body), t);
    *pose = {{found.position.x, found.position.y}, found.angle};
  });
}

osculate_settings osculate_default_settings() {
  return {OSCULATE_API_VERSION, 0, 1, 0, 0, -1, OSCULATE_FIRST_CONTACT};
}

osculate_code osculate_time_of_impact(const osculate_query* query, const osculate_settings* settings,
                                      osculate_impact* impact) {
  return guarded([&] {
    expect(impact != nullptr, "the impact is null");
    *impact = unanswered(settings);
    expect(query != nullptr, "the query is null");
    const Impact answer = time_of_impact({from_c(query->a), from_c(query->b), from_c(settings)});
    *impact = to_c(answer);
    if (answer.status == Status::error) throw Error(answer.message);
  });
}

osculate_code osculate_time_of_impact_batch(const osculate_query* queries, std::size_t count,
                                            const osculate_settings* settings, std::uint32_t threads,
                                            osculate_impact* impacts) {
  std::string refusal;
  const osculate_code code = guarded([&] {
    expect(count == 0 || (queries != nullptr && impacts != nullptr), "the queries or the impacts are null");
    refusal = answer_batch({queries, count}, from_c(settings), threads, impacts);
  });
  if (code != OSCULATE_OK && impacts != nullptr) std::fill_n(impacts, count, unanswered(settings));
  return refusal.empty() ? code : failure(OSCULATE_REFUSED, refusal.c_str());
}

osculate_code osculate_find_events(const osculate_query* query, const osculate_settings* settings,
                                   osculate_timeline* timeline) {
  return guarded([&] {
    expect(timeline != nullptr, "the timeline is null");
    *timeline = {};
    expect(query != nullptr, "the query is null");
    const Timeline found = find_events({from_c(query->a), from_c(query->b), from_c(settings)});
    if (found.error) throw Error(*found.error);
    auto* const events = found.events.empty() ? nullptr : new osculate_event[found.events.size()];
    std::ranges::transform(found.events, events, [](const Event& event) {
      return osculate_event{to_c(event), event.until.value_or(event.t.hi)};
    });
    *timeline = {number(found.initial), found.events.size(), events};
  });
}

void osculate_timeline_release(osculate_timeline* timeline) {
  if (timeline == nullptr) return;
  delete[] timeline->events;
  *timeline = {};
}

osculate_code osculate_budget_create(std::uint64_t work, std::uint64_t memory, double seconds,
                                     osculate_budget** budget) {
  return guarded([&] {
    expect(budget != nullptr, "the place for the budget is null");
    *budget = nullptr;
    *budget = new osculate_budget{std::make_shared<detail::SharedBudget>(
        work == 0 ? limits::work : work, memory == 0 ? limits::memory : memory, seconds)};
  });
}

void osculate_budget_use(const osculate_budget* budget) {
  budget_in_use = budget == nullptr ? nullptr : budget->shared;
}

void osculate_budget_cancel(osculate_budget* budget) {
  if (budget != nullptr) budget->shared->cancel();
}

void osculate_budget_destroy(osculate_budget* budget) { delete budget; }
