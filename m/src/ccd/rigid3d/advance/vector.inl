// Vectors and rotations in space, for any kind of lane. See numeric/simd/lanes.hpp.

struct Vector {
  Real x;
  Real y;
  Real z;
};

OSCULATE_PORTABLE Vector zero_vector() { return {0.0, 0.0, 0.0}; }
OSCULATE_PORTABLE Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
OSCULATE_PORTABLE Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
OSCULATE_PORTABLE Vector operator-(Vector a) { return {-a.x, -a.y, -a.z}; }
OSCULATE_PORTABLE Vector operator*(Real k, Vector a) { return {k * a.x, k * a.y, k * a.z}; }
/// k a + b.
OSCULATE_PORTABLE Vector scale_add(Real k, Vector a, Vector b) {
  return {mul_add(k, a.x, b.x), mul_add(k, a.y, b.y), mul_add(k, a.z, b.z)};
}
OSCULATE_PORTABLE Vector pick(Mask which, Vector yes, Vector no) {
  return {select(which, yes.x, no.x), select(which, yes.y, no.y), select(which, yes.z, no.z)};
}

OSCULATE_PORTABLE Real dot(Vector a, Vector b) { return mul_add(a.x, b.x, mul_add(a.y, b.y, a.z * b.z)); }
OSCULATE_PORTABLE Vector cross(Vector a, Vector b) {
  return {mul_take(a.z, b.y, a.y * b.z), mul_take(a.x, b.z, a.z * b.x), mul_take(a.y, b.x, a.x * b.y)};
}
OSCULATE_PORTABLE Real norm(Vector v) { return square_root(dot(v, v)); }
OSCULATE_PORTABLE Real taxicab_norm(Vector v) { return absolute(v.x) + absolute(v.y) + absolute(v.z); }

/// At least the length, and less than 16% more, without a square root. For sizes x >= y >= z the length is at
/// most x + (√2 - 1)(y + z), since that holds at (1, 0, 0), (1, 1, 0) and (1, 1, 1), and the length is
/// convex.
OSCULATE_PORTABLE Real norm_bound(Vector v) {
  return mul_add(maximum(maximum(absolute(v.x), absolute(v.y)), absolute(v.z)), 0.586,
                 taxicab_norm(v) * 0.4143);
}

OSCULATE_PORTABLE Vec3 lane_of(const Vector& v, int lane) {
  return {read_lane(v.x, lane), read_lane(v.y, lane), read_lane(v.z, lane)};
}
OSCULATE_PORTABLE void set_lane(Vector& v, int lane, Vec3 to) {
  write_lane(v.x, lane, to.x);
  write_lane(v.y, lane, to.y);
  write_lane(v.z, lane, to.z);
}

struct Quaternion {
  Real w;
  Vector v;
};

/// A rotation, as the images of the three axes.
struct Matrix {
  Vector x;
  Vector y;
  Vector z;
};

[[maybe_unused]] OSCULATE_PORTABLE Axes lane_of(const Matrix& m, int lane) {
  return {lane_of(m.x, lane), lane_of(m.y, lane), lane_of(m.z, lane)};
}

/// The rotation `b`, and then the inverse of `a`.
OSCULATE_PORTABLE Quaternion relative_to(Quaternion a, Quaternion b) {
  return {mul_add(a.w, b.w, dot(a.v, b.v)), scale_add(a.w, b.v, scale_add(-b.w, a.v, cross(b.v, a.v)))};
}

/// @pre The quaternion has unit length, to rounding.
OSCULATE_PORTABLE Matrix matrix_of(Quaternion q) {
  const auto [x, y, z] = q.v;
  const Vector twice = q.v + q.v;
  const Vector w = q.w * twice;
  return {
      {mul_take(y, twice.y, mul_take(z, twice.z, 1.0)), mul_add(x, twice.y, w.z), mul_add(x, twice.z, -w.y)},
      {mul_add(x, twice.y, -w.z), mul_take(x, twice.x, mul_take(z, twice.z, 1.0)), mul_add(y, twice.z, w.x)},
      {mul_add(x, twice.z, w.y), mul_add(y, twice.z, -w.x), mul_take(x, twice.x, mul_take(y, twice.y, 1.0))}};
}

OSCULATE_PORTABLE Vector turned(const Matrix& m, Vector v) {
  return scale_add(v.x, m.x, scale_add(v.y, m.y, v.z * m.z));
}
OSCULATE_PORTABLE Vector turned_back(const Matrix& m, Vector v) {
  return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}
