// Exact contact stalls the filter, and it is common in engines. But if no angle is involved, a vertex's
// height above a face is a quadratic in time with exact coefficients, and a few exact signs decide the query.

#include "ccd/rigid2d/query/sliding.hpp"

#include "ccd/rigid2d/advance/adapter.hpp"
#include "ccd/rigid2d/classify/report.hpp"
#include "ccd/rigid2d/motion/constant_spin.hpp"
#include "ccd/rigid2d/motion/kinematics.hpp"
#include "ccd/rigid2d/shape/predicates.hpp"
#include "numeric/rounding.hpp"

namespace osculate::detail {
namespace {

struct SlidingBody {
  const Body& body;
  const ShapeData& shape = ShapeData::of(body.shape);
  const Hull& hull = shape.hull();
  ConstantSpin motion = ConstantSpin::of(body.motion);

  [[nodiscard]] Vec2 corner(int i) const { return {hull.corners[i].x, hull.corners[i].y}; }
  [[nodiscard]] int next(int i) const { return i + 1 == hull.count ? 0 : i + 1; }
  [[nodiscard]] bool is_point() const { return hull.count == 1 && !hull.half_plane; }
  /// Whether no rotation moves its corners.
  [[nodiscard]] bool is_upright() const {
    return (motion.angle() == 0 && motion.rate() == 0) || (is_point() && corner(0) == motion.centre());
  }
  /// The end of the face that starts at a corner.
  [[nodiscard]] Vec2 end_of(int face) const {
    return hull.half_plane ? shape.parts()[0].vertices[shape.outlines()[0].corners[1]] : corner(next(face));
  }
  [[nodiscard]] Feature vertex(int i) const {
    return {0, Feature::Kind::vertex, shape.outlines()[0].corners[i]};
  }
  [[nodiscard]] Feature edge(int face, Vec2 point) const {
    return {0, Feature::Kind::edge, edge_near(shape.parts()[0], shape.outlines()[0].side(face), point)};
  }
};

bool turn_as_one(ConstantSpin a, ConstantSpin b) {
  return a.position() == b.position() && a.velocity() == b.velocity() &&
         a.acceleration() == b.acceleration() && a.angle() == b.angle() && a.rate() == b.rate();
}

/// One body, the rider, on a face of the other, the ground. Everything is in the ground's frame.
class FaceContact {
 public:
  /// Chooses the face that separates best at the window's start. Any face would be sound.
  FaceContact(const SlidingBody& ground, const SlidingBody& rider, double start)
      : ground_(ground), rider_(rider) {
    if (ground.is_point() || rider.hull.half_plane) return;
    shift_ = pose_at(rider.body.motion, start).position - pose_at(ground.body.motion, start).position +
             (ground.motion.centre() - rider.motion.centre());
    for (int f = 0; f < ground.hull.count; ++f) {
      double least = infinity;
      for (int v = 0; v < rider.hull.count; ++v) least = std::min(least, dot(normal(f), rider.corner(v)));
      least += dot(normal(f), shift_ - ground.corner(f));
      if (least > gap_) std::tie(gap_, face_) = std::pair(least, f);
    }
  }

  [[nodiscard]] double gap() const { return gap_; }

  [[nodiscard]] std::optional<Impact> answer(const Settings& settings, bool ground_is_a) {
    const Vec2 from = ground_.corner(face_);
    const Vec2 to = ground_.end_of(face_);
    edge_ = exact(to) - exact(from);
    find_lowest({from, to});
    const ConstantSpin g = ground_.motion;
    const ConstantSpin r = rider_.motion;
    const Dyadic acceleration = height_difference(r.acceleration(), g.acceleration());
    const Dyadic speed = height_difference(r.velocity(), g.velocity());
    const Dyadic height = height_difference(r.position(), g.position()) +
                          height_difference(g.centre(), r.centre()) +
                          height_difference(rider_.corner(lowest_), from);
    const Dyadic clearance = Dyadic(ground_.hull.radius) + rider_.hull.radius + settings.separation;
    const auto slope_at = [&](double t) { return (speed + acceleration * t).sign(); };
    const auto gap_at = [&](double t) {
      const Dyadic value = height + (speed + acceleration.scaled(-1) * t) * t;
      if (clearance.is_zero()) return value.sign();
      return value.sign() <= 0 ? -1 : (value * value - clearance * clearance * dot(edge_, edge_)).sign();
    };

    const Interval window = settings.window;
    const bool level = speed.is_zero() && acceleration.is_zero();
    const int first = gap_at(window.lo);
    // Thin pieces that touch may be passing through each other.
    const bool both_thin = ground_.hull.count == 2 && rider_.hull.count <= 2 && clearance.is_zero();
    if (first < 0 || both_thin) return std::nullopt;
    if (settings.first == First::contact && first == 0)
      return level ? resting(settings, ground_is_a) : std::nullopt;
    // It is a miss if the height never falls, or if it is concave and ends above the face.
    const bool stays_out = (acceleration.sign() >= 0 && slope_at(window.lo) >= 0) ||
                           (acceleration.sign() <= 0 && gap_at(window.hi) > 0);
    if (!stays_out) return std::nullopt;
    Impact miss;
    miss.status = Status::miss;
    miss.t_safe = window.hi;
    return miss;
  }

