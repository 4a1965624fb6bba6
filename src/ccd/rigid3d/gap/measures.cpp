#include "ccd/rigid3d/gap/measures.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// The formulas, in the arithmetic of a `Geometry`. That gives points, the directions of edges, the normals
/// of faces and heights above them. Each direction or normal may have a positive factor of its own.
template <class Geometry>
class Formulas {
 public:
  Formulas(const Geometry& geometry, const Axis& axis, const Pieces& pieces)
      : geometry_(geometry), axis_(axis), pieces_(pieces), owner_(axis.owner), other_(1 - axis.owner) {}

  [[nodiscard]] auto direction() const {
    if (axis_.kind == Axis::Kind::face_vertex) return geometry_.normal(owner_, *pieces_[owner_], axis_.own);
    if (axis_.kind == Axis::Kind::vertex_vertex) return between();
    const auto own = edge(owner_, axis_.own);
    if (axis_.kind == Axis::Kind::edge_vertex) return cross(own, cross(between(), own));
    return owner_ == 0 ? cross(own, edge(1, axis_.other)) : cross(edge(0, axis_.other), own);
  }

  [[nodiscard]] auto height() const {
    if (axis_.kind != Axis::Kind::face_vertex) return dot(direction(), between());
    return geometry_.height(owner_, *pieces_[owner_], axis_.own, point({other_, axis_.other}));
  }

  [[nodiscard]] auto norm() const { return square(direction()); }

  /// For the gap of a face this is only the height, since the length of an exact normal is a square root.
  template <class Scalar>
  [[nodiscard]] Scalar value(const Measure& measure, const Scalar& clearance, bool has_clearance) const {
    const auto [p, q, r] = measure.vertices;
    switch (measure.kind) {
      case Measure::Kind::height: return height();
      case Measure::Kind::norm: return norm();
      case Measure::Kind::gap: return gap(clearance, has_clearance);
      case Measure::Kind::support: return dot(direction(), p.body == owner_ ? arrow(q, p) : arrow(p, q));
      case Measure::Kind::turn: return dot(direction(), cross(arrow(p, q), arrow(p, r)));
      case Measure::Kind::x: return Geometry::coordinates(direction())[0];
      case Measure::Kind::y: return Geometry::coordinates(direction())[1];
      case Measure::Kind::z: return Geometry::coordinates(direction())[2];
      case Measure::Kind::along: break;
    }
    return dot(arrow(p, q), arrow(p, r));
  }

 private:
  template <class Vector>
  static auto square(const Vector& v) {
    return dot(v, v);
  }

  template <class Scalar>
  [[nodiscard]] Scalar gap(const Scalar& clearance, bool has_clearance) const {
    if (axis_.kind == Axis::Kind::face_vertex || (axis_.kind == Axis::Kind::edge_edge && !has_clearance))
      return height();
    if (axis_.kind == Axis::Kind::vertex_vertex) return square(between()) - clearance * clearance;
    if (axis_.kind == Axis::Kind::edge_vertex) {
      const auto own = edge(owner_, axis_.own);
      return square(cross(own, between())) - clearance * clearance * square(own);
    }
    const Scalar n_dot_d = height();
    return n_dot_d * n_dot_d - clearance * clearance * norm();
  }

  [[nodiscard]] Vec3 coordinates(VertexOf v) const { return pieces_[v.body]->vertices[v.vertex]; }
  [[nodiscard]] auto point(VertexOf v) const { return geometry_.point(v.body, coordinates(v)); }
  /// A positive multiple of the vector from one vertex to another.
  [[nodiscard]] auto arrow(VertexOf from, VertexOf to) const {
    return from.body == to.body ? geometry_.direction(from.body, coordinates(from), coordinates(to))
                                : point(to) - point(from);
  }
  [[nodiscard]] auto edge(int body, std::uint32_t number) const {
    const std::array<std::uint32_t, 2> ends = pieces_[body]->edges[number].ends;
    return arrow({body, ends[0]}, {body, ends[1]});
  }
  [[nodiscard]] auto between() const {
    return arrow({owner_, anchor_of(axis_, pieces_, owner_)}, {other_, anchor_of(axis_, pieces_, other_)});
  }

  const Geometry& geometry_;
  const Axis& axis_;
  const Pieces& pieces_;
  int owner_;
  int other_;
};

