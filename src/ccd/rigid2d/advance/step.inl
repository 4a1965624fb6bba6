// One step of conservative advancement: bound the gap from below, and move time on to the bound's first root.
// docs/filter.md derives the bounds.
//
// A step sees one separating axis, which is fixed in one body (the owner), and one edge of the other body. It
// proves by convexity that no other vertex matters, so its cost does not depend on the size of the hulls. An
// arm is the vector from the other body's centre of rotation to one of its points. The horizon is the longest
// time for which a step's bounds hold.
//
// This file is included once for each kind of lane, after poses.inl. A `Real` holds a number of one query or
// of several, and no query's result depends on another.

/// A polynomial in the time since the step's start.
struct Quadratic {
  OSCULATE_PORTABLE Real at(Real h) const { return mul_add(mul_add(curve, h, slope), h, value); }

  Real value;
  Real slope;
  Real curve;
};

/// The motion of the other body's centre relative to the owner's. In each vector, x is along the axis and y
/// is across it.
struct AxisFrame {
  OSCULATE_PORTABLE explicit AxisFrame(Column column) : of_b(Real(0.0) < get(column, row::owner)) {
    const Vector turn_a = get_vector(column, row::turn);
    const Vector turn_b = get_vector(column, row::turn + 2);
    const Vector own_axis = get_vector(column, row::axis);
    face = unrotated(get_vector(column, row::face), own_axis);
    face_length = cross(own_axis, get_vector(column, row::face + 2)) - face.y;
    normal = rotated(own_axis, pick(of_b, turn_b, turn_a));
    axis = unrotated(normal, pick(of_b, turn_a, turn_b));
    const Vector from_a = pick(of_b, -normal, normal);
    const RelativeState now = centres_at(column, get(column, row::time));
    offset = unrotated(now.offset, from_a);
    velocity = unrotated(now.velocity, from_a);
    acceleration = unrotated(now.acceleration, from_a);
    spin = select(of_b, get(column, row::spin + 1), get(column, row::spin));
    relative_spin = select(of_b, get(column, row::spin), get(column, row::spin + 1)) - spin;
    reach = select(of_b, get(column, row::reach), get(column, row::reach + 1));
    count = select(of_b, get(column, row::count), get(column, row::count + 1));
  }

  /// Reads a vector of the other body's frame from two rows, and converts it to the coordinates of the axis.
  OSCULATE_PORTABLE Vector read(Column column, int r) const { return unrotated(get_vector(column, r), axis); }

  Mask of_b;
  Vector normal;  ///< The axis in the world.
  Vector axis;    ///< The axis in the other body's frame.
  Vector face;    ///< The start of the owner's face, relative to the owner's centre.
  Real face_length;
  Vector offset;
  Vector velocity;
  Vector acceleration;
  Real spin;  ///< The owner's angular velocity.
  Real relative_spin;
  Real reach;  ///< The other body's reach.
  Real count;  ///< The number of the other body's corners.
};

/// The Taylor series of the gap between the owner's face and a point of the other body, with its error
/// bounds. `value`, `slope`, `curve` and `cubic` are the coefficients of h⁰ to h³.
struct GapSeries {
  OSCULATE_PORTABLE GapSeries(Column column, const AxisFrame& frame)
      : value(frame.offset.x - frame.face.x - get(column, row::clearance)),
        slope(mul_add(frame.spin, frame.offset.y, frame.velocity.x)),
        curve(mul_add(frame.spin, mul_take(frame.spin * 0.5, frame.offset.x, frame.velocity.y),
                      frame.acceleration.x * 0.5)),
        cubic(frame.spin * 0.5 *
              mul_take(frame.spin, mul_add(frame.spin * (1.0 / 3), frame.offset.y, frame.velocity.x),
                       frame.acceleration.y)),
        arm_slope(frame.relative_spin),
        arm_curve(arm_slope * arm_slope * 0.5),
        arm_cubic(arm_curve * arm_slope * (1.0 / 3)),
        value_error(get(column, row::value_error) + get(column, row::level_error)),
        slope_error(get(column, row::slope_error)),
        curve_error(get(column, row::curve_error) * 2.0) {}

