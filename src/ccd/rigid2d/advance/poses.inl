// The part of the filter that needs only the two motions: error bounds, bounding circles and poses.
// docs/filter.md derives the bounds. This file is included once for each kind of lane, after vector.inl.

/// An upper bound on 1/h, where h is the first positive root of value + slope h + curve h². It is at most 0
/// if there is no such root. It is kept as a fraction, so that several roots can be compared with only one
/// division.
struct InverseRoot {
  Real numerator;
  Real denominator;
};

/// @pre The value is positive. The padding covers the cancellation in the numerator.
OSCULATE_PORTABLE InverseRoot inverse_root(Real value, Real slope, Real curve) {
  const Real zero = 0.0;
  const Real twice = value + value;
  const Real discriminant = mul_take(twice + twice, curve, slope * slope);
  const Real sum = square_root(maximum(discriminant, zero)) + mul_add(absolute(slope), 0x1p-50, -slope);
  return {select(discriminant < zero, zero, sum), twice};
}

OSCULATE_PORTABLE Mask is_sooner(InverseRoot x, InverseRoot y) {
  return y.numerator * x.denominator < x.numerator * y.denominator;
}

OSCULATE_PORTABLE InverseRoot pick(Mask which, InverseRoot yes, InverseRoot no) {
  return {select(which, yes.numerator, no.numerator), select(which, yes.denominator, no.denominator)};
}

/// A lower bound on the root, which is only slightly less. If there is no root, the result is large but at
/// most 1e40.
OSCULATE_PORTABLE Real root_of(InverseRoot x) {
  return x.denominator * (1 - 0x1p-47) / maximum(x.numerator, x.denominator * 1e-40);
}

/// The relative state of the two bodies at one time. A turn is the cosine and the sine of a body's angle. The
/// other vectors are those of body 1's centre, relative to body 0's.
struct RelativeState {
  Vector turn_a;
  Vector turn_b;
  Vector offset;
  Vector velocity;
  Vector acceleration;
};

/// The relative motion of the centres alone. The turns are left at the identity.
OSCULATE_PORTABLE RelativeState centres_at(Column column, Real t) {
  const Vector v = get_vector(column, row::velocity);
  const Vector g = get_vector(column, row::acceleration);
  return {{1.0, 0.0},
          {1.0, 0.0},
          mul_add(t, mul_add(t * 0.5, g, v), get_vector(column, row::offset)),
          mul_add(t, g, v),
          g};
}

OSCULATE_PORTABLE RelativeState relative_state_at(Column column, Real t) {
  const auto turn_of = [&](int body) OSCULATE_INLINE {
    const Real angle = mul_add(get(column, row::spin + body), t, get(column, row::angle + body));
    // Level geometry stands still and many bodies stay upright, so an angle of zero is common. The series
    // would give the same result for it.
    if (!any(Real(0.0) < absolute(angle))) return Vector{1.0, 0.0};
    const Turn turn = turn_by(angle);
    return Vector{turn.cos, turn.sin};
  };
  const RelativeState centres = centres_at(column, t);
  return {turn_of(0), turn_of(1), centres.offset, centres.velocity, centres.acceleration};
}

