// The entry point for queries that are on the device already.

#include "ccd/linear/answer.hpp"
#include "ccd/rigid2d/advance/adapter.hpp"
#include "core/environment.hpp"
#include "gpu/executors/executors.hpp"
#include "gpu/linear/job.hpp"
#include "gpu/rigid2d/shape_table.hpp"
#include "gpu/rigid2d/stages.hpp"
#include "gpu/runtime/leftovers.hpp"

#include <osculate/gpu.hpp>
#include <osculate/limits.hpp>

#include <algorithm>

namespace osculate::gpu {
namespace {

using namespace detail::device;

static_assert(static_cast<int>(Outcome::error) == static_cast<int>(Status::error) &&
              static_cast<int>(Outcome::hit) == static_cast<int>(Status::hit) &&
              static_cast<int>(Outcome::overlap) == static_cast<int>(Status::overlap));

void check_call(std::size_t count, const Outcome* outcome, const double* t_safe) {
  if (count > INT32_MAX) throw Error("a call takes fewer than 2^31 queries");
  if (count > 0 && (outcome == nullptr || t_safe == nullptr))
    throw Error("the results need arrays for outcome and t_safe");
}

LinearJob linear_job(const LinearQueries& queries, const LinearResults& results) {
  const detail::DefaultEnvironment environment;
  check_call(queries.count, results.outcome, results.t_safe);
  if (queries.count > 0 && (queries.start == nullptr || queries.end == nullptr || queries.vertices == 0))
    throw Error("the queries need the starts and the ends of their vertices, and their number");
  if (const std::string_view fault = detail::straight::input_error(queries.settings); !fault.empty())
    throw Error(std::string(fault));
  return {
      .aim = detail::straight::filter_settings_of(queries.settings), .queries = queries, .results = results};
}

/// @pre `check_call` has passed.
std::uint32_t narrowed(std::size_t count) { return static_cast<std::uint32_t>(count); }

}  // namespace

std::optional<std::string> why_unavailable() {
  try {
    static_cast<void>(cuda_layer().current_device());
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
}

struct Pipeline::State {
  [[nodiscard]] RigidJob job_for(const Queries& queries, const Results& results) const {
    check_call(queries.count, results.outcome, results.t_safe);
    for (const Bodies* bodies : {&queries.a, &queries.b}) {
      if (queries.count > 0 && bodies->index != nullptr && bodies->size == 0)
        throw Error("bodies with an index need their size");
    }
    return {.a = queries.a,
            .b = queries.b,
            .request = detail::request_of(queries.settings),
            .shapes = table.records(),
            .shape_count = table.size(),
            .results = results};
  }

  std::shared_ptr<detail::device::Executor> executor;
  ShapeTable table{*executor};
  std::vector<Shape> shapes{};
};

Pipeline::Pipeline(Executor executor) : Pipeline(executor == Executor::host ? open_host() : open(executor)) {}
Pipeline::Pipeline(std::shared_ptr<detail::device::Executor> executor)
    : state_(new State{std::move(executor)}) {}
Pipeline::Pipeline(Pipeline&& other) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&& other) noexcept = default;
Pipeline::~Pipeline() = default;

std::uint32_t Pipeline::add(std::span<const Shape> shapes) {
  const detail::DefaultEnvironment environment;
  const std::uint32_t first = state_->table.size();
  std::vector<const detail::ShapeData*> data(shapes.size());
  std::ranges::transform(shapes, data.begin(),
                         [](const Shape& shape) { return &detail::ShapeData::of(shape); });
  state_->shapes.resize(first);  // An earlier call may have failed.
  state_->shapes.insert(state_->shapes.end(), shapes.begin(), shapes.end());
  state_->table.add(data);
  return first;
}

void Pipeline::enqueue(const Queries& queries, const Results& results, CUstream_st* stream) const {
  const RigidJob job = state_->job_for(queries, results);
  const std::uint32_t count = narrowed(queries.count);
  if (count == 0) return;
  detail::device::Executor& executor = *state_->executor;
  const auto room = borrow(executor, Compactor::bytes_for(executor, count), stream);
  enqueue_stages(executor, job, count, Compactor(executor, room.get(), count), stream);
}

std::vector<Leftover> Pipeline::finish(const Queries& queries, const Results& results,
                                       CUstream_st* stream) const {
  std::vector<Leftover> leftovers;
  const std::vector<Shape>& shapes = state_->shapes;
  const auto answer = [&](const RigidKind::Question& question, std::size_t k) {
    if (std::max(question.shape_a, question.shape_b) >= shapes.size())
      throw Error("the queries have changed since they were enqueued");
    // The CPU starts from the window's start, since the caller may have moved the bodies.
    const Impact& impact = leftovers[k].impact = time_of_impact(
        {{shapes[question.shape_a], question.a}, {shapes[question.shape_b], question.b}, queries.settings});
    leftovers[k].index = question.index;
    return RigidKind::Answer{question.index, static_cast<Outcome>(impact.status),
                             impact.t_safe,  impact.t,
                             impact.point,   impact.normal};
  };
  answer_leftovers<RigidKind>(
      *state_->executor, state_->job_for(queries, results), narrowed(queries.count), stream,
      [&](std::uint32_t count) { leftovers.resize(count); }, answer);
  return leftovers;
}

void Pipeline::enqueue_linear(const LinearQueries& queries, const LinearResults& results,
                              CUstream_st* stream) const {
  const LinearJob job = linear_job(queries, results);
  if (queries.count > 0)
    enqueue_filter(*state_->executor, queries.kind, job, narrowed(queries.count), stream);
}

std::size_t Pipeline::finish_linear(const LinearQueries& queries, const LinearResults& results,
                                    CUstream_st* stream) const {
  std::size_t answered = 0;
  const auto answer = [&](const LinearKind::Question& question, std::size_t /*k*/) {
    const detail::DefaultEnvironment environment;
    const linear::Impact<Vec3> impact =
        detail::straight::answer_one(queries.kind, question.pair, queries.settings);
    return LinearKind::Answer{question.index,
                              static_cast<Outcome>(impact.status),
                              impact.t_safe,
                              impact.t,
                              impact.weights[queries.kind == linear::Kind::vertex_face ? 2 : 1],
                              impact.weights[3],
                              impact.normal};
  };
  answer_leftovers<LinearKind>(
      *state_->executor, linear_job(queries, results), narrowed(queries.count), stream,
      [&](std::uint32_t count) { answered = count; }, answer);
  return answered;
}

}  // namespace osculate::gpu