  // The coefficients for the point at `arm`.
  OSCULATE_PORTABLE Real value_of(Vector arm) const { return value + arm.x; }
  OSCULATE_PORTABLE Real slope_of(Vector arm) const { return mul_take(arm_slope, arm.y, slope); }
  OSCULATE_PORTABLE Real curve_of(Vector arm) const { return mul_take(arm_curve, arm.x, curve); }
  OSCULATE_PORTABLE Real cubic_of(Vector arm) const { return mul_add(arm_cubic, arm.y, cubic); }

  /// A lower bound on the gap of the point at `arm`, up to the horizon. `remainder` bounds the fourth-order
  /// term divided by h².
  OSCULATE_PORTABLE Quadratic lower_bound(Vector arm, Real horizon, Real remainder) const {
    return {value_of(arm) - value_error, slope_of(arm) - slope_error,
            mul_add(minimum(cubic_of(arm), 0.0), horizon, curve_of(arm) - (curve_error + remainder))};
  }

  // The terms that come from the other body's centre.
  Real value;
  Real slope;
  Real curve;
  Real cubic;
  // The factors of the terms that come from an arm.
  Real arm_slope;
  Real arm_curve;
  Real arm_cubic;
  Real value_error;
  Real slope_error;
  Real curve_error;  ///< Also covers the error of the cubic term.
};

/// Upper bounds on the relative motion of the centres, up to the horizon.
struct StepBounds {
  OSCULATE_PORTABLE StepBounds(const AxisFrame& frame, const GapSeries& gap, Real horizon)
      : rate(absolute(frame.spin)),
        acceleration(length_bound(frame.acceleration)),
        speed(mul_add(acceleration, horizon, length_bound(frame.velocity) + gap.slope_error)),
        distance(mul_add(speed, horizon, length_bound(frame.offset) + gap.value_error)),
        own_quartic(rate * rate * (1.0001 / 24) *
                    mul_add(rate, mul_add(rate, distance, speed * 4.0), acceleration * 6.0)),
        arm_quartic(gap.arm_curve * gap.arm_curve * frame.reach * (1.0001 / 6)) {}

  Real rate;  ///< The owner's angular speed.
  Real acceleration;
  Real speed;
  Real distance;
  /// The two terms of a bound on the gap's fourth derivative, divided by 24. `arm_quartic` holds for any arm
  /// within the other body's reach.
  Real own_quartic;
  Real arm_quartic;
};

/// The other body's lowest edge, anticlockwise, in the coordinates of the axis.
struct LowestEdge {
  OSCULATE_PORTABLE LowestEdge(Column column, const AxisFrame& frame)
      : first(frame.read(column, row::vertices)),
        second(frame.read(column, row::vertices + 2)),
        normal_before(frame.read(column, row::normals)),
        normal_after(frame.read(column, row::normals + 4)),
        descent(cross(frame.axis, get_vector(column, row::normals + 2))),
        is_whole_body(frame.count < 2.5),
        is_point(frame.count < 1.5) {}

  /// Whether that end is the lowest point of the body, and stays so while the body turns by `margin` radians.
  /// An edge descends, against the axis, at the rate of the y coordinate of its normal.
  OSCULATE_PORTABLE Mask first_is_lowest(Real margin) const {
    return either(is_point, both(descent < -margin, either(is_whole_body, margin < normal_before.y)));
  }
  OSCULATE_PORTABLE Mask second_is_lowest(Real margin) const {
    return either(is_point, both(margin < descent, either(is_whole_body, normal_after.y < -margin)));
  }
  /// Whether one of the two ends is proved to be the lowest point, with `margin` for the rounding of the
  /// normals.
  OSCULATE_PORTABLE Mask holds_lowest(Real margin) const {
    return either(is_whole_body, margin < select(Real(0.0) < descent, -normal_after.y, normal_before.y));
  }

  Vector first;
  Vector second;
  Vector normal_before;
  Vector normal_after;
  Real descent;
  Mask is_whole_body;
  Mask is_point;
};

