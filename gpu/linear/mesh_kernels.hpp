#pragma once

// One thread's work in finding the safe step of a mesh.

#include "gpu/broad_phase/kernels.hpp"
#include "gpu/linear/mesh_job.hpp"
#include "numeric/portable.hpp"

namespace osculate::detail::device {

OSCULATE_PORTABLE void bound_primitive(const MeshJob& job, std::uint32_t i) {
  MovingBox box = no_box(i);
  bool is_valid = true;
  for (const std::uint32_t vertex : job.own().primitives[i]) {
    const Vec3 start = job.start[vertex];
    const Vec3 end = job.end[vertex];
    if (!straight::is_in_range(start) || !straight::is_in_range(end)) {
      job.tally->invalid.offer(vertex);
      is_valid = false;
    }
    const double pad = straight::box_pad(job.separation, straight::size_of_path(start, end));
    MovingBox own = box;
    set_corners(own, 0, start - Vec3{pad, pad, pad}, start + Vec3{pad, pad, pad});
    set_corners(own, 1, end - Vec3{pad, pad, pad}, end + Vec3{pad, pad, pad});
    enclose(own, box);
    box.group = united(box.group, job.groups == nullptr ? gpu::Group{} : job.groups[vertex]);
  }
  // Vertices are smaller than faces, and neither pair among themselves.
  box.size = job.kind == linear::Kind::edge_edge ? longest_side(box) : i < job.vertex_count ? 0.0F : 1.0F;
  job.tree.boxes[i] = is_valid ? box : no_box(i);
}

/// The first `split` vertices are those of one primitive.
template <std::size_t split>
OSCULATE_PORTABLE bool may_touch(const MeshJob& job, const std::array<std::uint32_t, 4>& vertices) {
  straight::MovingPair<split, 4> moving;
  double size = 0;
  OSCULATE_UNROLL
  for (std::size_t k = 0; k < 4; ++k) {
    moving.start[k] = job.start[vertices[k]];
    moving.end[k] = job.end[vertices[k]];
    size = scalar::maximum(size, straight::size_of_path(moving.start[k], moving.end[k]));
  }
  return !moving.stays_apart(1, job.separation, size);
}

OSCULATE_PORTABLE void list_pairs(const MeshJob& job, std::uint32_t place) {
  const MeshPairs& pairs = job.own();
  const bool are_edges = job.kind == linear::Kind::edge_edge;
  const EqualSizes equal = are_edges ? EqualSizes::pair : EqualSizes::do_not_pair;
  for_each_partner(job.tree, place, equal, [&](std::uint32_t i, std::uint32_t j) {
    const straight::Candidate candidate{pairs.primitives[i], pairs.primitives[j]};
    if (!holds_for_all(candidate.a, [&](std::uint32_t vertex) { return !is_among(candidate.b, vertex); }))
      return true;
    const std::array<std::uint32_t, 4> vertices = straight::vertices_in(job.kind, candidate);
    if (!(are_edges ? may_touch<2>(job, vertices) : may_touch<1>(job, vertices))) return true;
    const std::uint32_t pair = pairs.count.append();
    if (pair >= pairs.count.capacity) return false;
    for (std::size_t k = 0; k < 4; ++k) pairs.vertices[std::size_t{4} * pair + k] = vertices[k];
    pairs.keys[pair] =
        std::uint64_t{are_edges ? 1U : 0U} << 63U | std::uint64_t{std::min(i, j)} << 32U | std::max(i, j);
    return true;
  });
}

/// The three stages that find the first touch among the pairs.
OSCULATE_PORTABLE void tally_pair(const MeshJob& job, MeshStage stage, std::uint32_t pair) {
  const straight::FilterResult<double>& found = job.own().findings[pair];
  if (found.outcome == straight::outcome::miss) return;
  const bool is_hit = found.outcome == straight::outcome::hit;
  MeshTally& tally = *job.tally;
  if (stage == MeshStage::rank) {
    (is_hit ? tally.earliest : tally.open).offer(found.clear);
    if (is_hit) tally.first_end.offer(found.hi);
  } else if (stage == MeshStage::choose) {
    if (found.clear <= tally.first_end.value()) tally.safe.offer(found.safe);
    if (is_hit && found.hi == tally.first_end.value()) tally.chosen.offer(job.own().keys[pair]);
  } else if (job.own().keys[pair] == tally.chosen.key()) {
    gpu::MeshStep& step = *job.step;
    step.kind = job.kind;
    step.t = {tally.earliest.value(), found.hi};
    step.normal = {found.nx, found.ny, found.nz};
    straight::write_weights(job.kind, found.u, found.v, step.weights.data());
    for (std::size_t k = 0; k < 4; ++k) step.vertices[k] = job.own().vertices[std::size_t{4} * pair + k];
  }
}

/// Has the move to the rounded positions at `t` tested, unless that is no move or the whole move.
OSCULATE_PORTABLE void try_time(const MeshJob& job, double t, bool needs_test) {
  job.step->t_safe = t;
  job.tally->touch = {};
  for (const MeshPairs& pairs : job.pairs) *pairs.retested = needs_test && t > 0 ? *pairs.count.length : 0;
  // The CPU may find a time that is later than the start.
  if (t == 0 && job.step->outcome == Progress::hit) job.step->outcome = Progress::undecided;
}

OSCULATE_PORTABLE void propose_time(const MeshJob& job) {
  const MeshTally& tally = *job.tally;
  Progress& outcome = job.step->outcome;
  if (tally.invalid.is_set() || job.pairs[0].count.has_overflowed() || job.pairs[1].count.has_overflowed()) {
    outcome = tally.invalid.is_set() ? Progress::error : Progress::undecided;
    return try_time(job, 0, false);
  }
  outcome = tally.chosen.is_set() ? Progress::hit : Progress::miss;
  if (tally.open.is_set() && tally.open.value() <= tally.first_end.value()) outcome = Progress::undecided;
  try_time(job, scalar::minimum(tally.safe.value(), 1), outcome != Progress::miss);
}

OSCULATE_PORTABLE void run_item(MeshSearch /*kernel*/, const MeshSearch::Job& search, std::uint32_t i) {
  const MeshJob& job = search.mesh;
  switch (search.stage) {
    case MeshStage::bound: return bound_primitive(job, i);
    case MeshStage::pair: return list_pairs(job, i);
    case MeshStage::rank:
    case MeshStage::choose:
    case MeshStage::describe: return tally_pair(job, search.stage, i);
    case MeshStage::propose: return propose_time(job);
    case MeshStage::move:
      // An end that is not finite must not spoil a move of no length.
      job.moved[i] =
          job.step->t_safe == 0
              ? job.start[i]
              : straight::rounded_position(linear::Path<Vec3>{job.start[i], job.end[i]}, job.step->t_safe);
      return;
    case MeshStage::retest:
      if (job.own().findings[i].outcome != straight::outcome::miss)
        job.tally->touch.offer(job.own().findings[i].clear);
      return;
    case MeshStage::conclude:
      if (!job.tally->touch.is_set()) return try_time(job, job.step->t_safe, false);
      return try_time(job, job.step->t_safe * job.tally->touch.value() * (1 - job.backoff), true);
  }
}

}  // namespace osculate::detail::device
