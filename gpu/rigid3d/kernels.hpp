#pragma once

// One thread's work on a query in space. The steps are those of `run_filter`, cut into kernels.

#include "ccd/rigid3d/advance/part_pairs.hpp"
#include "gpu/rigid3d/job.hpp"
#include "gpu/rigid3d/lane.hpp"

namespace osculate::detail::device {

OSCULATE_PORTABLE SpaceKind::Question read_question(const SpaceJob& job, std::uint32_t i) {
  return {i, load_body<space::Motion>(job.a, i), load_body<space::Motion>(job.b, i)};
}

OSCULATE_PORTABLE const Settings& settings_of(const SpaceJob& job, std::uint32_t i) {
  return job.own_settings == nullptr ? job.settings : job.own_settings[i];
}

/// Leaves a query for a later kernel or the CPU. `pause.safe` is -∞ if no time is proved safe.
OSCULATE_PORTABLE void pause_query(const SpaceJob& job, std::uint32_t i, Progress next,
                                   const rigid3d::NearHit& pause) {
  job.pauses[i] = pause;
  write_progress(job.results, i, next, scalar::maximum(pause.safe, settings_of(job, i).window.lo));
}

OSCULATE_PORTABLE void run_item(SpaceFilter /*kernel*/, const SpaceFilter::Job& round, std::uint32_t i) {
  namespace fused = rigid3d::fused;
  const SpaceJob& job = round.queries;
  const auto [index, a, b] = read_question(job, i);
  const Settings& settings = settings_of(job, i);
  const double start = settings.window.lo;
  if (a.shape >= job.shape_count || b.shape >= job.shape_count)
    return write_progress(job.results, i, Progress::error, start);
  const std::span of_a = job.shapes[a.shape].parts;
  const std::span of_b = job.shapes[b.shape].parts;
  if (const std::size_t pairs = of_a.size() * of_b.size(); pairs != 1) {
    const bool is_taken = pairs > 0 && pairs <= rigid3d::most_pairs;
    return write_progress(job.results, i, is_taken ? waits::for_proofs : Progress::undecided, start);
  }

  std::array<fused::Round, 1> one{};
  fused::Round& q = one[0];
  if (!fused::load_query({{of_a.data(), of_b.data()}, {&a.motion, &b.motion}, &settings}, 0, q) ||
      fused::prepare(q) == 0)
    return write_progress(job.results, i, Progress::undecided, start);
  if (round.steps_before > 0) {
    q.t = job.pauses[i].t;
    q.safe = job.pauses[i].safe;
    q.steps_left -= round.steps_before;
  }
  for (int k = 0; k < round.steps && q.busy != 0; ++k) fused::run_round(one, [] {});

  if (q.missed != 0) return write_progress(job.results, i, Progress::miss, q.end);
  Progress next = q.near != 0 && q.with_slop == 0 ? waits::for_hit_proof : waits::for_proofs;
  if (q.busy != 0) next = round.last_round ? Progress::undecided : waits::for_filter;
  pause_query(job, i, next, {q.t, q.safe, lane_of(q.plan.axis, 0), fused::numbers_in(q.simplex[0].key)});
}

/// Returns whether the verdict is proved.
OSCULATE_PORTABLE bool prove(const SpaceJob& job, std::uint32_t i, rigid3d::Verdict& verdict) {
  // Queries that would take longer go to the CPU, so that no kernel runs for long.
  constexpr double most_likely_steps = 256;
  constexpr auto runner = rigid3d::Runner::portable;
  const auto [index, a, b] = read_question(job, i);
  const Settings& settings = settings_of(job, i);
  const SpaceShapeRecord& of_a = job.shapes[a.shape];
  const SpaceShapeRecord& of_b = job.shapes[b.shape];
  const rigid3d::Task task{{of_a.parts.data(), of_b.parts.data()}, {&a.motion, &b.motion}, &settings};
  if (job.results.outcome[i] == waits::for_hit_proof) return prove_near_hit(task, job.pauses[i], verdict);
  const rigid3d::PartPairs<rigid3d::SupportTable> pairs({of_a.parts, of_a.reach, &a.motion},
                                                        {of_b.parts, of_b.reach, &b.motion}, runner);
  if (!(pairs.likely_steps(settings.window) <= most_likely_steps)) return false;
  if (of_a.parts.size() * of_b.parts.size() > 1) return !pairs.answer(settings, verdict);
  return !resume(runner, task, job.pauses[i].t, verdict);
}

OSCULATE_PORTABLE void run_item(SpaceProofs /*kernel*/, const SpaceJob& job, std::uint32_t i) {
  rigid3d::Verdict verdict;
  if (job.contacts != nullptr)
    verdict.room = {job.contacts + i * SpaceJob::contacts_per_query,
                    std::size_t{SpaceJob::contacts_per_query}};
  if (!prove(job, i, verdict)) {
    job.results.outcome[i] = Progress::undecided;
    return;
  }
  write_result(job.results, SpaceKind::Answer{i, static_cast<Progress>(verdict.status), verdict.t_safe,
                                              verdict.t, verdict.point, verdict.normal, verdict.depth});
  write_if_wanted(job.verdicts, i, verdict);
}

}  // namespace osculate::detail::device
