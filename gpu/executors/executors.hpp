#pragma once

#include "gpu/runtime/executor.hpp"

#include <memory>

namespace osculate::detail::device {

/// Runs each call at once, and takes any of the host's memory for the device's.
[[nodiscard]] std::unique_ptr<Executor> open_host();
/// Runs on the host too, but with memory of its own and with streams that defer their work.
[[nodiscard]] std::unique_ptr<Executor> open_simulated_device();

/// What the library `osculate::cuda` adds. Both throw `Error`, and say why, if there is no device to use.
struct CudaLayer {
  int (*current_device)();
  std::unique_ptr<Executor> (*open)(int device);
};

/// `osculate::cuda` sets this before `main`. In a program that does not link it, this stays null.
extern const CudaLayer* linked_cuda_layer;

/// @throws Error if `osculate::cuda` is not linked.
[[nodiscard]] const CudaLayer& cuda_layer();

/// For CUDA, on the calling thread's device. For the host, a simulated device.
[[nodiscard]] std::unique_ptr<Executor> open(gpu::Pipeline::Executor kind);
/// The same, but for the host one that takes the caller's own arrays.
[[nodiscard]] std::unique_ptr<Executor> open_for_pipeline(gpu::Pipeline::Executor kind);

}  // namespace osculate::detail::device
