#pragma once

// Every pointer that a kernel can follow from its job, so that the host executor can check that none is into
// the host's memory. `visit` gets a pointer before anything is read through it, and throws to stop there.

#include "gpu/executors/kernels.hpp"

namespace osculate::detail::device {

template <class Visit, class... Pointers>
void visit_each(Visit& visit, const Pointers*... pointers) {
  (visit(pointers), ...);
}

/// The bindings in this file stop compiling if a struct gains a member.
template <class Bodies, class Results, class Visit>
void for_each_array(const Bodies& a, const Bodies& b, const Results& results, Visit& visit) {
  for (const auto& [shape, position, velocity, acceleration, angle, spin, centre, index, size] : {a, b})
    visit_each(visit, shape, position, velocity, acceleration, angle, spin, centre, index);
  const auto& [outcome, t_safe, t, point, normal, depth] = results;
  visit_each(visit, outcome, t_safe, t, point, normal, depth);
}

template <class Visit>
void for_each_pointer(const RigidJob& job, Visit& visit) {
  for_each_array(job.a, job.b, job.results, visit);
  visit_each(visit, job.windows, job.separations, job.slops, job.tolerances, job.verdicts, job.stages,
             job.shapes);
  for (const ShapeRecord& shape : std::span(job.shapes, job.shape_count)) {
    visit_each(visit, shape.hull.corners.numbers, shape.forest);
    if (const Forest* const forest = shape.forest; forest != nullptr)
      visit_each(visit, forest->piece_of_face, forest->pieces, forest->nodes, forest->outline.nodes,
                 forest->solid.nodes);
  }
}

template <class Visit>
void for_each_pointer(const SpaceJob& job, Visit& visit) {
  for_each_array(job.a, job.b, job.results, visit);
  visit_each(visit, job.own_settings, job.verdicts, job.contacts, job.pauses, job.shapes);
  for (const SpaceShapeRecord& shape : std::span(job.shapes, job.shape_count)) {
    visit(shape.parts.data());
    for (const rigid3d::SupportTable& part : shape.parts) {
      visit_each(visit, part.blocks, part.polytope);
      rigid3d::PolytopeView::for_each_array(*part.polytope, [&](auto array) { visit(array.data()); });
    }
  }
}

template <class Job, class Visit>
void for_each_pointer(const RoundOf<Job>& job, Visit& visit) {
  for_each_pointer(job.queries, visit);
}

template <class Visit>
void for_each_pointer(const Sorting& sorting, Visit& visit) {
  const auto& [count, keys, values, sorted_keys, sorted_values, scratch, bytes] = sorting;
  visit_each(visit, keys, values, sorted_keys, sorted_values, scratch);
}

template <class Visit>
void for_each_pointer(const BoxTree& tree, Visit& visit) {
  const auto& [boxes, bulk, sorting, nodes, levels, first] = tree;
  visit_each(visit, boxes, bulk, nodes);
  for_each_pointer(sorting, visit);
}

template <class Visit>
void for_each_pointer(const FitNodes::Job& job, Visit& visit) {
  for_each_pointer(job.tree, visit);
}

template <class Kind, class Visit>
void for_each_pointer(const FirstImpactsJob<Kind>& job, Visit& visit) {
  for_each_pointer(job.pairs, visit);
  for_each_pointer(job.tree, visit);
  for_each_array(job.pairs.a, job.pairs.b, job.results, visit);
  visit_each(visit, job.pair_count.length, job.groups, job.tallies, job.others);
}

template <class Visit>
void for_each_pointer(const MeshSearch::Job& job, Visit& visit) {
  const MeshJob& mesh = job.mesh;
  visit_each(visit, mesh.start, mesh.end, mesh.groups, mesh.step, mesh.moved, mesh.tally);
  for (const auto& [primitives, size, count, vertices, keys, findings, retested] : mesh.pairs)
    visit_each(visit, primitives, count.length, vertices, keys, findings, retested);
  for_each_pointer(mesh.tree, visit);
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