/// The horizon is the least of three times: the rest of the window, the time for 1.5 radians of both spins
/// together, and 1.5 Newton steps towards the edge's arrival. Only the limit on the turn is needed for the
/// proof.
OSCULATE_PORTABLE Real horizon_of(Column column, const GapSeries& gap, const LowestEdge& edge,
                                  Real time_left) {
  const auto arrival = [&](Vector arm) OSCULATE_INLINE {
    return InverseRoot{-gap.slope_of(arm), maximum(gap.value_of(arm), gap.value_error) * 1.5};
  };
  const InverseRoot first = arrival(edge.first);
  const InverseRoot second = arrival(edge.second);
  const InverseRoot sooner = pick(is_sooner(second, first), second, first);
  const InverseRoot turn{size_of(get_vector(column, row::spin)), 1.5};
  const Mask arrives = is_sooner(sooner, {turn.numerator * 1.001, 1.5});
  const Real limit = root_of(pick(arrives, sooner, turn));
  // Add room for a bracket. The tolerance is below a thousandth of the turn's limit, since a window has fewer
  // than 1e6 radians.
  return minimum(time_left, select(arrives, limit + get(column, row::tolerance), limit));
}

/// Lower bounds that together cover the gap of every point of the other body, up to the horizon.
struct LowerBounds {
  OSCULATE_PORTABLE Real least_at(Real h) const {
    return minimum(minimum(first.at(h), second.at(h)), beyond.at(h));
  }

  Quadratic first;
  Quadratic second;
  Quadratic beyond;  ///< For the vertices that become lowest after the edge's two ends.
};

/// As the other body turns, its lowest vertex moves past the edge's end and along the next face. That face,
/// extended to the body's reach, stays below all the later vertices for a quarter turn. This returns the
/// lower bound for the far end of the extended face.
OSCULATE_PORTABLE Quadratic bound_beyond(const AxisFrame& frame, const GapSeries& gap,
                                         const StepBounds& bounds, Vector end, Vector tangent, Real horizon) {
  const Vector far_end = mul_add(frame.reach - dot(tangent, end), tangent, end);
  const Real remainder = mul_add(bounds.arm_quartic, 1.5, bounds.own_quartic) * horizon * horizon;
  const Quadratic bound = gap.lower_bound(far_end, horizon, remainder);
  // The far end's arm is up to √2 times the reach, and has rounding errors of its own.
  return {bound.value - gap.value_error, bound.slope - gap.slope_error, bound.curve - gap.curve_error};
}

/// A step of at most `advance` at whose end the gap exceeds `margin`, which bounds the rounding of a caller's
/// poses. It is negative if no such step is found.
OSCULATE_PORTABLE Real safe_advance(const LowerBounds& low, const Quadratic& leader, Real advance,
                                    Real margin, Mask wanted) {
  const Mask too_near = both(wanted, low.least_at(advance) < margin);
  if (!any(too_near)) return advance;
  const Real closing = maximum(-mul_add(leader.curve * 2.0, advance, leader.slope), 1e-100);
  const Real earlier = advance - margin * 2.0 / closing;
  return select(too_near, select(margin < low.least_at(earlier), earlier, -1.0), advance);
}

/// Rotates by an angle of at most 0.015, to within 1e-11.
OSCULATE_PORTABLE Vector rotated_by_small_angle(Vector v, Real angle) {
  const Real square = angle * angle;
  return rotated(
      v, {mul_take(square, mul_take(square, 1.0 / 24, 0.5), 1.0), mul_take(angle * square, 1.0 / 6, angle)});
}

/// Writes where the leading vertex and the axis are in the world, a time `h` after the step's start `t`.
OSCULATE_PORTABLE void write_touch(Column column, const AxisFrame& frame, Vector leader, Real t, Real h) {
  const auto other_path = [&](int which) OSCULATE_INLINE {
    return pick(frame.of_b, get_vector(column, row::paths + which),
                get_vector(column, row::paths + 6 + which));
  };
  const Real then = t + h;
  const Vector centre = mul_add(then, mul_add(then * 0.5, other_path(4), other_path(2)), other_path(0));
  const Vector normal = get_vector(column, row::world_normal);
  const Real other_spin = select(frame.of_b, get(column, row::spin), get(column, row::spin + 1));
  put_vector(column, row::world_normal, rotated_by_small_angle(normal, frame.spin * h));
  put_vector(column, row::world_vertex,
             centre + rotated_by_small_angle(rotated(leader, normal), other_spin * h));
}

