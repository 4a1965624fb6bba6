// Chooses a separating axis by the algorithm of Gilbert, Johnson and Keerthi (GJK), without branches. It
// looks for the point of the Minkowski difference b - a that is nearest the origin. Nothing here needs proof,
// because the step's bounds hold for any axis.

OSCULATE_PORTABLE VertexPair pick(Mask which, const VertexPair& yes, const VertexPair& no) {
  return {pick(which, yes.a, no.a), pick(which, yes.b, no.b), pick(which, yes.difference, no.difference),
          select(which, yes.key, no.key)};
}

OSCULATE_PORTABLE void place(const QueryLanes& q, VertexPair& pair) {
  pair.difference =
      turned(q.now.turn, pair.b) + ((lanes == 1 ? q.now.offset + q.now.lift : q.now.offset) - pair.a);
}

/// The vector from `origin` to entry `i` of the simplex, or zero if there is no such entry.
OSCULATE_PORTABLE Vector edge_to(const QueryLanes& q, int i, Vector origin) {
  return pick(Real(i) < q.simplex_size, q.simplex[i].difference - origin, zero_vector());
}

/// The direction from the origin to the simplex. Cross products keep it normal to the simplex at any
/// distance.
OSCULATE_PORTABLE Vector axis_of_simplex(const QueryLanes& q) {
  const Vector corner = q.simplex[0].difference;
  const Vector edge = q.simplex[1].difference - corner;
  const Mask is_triangle = Real(2.0) < q.simplex_size;
  const Vector normal = cross(edge, pick(is_triangle, q.simplex[2].difference - corner, cross(corner, edge)));
  return pick(Real(1.0) < q.simplex_size, select(dot(normal, corner) < 0.0, -1.0, 1.0) * normal, corner);
}

/// Moves the last step's simplex to the new poses, and keeps its feature that is nearest the origin.
OSCULATE_PORTABLE void warm_start(QueryLanes& q) {
  const Real zero = 0.0;
  const Mask is_half_space = mask_of(q.half_spaces);
  q.simplex_size = select(is_half_space, zero, q.simplex_size);
  const Vector cold_axis = pick(is_half_space, q.boundary_normal, q.now.position);
  const Mask is_warm = zero < q.simplex_size;
  if (!any(is_warm)) {
    q.axis = cold_axis;
    return;
  }
  auto& [p0, p1, p2] = q.simplex;
  for (VertexPair& pair : q.simplex) place(q, pair);
  const Vector e1 = edge_to(q, 1, p0.difference);
  const Vector e2 = edge_to(q, 2, p0.difference);
  const Real e11 = dot(e1, e1);
  const Real e12 = dot(e1, e2);
  const Real e22 = dot(e2, e2);
  const Real g1 = -dot(p0.difference, e1);
  const Real g2 = -dot(p0.difference, e2);
  // The barycentric coordinates of the origin's projection, times a positive number.
  const Real w1 = mul_take(g2, e12, g1 * e22);
  const Real w2 = mul_take(g1, e12, g2 * e11);
  const Real w0 = mul_take(e12, e12, e11 * e22) - w1 - w2;
  const Mask on_face = both(zero < w0, both(zero < w1, zero < w2));
  const Mask on_01 = unless(both(zero < g1, g1 < e11), zero < w2);
  const Mask on_02 = unless(both(zero < g2, g2 < e22), either(zero < w1, on_01));
  const Mask on_12 = unless(both(both(g1 - e11 < g2 - e12, g2 - e22 < g1 - e12), Real(2.0) < q.simplex_size),
                            either(zero < w0, either(on_01, on_02)));
  const Mask on_edge = either(on_01, either(on_02, on_12));
  // How much further the other corners are than the first, in squared distance.
  const Real further_1 = e11 - g1 - g1;
  const Real further_2 = e22 - g2 - g2;
  const Mask on_1 = unless(further_1 < minimum(further_2, zero), either(on_face, on_edge));
  const Mask on_2 = unless(further_2 < zero, either(either(on_face, on_edge), on_1));
  p0 = pick(either(on_12, on_1), p1, pick(on_2, p2, p0));
  p1 = pick(either(on_02, on_12), p2, p1);
  q.simplex_size = select(is_warm, select(on_face, 3.0, select(on_edge, 2.0, 1.0)), zero);
  q.axis = pick(is_warm, axis_of_simplex(q), cold_axis);
}

/// Finds the transposed vertex that is furthest along a direction, and returns its number.
OSCULATE_PORTABLE Real support_across_lanes(const BodyLanes& body, Vector direction, Set wanted,
                                            Vector& found) {
  Vector best = body.vertices[0];
  Real best_height = dot(direction, best);
  Real best_number = 0.0;
  for_each_vertex(body, wanted, [&](Vector vertex, Real number, Mask exists) OSCULATE_INLINE {
    const Real height = select(exists, dot(direction, vertex), -infinity);
    const Mask is_higher = best_height < height;
    best = pick(is_higher, vertex, best);
    best_number = select(is_higher, number, best_number);
    best_height = maximum(height, best_height);
  });
  found = best;
  return best_number;
}

