#include "gpu/executors/executors.hpp"

#include <osculate/limits.hpp>

namespace osculate::detail::device {

constinit const CudaLayer* linked_cuda_layer = nullptr;

const CudaLayer& cuda_layer() {
  if (linked_cuda_layer == nullptr)
    throw Error("this program has no CUDA code: it was built without nvcc, or does not link osculate::cuda");
  return *linked_cuda_layer;
}

std::unique_ptr<Executor> open(gpu::Pipeline::Executor kind) {
  return kind == gpu::Pipeline::Executor::host ? open_simulated_device()
                                               : cuda_layer().open(cuda_layer().current_device());
}

std::unique_ptr<Executor> open_for_pipeline(gpu::Pipeline::Executor kind) {
  return kind == gpu::Pipeline::Executor::host ? open_host() : open(kind);
}

}  // namespace osculate::detail::device
