#pragma once

// Every pointer that a kernel can follow from its job, so that the host executor can check that none is into
// the host's memory. `visit` gets a pointer before anything is read through it, and throws to stop there.

#include "gpu/executors/kernels.hpp"

namespace osculate::detail::device {

template <class Visit, class... Pointers>
void visit_each(Visit& visit, const Pointers*... pointers) {
  (visit(pointers), ...);
}

template <class Visit>
void for_each_pointer(const RigidJob& job, Visit& visit) {
  // These bindings stop compiling if a struct gains a member.
  for (const auto& [shape, position, velocity, acceleration, angle, spin, centre, index, size] :
       {job.a, job.b})
    visit_each(visit, shape, position, velocity, acceleration, angle, spin, centre, index);
  const auto& [outcome, t_safe, t, point, normal] = job.results;
  visit_each(visit, outcome, t_safe, t, point, normal);
  visit_each(visit, job.windows, job.separations, job.slops, job.tolerances, job.features, job.notes,
             job.shapes);
  for (const ShapeRecord& shape : std::span(job.shapes, job.shape_count)) {
    visit_each(visit, shape.hull.corners.numbers, shape.forest);
    if (const Forest* const forest = shape.forest; forest != nullptr)
      visit_each(visit, forest->piece_of_face, forest->pieces, forest->nodes, forest->outline.nodes,
                 forest->solid.nodes);
  }
}

template <class Visit>
void for_each_pointer(const RigidFilter::Job& job, Visit& visit) {
  for_each_pointer(job.queries, visit);
}

template <class Visit>
void for_each_pointer(const LinearJob& job, Visit& visit) {
  const gpu::LinearResults& results = job.results;
  visit_each(visit, job.queries.start, job.queries.end, job.queries.index, job.pairs, job.findings);
  visit_each(visit, results.outcome, results.t_safe, results.t, results.weights, results.normal);
}

template <class Visit>
void for_each_pointer(const Rebound::Job& job, Visit& visit) {
  visit_each(visit, job.manifolds, job.bounces, job.velocities);
}

/// The job of `Gather`, for any kind of query.
template <class Job, class Visit>
auto for_each_pointer(const Job& job, Visit& visit) -> std::void_t<decltype(job.questions)> {
  for_each_pointer(job.queries, visit);
  visit_each(visit, job.list, job.questions);
}

/// The job of `Scatter`.
template <class Job, class Visit>
auto for_each_pointer(const Job& job, Visit& visit) -> decltype(visit(job.answers)) {
  for_each_pointer(job.queries, visit);
  visit(job.answers);
}

}  // namespace osculate::detail::device
