// One step of the filter. docs/filter.md derives the bounds.
//
// It is included once for each kind of lane, after kernel/column.hpp and numeric/trig.inl. A `Real` holds a
// number of many queries, none of whose results depends on another; or else `width` corners of one.

OSCULATE_PORTABLE Real get(Column column, int r) { return load(&column[r]); }
OSCULATE_PORTABLE void put(Column column, int r, Real x) { store(x, &column[r]); }

struct Vector {
  Real x;
  Real y;
};

OSCULATE_PORTABLE Vector get_vector(Column column, int r) { return {get(column, r), get(column, r + 1)}; }
OSCULATE_PORTABLE Vector get_corner(Column column, int body, int i) {
  return {load(&column.corner(body, row::corner_x, i)), load(&column.corner(body, row::corner_y, i))};
}
/// Of `width` corners from the i-th.
OSCULATE_PORTABLE Vector get_corners(Column column, int body, int which, int i) {
  return {load_corners(&column.corner(body, which, i)), load_corners(&column.corner(body, which + 1, i))};
}

OSCULATE_PORTABLE Vector pick(Mask which, Vector yes, Vector no) {
  return {select(which, yes.x, no.x), select(which, yes.y, no.y)};
}
OSCULATE_PORTABLE Real inner(Vector a, Vector b) { return mul_add(a.x, b.x, a.y * b.y); }
/// The coordinate of `b` along `a` turned a quarter anticlockwise.
OSCULATE_PORTABLE Real outer(Vector a, Vector b) { return mul_take(a.y, b.x, a.x * b.y); }
OSCULATE_PORTABLE Vector turned(Vector v, Vector by) {
  return {mul_take(v.y, by.y, v.x * by.x), mul_add(v.x, by.y, v.y * by.x)};
}
OSCULATE_PORTABLE Vector turned_back(Vector v, Vector by) { return {inner(by, v), outer(by, v)}; }
OSCULATE_PORTABLE Real size_of(Vector v) { return absolute(v.x) + absolute(v.y); }

/// At least 1/h, where h is the first positive root of value + slope h + curve h²; at most 0 if it has none.
/// It takes 1 / (2 value), for a positive value. The padding covers the cancellation in the numerator.
OSCULATE_PORTABLE Real urgency(Real value, Real half_inverse, Real slope, Real curve) {
  const Real zero = 0.0;
  const Real discriminant = mul_take(value * curve, 4.0, slope * slope);
  const Real root = square_root(maximum(discriminant, zero)) + mul_add(absolute(slope), 0x1p-50, -slope);
  return select(discriminant < zero, zero, root * half_inverse);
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
  const Vector p = get_vector(column, row::offset_x);
  const Vector v = get_vector(column, row::velocity_x);
  const Vector g = get_vector(column, row::acceleration_x);
  const Real half = t * 0.5;
  return {{1.0, 0.0},
          {1.0, 0.0},
          {p.x + (v.x + g.x * half) * t, p.y + (v.y + g.y * half) * t},
          {v.x + g.x * t, v.y + g.y * t},
          g};
}

OSCULATE_PORTABLE Moment moment_at(Column column, Real t) {
  const Turn a = turn_by(get(column, row::angle) + get(column, row::spin) * t);
  const Turn b = turn_by(get(column, row::angle + 1) + get(column, row::spin + 1) * t);
  const Moment centres = centres_at(column, t);
  return {{a.cos, a.sin}, {b.cos, b.sin}, centres.offset, centres.velocity, centres.acceleration};
}

/// The face that separates best. The choice needs no proof: any face would give a valid step.
struct Choice {
  Real gap;
  Real index;
  Vector normal;  ///< In its owner's frame.
  Real offset;
};

/// The least coordinate along `axis` of four corners.
OSCULATE_PORTABLE Real least_of_four(Column column, int body, int first, Vector axis) {
  const auto at = [&](int i) OSCULATE_INLINE { return inner(axis, get_corner(column, body, first + i)); };
  return minimum(minimum(at(0), at(1)), minimum(at(2), at(3)));
}

