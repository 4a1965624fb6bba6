// The depth of an overlap, in double-double arithmetic: each number is the sum of two doubles, which gives
// about 104 bits. docs/filter.md derives the error. Included once for each kind of lane, after
// ccd/rigid2d/advance/vector.inl.

struct Wide {
  Real high;
  Real low;
};

/// Exact (Knuth).
OSCULATE_HOST Wide two_sum(Real a, Real b) {
  const Real sum = a + b;
  const Real share = sum - a;
  return {sum, (a - (sum - share)) + (b - share)};
}

/// Exact, unless it underflows. Without a fused multiply-add, each factor is split in halves (Dekker).
OSCULATE_HOST Wide two_product(Real a, Real b) {
  const Real product = a * b;
  if constexpr (is_fused) return {product, mul_add(a, b, -product)};
  const auto upper_half = [](Real x) OSCULATE_INLINE { return x * 134217729.0 - (x * 134217729.0 - x); };
  const Wide x{upper_half(a), a - upper_half(a)};
  const Wide y{upper_half(b), b - upper_half(b)};
  return {product, (((x.high * y.high - product) + x.high * y.low) + x.low * y.high) + x.low * y.low};
}

// These do not normalise their results. A low part stays within a few u of the terms that it came from.
OSCULATE_HOST Wide operator+(Wide a, Wide b) {
  const Wide sum = two_sum(a.high, b.high);
  return {sum.high, sum.low + (a.low + b.low)};
}
OSCULATE_HOST Wide operator+(Wide a, Real b) {
  const Wide sum = two_sum(a.high, b);
  return {sum.high, sum.low + a.low};
}
OSCULATE_HOST Wide operator-(Wide a) { return {-a.high, -a.low}; }
OSCULATE_HOST Wide operator*(Wide a, Wide b) {
  const Wide product = two_product(a.high, b.high);
  return {product.high, mul_add(a.low, b.high, mul_add(a.high, b.low, product.low))};
}
OSCULATE_HOST Wide normalised(Wide a) { return two_sum(a.high, a.low); }

struct WideVector {
  Wide x;
  Wide y;
};

OSCULATE_HOST WideVector difference(Vector a, Vector b) { return {two_sum(a.x, -b.x), two_sum(a.y, -b.y)}; }
OSCULATE_HOST WideVector operator+(const WideVector& a, const WideVector& b) {
  return {a.x + b.x, a.y + b.y};
}
OSCULATE_HOST Wide dot(const WideVector& a, const WideVector& b) { return a.x * b.x + a.y * b.y; }

/// Turns a vector. For an angle below 2²⁰, each of the cosine and the sine is within 2⁻⁷⁹.
OSCULATE_HOST WideVector turned(const WideVector& v, Wide angle) {
  if (!any(Real(0.0) < absolute(angle.high) + absolute(angle.low))) return v;
  // The first two parts of π/2 have 33 bits, so their products with k are exact.
  const Real k = nearest_integer(angle.high * 0x1.45f306dc9c883p-1);
  const Wide r = normalised(
      Wide{mul_take(k, 0x1.921fb544p0, angle.high), mul_take(k, 0x1.3198a2e037073p-69, angle.low)} +
      k * -0x1.0b4611a6p-34);
  const Wide z = r * r;
  const Real z1 = z.high;
  const Real z2 = z1 * z1;
  // Both series are multiplied by 10!, which makes their leading coefficients whole numbers. The later terms
  // are below 2⁻²⁹, so plain doubles will do for them.
  const Real sine_tail =
      mul_add(z2 * z2, cubic(z1, z2, -1 / 33522128640.0, 1 / 14079294028800.0, -1 / 7124122778572800.0, 0),
              cubic(z1, z2, -1 / 11.0, 1 / 1716.0, -1 / 360360.0, 1 / 98017920.0));
  const Real cosine_tail =
      mul_add(z2 * z2, cubic(z1, z2, 1 / 670442572800.0, -1 / 309744468633600.0, 1 / 170978946685747200.0, 0),
              cubic(z1, z2, 1 / 132.0, -1 / 24024.0, 1 / 5765760.0, -1 / 1764322560.0));
  const Wide scaled = z * Wide{0x1.27e4fb7789f5cp-22, 0x1.cbbc05b4fa99ap-76};
  const Wide s =
      r + r * scaled * (((two_sum(10.0, z1 * sine_tail) * z + -720.0) * z + 30240.0) * z + -604800.0);
  const Wide c = scaled * ((((two_sum(-1.0, z1 * cosine_tail) * z + 90.0) * z + -5040.0) * z + 151200.0) * z +
                           -1814400.0) +
                 1.0;

  // Turn by k quarters, as `turn_by` does. One of the two factors is 0, so this is exact.
  const Real q = mul_take(nearest_integer(k * 0.25), 4.0, k);
  const Real along = Real(1.0) - absolute(q);
  const Vector quarters{along, q * (along + 1.0)};
  const Vector high = turned(Vector{c.high, s.high}, quarters);
  const Vector low = turned(Vector{c.low, s.low}, quarters);
  const Wide cosine{high.x, low.x};
  const Wide sine{high.y, low.y};
  return {v.x * cosine + -(v.y * sine), v.x * sine + v.y * cosine};
}

