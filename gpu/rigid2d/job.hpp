#pragma once

// The kernels for rigid bodies in the plane, and their arguments.

#include "ccd/rigid2d/advance/column.hpp"
#include "gpu/rigid/rounds.hpp"
#include "gpu/rigid2d/records.hpp"

namespace osculate::detail::device {

struct RigidJob {
  gpu::Bodies a{};
  gpu::Bodies b{};
  Request request{};
  /// If these are set, each query has its own settings, and `request` is not read.
  const Interval* windows = nullptr;
  const double* separations = nullptr;
  const double* slops = nullptr;
  const double* tolerances = nullptr;

  const ShapeRecord* shapes = nullptr;
  std::uint32_t shape_count = 0;

  /// A query that waits for another kernel goes on from its `t_safe`.
  gpu::Results results{};
  /// What the host needs for a whole `Impact`. They are null for resident queries.
  Verdict* verdicts = nullptr;
  Stage* stages = nullptr;
};

/// What the transfer kernels need to know of these queries.
struct RigidKind {
  static constexpr std::string_view name = "rigid2d";
  using Job = RigidJob;
  using Motion = osculate::Motion;
  using Question = RigidQuestion<Motion>;
  using Answer = RigidAnswer<Vec2>;
};

/// One round of conservative advancement.
struct RigidFilter {
  static constexpr KernelName name{RigidKind::name, "filter"};
  /// The rows of a column that last from one step to the next are kept out of the registers, so that a
  /// multiprocessor holds twice as many threads.
  static constexpr int shared_doubles = row::turn;
  static constexpr int most_registers = 128;
  using Job = RoundOf<RigidJob>;
};

/// The proofs of overlaps, flat landings and hits with a slop.
struct RigidProofs {
  static constexpr KernelName name{RigidKind::name, "proofs"};
  using Job = RigidJob;
};

/// Chebyshev root isolation, for what the filter leaves.
struct RigidChebyshev {
  static constexpr KernelName name{RigidKind::name, "chebyshev"};
  using Job = RigidJob;
};

}  // namespace osculate::detail::device