OSCULATE_PORTABLE Choice best_face(Column column, int owner, int faces, int vertices, Vector own_turn,
                                   Vector other_turn, Vector offset) {
  const Vector relative = turned_back(other_turn, own_turn);
  const Vector centre = turned_back(offset, own_turn);
  Real best = -1e300;
  Real best_index = 0.0;
  Vector best_normal{1.0, 0.0};
  Real best_offset = 0.0;
  Real index = counting();
  for (int f = 0; f < faces; f += width, index = index + Real(width)) {
    const Vector normal = get_corners(column, owner, row::face_x, f);
    const Real face_offset = inner(normal, get_corners(column, owner, row::corner_x, f));
    const Vector axis = turned_back(normal, relative);
    Real least = least_of_four(column, 1 - owner, 0, axis);
    if (width > 1 || vertices > 4) least = minimum(least, least_of_four(column, 1 - owner, 4, axis));
    for (int v = 8; v < vertices; v += 4) least = minimum(least, least_of_four(column, 1 - owner, v, axis));
    const Real gap = least + (inner(normal, centre) - face_offset);
    const Mask better = best < gap;
    best = maximum(gap, best);
    best_index = select(better, index, best_index);
    best_normal = pick(better, normal, best_normal);
    best_offset = select(better, face_offset, best_offset);
  }
  // The last corner is repeated to fill the rows.
  const Winner winner(best);
  const Real handicap = get(column, row::handicap + owner);
  return {winner.most - handicap,
          minimum(winner.of(best_index), get(column, row::count + owner) - 1.0),
          {winner.of(best_normal.x), winner.of(best_normal.y)},
          winner.of(best_offset) + handicap};
}

/// The line through the two nearest corners, as the normal of a face of body 0 that it does not have.
OSCULATE_PORTABLE Choice best_corner(Column column, int count_a, int count_b, const Moment& now) {
  const Vector relative = turned_back(now.turn_b, now.turn_a);
  const Vector centre = turned_back(now.offset, now.turn_a);
  Real nearest = 1e300;
  Real nearest_index = 0.0;
  Vector apart{0.0, 0.0};
  for (int v = 0; v < count_b; ++v) {
    const Vector arm = turned(get_corner(column, 1, v), relative);
    Real index = counting();
    for (int i = 0; i < count_a; i += width, index = index + Real(width)) {
      const Vector own = get_corners(column, 0, row::corner_x, i);
      const Vector way{centre.x + arm.x - own.x, centre.y + arm.y - own.y};
      const Mask nearer = inner(way, way) < nearest;
      nearest = minimum(nearest, inner(way, way));
      nearest_index = select(nearer, index, nearest_index);
      apart = pick(nearer, way, apart);
    }
  }
  const Winner winner(-nearest);
  const Real inverse = Real(1.0) / square_root(maximum(-winner.most, 1e-200));
  const Vector normal{winner.of(apart.x) * inverse, winner.of(apart.y) * inverse};
  const Vector axis = turned_back(normal, relative);
  Real furthest = -1e300;
  for (int i = 0; i < count_a; i += width)
    furthest = maximum(furthest, inner(normal, get_corners(column, 0, row::corner_x, i)));
  Real sunk = -1e300;
  for (int v = 0; v < count_b; v += width)
    sunk = maximum(sunk, -inner(axis, get_corners(column, 1, row::corner_x, v)));
  const Real offset = most_of(furthest);
  return {inner(normal, centre) - most_of(sunk) - offset,
          -minimum(winner.of(nearest_index) + 1.0, get(column, row::count)), normal, offset};
}

/// Of body 0: a face, or a rounded corner.
OSCULATE_PORTABLE Choice best_of_first(Column column, int count_a, int count_b, const Moment& now) {
  const Choice face = best_face(column, 0, count_a, count_b, now.turn_a, now.turn_b, now.offset);
  const Mask rounded = Real(0.0) < get(column, row::rounding);
  if (!any(rounded)) return face;
  const Choice corner = best_corner(column, count_a, count_b, now);
  const Mask better = both(rounded, face.gap < corner.gap);
  return {select(better, corner.gap, face.gap), select(better, corner.index, face.index),
          pick(better, corner.normal, face.normal), select(better, corner.offset, face.offset)};
}

