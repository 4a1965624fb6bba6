#pragma once

// What one thread of each kernel does. Both executors run these and nothing else.

#include "gpu/linear/kernel.hpp"
#include "gpu/rigid2d/chebyshev_stage.hpp"
#include "gpu/rigid2d/filter_stage.hpp"

namespace osculate::detail::device {

/// The work of thread `thread` of `threads`.
template <Kernel kernel>
OSCULATE_PORTABLE void run_thread(const Job& job, std::uint32_t thread, std::uint32_t threads) {
  const std::uint32_t count = job.listed == nullptr ? job.count : *job.listed;
  // Both terms are below 2³¹, so this cannot wrap.
  for (std::uint32_t k = thread; k < count; k += threads) {
    if constexpr (kernel == Kernel::gather) {
      job.linear.questions == nullptr ? gather(job, k) : gather_linear(job, k);
    } else if constexpr (kernel == Kernel::scatter) {
      job.linear.answers == nullptr ? scatter(job, k) : write_linear(job.linear, job.linear.answers[k]);
    } else if constexpr (kernel == Kernel::vertex_face) {
      filter_linear<linear::Kind::vertex_face>(job.linear, k);
    } else if constexpr (kernel == Kernel::edge_edge) {
      filter_linear<linear::Kind::edge_edge>(job.linear, k);
    } else if constexpr (kernel == Kernel::rebound) {
      solve_manifold(job.manifolds[k], job.bounces, job.velocities);
    } else if constexpr (kernel == Kernel::chebyshev) {
      chebyshev(job, job.list[k]);
    } else {
      filter(job, job.list == nullptr ? k : job.list[k]);
    }
  }
}

/// Calls `use.template operator()<kernel>()`.
template <class Use>
void with_kernel(Kernel kernel, Use use) {
  switch (kernel) {
    case Kernel::filter: return use.template operator()<Kernel::filter>();
    case Kernel::chebyshev: return use.template operator()<Kernel::chebyshev>();
    case Kernel::vertex_face: return use.template operator()<Kernel::vertex_face>();
    case Kernel::edge_edge: return use.template operator()<Kernel::edge_edge>();
    case Kernel::gather: return use.template operator()<Kernel::gather>();
    case Kernel::scatter: return use.template operator()<Kernel::scatter>();
    case Kernel::rebound: return use.template operator()<Kernel::rebound>();
  }
}

}  // namespace osculate::detail::device
