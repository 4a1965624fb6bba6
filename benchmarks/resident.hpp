#pragma once

#include "ccd/rigid2d/motion/members.hpp"
#include "ccd/rigid3d/motion/members.hpp"
#include "gpu/executors/executors.hpp"
#include "gpu/runtime/memory.hpp"

#include <osculate/gpu_mesh.hpp>
#include <osculate/gpu_space.hpp>

#include <algorithm>
#include <bit>
#include <functional>
#include <vector>

namespace osculate::benchmark {

/// Arrays on a device, as a simulator would have them, for the back end `cuda` or `cuda_host`.
class Resident {
 public:
  explicit Resident(Backend backend)
      : executor_(detail::device::open(executor_of(backend))), pipeline_(executor_) {}

  static gpu::Pipeline::Executor executor_of(Backend backend) {
    return backend == Backend::cuda ? gpu::Pipeline::Executor::cuda : gpu::Pipeline::Executor::host;
  }

  [[nodiscard]] gpu::Pipeline& pipeline() { return pipeline_; }
  [[nodiscard]] gpu::SpacePipeline& space_pipeline() {
    return space_pipeline_ ? *space_pipeline_ : space_pipeline_.emplace(executor_);
  }
  /// The pipeline for that type of body.
  [[nodiscard]] gpu::Pipeline& pipeline_for(const Body& /*body*/) { return pipeline(); }
  [[nodiscard]] gpu::SpacePipeline& pipeline_for(const space::Body& /*body*/) { return space_pipeline(); }
  [[nodiscard]] gpu::MeshPipeline mesh_pipeline(const linear::Mesh& mesh,
                                                std::span<const gpu::Group> groups = {}) {
    return {mesh, groups, executor_};
  }
  [[nodiscard]] CUstream_st* stream() const { return stream_.get(); }
  void wait() { executor_->wait(stream()); }

  template <class Value>
  Value* upload(const std::vector<Value>& values) {
    auto* array = allocate<Value>(values.size());
    executor_->copy(array, values.data(), values.size() * sizeof(Value), stream());
    wait();
    return array;
  }

  template <class Value>
  std::vector<Value> download(const Value* array, std::size_t count) {
    std::vector<Value> values(count);
    executor_->copy(values.data(), array, count * sizeof(Value), stream());
    wait();
    return values;
  }

  /// The shapes repeat after `period` bodies, and are added once.
  template <class AnyBody>
  auto upload_bodies(const std::vector<AnyBody>& bodies, std::size_t period) {
    std::vector<decltype(AnyBody::shape)> shapes;
    for (std::size_t i = 0; i < period; ++i) shapes.push_back(bodies[i].shape);
    const std::uint32_t first = pipeline_for(bodies[0]).add(shapes);
    std::vector<std::uint32_t> numbers(bodies.size());
    for (std::size_t i = 0; i < numbers.size(); ++i)
      numbers[i] = first + static_cast<std::uint32_t>(i % period);
    std::conditional_t<std::is_same_v<AnyBody, Body>, gpu::Bodies, gpu::SpaceBodies> arrays{
        .shape = upload(numbers), .size = bodies.size()};
    const auto upload_member = [&]<class Value>(std::string_view member, const Value*& array) {
      std::vector<Value> values;
      const auto read = [&]<class Other>(std::string_view name, const Other& value) {
        if constexpr (std::is_same_v<Other, Value>) {
          if (name == member) values.push_back(value);
        }
      };
      for (const AnyBody& body : bodies) detail::for_each_motion_member(read, body.motion);
      array = upload(values);
    };
    detail::for_each_motion_member(upload_member, arrays);
    return arrays;
  }

  /// With the first one's settings.
  gpu::Queries upload(std::span<const Query> queries, std::size_t period) {
    return upload_queries<gpu::Queries>(queries, period);
  }
  gpu::SpaceQueries upload(std::span<const space::Query> queries, std::size_t period) {
    return upload_queries<gpu::SpaceQueries>(queries, period);
  }

  template <class Results = gpu::Results>
  Results results(std::size_t count) {
    using Vector = std::remove_pointer_t<decltype(Results::point)>;
    return {allocate<gpu::Outcome>(count), allocate<double>(count), allocate<Interval>(count),
            allocate<Vector>(count),       allocate<Vector>(count), allocate<double>(count)};
  }
  /// For the pipeline of that type of body.
  gpu::Results results_for(const Body& /*body*/, std::size_t count) { return results(count); }
  gpu::SpaceResults results_for(const space::Body& /*body*/, std::size_t count) {
    return results<gpu::SpaceResults>(count);
  }

  gpu::MeshMove upload_move(const linear::Mesh& mesh, const linear::Settings& settings = {}) {
    return {.start = upload(std::vector(mesh.start.begin(), mesh.start.end())),
            .end = upload(std::vector(mesh.end.begin(), mesh.end.end())),
            .settings = settings,
            .step = allocate<gpu::MeshStep>(1),
            .moved = allocate<Vec3>(mesh.start.size())};
  }

  template <class Primitives>
  gpu::LinearQueries upload_linear(std::span<const Primitives> queries,
                                   const linear::Settings& settings = {}) {
    std::vector<Vec3> start;
    std::vector<Vec3> end;
    for (const Primitives& query : queries) {
      for (const linear::Path<Vec3>& path : std::bit_cast<std::array<linear::Path<Vec3>, 4>>(query)) {
        start.push_back(path.start);
        end.push_back(path.end);
      }
    }
    const bool face = std::is_same_v<Primitives, linear::VertexFace>;
    return {queries.size(), face ? linear::Kind::vertex_face : linear::Kind::edge_edge,
            upload(start),  upload(end),
            start.size(),   nullptr,
            settings};
  }

  gpu::LinearResults linear_results(std::size_t count) {
    return {allocate<gpu::Outcome>(count), allocate<double>(count), allocate<Interval>(count),
            allocate<double>(4 * count), allocate<Vec3>(count)};
  }

  template <class Value>
  Value* allocate(std::size_t count) {
    return reinterpret_cast<Value*>(
        blocks_.emplace_back(*executor_, detail::device::Memory::device, count * sizeof(Value)).data());
  }

 private:
  template <class Queries, class AnyQuery>
  Queries upload_queries(std::span<const AnyQuery> queries, std::size_t period) {
    const auto side = [&](auto body) {
      std::vector<decltype(AnyQuery::a)> bodies(queries.size());
      std::ranges::transform(queries, bodies.begin(), body);
      return upload_bodies(bodies, period);
    };
    return {queries.size(), side(&AnyQuery::a), side(&AnyQuery::b), queries[0].settings};
  }

  std::shared_ptr<detail::device::Executor> executor_;
  gpu::Pipeline pipeline_;
  std::optional<gpu::SpacePipeline> space_pipeline_;
  std::vector<detail::device::Block> blocks_;
  detail::device::OwnStream stream_{*executor_};
};

}  // namespace osculate::benchmark
