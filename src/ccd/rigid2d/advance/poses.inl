// The part of the filter that needs only the two motions: error bounds, bounding circles and poses.
// docs/filter.md derives the bounds. Included once for each kind of lane, after
// ccd/rigid2d/advance/vector.inl.

/// At least 1/h, where h is the first positive root of value + slope h + curve h², and at most 0 if it has
/// none. It is a fraction, so that several can be compared before one is divided out.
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

/// A little less than the root, or at most 1e40 if there is none.
OSCULATE_PORTABLE Real root_of(InverseRoot x) {
  return x.denominator * (1 - 0x1p-47) / maximum(x.numerator, x.denominator * 1e-40);
}

/// The bodies at one time. Offsets run from body 0 to body 1.
struct Moment {
  Vector turn_a;
  Vector turn_b;
  Vector offset;
  Vector velocity;
  Vector acceleration;
};

/// Without the turns.
OSCULATE_PORTABLE Moment centres_at(Column column, Real t) {
  const Vector v = get_vector(column, row::velocity);
  const Vector g = get_vector(column, row::acceleration);
  return {{1.0, 0.0},
          {1.0, 0.0},
          mul_add(t, mul_add(t * 0.5, g, v), get_vector(column, row::offset)),
          mul_add(t, g, v),
          g};
}

OSCULATE_PORTABLE Moment moment_at(Column column, Real t) {
  const auto turn_of = [&](int body) OSCULATE_INLINE {
    const Real angle = mul_add(get(column, row::spin + body), t, get(column, row::angle + body));
    // Levels stand still, and many bodies stay upright. The series gives the same for an angle of zero.
    if (!any(Real(0.0) < absolute(angle))) return Vector{1.0, 0.0};
    const Turn turn = turn_by(angle);
    return Vector{turn.cos, turn.sin};
  };
  const Moment centres = centres_at(column, t);
  return {turn_of(0), turn_of(1), centres.offset, centres.velocity, centres.acceleration};
}

/// Starts the fresh columns, and gives up those that are invalid or beyond the range of the error bounds. It
/// changes nothing in the others.
OSCULATE_PORTABLE void prepare(Column column) {
  // Of the position, the velocity or the acceleration: their difference's size, and their own sizes.
  const auto compare = [&](int which) OSCULATE_INLINE {
    const Vector a = get_vector(column, row::paths + which);
    const Vector b = get_vector(column, row::paths + 6 + which);
    put_vector(column, row::offset + which, b - a);
    return Vector{size_of(b - a), size_of(a) + size_of(b)};
  };
  const auto [distance, positions] = compare(0);
  const auto [velocity, velocities] = compare(2);
  const auto [acceleration, accelerations] = compare(4);
  const Real start = get(column, row::start);
  const Real end = get(column, row::end);
  const Real far = maximum(absolute(start), absolute(end));
  const Real duration = end - start;

  // Bounds on the terms of a gap and of its first two derivatives, and on the angles. Only `place` grows with
  // the distance from the origin.
  const Real contact_distance = get(column, row::contact_distance);
  const Real slop = get(column, row::slop);
  const Real extent =
      (get(column, row::extent) + get(column, row::extent + 1)) + (absolute(contact_distance) + slop);
  const Real spin = size_of(get_vector(column, row::spin));
  const Real angles = mul_add(spin, far, size_of(get_vector(column, row::angle)));
  const Real speed = mul_add(acceleration, far, velocity);
  const Real size = mul_add(speed, far, distance + extent);
  const Real place = mul_add(mul_add(accelerations, far, velocities), far, positions);
  const Real error = mul_add(angles, 0x1p-49, 0x1p-47);
  put(column, row::circle,
      (get(column, row::reach) + get(column, row::reach + 1)) +
          (contact_distance + get(column, row::endless)));
  put(column, row::size, size);
  put(column, row::relative_error, error);
  put(column, row::time_error, far * 0x1p-49);
  put(column, row::value_error, error * size);
  put(column, row::slope_error, error * mul_add(spin, size, speed));
  put(column, row::curve_error, error * mul_add(spin, mul_add(spin, size, speed + speed), acceleration));
  put(column, row::pose_error, mul_add(extent, angles + 2.0, place) * 0x1p-50);

  // A NaN anywhere fails one of these.
  const Real everything =
      (place + extent) + (velocities + accelerations) + (spin + absolute(start) + absolute(end));
  const Mask has_room = both(Real(1e-30) < duration, far * 0x1p-45 < get(column, row::tolerance));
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

/// Moves the columns on for as long as their bounding circles stay apart. That may be all of the window.
OSCULATE_PORTABLE void skip_by_circles(Column column) {
  const Real t = get(column, row::time);
  const Moment now = centres_at(column, t);
  const Real error = get(column, row::value_error);
  const Real radius = maximum(get(column, row::circle), 0.0) + (error + get(column, row::pose_error)) +
                      get(column, row::level_error);
  // The squared distance less the squared radius is a quartic in time. This quadratic lies below it.
  const Real value =
      mul_take(radius, radius, mul_take(error * 8.0, get(column, row::size), dot(now.offset, now.offset)));
  const Real flag = get(column, row::flag);
  const Mask apart = both(Real(0.0) < value, flag < flag::missed);
  if (!any(apart)) return;
  const Real tolerance = get(column, row::tolerance);
  const Real left = get(column, row::end) - t + tolerance;
  const Real curve = mul_add(minimum(dot(now.velocity, now.acceleration), 0.0), left,
                             dot(now.velocity, now.velocity) + dot(now.offset, now.acceleration));
  const Real free = root_of(inverse_root(maximum(value, 1e-200), dot(now.offset, now.velocity) * 2.0, curve));

  // Stop a little short, so that the next step has a gap to measure.
  const Real skipped = mul_add(minimum(free, left), 1 - 0x1p-20, tolerance * -2.0);
  const Mask moves = both(apart, Real(0.0) < skipped);
  put(column, row::time, select(moves, t + skipped, t));
  put(column, row::safe_time, select(moves, t + skipped, get(column, row::safe_time)));
  put(column, row::flag,
      select(both(apart, left < free), flag::missed, select(moves, flag::needs_features, flag)));
}

/// Works out the poses at the columns' times.
OSCULATE_PORTABLE void place(Column column) {
  const Moment now = moment_at(column, get(column, row::time));
  put_vector(column, row::turn, now.turn_a);
  put_vector(column, row::turn + 2, now.turn_b);
  const Vector relative = turned_back(now.turn_b, now.turn_a);
  const Real tilt = select(get(column, row::spin) < get(column, row::spin + 1), -0x1p-26, 0x1p-26);
  const Vector earlier = mul_add(tilt, across(relative), relative);
  put_vector(column, row::relative_turn, relative);
  put_vector(column, row::earlier_turn, earlier);
  put(column, row::earlier_turn + 2, -earlier.y);
  put_vector(column, row::centre, turned_back(now.offset, now.turn_a));
  put_vector(column, row::centre + 2, -turned_back(now.offset, now.turn_b));
}
