// What the filter keeps of the queries in one vector of lanes, and how a query enters a lane. The symbols in
// the comments are those of docs/space-filter.md.

/// A bit for each lane of a vector.
using Set = std::uint32_t;

template <class Visit>
OSCULATE_PORTABLE void for_each_lane(Set set, Visit visit) {
  if constexpr (lanes == 1) {
    if (set != 0) visit(0);
  } else {
    for (; set != 0; set &= set - 1) visit(lowest_bit(set));
  }
}

/// With one lane there is nothing to gain from a copy of the vertices.
constexpr std::uint32_t most_transposed = lanes > 1 ? SupportTable::block_size : 0;

struct BodyLanes {
  // The input.
  Vector position;
  Vector velocity;
  Vector acceleration;
  Quaternion orientation;
  Vector spin;
  Vector centre;
  Real reach;
  Real radius;
  Real arm;  ///< At least the distance of every vertex from `centre`.

  Real rate;  ///< The length of `spin`.
  /// After a turn by θ, the orientation is `start` cos(θ/2) + `half_turned` sin(θ/2).
  Quaternion start;
  Quaternion half_turned;

  Vector local_spin;  ///< `spin` in the frame of body a.

  /// The vertices of a small part, whose support function runs across queries like everything else.
  std::array<Vector, most_transposed> vertices;
  Real count;
};

/// A vertex of each body, in that body's frame, and the vector from the first to the second in the frame of
/// a.
struct VertexPair {
  Vector a;
  Vector b;
  Vector difference;
  Real key;  ///< The two numbers, as `key_of` joins them.
};

constexpr unsigned key_shift = 24;
static_assert(limits::vertices < 1U << key_shift);

OSCULATE_PORTABLE double key_of(std::uint32_t a, std::uint32_t b) {
  return static_cast<double>(std::int64_t{a} << key_shift | b);
}
OSCULATE_PORTABLE std::array<std::uint32_t, 2> numbers_in(double key) {
  const auto bits = static_cast<std::int64_t>(key);
  return {static_cast<std::uint32_t>(bits >> key_shift), static_cast<std::uint32_t>(bits % (1 << key_shift))};
}

/// If one of a query's bodies is a half-space, it is body a here.
struct QueryLanes {
  BodyLanes a;
  BodyLanes b;
  Real start;
  Real end;
  Real separation;         ///< Less the depth to which the bodies may sink.
  Real tolerance;          ///< The width of a bracket.
  Real lift;               ///< As in `Task`.
  Vector boundary_normal;  ///< Of a half-space.

  // The motion of b's centre relative to a's, in the world at t = 0.
  Vector position;
  Vector velocity;
  Vector acceleration;

  // Bounds that hold throughout the window.
  Real clearance;          ///< ρ, the sum of the radii and the separation.
  Real size;               ///< L
  Real most_speed;         ///< V
  Real most_acceleration;  ///< A
  Real epsilon;            ///< ε
  Real pose_margin;        ///< μ

  Real t;     ///< The bodies are proved apart up to this time, unless it is the window's start.
  Real safe;  ///< The latest time at which the gap is proved to exceed μ, or -∞.
  Real longest_horizon;
  Real steps_left;

  /// The bodies at the time `t`, in the frame of a. A vertex y of b is at `turn` y + `offset`.
  struct Placement {
    Matrix to_world;
    Matrix turn;
    Vector offset;
    Vector lift;  ///< What GJK adds to the offset.
    // Of b's centre relative to a's.
    Vector position;
    Vector velocity;
    Vector acceleration;
  } now;

  /// The simplex of GJK. Its entries from `simplex_size` on have no meaning.
  std::array<VertexPair, 3> simplex;
  Real simplex_size;
  Vector axis;         ///< From the origin towards the simplex, of any length.
  VertexPair support;  ///< The pair that is least along the axis.