/// Directions are unit vectors here, which keeps every measure within the range of doubles.
struct RoundedGeometry {
  [[nodiscard]] static std::array<ScalarModel, 3> coordinates(const VectorModel& v) {
    return {
        {{v.value.x, v.slope.x, v.error}, {v.value.y, v.slope.y, v.error}, {v.value.z, v.slope.z, v.error}}};
  }
  [[nodiscard]] VectorModel point(int body, Vec3 r) const { return bounds.point(body, r); }
  [[nodiscard]] VectorModel point(int body, const ExactVector& r) const {
    return point(body, nearest(r)) + VectorModel{{}, {}, 2 * roundoff * taxicab(nearest(r)) + underflow_pad};
  }
  [[nodiscard]] VectorModel along(int body, const ExactVector& v) const {
    return bounds.direction(body, direction_of(v));
  }
  [[nodiscard]] VectorModel direction(int body, Vec3 from, Vec3 to) const {
    return bounds.direction(body, unit(to - from));
  }
  [[nodiscard]] VectorModel normal(int body, const Polytope& piece, std::uint32_t face) const {
    return bounds.direction(body, piece.faces[face].normal);
  }
  [[nodiscard]] ScalarModel height(int body, const Polytope& piece, std::uint32_t face,
                                   const VectorModel& x) const {
    const VectorModel n = normal(body, piece, face);
    if (!piece.half_space) return dot(n, x - point(body, piece.vertices[piece.corners_of(face)[0]]));
    const double offset = piece.faces[face].offset;
    return dot(n, x - point(body, Vec3{})) -
           ScalarModel{offset, 0, 8 * roundoff * std::abs(offset) + underflow_pad};
  }

  const MotionBounds& bounds;
};

/// Points and lengths have the factor `length_factor`, the product of both orientations' denominators.
struct ExactGeometry {
  using Vector = VectorOf<SpinPolynomial>;

  [[nodiscard]] static std::array<SpinPolynomial, 3> coordinates(const Vector& v) { return {v.x, v.y, v.z}; }
  [[nodiscard]] Vector point(int body, Vec3 r) const { return point(body, exact(r)); }
  [[nodiscard]] Vector point(int body, const ExactVector& r) const {
    const ExactVector arm = r - exact(motion.rotation[body].centre);
    return centre(body) + turned(body, motion.rotation[1 - body].denominator * arm, log_size(length_factor));
  }
  [[nodiscard]] Vector direction(int body, Vec3 from, Vec3 to) const {
    return along(body, exact(to) - exact(from));
  }
  [[nodiscard]] Vector normal(int body, const Polytope& piece, std::uint32_t face) const {
    return along(body, piece.plane_of(face).normal);
  }
  [[nodiscard]] SpinPolynomial height(int body, const Polytope& piece, std::uint32_t face,
                                      const Vector& x) const {
    const ExactPlane plane = piece.plane_of(face);
    const Rotation& rotation = motion.rotation[body];
    const Dyadic beyond_centre = plane.offset - dot(plane.normal, exact(rotation.centre));
    SpinPolynomial result = dot(along(body, plane.normal), x - centre(body)) -
                            SpinPolynomial(beyond_centre * rotation.denominator * length_factor);
    result.set_log_factor(log_length(body, plane.normal) + log_size(length_factor));
    return result;
  }
  [[nodiscard]] SpinPolynomial length(const Dyadic& x) const {
    SpinPolynomial scaled(x * length_factor);
    scaled.set_log_factor(log_size(length_factor));
    return scaled;
  }

  [[nodiscard]] double log_length(int body, const ExactVector& v) const {
    return log_size(dot(v, v)) / 2 + log_size(motion.rotation[body].denominator);
  }
  [[nodiscard]] Vector along(int body, const ExactVector& v) const {
    return turned(body, v, log_length(body, v));
  }

  [[nodiscard]] Vector turned(int body, const ExactVector& v, double log_factor) const {
    const Rotation& rotation = motion.rotation[body];
    const ExactVector first = rotation.oriented(v);
    const ExactVector once = cross(rotation.spin, first);
    return from_coefficients(
        {first, once, cross(rotation.spin, once)}, log_factor,
        [&](const std::array<Dyadic, 3>& c) { return SpinPolynomial::turning(motion, body, c); });
  }

  [[nodiscard]] Vector centre(int body) const {
    const Dyadic k = body == 0 ? Dyadic() : length_factor;
    return from_coefficients({k * motion.offset[0], k * motion.offset[1], k * motion.offset[2]},
                             log_size(length_factor), SpinPolynomial::quadratic);
  }

  template <class Make>
  static Vector from_coefficients(const std::array<ExactVector, 3>& c, double log_factor, Make make) {
    Vector v{make({c[0].x, c[1].x, c[2].x}), make({c[0].y, c[1].y, c[2].y}), make({c[0].z, c[1].z, c[2].z})};
    for (SpinPolynomial* coordinate : {&v.x, &v.y, &v.z}) coordinate->set_log_factor(log_factor);
    return v;
  }

