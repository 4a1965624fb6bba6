#pragma once

// Writes answers to a device's arrays, in the plane or in space.

#include "gpu/rigid/bodies.hpp"
#include "gpu/runtime/kernel.hpp"

namespace osculate::detail::device {

/// The outcomes of a query between two kernels.
namespace waits {
inline constexpr auto for_filter = static_cast<Progress>(16);
inline constexpr auto for_proofs = static_cast<Progress>(17);
inline constexpr auto for_chebyshev = static_cast<Progress>(18);  ///< Only in the plane.
inline constexpr auto for_hit_proof = static_cast<Progress>(19);  ///< Only in space.
}  // namespace waits

constexpr bool is_settled(Progress outcome) {
  return outcome == Progress::miss || outcome == Progress::hit || outcome == Progress::overlap;
}

/// One entry of each array of results.
template <class Vector>
struct RigidAnswer {
  std::uint32_t index = 0;
  Progress outcome = Progress::error;
  double t_safe = 0;
  Interval t{};
  Vector point{};
  Vector normal{};
  double depth = 0;
};

/// Writes the members that every outcome has.
template <class Results>
OSCULATE_PORTABLE void write_progress(const Results& results, std::uint32_t i, Progress progress,
                                      double t_safe) {
  results.outcome[i] = progress;
  results.t_safe[i] = t_safe;
}

template <class Results, class Vector>
OSCULATE_PORTABLE void write_result(const Results& results, const RigidAnswer<Vector>& answer) {
  write_progress(results, answer.index, answer.outcome, answer.t_safe);
  write_if_wanted(results.t, answer.index, answer.t);
  write_if_wanted(results.point, answer.index, answer.point);
  write_if_wanted(results.normal, answer.index, answer.normal);
  write_if_wanted(results.depth, answer.index, answer.depth);
}

/// For the kernel `Scatter`.
template <class Job, class Vector>
OSCULATE_PORTABLE void write_answer(const Job& job, const RigidAnswer<Vector>& answer) {
  write_result(job.results, answer);
}

}  // namespace osculate::detail::device
