#pragma once

// Reads one query from a job's arrays, and writes its result to them.

#include "gpu/rigid2d/job.hpp"
#include "gpu/rigid2d/lane.hpp"

namespace osculate::detail::device {

OSCULATE_PORTABLE RigidKind::Question read_question(const RigidJob& job, std::uint32_t i) {
  return {i, load_body<Motion>(job.a, i), load_body<Motion>(job.b, i)};
}

OSCULATE_PORTABLE Request load_request(const RigidJob& job, std::uint32_t i) {
  if (job.windows == nullptr) return job.request;
  return {job.windows[i], job.separations[i], job.slops[i], job.tolerances[i]};
}

OSCULATE_PORTABLE void write_device_miss(const RigidJob& job, std::uint32_t i, double end, Stage stage) {
  write_progress(job.results, i, Progress::miss, end);
  write_if_wanted(job.stages, i, stage);
}

/// Writes a hit or an overlap.
OSCULATE_PORTABLE void write_found(const RigidJob& job, std::uint32_t i, const Verdict& verdict,
                                   Stage stage) {
  write_result(
      job.results,
      verdict.outcome == Outcome::hit
          ? RigidKind::Answer{i,
                              Progress::hit,
                              verdict.safe,
                              {verdict.lo, verdict.hi},
                              point_of(verdict),
                              verdict.normal}
          : RigidKind::Answer{i, Progress::overlap, verdict.safe, {}, {}, verdict.normal, verdict.depth});
  write_if_wanted(job.verdicts, i, verdict);
  write_if_wanted(job.stages, i, stage);
}

}  // namespace osculate::detail::device
