// A simulator whose state is on the GPU: a thousand balls fall on a floor. One of them starts inside it.

#include <osculate/gpu.hpp>

#include <cuda_runtime_api.h>

#include <cmath>
#include <iostream>
#include <stdexcept>

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// It stands for the simulator's own arrays, and lives until the program ends.
template <class Value>
Value* on_device(const std::vector<Value>& values) {
  void* array = nullptr;
  check(cudaMalloc(&array, values.size() * sizeof(Value)));
  check(cudaMemcpy(array, values.data(), values.size() * sizeof(Value), cudaMemcpyHostToDevice));
  return static_cast<Value*>(array);
}

}  // namespace

int main() {
  using namespace osculate;
  if (const auto cause = gpu::why_unavailable()) {
    std::cout << "skipped: " << *cause << '\n';
    return 77;
  }
  constexpr std::size_t count = 1000;
  std::vector<Vec2> heights(count);
  for (std::size_t i = 0; i < count; ++i) heights[i] = {0, 0.3 + static_cast<double>(i)};
  const Vec2* positions = on_device(heights);
  const Vec2* velocities = on_device(std::vector<Vec2>(count, {0, -100}));
  const std::uint32_t* shapes = on_device(std::vector<std::uint32_t>(count, 1));
  gpu::Outcome* outcomes = on_device(std::vector<gpu::Outcome>(count));
  double* safe_times = on_device(std::vector<double>(count));
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));

  gpu::Pipeline pipeline;
  pipeline.add(std::vector{Shape::half_plane({1, 0}, {0, 0}), Shape::circle({}, 0.5)});  // Shapes 0 and 1.

  // Arrays that are left out count as zeros, so body `a` is shape 0, at rest.
  const gpu::Queries queries{.count = count,
                             .b = {.shape = shapes, .position = positions, .velocity = velocities}};
  const gpu::Results results{.outcome = outcomes, .t_safe = safe_times};
  pipeline.enqueue(queries, results, stream);
  const std::vector<gpu::Leftover> leftovers = pipeline.finish(queries, results, stream);

  double time = 0;
  check(cudaMemcpy(&time, safe_times + 10, sizeof time, cudaMemcpyDeviceToHost));
  std::cout << "ball 10 may move to t = " << time << "; the CPU answered " << leftovers.size() << '\n';
  const bool sunk = leftovers.size() == 1 && leftovers[0].impact.status == Status::overlap;
  return sunk && std::abs(time - 0.098) < 1e-8 ? 0 : 1;
}
