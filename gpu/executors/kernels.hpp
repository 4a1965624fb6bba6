#pragma once

// The list of all kernels, and what one thread of a kernel does. Both executors run this and nothing else.

#include "gpu/linear/kernels.hpp"
#include "gpu/linear/mesh_kernels.hpp"
#include "gpu/rebound/kernel.hpp"
#include "gpu/rigid/first_impact_kernels.hpp"
#include "gpu/rigid2d/chebyshev_stage.hpp"
#include "gpu/rigid2d/filter_stage.hpp"
#include "gpu/rigid2d/proof_stage.hpp"
#include "gpu/rigid3d/kernels.hpp"
#include "gpu/runtime/transfer_kernels.hpp"

#include <osculate/limits.hpp>

namespace osculate::detail::device {

/// Calls `visit` with the tag of each kernel.
template <class Visit>
void for_each_kernel(Visit visit) {
  const auto each = [&](auto... kernels) { (visit(kernels), ...); };
  const auto for_sets_of = [&]<class Kind>(Kind /*kind*/) {
    each(BoundBodies<Kind>{}, PairBodies<Kind>{}, RankPairs<Kind>{}, ChoosePairs<Kind>{},
         ReportBodies<Kind>{});
  };
  each(MeasureBulk{}, EncodeBoxes{}, FitNodes{});
  each(RigidFilter{}, RigidProofs{}, RigidChebyshev{}, Gather<RigidKind>{}, Scatter<RigidKind>{});
  for_sets_of(RigidKind{});
  each(SpaceFilter{}, SpaceProofs{}, Gather<SpaceKind>{}, Scatter<SpaceKind>{});
  for_sets_of(SpaceKind{});
  each(VertexFaceFilter{}, EdgeEdgeFilter{}, Gather<LinearKind>{}, Scatter<LinearKind>{}, MeshSearch{});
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

/// The work of one of the `items.count` or more threads of a launch. Each takes one item, if there is one for
/// it.
template <class Kernel>
OSCULATE_PORTABLE void run_thread(const Items& items, const typename Kernel::Job& job, std::uint32_t thread) {
  if (thread >= items.count || (items.list_length != nullptr && thread >= *items.list_length)) return;
  run_item(Kernel{}, job, items.list == nullptr ? thread : items.list[thread]);
}

}  // namespace osculate::detail::device