/// How long the bounding circles are proved to stay apart, along the line of their centres.
OSCULATE_PORTABLE Real circle_step(Column column, const Moment& now) {
  const Real distance = square_root(inner(now.offset, now.offset));
  const Real error = get(column, row::value_error);
  const Real value = distance - get(column, row::circle) - error;
  const Mask apart = error < value;
  if (!any(apart)) return 0.0;
  const Real safe = maximum(value, error);
  const Real inverse = Real(1.0) / maximum(distance, error);
  const Real slope = inner(now.offset, now.velocity) * inverse - get(column, row::slope_error);
  const Real curve = inner(now.offset, now.acceleration) * inverse * 0.5 - get(column, row::curve_error);
  return select(apart, Real(1 - 0x1p-47) / maximum(urgency(safe, Real(0.5) / safe, slope, curve), 1e-40),
                0.0);
}

/// Works out the error bounds of the columns, and moves the fresh ones on while their bounding circles stay
/// apart. Returns those for which that is all of the window; a step would find that too.
OSCULATE_PORTABLE Mask prepare(Column column) {
  // Of the position, the velocity or the acceleration: their difference's size, and their own sizes.
  const auto compare = [&](int which) OSCULATE_INLINE {
    const Vector a = get_vector(column, row::paths + which);
    const Vector b = get_vector(column, row::paths + 6 + which);
    put(column, row::offset_x + which, b.x - a.x);
    put(column, row::offset_y + which, b.y - a.y);
    return Vector{size_of(Vector{b.x - a.x, b.y - a.y}), size_of(a) + size_of(b)};
  };
  const auto [distance, places] = compare(0);
  const auto [velocity, pace] = compare(2);
  const auto [acceleration, pull] = compare(4);
  const Real start = get(column, row::start);
  const Real end = get(column, row::end);
  const Real tolerance = get(column, row::tolerance);
  const Real far = maximum(absolute(start), absolute(end));
  const Real duration = end - start;

  // Bounds on the terms of a gap and of its first two derivatives, and on the angles.
  const Real extent = get(column, row::extent);
  const Real spin = size_of(get_vector(column, row::spin));
  const Real angles = mul_add(spin, far, size_of(get_vector(column, row::angle)));
  const Real speed = mul_add(acceleration, far, velocity);
  const Real size = mul_add(speed, far, distance + extent);
  const Real place = mul_add(mul_add(pull, far, pace), far, places);
  // A NaN anywhere fails one of these.
  const Mask usable = both(
      both(place + extent + pace + pull + spin + absolute(start) + absolute(end) < 1e30, Real(1e-30) < size),
      both(both(Real(1e-30) < duration, angles < 5e5), far * 0x1p-45 < tolerance));
  const Real error = mul_add(angles, 0x1p-49, 0x1p-47);
  put(column, row::usable, select(usable, 1.0, 0.0));
  put(column, row::time_error, far * 0x1p-49);
  // The second term is the rounding of the poses in a caller's doubles, so that `lo` is safe to move to.
  put(column, row::value_error, error * size + mul_add(extent, angles + 2.0, place) * 0x1p-50);
  put(column, row::slope_error, error * mul_add(spin, size, speed));
  put(column, row::curve_error, error * mul_add(spin, mul_add(spin, size, speed * 2.0), acceleration));
  put(column, row::turn_limit, Real(1.5) / (spin + 1e-60));

  // A little short, so that the first step has a gap to measure.
  const Real clear = circle_step(column, centres_at(column, start));
  const Real skipped = maximum(minimum(clear, duration) * (1 - 0x1p-20) - tolerance, 0.0);
  const Mask fresh = Real(0.0) < get(column, row::fresh);
  put(column, row::fresh, 0.0);
  put(column, row::time, select(fresh, start + skipped, get(column, row::time)));
  put(column, row::steps_left,
      select(fresh, mul_add(spin * duration, 32.0, 64.0), get(column, row::steps_left)));
  return both(usable, duration + tolerance < clear);
}

