// Each formula is written once, in interval arithmetic, for intervals whose ends are doubles or dyadic
// numbers.

#include "ccd/rigid2d/depth/critical_point.hpp"

#include "numeric/enclosure.hpp"

#include <unordered_map>

namespace osculate::detail {
namespace {

template <class End>
struct Vector {
  using Number = Enclosure<End>;

  Number x;
  Number y;

  friend Vector operator+(const Vector& a, const Vector& b) { return {a.x + b.x, a.y + b.y}; }
  friend Vector operator-(const Vector& a, const Vector& b) { return {a.x - b.x, a.y - b.y}; }
  friend Vector operator*(const Number& k, const Vector& a) { return {k * a.x, k * a.y}; }
  friend Vector operator/(const Vector& a, const Number& k) { return {a.x / k, a.y / k}; }

  [[nodiscard]] Number dot(const Vector& other) const { return x * other.x + y * other.y; }
  [[nodiscard]] Number cross(const Vector& other) const { return x * other.y - y * other.x; }
  [[nodiscard]] Number norm() const { return (x.squared() + y.squared()).square_root(); }
  [[nodiscard]] Vector left() const { return {-y, x}; }
  [[nodiscard]] Vector turned(const Vector& turn) const { return turn.x * *this + turn.y * left(); }
  [[nodiscard]] bool is_bounded() const { return x.is_bounded() && y.is_bounded(); }
  [[nodiscard]] static Vector anywhere() { return {Number::whole(), Number::whole()}; }
};

/// A line is the points p with `vector` · p = `size`, where `vector` is a unit normal. A circle has the
/// centre `vector` and the radius `size`.
template <class End>
struct LineOrCircle {
  bool circle = false;
  Vector<End> vector;
  Enclosure<End> size;
};

template <class End>
Vector<End> foot_of(const LineOrCircle<End>& curve) {
  if (!curve.circle) return curve.size * curve.vector;
  const Enclosure<End> apart = curve.vector.norm();
  if (apart.sign() == 0) return Vector<End>::anywhere();
  return (apart - curve.size) * (curve.vector / apart);
}

/// Where a circle meets the line that lies `height` from its centre along a unit normal.
template <class End>
std::optional<Vector<End>> chord_end(const LineOrCircle<End>& circle, const Vector<End>& normal,
                                     const Enclosure<End>& height, int branch) {
  const Enclosure<End> square = (circle.size - height) * (circle.size + height);
  if (square.sign() < 0) return std::nullopt;
  const Enclosure<End> half = square.square_root();
  return circle.vector + height * normal + (branch > 0 ? half : -half) * normal.left();
}

template <class End>
std::optional<Vector<End>> intersection_of(const LineOrCircle<End>& a, const LineOrCircle<End>& b,
                                           int branch) {
  if (!b.circle) {
    const Enclosure<End> sine = a.vector.cross(b.vector);
    if (sine.sign() == 0) return Vector<End>::anywhere();
    return (b.size * a.vector - a.size * b.vector).left() / sine;
  }
  if (!a.circle) return chord_end(b, a.vector, a.size - a.vector.dot(b.vector), branch);
  const Vector<End> between = b.vector - a.vector;
  const Enclosure<End> apart = between.norm();
  if (apart.sign() == 0) return Vector<End>::anywhere();
  const Enclosure<End> twice_height = apart + (a.size - b.size) * (a.size + b.size) / apart;
  return chord_end(a, between / apart, twice_height.times_power_of_two(-1), branch);
}

LineOrCircle<double> rough_curve(const Border& border, const MotionBounds& motion_bounds) {
  const auto within = [](double value, double error) {
    return Enclosure<double>(below(value - error), above(value + error));
  };
  const auto vector_within = [&](Vec2 v, double error) {
    return Vector<double>{within(v.x, error), within(v.y, error)};
  };
  if (border.is_circle()) {
    return {true, vector_within(border.from, motion_bounds.slack()),
            within(border.radius, 4 * roundoff * border.radius)};
  }
  return {false, vector_within(border.normal, motion_bounds.angle_error()),
          within(dot(border.normal, border.from) + border.radius, 3 * motion_bounds.slack())};
}

/// Whether a point on the line of an edge may be between the edge's ends.
bool may_be_on(const Border& border, RoughMove move, const MotionBounds& motion_bounds) {
  if (border.is_circle() || border.endless) return true;
  const Vec2 tangent = perpendicular(border.normal);
  const double error = move.error + 8 * motion_bounds.slack();
  return dot(tangent, move.middle - border.from) >= -error && dot(tangent, move.middle - border.to) <= error;
}

/// Whether an edge is proved to lie wholly on one side of another edge's line.
bool is_beside(const Border& edge, const Border& line, const MotionBounds& motion_bounds) {
  if (edge.is_circle() || line.is_circle() || edge.endless) return false;
  const auto height = [&line](Vec2 point) { return dot(line.normal, point - line.ends().from); };
  const auto [lo, hi] = std::minmax({height(edge.ends().from), height(edge.ends().to)});
  return lo > 8 * motion_bounds.slack() || hi < -8 * motion_bounds.slack();
}

using PreciseNumber = Enclosure<Dyadic>;
using PreciseVector = Vector<Dyadic>;

PreciseVector precise(const Complex& z) { return {{z.re, z.re}, {z.im, z.im}}; }
Complex centre_of(const PreciseVector& v) {
  return {(v.x.lo + v.x.hi).scaled(-1), (v.y.lo + v.y.hi).scaled(-1)};
}

PreciseVector precise_turn(const Dyadic& angle, int bits) {
  const Complex turn = exp_i(angle, bits);
  const Dyadic error = angle.is_zero() ? Dyadic() : power_of_two(-bits);
  return {{turn.re - error, turn.re + error}, {turn.im - error, turn.im + error}};
}

struct PreciseBorder {
  LineOrCircle<Dyadic> curve;
  PreciseVector from;  ///< The start of an edge, as in `Border`.
  PreciseVector edge;  ///< The vector from `from` to the edge's end.
};

/// The foot of an unrounded edge need not be a dyadic point, so this gives a dyadic point that is as near to
/// it as the precision allows. If the edge is exact the point is exactly on it, so that it stays free in a
/// slot of zero width.
Complex foot_on_edge(const PreciseBorder& border, int bits) {
  const Complex from = centre_of(border.from);
  const Complex edge = centre_of(border.edge);
  return from - quotient(dot(from, edge), dot(edge, edge), bits) * edge;
}

Complex normal_at(const LineOrCircle<Dyadic>& curve, const PreciseVector& point) {
  return centre_of(curve.circle ? (point - curve.vector) / curve.size : curve.vector);
}

Dyadic furthest_from(const Complex& middle, const PreciseVector& box) {
  return (std::max(box.x.hi - middle.re, middle.re - box.x.lo) +
          std::max(box.y.hi - middle.im, middle.im - box.y.lo))
      .ceiling();
}

PreciseMove foot_move(const PreciseBorder& border, bool sharp, int bits) {
  const LineOrCircle<Dyadic>& curve = border.curve;
  PreciseVector point = foot_of(curve);
  // All points of a circle around the origin are equally near, so any of them will do.
  if (!point.is_bounded()) point = curve.vector + PreciseVector{curve.size, 0};
  const PreciseNumber distance = (curve.circle ? curve.size - curve.vector.norm() : curve.size).absolute();
  Complex middle = centre_of(point);
  if (sharp && !furthest_from(middle, point).is_zero()) middle = foot_on_edge(border, bits);
  const Complex normal = normal_at(curve, point);
  return {middle, furthest_from(middle, point), distance.lo, distance.hi, normal, normal};
}

/// Two lines meet at the same point whatever the lengths of their normals. So unrounded edges need no square
/// root, and an intersection that is a dyadic point comes out exact.
std::optional<PreciseMove> intersection_move(const PreciseBorder& a, const PreciseBorder& b, bool sharp,
                                             int branch) {
  const auto line_of = [](const PreciseBorder& border) {
    return LineOrCircle<Dyadic>{false, border.edge.left(), border.edge.cross(border.from)};
  };
  const std::optional<PreciseVector> point =
      sharp ? intersection_of(line_of(a), line_of(b), branch) : intersection_of(a.curve, b.curve, branch);
  if (!point || !point->is_bounded()) return std::nullopt;
  const PreciseNumber distance = point->norm();
  const Complex middle = centre_of(*point);
  const Complex opening = normal_at(a.curve, *point) + normal_at(b.curve, *point);
  return PreciseMove{middle,      furthest_from(middle, *point),       distance.lo,
                     distance.hi, middle.is_zero() ? opening : middle, opening};
}

}  // namespace

std::optional<RoughMove> rough_move(CriticalPoint point, const MotionBounds& motion_bounds) {
  const Border& first = *point.first;
  const Border* second = point.second;
  if (second != nullptr &&
      (is_beside(first, *second, motion_bounds) || is_beside(*second, first, motion_bounds)))
    return std::nullopt;
  const LineOrCircle<double> curve = rough_curve(first, motion_bounds);
  const std::optional<Vector<double>> box =
      second == nullptr ? foot_of(curve)
                        : intersection_of(curve, rough_curve(*second, motion_bounds), point.branch);
  if (!box) return std::nullopt;
  if (!box->is_bounded()) return RoughMove{{}, infinity};
  const Interval x = box->x.in_doubles();
  const Interval y = box->y.in_doubles();
  const RoughMove move{{middle(x), middle(y)}, above(radius(x) + radius(y))};
  if (!may_be_on(first, move, motion_bounds) ||
      (second != nullptr && !may_be_on(*second, move, motion_bounds)))
    return std::nullopt;
  return move;
}

/// The pose of body 1 in the frame of body 0, and the borders that have been computed for that pose.
struct PreciseBorders::Cache {
  PreciseVector turn;
  PreciseVector origin;
  std::unordered_map<std::uint64_t, PreciseBorder> borders;