/// Advances the columns as far as is proved free of contact, and sets their flags. If a column's flag was
/// `missed` or greater, its rows are left with meaningless values.
OSCULATE_PORTABLE void step(Column column) {
  const AxisFrame frame(column);
  // These are not needed until the step's end, so they wait in their rows.
  put_vector(column, row::world_normal, frame.normal);
  put(column, row::along, frame.offset.y - frame.face.y);
  put(column, row::face_length, frame.face_length);
  const GapSeries gap(column, frame);
  const LowestEdge edge(column, frame);
  const Real angle_error = get(column, row::relative_error) * 2.0;
  const Real time_left = get(column, row::end) - get(column, row::time) + get(column, row::time_error);
  const Real horizon = horizon_of(column, gap, edge, time_left);
  const StepBounds bounds(frame, gap, horizon);
  const Real quartic = bounds.own_quartic + bounds.arm_quartic;
  const Real remainder = quartic * horizon * horizon;

  // Find the earliest root of the lower bounds.
  LowerBounds low{gap.lower_bound(edge.first, horizon, remainder),
                  gap.lower_bound(edge.second, horizon, remainder),
                  {out_of_reach, 0.0, 0.0}};
  const auto arrival = [](const Quadratic& bound) OSCULATE_INLINE {
    return inverse_root(maximum(bound.value, 1e-100), bound.slope, bound.curve);
  };
  const InverseRoot first = arrival(low.first);
  const InverseRoot second = arrival(low.second);
  const Mask second_leads = is_sooner(second, first);
  InverseRoot soonest = pick(second_leads, second, first);

  const Mask turns_back = Real(0.0) < frame.relative_spin;
  const Real relative_rate = absolute(frame.relative_spin);
  const Vector ahead = pick(turns_back, edge.normal_before, edge.normal_after);
  const Vector tangent = pick(turns_back, -perpendicular(ahead), perpendicular(ahead));
  const Mask turns_past = unless(both(both(ahead.x < 0.0, -angle_error * 2.0 < tangent.x),
                                      tangent.x < mul_add(relative_rate, horizon, angle_error)),
                                 edge.is_whole_body);
  Mask edge_leads = Real(0.0) < 1.0;
  if (any(turns_past)) {
    const Quadratic beyond =
        bound_beyond(frame, gap, bounds, pick(turns_back, edge.first, edge.second), tangent, horizon);
    low.beyond = {select(turns_past, beyond.value, out_of_reach), select(turns_past, beyond.slope, 0.0),
                  select(turns_past, beyond.curve, 0.0)};
    const InverseRoot third = arrival(low.beyond);
    edge_leads = unless(edge_leads, both(turns_past, is_sooner(third, soonest)));
    soonest = pick(edge_leads, soonest, third);
  }
  const Mask separated =
      both(edge.holds_lowest(angle_error),
           Real(1e-100) < minimum(minimum(low.first.value, low.second.value), low.beyond.value));
  const Real root = root_of(soonest);
  const Real free_time = select(separated, minimum(root, horizon), 0.0);
  release_registers();
  const Real t = get(column, row::time);
  const Real tolerance = get(column, row::tolerance);
  const Real time_error = get(column, row::time_error);
  const Mask missed = unless(separated, free_time < mul_take(time_error, 0.5, time_left));

  // Stop an eighth of the tolerance short, so that the next step still has a gap to measure.
  const Real advance = mul_take(tolerance, 0.125, free_time);
  const Real reached = minimum(t + maximum(advance, 0.0), get(column, row::end));
  const Quadratic leading{0.0, select(second_leads, low.second.slope, low.first.slope),
                          select(second_leads, low.second.curve, low.first.curve)};
  const Real safe =
      safe_advance(low, leading, advance, get(column, row::pose_error), unless(separated, missed));
  put(column, row::time, reached);
  put(column, row::safe_time,
      select(Real(0.0) < safe, minimum(t + safe, reached), get(column, row::safe_time)));

  // It may be a hit if the upper bound on the leading vertex's gap only falls, and is negative a little after
  // the root.
  const Vector leader = pick(second_leads, edge.second, edge.first);
  const Real after_root = mul_add(tolerance, 0.75, root);
  const Real hit_time = t + after_root + time_error;
  const Real high_slope = gap.slope_of(leader) + gap.slope_error;
  const Real high_curve = gap.curve_of(leader) + gap.curve_error;
  const Real high_cubic = mul_add(quartic, after_root, gap.cubic_of(leader));
  const Real end_height =
      mul_add(after_root, mul_add(after_root, mul_add(after_root, high_cubic, high_curve), high_slope),
              gap.value_of(leader) + gap.value_error);
  const Real end_slope =
      mul_add(after_root,
              mul_add(after_root * 4.0, maximum(maximum(high_cubic, quartic * after_root), 0.0),
                      maximum(high_curve, 0.0) * 2.0),
              high_slope);
  const Mask approaches = both(separated, edge_leads);
  const Mask crosses = both(
      both(both(approaches, after_root < horizon), maximum(end_height, end_slope) < 0.0),
      both(both(get(column, row::start) < reached, hit_time < get(column, row::end)),
           both(hit_time - reached < tolerance, after_root * size_of(get_vector(column, row::spin)) < 0.01)));

  // The next step can keep these features if the vertex is heading for the inside of the face.
  const Real along_rate =
      mul_add(frame.relative_spin, leader.x, mul_take(frame.spin, frame.offset.x, frame.velocity.y));
  const Real along = mul_add(along_rate, root, get(column, row::along) + leader.y);
  const Real inside = minimum(along, get(column, row::face_length) - along) + get(column, row::endless);
  const Real steps_left = get(column, row::steps_left) - 1.0;
  const Mask moves = mul_add(tolerance, 0.125, time_error) < advance;
  const Mask stalled = either(unless(get(column, row::flag) < flag::keeps_features, moves), steps_left < 0.0);
  Real flag = select(
      stalled, flag::gave_up,
      select(both(both(approaches, Real(0.0) < inside), moves), flag::keeps_features, flag::needs_features));
  put(column, row::steps_left, steps_left);

  if (any(crosses)) {
    const Real turn = mul_add(relative_rate, after_root, get(column, row::relative_error) * 2.0);
    const Mask is_only_lowest = either(both(second_leads, edge.second_is_lowest(turn)),
                                       unless(edge.first_is_lowest(turn), second_leads));
    const Real spin_speed = relative_rate * frame.reach;
    const Real speed = mul_add(bounds.rate, bounds.distance, bounds.speed + spin_speed);
    const Real max_acceleration = mul_add(
        relative_rate, spin_speed,
        mul_add(bounds.rate, mul_add(bounds.rate, bounds.distance, bounds.speed * 2.0), bounds.acceleration));
    const Real along_error =
        mul_add(after_root, mul_add(max_acceleration * 1.002, after_root, gap.slope_error),
                mul_add(speed, tolerance, gap.value_error));
    const Mask checked = Real(0.0) < get(column, row::needs_check);
    flag = select(
        crosses,
        select(is_only_lowest, select(checked, flag::may_hit, select(along_error < inside, flag::hit, flag)),
               flag::may_hit_flat),
        flag);
    write_touch(column, frame, leader, t, root);
    put(column, row::stalled, select(stalled, 1.0, 0.0));
    put(column, row::hit_time, hit_time);
    put(column, row::step_length, after_root);
    put(column, row::leader, select(second_leads, 1.0, 0.0));
    // The second-order term makes the reported contact point accurate. `along_error` already covers it.
    const Real along_curve =
        mul_take(gap.arm_curve, leader.y,
                 mul_take(frame.spin, mul_add(frame.spin * 0.5, frame.offset.y, frame.velocity.x),
                          frame.acceleration.y * 0.5));
    put(column, row::along, mul_add(along_curve, root * root, along));
    put(column, row::along_error, along_error);
    put(column, row::speed, speed);
    put(column, row::end_height, end_height);
    put(column, row::end_slope, end_slope);
  }
  put(column, row::flag, select(missed, flag::missed, flag));
}