/// Finds the pair of vertices that is least along the axis.
OSCULATE_PORTABLE void find_supports(QueryLanes& q, Set wanted) {
  const Vector against = -turned_back(q.now.turn, q.axis);
  if (const Set small = wanted & q.transposed; small != 0 && most_transposed > 0) {
    q.support.key = mul_add(support_across_lanes(q.a, q.axis, small, q.support.a), key_of(1, 0),
                            support_across_lanes(q.b, against, small, q.support.b));
  }
  for_each_lane(wanted & ~q.transposed, [&](int lane) OSCULATE_INLINE {
    const auto [a, b] = q.parts[lane];
    const auto [near_a, near_b] = numbers_in(read_lane(q.simplex[0].key, lane));
    const std::uint32_t of_a = scans::support_vertex(*a, lane_of(q.axis, lane), near_a);
    const std::uint32_t of_b = scans::support_vertex(*b, lane_of(against, lane), near_b);
    set_lane(q.support.a, lane, a->vertex(of_a));
    set_lane(q.support.b, lane, b->vertex(of_b));
    write_lane(q.support.key, lane, key_of(of_a, of_b));
  });
}

/// The lanes whose axes are good enough. The allowed shortfall is 15% of a wide gap, and shrinks with its
/// square.
OSCULATE_PORTABLE Mask has_converged(const QueryLanes& q) {
  const Real scale = norm(q.axis);
  const Real upper = dot(q.axis, q.simplex[0].difference);
  const Real shortfall = upper - dot(q.axis, q.support.difference);
  const Real gap = mul_take(q.clearance, scale, upper);
  const Mask is_close = both(shortfall < gap * 0.15, shortfall * scale * (q.a.arm + q.b.arm) < gap * gap);
  const Mask is_stuck = either(shortfall < q.epsilon * q.size * scale, gap < 0.0);
  return both(Real(0.0) < q.simplex_size, either(is_close, is_stuck));
}

/// Adds the support pair to the simplex, and keeps the feature at that pair which is nearest the origin.
/// Returns the lanes that need another iteration.
OSCULATE_PORTABLE Set grow_simplex(QueryLanes& q, Set wanted) {
  place(q, q.support);
  wanted &= ~bits_of(has_converged(q));
  if (wanted == 0) return 0;

  const Real zero = 0.0;
  const Vector apex = q.support.difference;
  const std::array edges{edge_to(q, 0, apex), edge_to(q, 1, apex), edge_to(q, 2, apex)};
  const std::array descents{-dot(apex, edges[0]), -dot(apex, edges[1]), -dot(apex, edges[2])};
  const std::array squares{dot(edges[0], edges[0]), dot(edges[1], edges[1]), dot(edges[2], edges[2])};
  // Face i lies between edge i and the next. These say whether the origin is on the face's side of each.
  std::array<Mask, 3> past_first;
  std::array<Mask, 3> past_second;
  std::array<Mask, 3> on_face;
  OSCULATE_UNROLL
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const Real product = dot(edges[i], edges[j]);
    past_first[i] = descents[i] * product < descents[j] * squares[i];
    past_second[i] = descents[j] * product < descents[i] * squares[j];
    const Vector normal = cross(edges[i], edges[j]);
    const Mask is_behind = dot(apex, normal) * dot(edges[(i + 2) % 3], normal) < zero;
    on_face[i] = unless(both(past_first[i], past_second[i]), is_behind);
  }
  const Mask has_face = either(on_face[0], either(on_face[1], on_face[2]));
  const auto on_edge = [&](int i) OSCULATE_INLINE {
    return unless(zero < descents[i], either(has_face, either(past_first[i], past_second[(i + 2) % 3])));
  };
  const Mask has_edge = either(on_edge(0), either(on_edge(1), on_edge(2)));
  // If no feature is nearest, the tetrahedron holds the origin.
  wanted &= ~bits_of(
      unless(zero < maximum(descents[0], maximum(descents[1], descents[2])), either(has_face, has_edge)));

  const Mask grows = mask_of(wanted);
  auto& [p0, p1, p2] = q.simplex;
  // Of the old entries, 1 and 2 stay in their places where they can, and entry 0 takes the place of a dropped
  // one.
  const Mask to_second = both(grows, either(unless(on_face[2], either(on_face[0], on_face[1])), on_edge(0)));
  const Mask last_to_second = both(grows, unless(on_edge(2), on_edge(0)));
  p1 = pick(to_second, p0, pick(last_to_second, p2, p1));
  p2 = pick(both(grows, on_face[0]), p0, p2);
  p0 = pick(grows, q.support, p0);
  q.simplex_size = select(grows, select(has_face, 3.0, select(has_edge, 2.0, 1.0)), q.simplex_size);
  // The axis of a half-space is its normal.
  wanted &= ~q.half_spaces;
  q.axis = pick(mask_of(wanted), axis_of_simplex(q), q.axis);
  return wanted;
}
