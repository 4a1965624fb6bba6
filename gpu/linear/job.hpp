#pragma once

// The kernels for vertices on straight paths, and their arguments.

#include "ccd/linear/pair.hpp"
#include "gpu/runtime/executor.hpp"

namespace osculate::detail::device {

struct LinearJob {
  straight::FilterSettings aim{};
  /// For queries that are on the device already.
  gpu::LinearQueries queries{};
  gpu::LinearResults results{};
  /// For a batch from the host. If these are set, they take the place of `queries` and `results`.
  const straight::Pair* pairs = nullptr;
  straight::FilterResult<double>* findings = nullptr;
};

/// What the transfer kernels need to know of these queries.
struct LinearKind {
  static constexpr std::string_view name = "linear";
  using Job = LinearJob;

  struct Question {
    std::uint32_t index;
    straight::Pair pair;
  };

  struct Answer {
    std::uint32_t index = 0;
    Progress outcome = Progress::error;
    double t_safe = 0;
    Interval t{};
    double u = 0;
    double v = 0;
    Vec3 normal{};
  };
};

struct VertexFaceFilter {
  static constexpr KernelName name{LinearKind::name, "vertex-face filter"};
  using Job = LinearJob;
};

struct EdgeEdgeFilter {
  static constexpr KernelName name{LinearKind::name, "edge-edge filter"};
  using Job = LinearJob;
};

inline void enqueue_filter(Executor& executor, linear::Kind kind, const LinearJob& job, const Items& queries,
                           Stream stream) {
  if (kind == linear::Kind::vertex_face) return launch<VertexFaceFilter>(executor, queries, job, stream);
  launch<EdgeEdgeFilter>(executor, queries, job, stream);
}

}  // namespace osculate::detail::device
