#pragma once

// What a kernel is given. Every pointer here is into the device's memory.

#include "ccd/linear/pair.hpp"
#include "ccd/rigid2d/advance/task.hpp"
#include "dynamics/solver/manifold.hpp"
#include "gpu/rigid2d/records.hpp"

#include <osculate/gpu.hpp>

namespace osculate::detail::device {

/// Between kernels, a query's outcome can also say which stage it waits for.
using Progress = gpu::Outcome;

namespace waits {
inline constexpr auto for_filter = static_cast<Progress>(16);
inline constexpr auto for_chebyshev = static_cast<Progress>(17);
}  // namespace waits

enum class Kernel : std::uint8_t {
  filter,
  chebyshev,
  vertex_face,
  edge_edge,
  gather,   ///< Collects undecided queries for the CPU,
  scatter,  ///< and hands out its answers.
  rebound,  ///< Restitution, one manifold a thread.
};

/// What the host needs besides `gpu::Results` to name the features of a hit. The numbers are as in `Site`.
struct alignas(16) Naming {
  double along;
  std::int32_t of_a;
  std::int32_t of_b;
};

/// The bits of a query's note.
namespace note {
inline constexpr unsigned on_face_of_a = 1;
inline constexpr unsigned on_face_of_b = 2;
inline constexpr unsigned by_chebyshev = 4;
}  // namespace note

/// An undecided query on its way to the CPU,
struct Question {
  std::uint32_t index;
  std::uint32_t shape_a;
  std::uint32_t shape_b;
  Motion a;
  Motion b;
};

/// and on its way back.
struct Answer {
  std::uint32_t index;
  Progress outcome;
  double t_safe;
  Interval t;
  Vec2 point;
  Vec2 normal;
};

/// The same two for vertices on straight paths.
struct LinearQuestion {
  std::uint32_t index;
  straight::Pair pair;
};

struct LinearAnswer {
  std::uint32_t index = 0;
  Progress outcome = Progress::error;
  double t_safe = 0;
  Interval t{};
  double u = 0;
  double v = 0;
  Vec3 normal{};
};

struct LinearJob {
  straight::Aim aim{};
  gpu::LinearQueries queries{};
  gpu::LinearResults results{};
  /// If set, these take the place of those two.
  const straight::Pair* pairs = nullptr;
  straight::Findings<double>* findings = nullptr;

  LinearQuestion* questions = nullptr;
  const LinearAnswer* answers = nullptr;
};

constexpr Kernel kernel_for(linear::Kind kind) {
  return kind == linear::Kind::vertex_face ? Kernel::vertex_face : Kernel::edge_edge;
}

struct Job {
  std::uint32_t count = 0;
  gpu::Bodies a{};
  gpu::Bodies b{};
  Request request{};
  /// If set, these take the place of `request`.
  const Interval* windows = nullptr;
  const double* separations = nullptr;
  const double* slops = nullptr;
  const double* tolerances = nullptr;

  const ShapeRecord* shapes = nullptr;
  std::uint32_t shape_count = 0;

  /// `t_safe` is also where a query that waits goes on from.
  gpu::Results results{};
  Naming* namings = nullptr;  ///< Null if they are not wanted, as is the next.
  std::uint8_t* notes = nullptr;

  /// The queries that this kernel works on. Without a list it is all of them; without `listed`, `count` of
  /// it.
  const std::uint32_t* list = nullptr;
  const std::uint32_t* listed = nullptr;

  /// For a filter: the steps that each query has had, those that it may take, and whether more rounds follow.
  int steps_before = 0;
  int steps = 0;
  bool last_round = true;

  Question* questions = nullptr;
  const Answer* answers = nullptr;

  const solver::detail::Manifold* manifolds = nullptr;
  solver::detail::Bounce* bounces = nullptr;
  solver::detail::Six* velocities = nullptr;

  LinearJob linear{};
};

}  // namespace osculate::detail::device
