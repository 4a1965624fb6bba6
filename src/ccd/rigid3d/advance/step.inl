// One step of conservative advancement. The axis turns with the nearest features, and a quadratic Bézier
// curve bounds the gap along it from below. docs/space-filter.md derives the bounds.

/// The choices that a step makes. Any values are sound, if `axis` has unit length and all are finite.
struct StepPlan {
  Vector axis;   ///< n
  Vector spin;   ///< Ω, the angular velocity of the axis.
  Real horizon;  ///< H
  Mask is_near;  ///< Whether the bodies seem to touch within the tolerance.
};

/// The angular velocity with which the axis stays normal to the simplex, to first order.
OSCULATE_PORTABLE Vector spin_of_axis(const QueryLanes& q, Vector n) {
  const Real zero = 0.0;
  const Mask has_edge = Real(1.0) < q.simplex_size;
  const Mask has_face = Real(2.0) < q.simplex_size;
  const auto& [p0, p1, p2] = q.simplex;
  // An edge e of the simplex is an edge of b less an edge of a, and n·e stays 0 if n′·e = -n·e′.
  const Vector with_a = cross(q.a.local_spin, n);
  const Vector with_b = cross(q.b.local_spin, n);
  const Vector e1 = p1.difference - p0.difference;
  const Vector e2 = pick(has_face, p2.difference - p0.difference, cross(n, e1));
  const Vector a1 = p1.a - p0.a;
  const Vector a2 = pick(has_face, p2.a - p0.a, zero_vector());
  const Real r1 = dot(with_b, e1) + dot(with_b - with_a, a1);
  const Real r2 = select(has_face, dot(with_b, e2) + dot(with_b - with_a, a2), zero);
  const Vector swing = (Real(1.0) / dot(n, cross(e1, e2))) * scale_add(r1, e2, -r2 * e1);

  // About itself, the axis turns with the body that owns the simplex, or with the mean of the two.
  const Mask uses_a = zero < taxicab_norm(a1) + taxicab_norm(a2);
  const Mask uses_b = zero < taxicab_norm(p1.b - p0.b) + select(has_face, taxicab_norm(p2.b - p0.b), zero);
  const Real share = select(uses_a, select(uses_b, 0.5, 0.0), 1.0);
  const Real twist = dot(n, scale_add(share, q.b.local_spin - q.a.local_spin, q.a.local_spin));
  const Vector spin = scale_add(twist, n, swing);
  return pick(both(has_edge, dot(spin, spin) < largest_input * largest_input), spin, zero_vector());
}

OSCULATE_PORTABLE StepPlan plan_step(const QueryLanes& q) {
  const Real zero = 0.0;
  const Real square = dot(q.axis, q.axis);
  const Vector n = pick(both(Real(1e-280) < square, square < 1e280),
                        (Real(1.0) / square_root(square)) * q.axis, {1.0, 0.0, 0.0});
  const Vector& spin_a = q.a.local_spin;
  const Vector& spin_b = q.b.local_spin;
  const Mask is_half_space = mask_of(q.half_spaces);
  const Vector following = pick(is_half_space, spin_a, spin_of_axis(q, n));

  const VertexPair& pair = q.simplex[0];
  const Vector difference = lanes == 1 ? pair.difference - q.now.lift : pair.difference;
  const Vector arm_a = pair.a - q.a.centre;
  const Vector arm_b = difference + arm_a - q.now.position;
  const Real gap = dot(n, difference) - q.clearance;
  const Real closing =
      dot(n, cross(spin_a, arm_a) - cross(spin_b, arm_b) - q.now.velocity + cross(following, difference));
  // Across a wide gap, the nearest features change before the bodies meet.
  const Vector relative_spin = spin_b - spin_a;
  const Mask is_fixed = unless(closing * absolute(closing) < gap * gap * dot(relative_spin, relative_spin),
                               either(is_half_space, gap < (q.a.arm + q.b.arm) * 0.02));
  const Vector spin = pick(is_fixed, zero_vector(), following);

  const Real fastest =
      maximum(dot(spin, spin), maximum(dot(spin - spin_a, spin - spin_a), dot(spin - spin_b, spin - spin_b)));
  Real horizon = minimum(q.end - q.t, q.longest_horizon);
  horizon = select(Real(1.0) < fastest * horizon * horizon, Real(1.0) / square_root(fastest), horizon);
  const Real reached = maximum(gap, zero) * 1.1;
  horizon = select(reached < closing * horizon, reached / closing, horizon);
  const Mask is_near = mul_add(q.epsilon, q.size * 2.0, gap) < closing * q.tolerance * 0.8;
  return {n, spin, horizon, both(is_near, q.start < q.t)};
}