/// Advances the columns as far as is proved free of contact, and sets their flags. No hull of body 0 has more
/// than `count_a` corners, and none of body 1 more than `count_b`; the columns are filled to a multiple
/// of four that is no less than either, or of eight if a vector holds corners.
OSCULATE_PORTABLE void step(Column column, int count_a, int count_b) {
  const Real t = get(column, row::time);
  const Moment now = moment_at(column, t);
  const Vector back{-now.offset.x, -now.offset.y};
  const Choice face_a = best_of_first(column, count_a, count_b, now);
  const Choice face_b = best_face(column, 1, count_b, count_a, now.turn_b, now.turn_a, back);

  // From here on, everything is seen from the owner of the chosen face.
  const Mask of_b = face_a.gap < face_b.gap;
  const auto own = [&](int r) { return select(of_b, get(column, r + 1), get(column, r)); };
  const auto other = [&](int r) { return select(of_b, get(column, r), get(column, r + 1)); };
  const Vector other_turn = pick(of_b, now.turn_a, now.turn_b);
  const Vector normal = pick(of_b, turned(face_b.normal, now.turn_b), turned(face_a.normal, now.turn_a));
  const Vector axis = turned_back(normal, other_turn);
  const Vector from_a = pick(of_b, Vector{-normal.x, -normal.y}, normal);
  const Real spin = own(row::spin);
  const Real relative_spin = other(row::spin) - spin;

  // A vertex with coordinates (x, y) along and across the axis has the gap value + x, the slope
  // slope - Δω y, and half the second derivative curve - Δω² x / 2.
  const Real value_error = get(column, row::value_error);
  const Real slope_error = get(column, row::slope_error);
  const Real curve_error = get(column, row::curve_error);
  const Real height = inner(from_a, now.offset);
  const Real across = outer(from_a, now.offset);
  const Real across_rate = outer(from_a, now.velocity);
  const Real value = height - select(of_b, face_b.offset, face_a.offset) - get(column, row::clearance);
  const Real slope = spin * across + inner(from_a, now.velocity);
  const Real curve = spin * (across_rate - spin * height * 0.5) + inner(from_a, now.acceleration) * 0.5;
  const Real relative_curve = relative_spin * relative_spin * 0.5;

  // NOLINTBEGIN(modernize-avoid-c-arrays, cppcoreguidelines-pro-type-member-init)
  Real xs[Hull::most_corners / width];
  Real ys[Hull::most_corners / width];
  Real half_inverses[Hull::most_corners / width];
  // NOLINTEND(modernize-avoid-c-arrays, cppcoreguidelines-pro-type-member-init)
  const int blocks = ((count_a < count_b ? count_b : count_a) + width - 1) / width;
  const Real low_value = value - value_error;
  const Real low_slope = slope - slope_error;
  Real least = 1e300;
  Real newton = 0.0;  // Minus half the inverse of the shortest Newton step.
  for (int v = 0; v < blocks; ++v) {
    const Vector arm = pick(of_b, get_corners(column, 0, row::corner_x, v * width),
                            get_corners(column, 1, row::corner_x, v * width));
    xs[v] = inner(axis, arm);
    ys[v] = outer(axis, arm);
    const Real gap = low_value + xs[v];
    least = minimum(least, gap);
    half_inverses[v] = Real(0.5) / maximum(gap, value_error);
    newton = minimum(newton, mul_take(relative_spin, ys[v], low_slope) * half_inverses[v]);
  }
  const Mask separated = value_error < -most_of(-least);

  // Within the horizon, |g'''| is at most `jerk`.
  const Real tolerance = get(column, row::tolerance);
  const Real time_error = get(column, row::time_error);
  const Real left = get(column, row::end) - t + time_error;
  const Real furthest = minimum(left, get(column, row::turn_limit));
  const Real horizon = minimum(furthest, Real(0.625) / maximum(most_of(-newton), 1e-40) + tolerance * 2.0);
  const Real pull = size_of(now.acceleration);
  const Real most_speed = size_of(now.velocity) + pull * furthest + slope_error;
  const Real most_offset = size_of(now.offset) + most_speed * furthest + value_error;
  const Real rate = absolute(spin);
  const Real swing = absolute(relative_spin) * other(row::reach);
  const Real jerk =
      (rate * (rate * (rate * most_offset + most_speed * 3.0) + pull * 3.0) + relative_curve * swing * 2.0) *
      (1 + 0x1p-40);
  const Real low_curve = mul_take(jerk * (1.0 / 6), horizon, curve - curve_error);

  // The two earliest roots of the vertices' lower bounds.
  const Real vertices = other(row::count);
  const Real zero = 0.0;
  Real firsts = zero;
  Real seconds = zero;
  Real leaders = zero;
  Vector leads{zero, zero};
  Real index = counting();
  for (int v = 0; v < blocks; ++v, index = index + Real(width)) {
    const Real soon =
        select(index < vertices,
               urgency(low_value + xs[v], half_inverses[v], mul_take(relative_spin, ys[v], low_slope),
                       mul_take(relative_curve, xs[v], low_curve)),
               zero);
    const Mask earlier = firsts < soon;
    seconds = maximum(seconds, minimum(firsts, soon));
    firsts = maximum(firsts, soon);
    leaders = select(earlier, index, leaders);
    leads = pick(earlier, Vector{xs[v], ys[v]}, leads);
  }
  const Winner winner(firsts);
  const Real first = winner.most;
  const Real second = winner.runner_up(firsts, seconds);
  const Vector lead{winner.of(leads.x), winner.of(leads.y)};
  const Real root = Real(1 - 0x1p-47) / maximum(first, 1e-40);
  const Real free = maximum(select(separated, minimum(root, horizon), 0.0), circle_step(column, now));

  // It is a hit if, a little after the root, the leading vertex's upper bound is negative and has only
  // fallen, while the other vertices are still outside.
  const Real late = root + tolerance * 0.5;
  const Real lead_slope = slope + slope_error - relative_spin * lead.y;
  const Real lead_curve = curve + curve_error - relative_curve * lead.x;
  const Real upper =
      value + value_error + lead.x + late * (lead_slope + late * (lead_curve + jerk * late * (1.0 / 6)));
  const Real upper_slope = lead_slope + late * (maximum(lead_curve, 0.0) * 2.0 + jerk * late * 0.5);
  const Mask may_hit =
      both(both(both(separated, upper < 0.0), both(upper_slope < 0.0, second * late < 1 - 0x1p-47)),
           both(late < horizon, late < get(column, row::turn_limit) * (1.0 / 150)));

  // Stop a quarter of the tolerance short, so that the next step still has a gap to measure.
  const Real advance = free - tolerance * 0.25;
  const Real steps_left = get(column, row::steps_left) - 1.0;
  const Mask missed = left - time_error * 0.5 < free;
  const Mask must_stop = either(advance < tolerance * 0.125, steps_left < 0.0);
  const Real said = select(missed, flag::missed,
                           select(may_hit, flag::may_hit, 0.0) + select(must_stop, flag::must_stop, 0.0));
  const Mask usable = Real(0.0) < get(column, row::usable);
  put(column, row::time, select(usable, t + maximum(advance, 0.0), get(column, row::start)));
  put(column, row::steps_left, steps_left);
  put(column, row::flag, select(usable, said, flag::must_stop));
  if (any(may_hit)) {
    const Vector arm = turned(lead, normal);
    put(column, row::last_time, t);
    put(column, row::root, root);
    put(column, row::hit_time, t + late + time_error);
    put(column, row::owner, select(of_b, 1.0, 0.0));
    put(column, row::face, select(of_b, face_b.index, face_a.index));
    put(column, row::vertex, winner.of(leaders));
    put(column, row::normal_x, normal.x);
    put(column, row::normal_y, normal.y);
    put(column, row::arm_x, arm.x);
    put(column, row::arm_y, arm.y);
    put(column, row::along, across + lead.y);
    put(column, row::along_rate, across_rate - spin * height + relative_spin * lead.x);
    put(column, row::along_error,
        (rate * most_offset + most_speed + swing) * late * (1 + 0x1p-40) + value_error);
    if (any(face_a.index < 0.0)) {
      put(column, row::own_x, face_a.normal.x);
      put(column, row::own_y, face_a.normal.y);
      put(column, row::other_x, axis.x);
      put(column, row::other_y, axis.y);
      put(column, row::room, get(column, row::rounding) * -maximum(upper, upper_slope * late * 0.5));
    }
  }
}