 private:
  [[nodiscard]] Vec2 normal(int f) const {
    return {ground_.hull.corners[f].normal_x, ground_.hull.corners[f].normal_y};
  }

  /// How much higher `x` is than `y` along the face's normal, times the face's length.
  [[nodiscard]] Dyadic height_difference(Vec2 x, Vec2 y) const {
    Dyadic sum;
    if (x.x != y.x && !edge_.im.is_zero()) sum = edge_.im * (Dyadic(x.x) - y.x);
    if (x.y != y.y && !edge_.re.is_zero()) sum = sum - edge_.re * (Dyadic(x.y) - y.y);
    return sum;
  }

  /// Finds the rider's lowest corner exactly. If a face of the rider is level, `lowest_` is the corner at
  /// which it starts.
  void find_lowest(Arrow edge) {
    for (int v = 1; v < rider_.hull.count; ++v) {
      const int lower = cross_sign(edge, {rider_.corner(lowest_), rider_.corner(v)});
      if (lower > 0) std::tie(lowest_, flat_) = std::pair(v, false);
      if (lower != 0) continue;
      flat_ = true;
      if (dot_sign(edge, {rider_.corner(lowest_), rider_.corner(v)}) > 0) lowest_ = v;
    }
  }

  /// The hit for bodies at rest on each other. It is found only if each end of what they share is clearly a
  /// vertex of one body inside an edge of the other.
  [[nodiscard]] std::optional<Impact> resting(const Settings& settings, bool ground_is_a) const {
    const double t = settings.window.lo;
    const Vec2 along = perpendicular(normal(face_));
    const double error = 8 * (pose_error(ground_.body, t) + pose_error(rider_.body, t));
    const std::array<int, 2> own{face_, ground_.next(face_)};
    const std::array<int, 2> other{flat_ ? rider_.next(lowest_) : lowest_, lowest_};
    const auto place = [&](int side) { return dot(along, rider_.corner(other[side]) + shift_); };
    const Interval edge = ground_.hull.half_plane ? Interval{-infinity, infinity}
                                                  : Interval{dot(along, ground_.corner(own[0])),
                                                             dot(along, ground_.corner(own[1]))};
    if (!(place(1) > edge.lo + error && place(0) < edge.hi - error)) return std::nullopt;

    const Pose pose = pose_at(ground_.body.motion, t);
    const Vec2 outward = pose.angle == 0 ? normal(face_) : point_at({.angle = pose.angle}, normal(face_), 0);
    std::vector<Contact> contacts;
    contacts.reserve(2);
    for (int side = 0; side < (flat_ ? 2 : 1); ++side) {
      const double inside = side == 0 ? place(0) - edge.lo : edge.hi - place(1);
      if (std::abs(inside) <= error) return std::nullopt;
      const Vec2 tip = inside > 0 ? rider_.corner(other[side]) + shift_ : ground_.corner(own[side]);
      const double out = inside > 0 ? -rider_.hull.radius - settings.separation / 2
                                    : ground_.hull.radius + settings.separation / 2;
      const Vec2 point = (pose.angle == 0 ? pose.position + (tip - ground_.motion.centre())
                                          : point_at(ground_.body.motion, tip, t)) +
                         out * outward;
      const Feature below = inside > 0 ? ground_.edge(face_, tip) : ground_.vertex(own[side]);
      const Feature above = inside > 0 ? rider_.vertex(other[side]) : rider_.edge(lowest_, tip - shift_);
      contacts.push_back(ground_is_a ? Contact{point, outward, below, above}
                                     : Contact{point, -outward, above, below});
    }
    return resting_on(std::move(contacts), t);
  }

  static Impact resting_on(std::vector<Contact> contacts, double t) {
    Impact hit;
    hit.status = Status::hit;
    hit.t = {t, t};
    hit.t_safe = t;
    hit.point = 0.5 * (contacts.front().point + contacts.back().point);
    hit.normal = contacts.front().normal;
    hit.features = contacts.size() > 1 ? Features::edge_edge : Features::vertex_edge;
    hit.before = hit.after = State::touching;
    hit.contacts = sorted_contacts(std::move(contacts));
    return hit;
  }

  const SlidingBody& ground_;
  const SlidingBody& rider_;
  Vec2 shift_;  ///< Of the rider's frame, at the window's start.
  double gap_ = -infinity;
  int face_ = 0;
  Complex edge_;
  int lowest_ = 0;
  bool flat_ = false;
};

}  // namespace

std::optional<Impact> answer_sliding(const Body& a, const Body& b, const Settings& settings) {
  const SlidingBody first{a};
  const SlidingBody second{b};
  if (first.hull.count == 0 || second.hull.count == 0 || slop_of(settings) != 0 ||
      !((first.is_upright() && second.is_upright()) || turn_as_one(first.motion, second.motion))) {
    return std::nullopt;
  }
  try {
    check_query(a, b, settings);
  } catch (const Error&) {
    return std::nullopt;
  }
  FaceContact on_a(first, second, settings.window.lo);
  FaceContact on_b(second, first, settings.window.lo);
  if (std::max(on_a.gap(), on_b.gap()) == -infinity) return std::nullopt;
  std::optional<Impact> impact =
      on_a.gap() >= on_b.gap() ? on_a.answer(settings, true) : on_b.answer(settings, false);
  if (impact) impact->stage = Stage::precise;
  return impact;
}

}  // namespace osculate::detail
