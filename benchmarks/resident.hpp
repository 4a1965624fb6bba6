#pragma once

#include "gpu/executors/executors.hpp"
#include "gpu/runtime/memory.hpp"

#include <osculate/batch.hpp>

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

  /// With the first one's settings. The shapes repeat after `period` queries, and are added once.
  gpu::Queries upload(std::span<const Query> queries, std::size_t period) {
    return {queries.size(), upload(queries, &Query::a, period), upload(queries, &Query::b, period),
            queries[0].settings};
  }

  gpu::Results results(std::size_t count) {
    return {allocate<gpu::Outcome>(count), allocate<double>(count), allocate<Interval>(count),
            allocate<Vec2>(count), allocate<Vec2>(count)};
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

 private:
  template <class Value>
  Value* allocate(std::size_t count) {
    return reinterpret_cast<Value*>(
        blocks_.emplace_back(*executor_, detail::device::Memory::device, count * sizeof(Value)).data());
  }

  gpu::Bodies upload(std::span<const Query> queries, Body Query::*body, std::size_t period) {
    std::vector<Shape> shapes;
    for (const Query& query : queries.first(period)) shapes.push_back((query.*body).shape);
    const std::uint32_t first = pipeline_.add(shapes);
    std::vector<std::uint32_t> numbers(queries.size());
    for (std::size_t i = 0; i < numbers.size(); ++i)
      numbers[i] = first + static_cast<std::uint32_t>(i % period);
    const auto array = [&]<class Value>(Value Motion::*member) {
      std::vector<Value> values(queries.size());
      std::ranges::transform(queries, values.begin(),
                             [&](const Query& query) { return (query.*body).motion.*member; });
      return upload(values);
    };
    return {upload(numbers),          array(&Motion::position),
            array(&Motion::velocity), array(&Motion::acceleration),
            array(&Motion::angle),    array(&Motion::angular_velocity),
            array(&Motion::centre)};
  }

  std::shared_ptr<detail::device::Executor> executor_;
  gpu::Pipeline pipeline_;
  std::vector<detail::device::Block> blocks_;
  detail::device::OwnStream stream_{*executor_};
};

}  // namespace osculate::benchmark
