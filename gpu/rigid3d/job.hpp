#pragma once

// The kernels for rigid bodies in space, and their arguments.

#include "ccd/rigid3d/advance/hit_proof.hpp"
#include "gpu/rigid/rounds.hpp"
#include "gpu/rigid3d/records.hpp"

#include <osculate/gpu_space.hpp>

namespace osculate::detail::device {

struct SpaceJob {
  /// A batch has room for so many contacts of each query, as two boxes can have.
  static constexpr std::size_t contacts_per_query = 8;

  gpu::SpaceBodies a{};
  gpu::SpaceBodies b{};
  Settings settings{};
  const Settings* own_settings = nullptr;  ///< If set, each query has its own, and `settings` is not read.

  const SpaceShapeRecord* shapes = nullptr;
  std::uint32_t shape_count = 0;

  gpu::SpaceResults results{};
  /// What the host needs for a whole `space::Impact`. They are null for resident queries.
  rigid3d::Verdict* verdicts = nullptr;
  space::Contact* contacts = nullptr;
  /// How far each query that waits for another kernel has come. `enqueue_stages` sets this.
  rigid3d::NearHit* pauses = nullptr;
};

/// What the transfer kernels need to know of these queries.
struct SpaceKind {
  static constexpr std::string_view name = "rigid3d";
  using Job = SpaceJob;
  using Motion = space::Motion;
  using Question = RigidQuestion<Motion>;
  using Answer = RigidAnswer<Vec3>;
};

/// One round of conservative advancement, for two convex parts.
struct SpaceFilter {
  static constexpr KernelName name{SpaceKind::name, "filter"};
  using Job = RoundOf<SpaceJob>;
};

/// The proof of a hit that the rounds have come near, or else the rest of the CPU's filter.
struct SpaceProofs {
  static constexpr KernelName name{SpaceKind::name, "proofs"};
  using Job = SpaceJob;
};

}  // namespace osculate::detail::device
