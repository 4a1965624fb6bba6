#pragma once

// Each kernel as a CUDA function. Only nvcc reads this file.

#include "gpu/executors/kernels.hpp"
#include "gpu/executors/shared_sources.hpp"

namespace osculate::detail::device {

/// How many blocks must fit in a multiprocessor's 65,536 registers.
template <class Kernel>
constexpr unsigned least_blocks = 1;
template <class Kernel>
requires(Kernel::most_registers >
         0) constexpr unsigned least_blocks<Kernel> = 65536 / (block_size * Kernel::most_registers);

template <class Kernel>
__global__ void __launch_bounds__(block_size, least_blocks<Kernel>)
    run_grid(const __grid_constant__ Items items, const __grid_constant__ typename Kernel::Job job) {
  run_thread<Kernel>(items, job, blockIdx.x * block_size + threadIdx.x);
}

}  // namespace osculate::detail::device
