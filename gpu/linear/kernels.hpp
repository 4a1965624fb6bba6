#pragma once

// One thread's work on vertices with straight paths.

#include "ccd/linear/filter.hpp"
#include "gpu/linear/job.hpp"

namespace osculate::detail::device {

/// False if the query names a vertex that does not exist.
OSCULATE_PORTABLE bool load_pair(const LinearJob& job, std::uint32_t i, straight::Pair& pair) {
  if (job.pairs != nullptr) {
    pair = job.pairs[i];
    return true;
  }
  OSCULATE_UNROLL
  for (int k = 0; k < 4; ++k) {
    const std::size_t place = std::size_t{4} * i + k;
    const std::size_t vertex = job.queries.index == nullptr ? place : job.queries.index[place];
    if (vertex >= job.queries.vertices) return false;
    pair.vertex[k] = {job.queries.start[vertex], job.queries.end[vertex]};
  }
  return true;
}

OSCULATE_PORTABLE void write_answer(const LinearJob& job, const LinearKind::Answer& answer) {
  const gpu::LinearResults& results = job.results;
  const std::size_t i = answer.index;
  results.outcome[i] = answer.outcome;
  results.t_safe[i] = answer.t_safe;
  if (answer.outcome != Progress::hit) return;
  if (results.t != nullptr) results.t[i] = answer.t;
  if (results.normal != nullptr) results.normal[i] = answer.normal;
  if (results.weights != nullptr)
    straight::write_weights(job.queries.kind, answer.u, answer.v, results.weights + 4 * i);
}

template <linear::Kind kind>
OSCULATE_PORTABLE void filter_linear(const LinearJob& job, std::uint32_t i) {
  straight::Pair pair;
  if (!load_pair(job, i, pair)) return write_answer(job, {.index = i});
  const straight::FilterResult<double> f = straight::run_filter<kind>(pair, job.aim);
  if (job.findings != nullptr) {
    job.findings[i] = f;
  } else if (f.outcome == straight::outcome::miss) {
    write_answer(job, {.index = i, .outcome = Progress::miss, .t_safe = 1});
  } else {
    write_answer(job, {i,
                       f.outcome == straight::outcome::hit ? Progress::hit : Progress::undecided,
                       f.safe,
                       {f.clear, f.hi},
                       f.u,
                       f.v,
                       {f.nx, f.ny, f.nz}});
  }
}

OSCULATE_PORTABLE void run_item(VertexFaceFilter /*kernel*/, const LinearJob& job, std::uint32_t i) {
  filter_linear<linear::Kind::vertex_face>(job, i);
}

OSCULATE_PORTABLE void run_item(EdgeEdgeFilter /*kernel*/, const LinearJob& job, std::uint32_t i) {
  filter_linear<linear::Kind::edge_edge>(job, i);
}

/// A query whose vertices no longer exist gets a coordinate that the CPU refuses.
OSCULATE_PORTABLE LinearKind::Question read_question(const LinearJob& job, std::uint32_t i) {
  LinearKind::Question question{i, {}};
  if (!load_pair(job, i, question.pair)) question.pair.vertex[0].start.x = HUGE_VAL;
  return question;
}

}  // namespace osculate::detail::device