/// Writes the depth at the window's start, rounded up, of the features in the exact rows.
[[gnu::noinline]] inline void measure_depth(Column column) {
  const Mask of_b = Real(0.0) < get(column, row::owner);
  const Real t = get(column, row::start);
  const auto path = [&](int which) OSCULATE_INLINE {
    const Vector a = get_vector(column, row::paths + which);
    const Vector b = get_vector(column, row::paths + 6 + which);
    return difference(pick(of_b, a, b), pick(of_b, b, a));
  };
  const auto of_owner = [&](int r, int other) OSCULATE_INLINE {
    return select(of_b, get(column, r + 1 - other), get(column, r + other));
  };
  WideVector offset = path(0);
  Wide own_angle{of_owner(row::angle, 0), 0.0};
  Wide other_angle{of_owner(row::angle, 1), 0.0};
  if (any(Real(0.0) < absolute(t))) {
    const auto times = [](const WideVector& v, Real k) OSCULATE_INLINE {
      return WideVector{v.x * Wide{k, 0.0}, v.y * Wide{k, 0.0}};
    };
    offset = offset + times(path(2) + times(path(4), t * 0.5), t);
    own_angle = own_angle + two_product(of_owner(row::spin, 0), t);
    other_angle = other_angle + two_product(of_owner(row::spin, 1), t);
  }

  // From the face's start to the vertex, in the owner's frame.
  const Vector from = get_vector(column, row::exact_face);
  const WideVector arm =
      difference(get_vector(column, row::exact_vertex), get_vector(column, row::exact_centres + 2));
  const WideVector sum = turned(offset, -own_angle) + turned(arm, other_angle + -own_angle) +
                         difference(get_vector(column, row::exact_centres), from);
  const WideVector way{normalised(sum.x), normalised(sum.y)};

  // The height is along the face's normal or, at a corner, along the way itself.
  const WideVector side = difference(get_vector(column, row::exact_face + 2), from);
  const Mask on_face = Real(0.0) < absolute(side.x.high) + absolute(side.y.high);
  const auto either_of = [&](Wide face, Wide corner) OSCULATE_INLINE {
    return Wide{select(on_face, face.high, corner.high), select(on_face, face.low, corner.low)};
  };
  const WideVector direction{either_of(side.y, way.x), either_of(-side.x, way.y)};
  const Wide square = dot(direction, direction);
  const Real root = square_root(square.high);
  const Wide root_error = square + -two_product(root, root);
  const Wide length{root, (root_error.high + root_error.low) / (root + root)};
  const Wide product = normalised(dot(direction, way));
  const Real height = product.high / root;
  const Wide height_error = product + -(length * Wide{height, 0.0});

  const Wide depth = normalised(two_sum(get(column, row::exact_radii), get(column, row::exact_radii + 1)) +
                                get(column, row::exact_radii + 2) +
                                -Wide{height, (height_error.high + height_error.low) / root});
  // This factor moves a positive double up by exactly one ulp.
  put(column, row::depth,
      select(Real(0.0) < depth.low, depth.high + depth.high * 0x1.0000001p-53, depth.high));
}
