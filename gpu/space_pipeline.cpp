// The entry point for bodies in space that are on the device already.

#include "gpu/executors/executors.hpp"
#include "gpu/rigid/pipeline.hpp"
#include "gpu/rigid3d/shape_layout.hpp"
#include "gpu/rigid3d/stages.hpp"

#include <osculate/gpu_space.hpp>

namespace osculate::detail::device {

struct InSpace {
  using Kind = SpaceKind;
  using Layout = SpaceLayout;
  using Query = space::Query;
  using Queries = gpu::SpaceQueries;
  using BodySet = gpu::SpaceBodySet;
  using Results = gpu::SpaceResults;
  using Leftover = gpu::SpaceLeftover;

  static SpaceJob job_with(const Settings& settings) { return {.settings = settings}; }
};

}  // namespace osculate::detail::device

namespace osculate::gpu {

struct SpacePipeline::State : detail::device::RigidPipeline<detail::device::InSpace> {
  using RigidPipeline::RigidPipeline;
};

SpacePipeline::SpacePipeline(Pipeline::Executor executor)
    : SpacePipeline(detail::device::open_for_pipeline(executor)) {}
SpacePipeline::SpacePipeline(std::shared_ptr<detail::device::Executor> executor)
    : state_(std::make_unique<State>(std::move(executor))) {}
SpacePipeline::SpacePipeline(SpacePipeline&& other) noexcept = default;
SpacePipeline& SpacePipeline::operator=(SpacePipeline&& other) noexcept = default;
SpacePipeline::~SpacePipeline() = default;

std::uint32_t SpacePipeline::add(std::span<const space::Shape> shapes) { return state_->add(shapes); }

void SpacePipeline::enqueue(const SpaceQueries& queries, const SpaceResults& results,
                            CUstream_st* stream) const {
  state_->enqueue(queries, results, stream);
}

std::vector<SpaceLeftover> SpacePipeline::finish(const SpaceQueries& queries, const SpaceResults& results,
                                                 CUstream_st* stream) const {
  return state_->finish(queries, results, stream);
}

void SpacePipeline::enqueue_first_impacts(const SpaceBodySet& set, const SpaceResults& results,
                                          std::uint32_t* others, CUstream_st* stream) const {
  state_->enqueue_first_impacts(set, results, others, stream);
}

std::vector<RefusedPair> SpacePipeline::finish_first_impacts(const SpaceBodySet& set,
                                                             const SpaceResults& results,
                                                             std::uint32_t* others,
                                                             CUstream_st* stream) const {
  return state_->finish_first_impacts(set, results, others, stream);
}

}  // namespace osculate::gpu
