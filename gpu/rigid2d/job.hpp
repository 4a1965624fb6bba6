#pragma once

// The kernels for rigid bodies in the plane, and their arguments.

#include "ccd/rigid2d/advance/task.hpp"
#include "gpu/rigid2d/records.hpp"
#include "gpu/runtime/kernel.hpp"

namespace osculate::detail::device {

/// The outcomes of a query between two kernels.
namespace waits {
inline constexpr auto for_filter = static_cast<Progress>(16);
inline constexpr auto for_chebyshev = static_cast<Progress>(17);
}  // namespace waits

/// What the host needs besides `gpu::Results` to name the features of a hit. The numbers are as in `Site`.
struct alignas(16) HitFeatures {
  double along;
  std::int32_t of_a;
  std::int32_t of_b;
};

/// The bits of an entry of `RigidJob::notes`.
namespace note {
inline constexpr unsigned on_face_of_a = 1;
inline constexpr unsigned on_face_of_b = 2;
inline constexpr unsigned by_chebyshev = 4;
}  // namespace note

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
  HitFeatures* features = nullptr;  ///< Null if the caller does not want them. The same holds for `notes`.
  std::uint8_t* notes = nullptr;
};

/// What the transfer kernels need to know of these queries.
struct RigidKind {
  static constexpr std::string_view name = "rigid2d";
  using Job = RigidJob;

  struct Question {
    std::uint32_t index;
    std::uint32_t shape_a;
    std::uint32_t shape_b;
    Motion a;
    Motion b;
  };

  struct Answer {
    std::uint32_t index;
    Progress outcome;
    double t_safe;
    Interval t;
    Vec2 point;
    Vec2 normal;
  };
};

/// One round of conservative advancement.
struct RigidFilter {
  static constexpr KernelName name{RigidKind::name, "filter"};
  struct Job {
    RigidJob queries;
    int steps_before;  ///< The steps that each query has had in earlier rounds.
    int steps;         ///< The steps that each query may take in this round.
    bool last_round;
  };
};

/// Chebyshev root isolation, for what the filter leaves.
struct RigidChebyshev {
  static constexpr KernelName name{RigidKind::name, "chebyshev"};
  using Job = RigidJob;
};

}  // namespace osculate::detail::device
