// The filter as a device kernel, one task a thread. It is compiled as a check, and nothing launches it yet.

#include "kernel/filter.hpp"

namespace osculate::detail {

__global__ void filter_kernel(const Task* tasks, Verdict* verdicts, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) verdicts[i] = run_filter(tasks[i]);
}

}  // namespace osculate::detail