/// The three coefficients of a quadratic Bézier curve.
template <class Value>
using Bezier = std::array<Value, 3>;

/// The path of the axis in one body's frame over the horizon.
struct AxisPath {
  Bezier<Vector> controls;  ///< Of its Taylor polynomial of degree 2.
  Real most_jerk;           ///< A bound on its third derivative.
};

/// `swing` is the speed of the axis's tip, |n′|.
OSCULATE_PORTABLE AxisPath axis_path(const StepPlan& plan, Real swing, const BodyLanes& body) {
  const Real h = plan.horizon;
  const Vector delta = plan.spin - body.local_spin;
  const Vector kappa = cross(delta, body.local_spin);
  const Vector first = cross(delta, plan.axis);
  const Vector second = cross(kappa, plan.axis) + cross(delta, first);
  const Real rate = norm_bound(delta);
  const Real most_first = minimum(rate, mul_add(rate * swing, h, norm_bound(first)));
  return {{plan.axis, scale_add(h * 0.5, first, plan.axis),
           scale_add(h, scale_add(h * 0.5, second, first), plan.axis)},
          mul_add(dot(delta, delta), most_first, norm_bound(kappa) * mul_add(rate, 3.0, body.rate))};
}

/// The Bézier curve below the gap, less the supports of the two bodies, and the directions of those supports.
struct StepBound {
  Bezier<Real> rest;
  std::array<Bezier<Vector>, 2> directions;
  std::array<Bezier<Real>, 2> supports;
};

OSCULATE_PORTABLE void start_bound(const QueryLanes& q, const StepPlan& plan, StepBound& bound) {
  const Real h = plan.horizon;
  const Vector n = plan.axis;
  const Vector first = cross(plan.spin, n);
  const Real swing = norm_bound(first);
  const AxisPath in_a = axis_path(plan, swing, q.a);
  const AxisPath in_b = axis_path(plan, swing, q.b);

  // The Taylor polynomial of n·c, where c joins the centres.
  const QueryLanes::Placement& now = q.now;
  const Real value = dot(n, now.position) - q.clearance;
  const Real slope = dot(first, now.position) + dot(n, now.velocity);
  const Real bend = mul_add(dot(first, now.velocity), 2.0,
                            dot(cross(plan.spin, first), now.position) + dot(n, now.acceleration));

  const Real rate = norm_bound(plan.spin);
  const Real distance = mul_add(q.most_speed, h, norm_bound(now.position));
  const Real jerk =
      mul_add(swing, mul_add(rate, mul_add(rate, distance, q.most_speed * 3.0), q.most_acceleration * 3.0),
              mul_add(q.a.arm, in_a.most_jerk, q.b.arm * in_b.most_jerk));
  const Real remainder = jerk * h * h * h * (1.0 / 6);

  // The errors of the value, and of the terms in h and h².
  const Real angle = (rate + q.a.rate + q.b.rate) * h;
  const Real travel = q.most_speed * h;
  const Real linear = mul_add(angle, q.size, travel);
  const Real quadratic = mul_add(angle, linear + travel, q.most_acceleration * h * h);
  const Real error = q.size + linear;
  bound.rest = {mul_take(q.epsilon, q.size, value),
                mul_take(q.epsilon, error, mul_add(h * 0.5, slope, value)),
                mul_take(q.epsilon, mul_add(quadratic, mul_add(angle, 2.0, 2.0), error),
                         mul_add(h, mul_add(h * 0.5, bend, slope), value) - remainder)};
  OSCULATE_UNROLL
  for (int i = 0; i < 3; ++i) {
    bound.directions[0][i] = in_a.controls[i];
    bound.directions[1][i] = -turned_back(now.turn, in_b.controls[i]);
    bound.rest[i] =
        bound.rest[i] + (dot(bound.directions[0][i], q.a.centre) + dot(bound.directions[1][i], q.b.centre));
  }
}