  const PreciseBorder& get(const BodyPair& bodies, const Border& border) {
    const FeaturePair feature_pair = border.feature_pair;
    const auto [kept, is_new] = borders.try_emplace(key_of(feature_pair));
    PreciseBorder& result = kept->second;
    if (!is_new) return result;
    const Face& face = bodies.face(feature_pair);
    const Vec2 of_a = feature_pair.owner == 0 ? face.from : bodies.vertex(feature_pair);
    const Vec2 of_b = feature_pair.owner == 0 ? bodies.vertex(feature_pair) : face.from;
    const Dyadic radius = Dyadic(bodies.piece(border.pair, 0).radius) + bodies.piece(border.pair, 1).radius +
                          bodies.separation();
    result.from = precise(exact(of_a)) - origin - precise(exact(of_b)).turned(turn);
    result.curve = {true, result.from, {radius, radius}};
    if (border.is_circle()) return result;
    const PreciseVector own = precise(exact(face.to) - exact(face.from));
    result.edge = feature_pair.owner == 0 ? own : own.left().left().turned(turn);
    const PreciseVector normal = PreciseVector{result.edge.y, -result.edge.x} / own.norm();
    result.curve = {false, normal, normal.dot(result.from) + result.curve.size};
    return result;
  }
};

PreciseBorders::PreciseBorders(const BodyPair& bodies, const Dyadic& u, int bits)
    : bodies_(bodies), bits_(bits), cache_(std::make_unique<Cache>()) {
  const Precision precision(bits, bodies.budget());
  const RelativeMotion& motion = bodies.motion();
  const Dyadic angle = motion.phase[0] + motion.rate[0] * u;
  const Complex offset = motion.offset[0] + u * (motion.offset[1] + u * motion.offset[2]);
  cache_->turn = precise_turn(motion.phase[1] + motion.rate[1] * u - angle, bits);
  cache_->origin = precise(motion.exact_centre[0]) + precise(offset).turned(precise_turn(-angle, bits)) -
                   precise(motion.exact_centre[1]).turned(cache_->turn);
}

PreciseBorders::~PreciseBorders() = default;

std::optional<PreciseMove> PreciseBorders::move_to(CriticalPoint point, double size) {
  const Precision precision(bits_, bodies_.budget());
  const PreciseBorder& first = cache_->get(bodies_, *point.first);
  if (point.second == nullptr) return foot_move(first, point.first->radius == 0, bits_);
  const bool sharp = point.first->radius == 0 && point.second->radius == 0;
  std::optional<PreciseMove> move =
      intersection_move(first, cache_->get(bodies_, *point.second), sharp, point.branch);
  if (move && move->error > Dyadic(size).scaled(-bits_ / 3)) return std::nullopt;
  return move;
}

}  // namespace osculate::detail
