// The entry point for bodies in the plane and vertices on straight paths that are on the device already.

#include "gpu/rigid/pipeline.hpp"
#include "ccd/linear/answer.hpp"
#include "ccd/rigid2d/advance/adapter.hpp"
#include "core/environment.hpp"
#include "gpu/executors/executors.hpp"
#include "gpu/linear/job.hpp"
#include "gpu/rigid2d/shape_layout.hpp"
#include "gpu/rigid2d/stages.hpp"

#include <osculate/gpu.hpp>

namespace osculate::detail::device {

struct InThePlane {
  using Kind = RigidKind;
  using Layout = PlaneLayout;
  using Query = osculate::Query;
  using Queries = gpu::Queries;
  using BodySet = gpu::BodySet;
  using Results = gpu::Results;
  using Leftover = gpu::Leftover;

  static RigidJob job_with(const Settings& settings) { return {.request = request_of(settings)}; }
};

}  // namespace osculate::detail::device

namespace osculate::gpu {
namespace {

using namespace detail::device;

LinearJob linear_job(const LinearQueries& queries, const LinearResults& results) {
  const detail::DefaultEnvironment environment;
  checked_count(queries.count, results.outcome, results.t_safe);
  if (queries.count > 0 && (queries.start == nullptr || queries.end == nullptr || queries.vertices == 0))
    throw Error("the queries need the starts and the ends of their vertices, and their number");
  if (const std::string_view fault = detail::straight::input_error(queries.settings); !fault.empty())
    throw Error(std::string(fault));
  return {
      .aim = detail::straight::filter_settings_of(queries.settings), .queries = queries, .results = results};
}

/// @pre `checked_count` has passed.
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

struct Pipeline::State : RigidPipeline<InThePlane> {
  using RigidPipeline::RigidPipeline;
};

Pipeline::Pipeline(Executor executor) : Pipeline(open_for_pipeline(executor)) {}
Pipeline::Pipeline(std::shared_ptr<detail::device::Executor> executor)
    : state_(std::make_unique<State>(std::move(executor))) {
  state_->executor().load_kernels(LinearKind::name);
}
Pipeline::Pipeline(Pipeline&& other) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&& other) noexcept = default;
Pipeline::~Pipeline() = default;

std::uint32_t Pipeline::add(std::span<const Shape> shapes) { return state_->add(shapes); }

void Pipeline::enqueue(const Queries& queries, const Results& results, CUstream_st* stream) const {
  state_->enqueue(queries, results, stream);
}

std::vector<Leftover> Pipeline::finish(const Queries& queries, const Results& results,
                                       CUstream_st* stream) const {
  return state_->finish(queries, results, stream);
}

void Pipeline::enqueue_first_impacts(const BodySet& set, const Results& results, std::uint32_t* others,
                                     CUstream_st* stream) const {
  state_->enqueue_first_impacts(set, results, others, stream);
}

std::vector<RefusedPair> Pipeline::finish_first_impacts(const BodySet& set, const Results& results,
                                                        std::uint32_t* others, CUstream_st* stream) const {
  return state_->finish_first_impacts(set, results, others, stream);
}

void Pipeline::enqueue_linear(const LinearQueries& queries, const LinearResults& results,
                              CUstream_st* stream) const {
  const LinearJob job = linear_job(queries, results);
  if (queries.count > 0)
    enqueue_filter(state_->executor(), queries.kind, job, {narrowed(queries.count)}, stream);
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
      state_->executor(), linear_job(queries, results), narrowed(queries.count), stream,
      [&](std::uint32_t count) { answered = count; }, answer);
  return answered;
}

}  // namespace osculate::gpu
