// Vectors in the plane, and access to the rows of a column, for any kind of lane. See numeric/simd/lanes.hpp.

struct Vector {
  Real x;
  Real y;
};

OSCULATE_PORTABLE Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y}; }
OSCULATE_PORTABLE Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y}; }
OSCULATE_PORTABLE Vector operator-(Vector a) { return {-a.x, -a.y}; }
OSCULATE_PORTABLE Vector operator*(Real k, Vector a) { return {k * a.x, k * a.y}; }
/// k a + b.
OSCULATE_PORTABLE Vector mul_add(Real k, Vector a, Vector b) {
  return {mul_add(k, a.x, b.x), mul_add(k, a.y, b.y)};
}
OSCULATE_PORTABLE Vector pick(Mask which, Vector yes, Vector no) {
  return {select(which, yes.x, no.x), select(which, yes.y, no.y)};
}

OSCULATE_PORTABLE Real dot(Vector a, Vector b) { return mul_add(a.x, b.x, a.y * b.y); }
/// The coordinate of `b` along `a` turned a quarter anticlockwise.
OSCULATE_PORTABLE Real cross(Vector a, Vector b) { return mul_take(a.y, b.x, a.x * b.y); }
/// Rotates `a` a quarter turn anticlockwise.
OSCULATE_PORTABLE Vector perpendicular(Vector a) { return {-a.y, a.x}; }
/// Rotates `v` by the angle of the unit vector `by`. `turned_back` is the inverse.
OSCULATE_PORTABLE Vector rotated(Vector v, Vector by) {
  return {mul_take(v.y, by.y, v.x * by.x), mul_add(v.x, by.y, v.y * by.x)};
}
OSCULATE_PORTABLE Vector unrotated(Vector v, Vector by) { return {dot(by, v), cross(by, v)}; }

/// The taxicab norm, |x| + |y|.
OSCULATE_PORTABLE Real size_of(Vector v) { return absolute(v.x) + absolute(v.y); }
/// An upper bound on the length without a square root, less than 9% too large. It is the larger coordinate
/// plus a little over √2 - 1 of the smaller.
OSCULATE_PORTABLE Real length_bound(Vector v) {
  return mul_add(maximum(absolute(v.x), absolute(v.y)), 0.586, size_of(v) * 0.4143);
}

OSCULATE_PORTABLE Real get(Column column, int r) { return load(&column[r]); }
OSCULATE_PORTABLE void put(Column column, int r, Real x) { store(x, &column[r]); }
OSCULATE_PORTABLE Vector get_vector(Column column, int r) { return {get(column, r), get(column, r + 1)}; }
OSCULATE_PORTABLE void put_vector(Column column, int r, Vector v) {
  put(column, r, v.x);
  put(column, r + 1, v.y);
}
