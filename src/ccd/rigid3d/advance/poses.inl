// The parts of a round that depend only on the motions: the bounds for the whole window, the skip by bounding
// spheres, and the poses. docs/space-filter.md derives the bounds.

/// How far from 0, as a fraction of 1, the Bézier curve with these coefficients is proved positive.
struct PositiveSpan {
  Mask is_whole;
  Real fraction;  ///< Just short of the first root, or 0. It has no meaning if the whole curve is positive.
};

/// The caller's margins must cover 8u of the terms of the curve, which is the error of its evaluation here.
OSCULATE_PORTABLE PositiveSpan positive_span(Real b0, Real b1, Real b2) {
  const Real zero = 0.0;
  const Mask is_whole = both(both(zero < b0, zero < b2), either(zero < b1, b1 * b1 < b0 * b2));
  const Real root = b0 / (b0 - b1 + square_root(maximum(mul_take(b0, b2, b1 * b1), zero)));
  // The root is only a proposal. De Casteljau's algorithm gives the coefficients of the curve up to it.
  const Real s = minimum(root, 1.0) * (1 - 0x1p-40);
  const Real middle = mul_add(s, b1 - b0, b0);
  const Real last = mul_add(s, mul_add(s, b2 - b1, b1) - middle, middle);
  const Mask is_proved = both(both(zero < b0, zero < s), both(zero < middle, zero < last));
  return {is_whole, select(is_proved, s, zero)};
}

/// Sets the members of a body that follow from its input. Returns the lanes whose numbers are in range.
OSCULATE_PORTABLE Mask prepare_body(BodyLanes& body) {
  const Quaternion q = body.orientation;
  const Real square = mul_add(q.w, q.w, dot(q.v, q.v));
  const Real scale = Real(1.0) / square_root(square);
  body.start = {scale * q.w, scale * q.v};
  body.rate = norm(body.spin);
  // A slower spin turns the body by less than 1e-69, and is taken as none.
  const Vector axis = (Real(1.0) / maximum(body.rate, 1e-100)) * body.spin;
  body.half_turned = {-dot(axis, body.start.v), scale_add(body.start.w, axis, cross(axis, body.start.v))};
  const Real sum = taxicab_norm(body.position) + taxicab_norm(body.velocity) +
                   taxicab_norm(body.acceleration) +
                   (taxicab_norm(body.centre) + body.rate + body.reach + body.radius + square);
  return both(sum < largest_input, Real(1 / largest_input) < square);
}

/// Starts the fresh lanes. The others are computed again, to the same values. Returns the lanes that are in
/// range.
OSCULATE_PORTABLE Set prepare(QueryLanes& q) {
  const Mask has_motions = both(prepare_body(q.a), prepare_body(q.b));
  q.position = q.b.position - q.a.position;
  q.velocity = q.b.velocity - q.a.velocity;
  q.acceleration = q.b.acceleration - q.a.acceleration;
  q.clearance = q.a.radius + q.b.radius + q.separation;

  const Real far = maximum(absolute(q.start), absolute(q.end));
  const Real duration = q.end - q.start;
  const Real rates = q.a.rate + q.b.rate;
  const Real angle = rates * far;
  q.most_acceleration = norm(q.acceleration);
  q.most_speed = mul_add(q.most_acceleration, far, norm(q.velocity));
  q.size = mul_add(q.most_speed, far, norm(q.position)) +
           (q.a.reach + q.b.reach + q.a.radius + q.b.radius + absolute(q.separation)) +
           (taxicab_norm(q.a.centre) + taxicab_norm(q.b.centre) + 1 / largest_input);
  q.epsilon = mul_add(angle, 16 * roundoff, 512 * roundoff);
  const auto path = [&](const BodyLanes& body) OSCULATE_INLINE {
    return mul_add(mul_add(taxicab_norm(body.acceleration), far, taxicab_norm(body.velocity)), far,
                   taxicab_norm(body.position));
  };
  q.pose_margin = mul_add(q.size, angle + 16.0, path(q.a) + path(q.b)) * (17 * roundoff);
  // In a bracket, the bodies turn so little that a contact's path is straight to 1e-12 of their size.
  q.tolerance = minimum(minimum(q.tolerance, duration * (1e-9 * (1 - 0x1p-40))), Real(0x1p-20) / rates);

  const Mask is_fresh = mask_of(q.fresh);
  q.t = select(is_fresh, q.start, q.t);
  q.safe = select(is_fresh, -infinity, q.safe);
  q.longest_horizon = select(is_fresh, duration, q.longest_horizon);
  q.steps_left = select(is_fresh, minimum(mul_add(rates * duration, 32.0, 96.0), 0x1p20), q.steps_left);
  q.simplex_size = select(is_fresh, 0.0, q.simplex_size);
  q.fresh = 0;
  return bits_of(both(has_motions, both(angle < 0x1p18, q.size < largest_input)));
}

