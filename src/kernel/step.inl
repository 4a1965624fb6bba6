// One step of the filter, for as many columns as `Real` has lanes. Included once for each kind of lane, after
// kernel/column.hpp and numeric/trig.inl. No lane's result depends on its neighbours.
// docs/filter.md derives the bounds.

OSCULATE_PORTABLE Real get(Column column, int r) { return load(&column[r]); }
OSCULATE_PORTABLE void put(Column column, int r, Real x) { store(x, &column[r]); }

struct Vector {
  Real x;
  Real y;
};

OSCULATE_PORTABLE Vector get_vector(Column column, int r) { return {get(column, r), get(column, r + 1)}; }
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
  const Real discriminant = mul_take(value * curve, 4.0, slope * slope);
  const Real root = square_root(maximum(discriminant, 0.0)) + mul_add(absolute(slope), 0x1p-50, -slope);
  return select(discriminant < 0.0, 0.0, root * half_inverse);
}

/// The bodies at one time. Offsets run from body 0 to body 1.
struct Moment {
  Vector turn_a;
  Vector turn_b;
  Vector offset;
  Vector velocity;
  Vector acceleration;
};

OSCULATE_PORTABLE Moment moment_at(Column column, Real t) {
  const Turn a = turn_by(get(column, row::angle) + get(column, row::spin) * t);
  const Turn b = turn_by(get(column, row::angle + 1) + get(column, row::spin + 1) * t);
  const Vector p = get_vector(column, row::offset_x);
  const Vector v = get_vector(column, row::velocity_x);
  const Vector g = get_vector(column, row::acceleration_x);
  const Real half = t * 0.5;
  return {{a.cos, a.sin},
          {b.cos, b.sin},
          {p.x + (v.x + g.x * half) * t, p.y + (v.y + g.y * half) * t},
          {v.x + g.x * t, v.y + g.y * t},
          g};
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
  const auto at = [&](int i) { return column.corner(body, first + i); };
  return minimum(
      minimum(inner(axis, get_vector(at(0), row::corner_x)), inner(axis, get_vector(at(1), row::corner_x))),
      minimum(inner(axis, get_vector(at(2), row::corner_x)), inner(axis, get_vector(at(3), row::corner_x))));
}

OSCULATE_PORTABLE Choice best_face(Column column, int owner, int faces, int vertices, Vector own_turn,
                                   Vector other_turn, Vector offset) {
  const Vector relative = turned_back(other_turn, own_turn);
  const Vector centre = turned_back(offset, own_turn);
  Choice best{-1e300, 0.0, {1.0, 0.0}, 0.0};
  Real index = 0.0;
  for (int f = 0; f < faces; ++f, index = index + 1.0) {
    const Column face = column.corner(owner, f);
    const Vector normal = get_vector(face, row::face_x);
    const Real face_offset = inner(normal, get_vector(face, row::corner_x));
    const Vector axis = turned_back(normal, relative);
    Real least = least_of_four(column, 1 - owner, 0, axis);
    if (vertices > 4) least = minimum(least, least_of_four(column, 1 - owner, 4, axis));
    for (int v = 8; v < vertices; v += 4) least = minimum(least, least_of_four(column, 1 - owner, v, axis));
    const Real gap = least + (inner(normal, centre) - face_offset);
    const Mask better = best.gap < gap;
    best = {maximum(gap, best.gap), select(better, index, best.index), pick(better, normal, best.normal),
            select(better, face_offset, best.offset)};
  }
  const Real handicap = get(column, row::handicap + owner);
  return {best.gap - handicap, best.index, best.normal, best.offset + handicap};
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
  return select(apart, Real(1 - 0x1p-48) / maximum(urgency(safe, Real(0.5) / safe, slope, curve), 1e-40),
                0.0);
}