  const RelativeMotion& motion;
  Dyadic length_factor = motion.rotation[0].denominator * motion.rotation[1].denominator;
};

// The edge from r along e crosses the edge from p along f at r + e ((p - r) × f) · n / n · n, with n = e × f.
template <class Geometry>
auto height_above(const Geometry& geometry, const FixedPlane& plane, const Location& location) {
  const int own = plane.body;
  const auto normal = geometry.along(own, plane.normal);
  if (location.kind == Location::Kind::direction)
    return dot(normal, geometry.along(1 - own, location.vector));
  const auto origin = geometry.point(own, plane.through);
  if (location.kind == Location::Kind::point)
    return dot(normal, geometry.point(1 - own, location.vector) - origin);
  const auto r = geometry.point(own, location.edges[own][0]);
  const auto p = geometry.point(1 - own, location.edges[1 - own][0]);
  const auto e = geometry.direction(own, location.edges[own][0], location.edges[own][1]);
  const auto f = geometry.direction(1 - own, location.edges[1 - own][0], location.edges[1 - own][1]);
  const auto n = cross(e, f);
  return dot(normal, r - origin) * dot(n, n) + dot(normal, e) * dot(cross(p - r, f), n);
}

bool is_gap_of_face(const Measure& measure) {
  return measure.kind == Measure::Kind::gap && measure.axis.kind == Axis::Kind::face_vertex;
}

}  // namespace

Interval estimate(const Measure& measure, const Pieces& pieces, const MotionBounds& motion_bounds,
                  const ScalarModel& clearance) {
  const RoundedGeometry geometry{motion_bounds};
  const ScalarModel value = Formulas(geometry, measure.axis, pieces)
                                .value(measure, clearance, clearance.value != 0 || clearance.error != 0);
  return range_of(is_gap_of_face(measure) ? value - clearance : value);
}

VectorModel direction_model(const Axis& axis, const Pieces& pieces, const MotionBounds& motion_bounds) {
  const RoundedGeometry geometry{motion_bounds};
  const VectorModel n = Formulas(geometry, axis, pieces).direction();
  return axis.owner == 0 ? n : -n;
}

Vec3 across_line(const Pieces& pieces, const MotionBounds& motion_bounds) {
  const int body = pieces[0]->dimension > 0 ? 0 : 1;
  const Vec3 line = unit(pieces[body]->vertices.back() - pieces[body]->vertices.front());
  return motion_bounds.to_world(body,
                                unit(cross(line, std::abs(line.y) < 0.5 ? Vec3{0, 1, 0} : Vec3{1, 0, 0})));
}

ScaledFunction exact_function(const Measure& measure, const Pieces& pieces, const RelativeMotion& motion,
                              const Dyadic& clearance, BudgetMeter& budget) {
  const ExactGeometry geometry{motion};
  const SpinPolynomial value = Formulas(geometry, measure.axis, pieces)
                                   .value(measure, geometry.length(clearance), !clearance.is_zero());
  budget.spend(200 + 100 * value.size());
  if (!is_gap_of_face(measure) || clearance.is_zero()) return value.to_function();
  const int owner = measure.axis.owner;
  const ExactVector normal = pieces[owner]->plane_of(measure.axis.own).normal;
  return value.to_function(
      {-clearance * geometry.length_factor * motion.rotation[owner].denominator, dot(normal, normal)});
}

Interval estimate_height(const FixedPlane& plane, const Location& location,
                         const MotionBounds& motion_bounds) {
  return range_of(height_above(RoundedGeometry{motion_bounds}, plane, location));
}

ScaledFunction exact_height(const FixedPlane& plane, const Location& location, const RelativeMotion& motion,
                            BudgetMeter& budget) {
  const SpinPolynomial value = height_above(ExactGeometry{motion}, plane, location);
  budget.spend(200 + 100 * value.size());
  return value.to_function();
}

Enclosure<Dyadic> precise_gap(const Axis& axis, const Pieces& pieces, const RelativeMotion& motion,
                              const Dyadic& u, BudgetMeter& budget) {
  const ExactGeometry geometry{motion};
  const Formulas formulas(geometry, axis, pieces);
  const SpinPolynomial squared_length = formulas.norm();
  const int wanted = Precision::bits();
  // An axis that nearly vanishes loses bits to cancellation.
  for (int bits = wanted;; bits = budget.deeper(bits)) {
    const Precision precision(bits, budget);
    const Enclosure<Dyadic> square = squared_length.value_at(u);
    if (square.sign() <= 0 || square.lo < square.width().scaled(wanted - 32)) continue;
    return formulas.height().value_at(u) /
           (square.square_root() * Enclosure<Dyadic>(geometry.length_factor, geometry.length_factor));
  }
}

}  // namespace osculate::detail::rigid3d
