// A round of the filter: one step for every query in some vectors of lanes. It is included after the
// operations on lanes, vector.inl, trig.inl, and support.inl in the namespace `scans`.

#include "ccd/rigid3d/advance/state.inl"
// These need state.inl.
#include "ccd/rigid3d/advance/gjk.inl"
#include "ccd/rigid3d/advance/poses.inl"
#include "ccd/rigid3d/advance/step.inl"

/// The most iterations of GJK in a round.
constexpr int most_iterations = 48;

/// One vector of queries, with what the parts of a round hand to each other.
struct Round : QueryLanes {
  StepPlan plan;
  StepBound bound;
  Set searching;  ///< The lanes in which GJK goes on.

  // The lanes that the round has freed.
  Set missed;
  Set near;  ///< These may have a hit within the tolerance, which `prove_hit_in` decides.
  Set undecided;
};

OSCULATE_PORTABLE void start_round(Round& q) {
  q.undecided = q.fresh != 0 ? q.busy & ~prepare(q) : 0;
  q.missed = q.busy & ~q.undecided & skip_by_spheres(q);
  for_each_lane(q.undecided, [&](int lane) { write_lane(q.t, lane, read_lane(q.start, lane)); });
  q.searching = q.busy &= ~(q.undecided | q.missed);
}

/// Each part of the round runs for all the vectors in turn, so that the processor overlaps their long chains
/// of dependent operations. `between` is called before each part.
template <std::size_t Count, class Between>
OSCULATE_PORTABLE void run_round(std::array<Round, Count>& all, Between between) {
  const auto for_each_with = [&](auto wanted, auto visit) OSCULATE_INLINE {
    OSCULATE_NO_UNROLL
    for (Round& q : all) {
      if (q.*wanted == 0) continue;
      between();
      visit(q);
    }
  };
  for (Round& q : all) q.missed = q.near = q.undecided = 0;
  for_each_with(&Round::busy, [](Round& q) OSCULATE_INLINE { start_round(q); });
  for_each_with(&Round::busy, [](Round& q) OSCULATE_INLINE { compute_poses(q); });
  for_each_with(&Round::busy, [](Round& q) OSCULATE_INLINE { warm_start(q); });
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    Set left = 0;
    for_each_with(&Round::searching, [](Round& q) OSCULATE_INLINE { find_supports(q, q.searching); });
    for_each_with(&Round::searching,
                  [&](Round& q) OSCULATE_INLINE { left |= q.searching = grow_simplex(q, q.searching); });
    if (left == 0) break;
  }
  for_each_with(&Round::busy, [](Round& q) OSCULATE_INLINE {
    q.plan = plan_step(q);
    q.searching = 0;
    q.near = q.busy & bits_of(q.plan.is_near);
    q.busy &= ~q.near;
  });
  for_each_with(&Round::busy, [](Round& q) OSCULATE_INLINE { start_bound(q, q.plan, q.bound); });
  for_each_with(&Round::busy, [](Round& q) OSCULATE_INLINE { find_heights(q, q.busy, q.bound); });
  for_each_with(&Round::busy, [](Round& q) OSCULATE_INLINE {
    const StepOutcome outcome = advance(q, q.plan, q.bound, q.busy);
    q.missed |= outcome.missed;
    q.undecided |= outcome.stalled;
    q.busy &= ~(outcome.missed | outcome.stalled);
  });
}

OSCULATE_PORTABLE Approach approach_in(const Round& q, int lane) {
  const auto number = [lane](const Real& x) OSCULATE_INLINE { return read_lane(x, lane); };
  const auto vector = [lane](const Vector& v) OSCULATE_INLINE { return lane_of(v, lane); };

  const auto body = [&](const BodyLanes& of, int i) OSCULATE_INLINE {
    return Approach::Body{q.parts[lane][i], vector(of.centre), vector(of.local_spin), number(of.arm)};
  };
  const double t = number(q.t);
  const Vec3 velocity = vector(q.a.velocity) + t * vector(q.a.acceleration);
  return {.a = body(q.a, 0),
          .b = body(q.b, 1),
          .is_swapped = (q.swapped >> lane & 1U) != 0,
          .t = t,
          .safe = number(q.safe),
          .end = number(q.end),
          .tolerance = number(q.tolerance),
          .axis = vector(q.plan.axis),
          .turn = lane_of(q.now.turn, lane),
          .offset = vector(q.now.offset),
          .position = vector(q.now.position),
          .velocity = vector(q.now.velocity),
          .to_world = lane_of(q.now.to_world, lane),
          .world_position = vector(q.a.position) + t / 2 * (vector(q.a.velocity) + velocity),
          .world_velocity = velocity,
          .clearance = number(q.clearance),
          .size = number(q.size),
          .most_speed = number(q.most_speed),
          .most_acceleration = number(q.most_acceleration),
          .rates = number(q.a.rate) + number(q.b.rate),
          .epsilon = number(q.epsilon),
          .sink = q.for_proof[lane].sink,
          .sink_error = q.for_proof[lane].sink_error,
          .motions = q.for_proof[lane].motions};
}

/// `near` has a vertex of each part that is furthest towards the other, or nearly so.
OSCULATE_PORTABLE void find_tops(const Approach& approach, std::array<std::uint32_t, 2> near,
                                 std::array<TopVertices, 2>& tops) {
  const double thickness = 64 * approach.epsilon * approach.size;
  scans::top_vertices(*approach.a.part, approach.axis, near[0], thickness, tops[0]);
  scans::top_vertices(*approach.b.part, -approach.turn.turned_back(approach.axis), near[1], thickness,
                      tops[1]);
}

/// Writes the hit of a lane that the last round found near one, if it can be proved.
OSCULATE_PORTABLE bool prove_hit_in(const Round& q, int lane, Verdict& verdict) {
  if ((q.with_slop >> lane & 1U) != 0) return false;
  const Approach approach = approach_in(q, lane);
  std::array<TopVertices, 2> tops;
  find_tops(approach, numbers_in(read_lane(q.simplex[0].key, lane)), tops);
  return prove_hit(approach, tops, verdict);
}