  std::array<std::array<const SupportTable*, 2>, lanes> parts;
  /// What only the proof of a hit reads of a task. The motions are in the order of `parts`.
  struct ForProof {
    std::array<const space::Motion*, 2> motions;
    double sink;
    double sink_error;
  };
  std::array<ForProof, lanes> for_proof;
  Set busy;
  Set fresh;  ///< The lanes whose queries have had no round yet.
  Set half_spaces;
  Set swapped;  ///< The lanes whose body a is the query's b.
  Set with_slop;
  Set transposed;  ///< The lanes that hold the vertices of both their parts.
};

OSCULATE_PORTABLE void load_body(const SupportTable& part, ConstantSpin motion, int lane, BodyLanes& body) {
  set_lane(body.position, lane, motion.position());
  set_lane(body.velocity, lane, motion.velocity());
  set_lane(body.acceleration, lane, motion.acceleration());
  const space::Quaternion& q = motion.orientation();
  write_lane(body.orientation.w, lane, q.w);
  set_lane(body.orientation.v, lane, {q.x, q.y, q.z});
  set_lane(body.spin, lane, motion.spin());
  set_lane(body.centre, lane, motion.centre());
  write_lane(body.reach, lane, part.reach);
  write_lane(body.radius, lane, part.radius);
  write_lane(body.arm, lane, taxicab(motion.centre()) == 0 ? part.reach : arm_about(part, motion.centre()));
}

OSCULATE_PORTABLE void load_vertices(const SupportTable& part, int lane, BodyLanes& body) {
  write_lane(body.count, lane, part.count);
  // Copying a whole block, or a whole segment, spares a branch that is hard to predict.
  const std::uint32_t copied = part.count <= 2 ? 2 : most_transposed;
  for (std::uint32_t i = 0; i < copied; ++i) set_lane(body.vertices[i], lane, part.vertex(i));
}

/// Calls `visit` with each vector of a body's transposed vertices, their number, and the lanes that have one.
template <class Visit>
OSCULATE_PORTABLE void for_each_vertex(const BodyLanes& body, Set wanted, Visit visit) {
  const std::uint32_t count = (bits_of(Real(2.0) < body.count) & wanted) == 0 ? 2 : most_transposed;
  OSCULATE_NO_UNROLL
  for (std::uint32_t i = 1; i < count; ++i) {
    const Real number = static_cast<double>(i);
    visit(body.vertices[i], number, number < body.count);
  }
}

/// Starts a query in a free lane. Returns false if the filter does not take its shapes or its settings.
OSCULATE_PORTABLE bool load_query(const Task& task, int lane, QueryLanes& q) {
  const Settings& settings = *task.settings;
  if (!is_taken(task)) return false;
  const Set bit = Set{1} << lane;
  const int first = task.parts[1]->is_half_space ? 1 : 0;
  const SupportTable& a = *task.parts[first];
  q.parts[lane] = {&a, task.parts[1 - first]};
  q.for_proof[lane] = {{task.motions[first], task.motions[1 - first]}, task.sink, task.sink_error};
  load_body(a, ConstantSpin::of(*task.motions[first]), lane, q.a);
  load_body(*task.parts[1 - first], ConstantSpin::of(*task.motions[1 - first]), lane, q.b);
  write_lane(q.start, lane, settings.window.lo);
  write_lane(q.end, lane, settings.window.hi);
  write_lane(q.separation, lane, settings.separation - task.sink);
  write_lane(q.tolerance, lane, settings.tolerance.value_or(double{largest_input}));
  write_lane(q.simplex[0].key, lane, 0);
  if constexpr (lanes == 1) q.lift = task.lift;
  if (a.is_half_space) set_lane(q.boundary_normal, lane, a.polytope->faces[0].normal);

  const auto flag = [bit](Set& set, bool value) OSCULATE_INLINE { set = (set & ~bit) | (value ? bit : 0); };
  flag(q.half_spaces, a.is_half_space);
  flag(q.swapped, first == 1);
  flag(q.with_slop, has_slop(settings));
  if constexpr (most_transposed > 0) {
    const bool is_small = std::max(a.count, q.parts[lane][1]->count) <= most_transposed;
    flag(q.transposed, is_small);
    if (is_small) {
      load_vertices(a, lane, q.a);
      load_vertices(*q.parts[lane][1], lane, q.b);
    }
  }
  q.busy |= bit;
  q.fresh |= bit;
  return true;
}