/// Computes the error bounds of the fresh columns, and starts them. It gives up on those that are invalid, or
/// beyond the range in which the bounds hold. Columns that are already running keep their values.
OSCULATE_PORTABLE void prepare(Column column) {
  // Writes the relative position, velocity or acceleration. Returns its size, and the sum of the two bodies'
  // own sizes.
  const auto write_difference = [&](int which) OSCULATE_INLINE {
    const Vector a = get_vector(column, row::paths + which);
    const Vector b = get_vector(column, row::paths + 6 + which);
    put_vector(column, row::offset + which, b - a);
    return Vector{size_of(b - a), size_of(a) + size_of(b)};
  };
  const auto [distance, positions] = write_difference(0);
  const auto [velocity, velocities] = write_difference(2);
  const auto [acceleration, accelerations] = write_difference(4);
  const Real start = get(column, row::start);
  const Real end = get(column, row::end);
  const Real largest_time = maximum(absolute(start), absolute(end));
  const Real duration = end - start;

  // Bounds on the terms of a gap and of its first two derivatives, and on the angles. Only `world_size` grows
  // with the distance from the origin.
  const Real contact_distance = get(column, row::contact_distance);
  const Real slop = get(column, row::slop);
  const Real extent =
      (get(column, row::extent) + get(column, row::extent + 1)) + (absolute(contact_distance) + slop);
  const Real spin = size_of(get_vector(column, row::spin));
  const Real angles = mul_add(spin, largest_time, size_of(get_vector(column, row::angle)));
  const Real speed = mul_add(acceleration, largest_time, velocity);
  const Real size = mul_add(speed, largest_time, distance + extent);
  const Real world_size = mul_add(mul_add(accelerations, largest_time, velocities), largest_time, positions);
  const Real error = mul_add(angles, 0x1p-49, 0x1p-47);
  put(column, row::circle,
      (get(column, row::reach) + get(column, row::reach + 1)) +
          (contact_distance + get(column, row::endless)));
  put(column, row::size, size);
  put(column, row::relative_error, error);
  put(column, row::time_error, largest_time * 0x1p-49);
  put(column, row::value_error, error * size);
  put(column, row::slope_error, error * mul_add(spin, size, speed));
  put(column, row::curve_error, error * mul_add(spin, mul_add(spin, size, speed + speed), acceleration));
  put(column, row::pose_error, mul_add(extent, angles + 2.0, world_size) * 0x1p-50);

  // A NaN in any input fails one of these comparisons.
  const Real everything =
      (world_size + extent) + (velocities + accelerations) + (spin + absolute(start) + absolute(end));
  const Mask has_room = both(Real(1e-30) < duration, largest_time * 0x1p-45 < get(column, row::tolerance));
  const Mask is_instant = absolute(duration) < 0x1p-1074;
  const Mask usable =
      both(both(everything < 1e30, Real(1e-30) < size), both(either(has_room, is_instant), angles < 5e5));
  const Mask fresh = get(column, row::flag) < flag::needs_features;
  const auto start_with = [&](int r, Real x)
                              OSCULATE_INLINE { put(column, r, select(fresh, x, get(column, r))); };
  start_with(row::flag, select(usable, flag::needs_features, flag::gave_up));
  start_with(row::clearance, contact_distance - slop);
  start_with(row::time, start);
  start_with(row::safe_time, start);
  start_with(row::level_error, 0.0);
  start_with(row::steps_left, mul_add(spin * duration, 32.0, 64.0));
}

/// Advances the columns for as long as their bounding circles stay apart. If that is the rest of the window,
/// the query is a miss.
OSCULATE_PORTABLE void skip_by_circles(Column column) {
  const Real t = get(column, row::time);
  const RelativeState now = centres_at(column, t);
  const Real error = get(column, row::value_error);
  const Real radius = maximum(get(column, row::circle), 0.0) + (error + get(column, row::pose_error)) +
                      get(column, row::level_error);
  // The squared distance less the squared radius is a quartic in time. The quadratic below is a lower bound
  // on it.
  const Real value =
      mul_take(radius, radius, mul_take(error * 8.0, get(column, row::size), dot(now.offset, now.offset)));
  const Real flag = get(column, row::flag);
  const Mask apart = both(Real(0.0) < value, flag < flag::missed);
  if (!any(apart)) return;
  const Real tolerance = get(column, row::tolerance);
  const Real time_left = get(column, row::end) - t + tolerance;
  const Real curve = mul_add(minimum(dot(now.velocity, now.acceleration), 0.0), time_left,
                             dot(now.velocity, now.velocity) + dot(now.offset, now.acceleration));
  const Real free_time =
      root_of(inverse_root(maximum(value, 1e-200), dot(now.offset, now.velocity) * 2.0, curve));

  // Stop a little short, so that the next step has a gap to measure.
  const Real skipped = mul_add(minimum(free_time, time_left), 1 - 0x1p-20, tolerance * -2.0);
  const Mask moves = both(apart, Real(0.0) < skipped);
  put(column, row::time, select(moves, t + skipped, t));
  put(column, row::safe_time, select(moves, t + skipped, get(column, row::safe_time)));
  put(column, row::flag,
      select(both(apart, time_left < free_time), flag::missed, select(moves, flag::needs_features, flag)));
}

/// Computes the poses at the columns' times, and each body's centre in the frame of the other.
OSCULATE_PORTABLE void compute_poses(Column column) {
  const RelativeState now = relative_state_at(column, get(column, row::time));
  put_vector(column, row::turn, now.turn_a);
  put_vector(column, row::turn + 2, now.turn_b);
  const Vector relative = unrotated(now.turn_b, now.turn_a);
  const Real tilt = select(get(column, row::spin) < get(column, row::spin + 1), -0x1p-26, 0x1p-26);
  const Vector earlier = mul_add(tilt, perpendicular(relative), relative);
  put_vector(column, row::relative_turn, relative);
  put_vector(column, row::earlier_turn, earlier);
  put(column, row::earlier_turn + 2, -earlier.y);
  put_vector(column, row::centre, unrotated(now.offset, now.turn_a));
  put_vector(column, row::centre + 2, -unrotated(now.offset, now.turn_b));
}