/// Advances the columns as far as is proved free of contact, and sets their flags. No hull of body 0 has more
/// than `count_a` corners, and none of body 1 more than `count_b`; the columns are filled to a multiple
/// of four that is no less than either.
OSCULATE_PORTABLE void step(Column column, int count_a, int count_b) {
  const Real t = get(column, row::time);
  const Moment now = moment_at(column, t);
  const Vector back{-now.offset.x, -now.offset.y};
  const Choice face_a = best_face(column, 0, count_a, count_b, now.turn_a, now.turn_b, now.offset);
  const Choice face_b = best_face(column, 1, count_b, count_a, now.turn_b, now.turn_a, back);

  // From here on, everything is seen from the owner of the chosen face.
  const Mask of_b = face_a.gap < face_b.gap;
  const auto own = [&](int r) { return select(of_b, get(column, r + 1), get(column, r)); };
  const auto other = [&](int r) { return select(of_b, get(column, r), get(column, r + 1)); };
  const Vector other_turn = pick(of_b, now.turn_a, now.turn_b);
  const Vector normal = pick(of_b, turned(face_b.normal, now.turn_b), turned(face_a.normal, now.turn_a));
  const Vector axis = turned_back(normal, other_turn);
  const Vector from_a = pick(of_b, {-normal.x, -normal.y}, normal);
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
  Real xs[Hull::most_corners];
  Real ys[Hull::most_corners];
  Real half_inverses[Hull::most_corners];
  // NOLINTEND(modernize-avoid-c-arrays, cppcoreguidelines-pro-type-member-init)
  const int count = count_a < count_b ? count_b : count_a;
  const Real low_value = value - value_error;
  const Real low_slope = slope - slope_error;
  Real least = 1e300;
  Real newton = 0.0;  // Minus half the inverse of the shortest Newton step.
  for (int v = 0; v < count; ++v) {
    const Vector arm = pick(of_b, get_vector(column.corner(0, v), row::corner_x),
                            get_vector(column.corner(1, v), row::corner_x));
    xs[v] = inner(axis, arm);
    ys[v] = outer(axis, arm);
    const Real gap = low_value + xs[v];
    least = minimum(least, gap);
    half_inverses[v] = Real(0.5) / maximum(gap, value_error);
    newton = minimum(newton, mul_take(relative_spin, ys[v], low_slope) * half_inverses[v]);
  }
  const Mask separated = value_error < least;

  // Within the horizon, |g'''| is at most `jerk`.
  const Real tolerance = get(column, row::tolerance);
  const Real time_error = get(column, row::time_error);
  const Real left = get(column, row::end) - t + time_error;
  const Real horizon = minimum(minimum(left, get(column, row::turn_limit)),
                               Real(0.625) / maximum(-newton, 1e-40) + tolerance * 2.0);
  const Real pull = size_of(now.acceleration);
  const Real most_speed = size_of(now.velocity) + pull * horizon + slope_error;
  const Real most_offset = size_of(now.offset) + most_speed * horizon + value_error;
  const Real rate = absolute(spin);
  const Real swing = absolute(relative_spin) * other(row::reach);
  const Real jerk =
      (rate * (rate * (rate * most_offset + most_speed * 3.0) + pull * 3.0) + relative_curve * swing * 2.0) *
      (1 + 0x1p-40);
  const Real low_curve = curve - curve_error - jerk * horizon * (1.0 / 6);

  // The two earliest roots of the vertices' lower bounds.
  const Real vertices = other(row::count);
  Real first = 0.0;
  Real second = 0.0;
  Real vertex = 0.0;
  Vector lead{0.0, 0.0};
  Real index = 0.0;
  for (int v = 0; v < count; ++v, index = index + 1.0) {
    const Real soon =
        select(index < vertices,
               urgency(low_value + xs[v], half_inverses[v], mul_take(relative_spin, ys[v], low_slope),
                       mul_take(relative_curve, xs[v], low_curve)),
               0.0);
    const Mask earlier = first < soon;
    second = maximum(second, minimum(first, soon));
    first = maximum(first, soon);
    vertex = select(earlier, index, vertex);
    lead = pick(earlier, {xs[v], ys[v]}, lead);
  }
  const Real root = Real(1 - 0x1p-48) / maximum(first, 1e-40);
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
      both(both(both(separated, upper < 0.0), both(upper_slope < 0.0, second * late < 1 - 0x1p-48)),
           both(late < horizon, late < get(column, row::turn_limit) * (1.0 / 150)));

  // Stop a quarter of the tolerance short, so that the next step still has a gap to measure.
  const Real advance = free - tolerance * 0.25;
  const Real steps_left = get(column, row::steps_left) - 1.0;
  const Mask missed = left - time_error * 0.5 < free;
  const Mask must_stop = either(advance < tolerance * 0.125, steps_left < 0.0);
  const Real said = select(missed, flag::missed,
                           select(may_hit, flag::may_hit, 0.0) + select(must_stop, flag::must_stop, 0.0));
  put(column, row::time, select(advance < 0.0, t, t + advance));
  put(column, row::steps_left, steps_left);
  put(column, row::flag, said);
  if (any(may_hit)) {
    const Vector arm = turned(lead, normal);
    put(column, row::last_time, t);
    put(column, row::root, root);
    put(column, row::hit_time, t + late + time_error);
    put(column, row::owner, select(of_b, 1.0, 0.0));
    put(column, row::face, select(of_b, face_b.index, face_a.index));
    put(column, row::vertex, vertex);
    put(column, row::normal_x, normal.x);
    put(column, row::normal_y, normal.y);
    put(column, row::arm_x, arm.x);
    put(column, row::arm_y, arm.y);
    put(column, row::along, across + lead.y);
    put(column, row::along_rate, across_rate - spin * height + relative_spin * lead.x);
    put(column, row::along_error,
        (rate * most_offset + most_speed + swing) * late * (1 + 0x1p-40) + value_error);
  }
}