/// The position and the velocity of b's centre relative to a's, in the world.
OSCULATE_PORTABLE std::array<Vector, 2> relative_path(const QueryLanes& q) {
  return {scale_add(q.t, scale_add(q.t * 0.5, q.acceleration, q.velocity), q.position),
          scale_add(q.t, q.acceleration, q.velocity)};
}

/// Moves on for as long as the spheres about the two centres stay apart. Returns the lanes in which they
/// always do.
OSCULATE_PORTABLE Set skip_by_spheres(QueryLanes& q) {
  const auto [position, velocity] = relative_path(q);
  const Real left = q.end - q.t;
  // The skip ends where the gap still exceeds the rounding of the poses, so its end is a safe time.
  const Real near = mul_add(q.a.arm + q.b.arm + maximum(q.clearance, 0.0), 1 + 0x1p-20, q.pose_margin * 8.0);
  // The acceleration moves the bodies from their straight paths by less than the spheres grow.
  const Real grown = mul_add(q.most_acceleration * left, left * 0.5, near);
  const Vector last = scale_add(left, velocity, position);
  const Real error = q.epsilon * q.size * q.size * 2.0;
  const PositiveSpan span = positive_span(mul_take(near, near, dot(position, position)) - error,
                                          mul_take(near, grown, dot(position, last)) - error,
                                          mul_take(grown, grown, dot(last, last)) - error);
  const Real reached = select(mask_of(q.half_spaces), q.t, minimum(mul_add(span.fraction, left, q.t), q.end));
  q.safe = select(q.t < reached, reached, q.safe);
  q.t = reached;
  return bits_of(span.is_whole) & ~q.half_spaces;
}

OSCULATE_PORTABLE Quaternion orientation_at(const BodyLanes& body, Real t) {
  const Turn half = turn_by(body.rate * t * 0.5);
  return {mul_add(half.cos, body.start.w, half.sin * body.half_turned.w),
          scale_add(half.cos, body.start.v, half.sin * body.half_turned.v)};
}

OSCULATE_PORTABLE void compute_poses(QueryLanes& q) {
  const Quaternion a = orientation_at(q.a, q.t);
  const Matrix to_world = matrix_of(a);
  const auto [position, velocity] = relative_path(q);
  q.now.to_world = to_world;
  q.now.position = turned_back(to_world, position);
  q.now.velocity = turned_back(to_world, velocity);
  q.now.acceleration = turned_back(to_world, q.acceleration);
  q.a.local_spin = turned_back(to_world, q.a.spin);
  q.b.local_spin = turned_back(to_world, q.b.spin);
  q.now.turn = matrix_of(relative_to(a, orientation_at(q.b, q.t)));
  q.now.offset = q.now.position + (q.a.centre - turned(q.now.turn, q.b.centre));
  if (lanes == 1 && any(Real(0.0) < q.lift)) {
    const auto middle = [&](int body) OSCULATE_INLINE {
      const auto [x, y, z] = q.parts[0][body]->polytope->centre;
      return Vector{x, y, z};
    };
    q.now.lift = q.lift * (turned(q.now.turn, middle(1)) + q.now.offset - middle(0));
  }
}
