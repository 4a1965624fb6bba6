// The filter in plain doubles, without SIMD.

#include "ccd/rigid3d/advance/expanding_polytope.hpp"
#include "ccd/rigid3d/advance/hit_proof.hpp"
#include "ccd/rigid3d/advance/slop.hpp"
#include "ccd/rigid3d/advance/task.hpp"

namespace osculate::detail::rigid3d {
namespace portable {
namespace {

using namespace scalar;

#include "ccd/rigid3d/advance/one_lane.inl"
// This needs the one above.
#include "ccd/rigid3d/advance/single_query.inl"

/// Places the bodies at the start of the window. Returns false if the query is out of range.
OSCULATE_SHARED_CALL bool place_at_start(const Task& task, Round& q) {
  if (!load_query(task, 0, q) || prepare(q) == 0) return false;
  compute_poses(q);
  return true;
}

}  // namespace
}  // namespace portable

OSCULATE_SHARED_CALL std::optional<double> run_portably(const Task& task, Verdict& verdict) {
  return portable::run_to_end(task, verdict);
}

OSCULATE_SHARED_CALL std::optional<double> run_sunk(const Task& task, double clear_until, Verdict& verdict) {
  std::array<portable::Round, 1> one{};
  portable::Round& q = one[0];
  if (!portable::place_at_start(task, q)) return clear_until;
  q.t = clear_until;
  q.lift = 0;
  while (q.busy != 0) {
    // Moved out along its shortest way, b is nearest to a with the features that set its depth.
    portable::compute_poses(q);
    if (const std::optional<CoreGap> gap = gap_of_overlap(portable::approach_in(q, 0)))
      portable::set_lane(q.now.lift, 0, -2 * gap->value * gap->normal);
    portable::run_one_round(one);
  }
  return portable::outcome_of(q, verdict);
}

OSCULATE_SHARED_CALL bool prove_near_hit(const Task& task, const NearHit& near, Verdict& verdict) {
  portable::Round q{};
  if (!portable::load_query(task, 0, q) || portable::prepare(q) == 0) return false;
  q.t = near.t;
  q.safe = near.safe;
  portable::compute_poses(q);
  portable::set_lane(q.plan.axis, 0, near.axis);
  q.simplex[0].key = portable::key_of(near.vertices[0], near.vertices[1]);
  return portable::prove_hit_in(q, 0, verdict);
}

OSCULATE_SHARED_CALL std::optional<Approach> approach_at_start(const Task& task) {
  portable::Round q{};
  if (!portable::place_at_start(task, q)) return {};
  return portable::approach_in(q, 0);
}

OSCULATE_SHARED_CALL std::array<TopVertices, 2> tops_of(const Approach& approach) {
  using portable::scans::support_vertex;
  std::array<TopVertices, 2> tops;
  portable::find_tops(approach,
                      {support_vertex(*approach.a.part, approach.axis, 0),
                       support_vertex(*approach.b.part, -approach.turn.turned_back(approach.axis), 0)},
                      tops);
  return tops;
}

OSCULATE_SHARED_CALL std::optional<Simplex> starting_simplex(const Task& task) {
  portable::Round q{};
  if (!portable::place_at_start(task, q)) return {};
  // With these, no axis is good enough for a step, so the search goes on to the cores' nearest points.
  q.clearance = 0;
  q.a.arm = infinity;
  portable::warm_start(q);
  for (int iteration = 0; iteration < portable::most_iterations; ++iteration) {
    portable::find_supports(q, 1);
    if (portable::grow_simplex(q, 1) == 0) break;
  }
  if (q.simplex_size == 0) return {};
  Simplex simplex{.parts = q.parts[0],
                  .pairs = {},
                  .size = static_cast<int>(q.simplex_size),
                  .axis = lane_of(q.axis, 0),
                  .turn = lane_of(q.now.turn, 0),
                  .offset = lane_of(q.now.offset, 0),
                  .lift = lane_of(q.now.lift, 0),
                  .error = q.epsilon * q.size};
  for (int i = 0; i < simplex.size; ++i)
    simplex.pairs[i] = {lane_of(q.simplex[i].a, 0), lane_of(q.simplex[i].b, 0)};
  return simplex;
}

}  // namespace osculate::detail::rigid3d
