#pragma once

// The list of all kernels, and what one thread of a kernel does. Both executors run this and nothing else.

#include "gpu/linear/kernels.hpp"
#include "gpu/rebound/kernel.hpp"
#include "gpu/rigid2d/chebyshev_stage.hpp"
#include "gpu/rigid2d/filter_stage.hpp"
#include "gpu/runtime/transfer_kernels.hpp"

#include <osculate/limits.hpp>

namespace osculate::detail::device {

/// Calls `visit` with the tag of each kernel.
template <class Visit>
void for_each_kernel(Visit visit) {
  const auto each = [&](auto... kernels) { (visit(kernels), ...); };
  each(RigidFilter{}, RigidChebyshev{}, Gather<RigidKind>{}, Scatter<RigidKind>{});
  each(VertexFaceFilter{}, EdgeEdgeFilter{}, Gather<LinearKind>{}, Scatter<LinearKind>{});
  each(Rebound{});
}

/// Calls `use` with the tag of the kernel that has this name. @throws Error if it is not in the list above.
template <class Use>
void with_kernel(KernelName name, Use use) {
  bool found = false;
  for_each_kernel([&](auto kernel) {
    if (decltype(kernel)::name != name) return;
    found = true;
    use(kernel);
  });
  if (!found) throw Error("a kernel is not in the executors' list");
}

/// The work of thread number `thread` of `threads`: a grid-stride loop over the items.
template <class Kernel>
OSCULATE_PORTABLE void run_thread(const Items& items, const typename Kernel::Job& job, std::uint32_t thread,
                                  std::uint32_t threads) {
  const std::uint32_t count = items.list == nullptr ? items.count : *items.list_length;
  // Both terms are below 2³¹, so this cannot wrap.
  for (std::uint32_t k = thread; k < count; k += threads)
    run_item(Kernel{}, job, items.list == nullptr ? k : items.list[k]);
}

}  // namespace osculate::detail::device