OSCULATE_PORTABLE Bezier<Real> heights_across_lanes(const BodyLanes& body, const Bezier<Vector>& directions,
                                                    Set wanted) {
  const Vector first = body.vertices[0];
  Bezier<Real> best{dot(directions[0], first), dot(directions[1], first), dot(directions[2], first)};
  for_each_vertex(body, wanted, [&](Vector vertex, Real /*number*/, Mask exists) OSCULATE_INLINE {
    OSCULATE_UNROLL
    for (int i = 0; i < 3; ++i)
      best[i] = select(exists, maximum(dot(directions[i], vertex), best[i]), best[i]);
  });
  return best;
}

OSCULATE_PORTABLE void find_heights(const QueryLanes& q, Set wanted, StepBound& bound) {
  if (const Set small = wanted & q.transposed; small != 0 && most_transposed > 0) {
    bound.supports[0] = heights_across_lanes(q.a, bound.directions[0], small);
    bound.supports[1] = heights_across_lanes(q.b, bound.directions[1], small);
  }
  for_each_lane(wanted & ~q.transposed, [&](int lane) OSCULATE_INLINE {
    const std::array near = numbers_in(read_lane(q.simplex[0].key, lane));
    OSCULATE_UNROLL
    for (int body = 0; body < 2; ++body) {
      const auto& [d0, d1, d2] = bound.directions[body];
      const std::array heights = scans::support_heights(
          *q.parts[lane][body], {lane_of(d0, lane), lane_of(d1, lane), lane_of(d2, lane)}, near[body]);
      OSCULATE_UNROLL
      for (int i = 0; i < 3; ++i) write_lane(bound.supports[body][i], lane, heights[i]);
    }
  });
}

struct StepOutcome {
  Set missed;
  Set stalled;
};

/// Moves the wanted lanes on to just before the first root of the bound.
OSCULATE_PORTABLE StepOutcome advance(QueryLanes& q, const StepPlan& plan, const StepBound& bound,
                                      Set wanted) {
  const Real zero = 0.0;
  const auto coefficient = [&](int i) OSCULATE_INLINE {
    return bound.rest[i] - (bound.supports[0][i] + bound.supports[1][i]);
  };
  const Real h = plan.horizon;
  // A step stops at the margin for the safe time, and only the next one goes on from there.
  const Mask keeps_margin = q.pose_margin * 4.0 < coefficient(0);
  const Real level = select(keeps_margin, q.pose_margin, zero);
  const PositiveSpan span =
      positive_span(coefficient(0) - level, coefficient(1) - level, coefficient(2) - level);
  const Real step = select(span.is_whole, h, maximum(mul_take(q.tolerance, 0.25, span.fraction * h), zero));
  const Mask has_missed = unless(span.is_whole, h < q.end - q.t);
  const Real next = minimum(q.t + step, q.end);

  q.steps_left = q.steps_left - 1.0;
  const Mask goes_on = both(q.t < next, zero < q.steps_left);
  const Mask moves = mask_of(wanted);
  q.t = select(moves, next, q.t);
  q.safe = select(both(moves, keeps_margin), next, q.safe);
  // A step far short of its horizon has paid for features or remainders that a shorter one would not meet.
  q.longest_horizon =
      select(step < h * 0.4, square_root(step * h), minimum(q.longest_horizon * 4.0, largest_input * 2));
  return {wanted & bits_of(has_missed), wanted & ~bits_of(either(has_missed, goes_on))};
}
