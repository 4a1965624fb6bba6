// The exact stages in space, held against an oracle in MPFR, against the plane, and against themselves in a
// turned world.

#include "ccd/rigid3d/motion/kinematics.hpp"
#include "ccd/rigid3d/motion/motion_bounds.hpp"
#include "generators.hpp"
#include "space_oracle.hpp"

#include <osculate/events.hpp>

#include <iomanip>
#include <sstream>

namespace osculate::test::exact_in_space {
namespace {

namespace sp = osculate::space;
using oracle::Real;

bool one_in(int n) { return draw_int(1, n) == 1; }

/// On the lattice, features are parallel and meet exactly all the time. Off it, they are in general position.
struct Numbers {
  [[nodiscard]] double draw(int most) const { return on_lattice ? draw_int(-most, most) : draw_real(most); }
  [[nodiscard]] Vec3 vector(int most) const { return {draw(most), draw(most), draw(most)}; }
  /// On the lattice, most of these lie along an axis.
  [[nodiscard]] Vec3 rate(int most) const {
    if (!on_lattice || one_in(3)) return vector(most);
    return draw(most) * std::array{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}[draw_int(0, 2)];
  }

  bool on_lattice;
};

sp::Body draw_body(Numbers numbers, bool may_be_half_space) {
  sp::Part part{.radius = one_in(4) ? std::abs(numbers.draw(2)) / 2 : 0};
  if (may_be_half_space && one_in(8)) {
    part.half_space = {numbers.rate(2), numbers.draw(1)};
    if (part.half_space->normal == Vec3{}) part.half_space->normal.z = 1;
  } else {
    for (int i = draw_int(1, 5); i > 0; --i) part.vertices.push_back(numbers.vector(1));
  }
  sp::Motion motion{.velocity = numbers.rate(2)};
  if (one_in(3)) motion.acceleration = numbers.rate(2);
  if (one_in(numbers.on_lattice ? 3 : 1)) motion.angular_velocity = numbers.rate(2);
  if (one_in(numbers.on_lattice ? 4 : 1))
    motion.orientation = {1, numbers.draw(1), numbers.draw(1), numbers.draw(1)};
  if (one_in(4)) motion.centre = numbers.vector(1);
  return {sp::Shape({part}), motion};
}

/// The query as a line for `osculate events`.
std::string as_json(const sp::Query& query) {
  std::ostringstream out;
  out << std::setprecision(17);
  const auto vector = [&out](const char* key, Vec3 v) {
    out << key << '[' << v.x << ',' << v.y << ',' << v.z << ']';
  };
  for (const sp::Body* body : {&query.a, &query.b}) {
    const sp::Part& part = body->shape.parts()[0];
    const sp::Motion& m = body->motion;
    out << (body == &query.a ? R"({"a":{"radius":)" : R"(,"b":{"radius":)") << part.radius;
    if (part.half_space) vector(R"(,"half_space":{"normal":)", part.half_space->normal);
    if (part.half_space) out << R"(,"offset":)" << part.half_space->offset << '}';
    for (const Vec3& v : part.vertices) vector(&v == part.vertices.data() ? R"(,"vertices":[)" : ",", v);
    out << (part.half_space ? "" : "]");
    vector(R"(,"position":)", m.position);
    vector(R"(,"velocity":)", m.velocity);
    vector(R"(,"acceleration":)", m.acceleration);
    vector(R"(,"angular_velocity":)", m.angular_velocity);
    vector(R"(,"centre":)", m.centre);
    out << R"(,"orientation":[)" << m.orientation.w << ',' << m.orientation.x << ',' << m.orientation.y << ','
        << m.orientation.z << "]}";
  }
  out << R"(,"window":[)" << query.settings.window.lo << ',' << query.settings.window.hi << "]}\n";
  return out.str();
}

/// The bodies are near each other at t = 0, where a lattice query often has a vertex of one on a feature of
/// the other.
sp::Query draw_query_in_space() {
  const Numbers numbers{!one_in(3)};
  sp::Query query{draw_body(numbers, true), draw_body(numbers, false), {.window = {-1, 1}}};
  query.b.motion.position = numbers.vector(1);
  const sp::Part& a = query.a.shape.parts()[0];
  if (numbers.on_lattice && !a.half_space && one_in(2)) {
    const Vec3 meeting = point_at(query.a.motion, 0.5 * (a.vertices.front() + a.vertices.back()), 0);
    query.b.motion.position =
        query.b.motion.position + meeting - point_at(query.b.motion, query.b.shape.parts()[0].vertices[0], 0);
    for (double* x : {&query.b.motion.position.x, &query.b.motion.position.y, &query.b.motion.position.z})
      *x = std::round(2 * *x) / 2;
  }
  RC_LOG() << as_json(query);
  return query;
}

constexpr int oracle_bits = 640;

/// The oracle's rounding is near 2^-640, but its square root can show where a direction nearly vanishes.
State state_at(const sp::Query& query, const Real& t) {
  const Real gap = oracle::gap(query, t);
  return abs(gap) < 0x1p-300 ? State::touching : gap > 0 ? State::apart : State::penetrating;
}

bool has_interior(const sp::Query& query) {
  return query.a.shape.parts()[0].radius + query.b.shape.parts()[0].radius > 0;
}

/// Checks the states beside an event, and its order. It returns the state that lasts after it.
State check_event(const sp::Query& query, const sp::Event& event) {
  constexpr double h = 0x1p-26;
  const State before = state_at(query, Real(event.t.lo) - h);
  const State after = state_at(query, Real(event.t.hi) + h);
  RC_ASSERT(event.before == before);
  // Pieces that pass through each other are said to penetrate, although they are apart again at once.
  const bool passes = before == State::apart && after == State::apart && event.after == State::penetrating &&
                      !has_interior(query);
  RC_ASSERT(event.after == after || passes);
  RC_ASSERT(abs(oracle::gap(query, event.t.lo)) < 1e-13);
  if (after != State::touching) {
    const Real ratio =
        oracle::gap(query, Real(event.t.hi) + 2 * h) / oracle::gap(query, Real(event.t.hi) + h);
    RC_ASSERT(std::lround(log2(ratio).toDouble()) == event.order);
  }
  return after;
}

/// Each contact must be on both bodies, which a point that stands there can tell.
void check_contacts(const sp::Query& query, const sp::Event& event) {
  RC_ASSERT(!event.contacts.empty());
  for (const sp::Contact& contact : event.contacts) {
    const sp::Body probe{sp::Shape::point(contact.point)};
    for (const sp::Body* body : {&query.a, &query.b})
      RC_ASSERT(abs(oracle::gap({*body, probe}, event.t.lo)) < 1e-6);
    RC_ASSERT(std::abs(dot(contact.normal, contact.normal) - 1) < 1e-12);
  }
  // The normal is a direction in which they come apart as fast as they are moved.
  sp::Query moved = query;
  moved.b.motion.position = moved.b.motion.position + 0.125 * event.normal;
  RC_ASSERT(abs(oracle::gap(moved, event.t.lo) - 0.125) < 1e-6);
}

TEST(InSpace, EventsAreTheOraclesAndNoneIsMissing) {
  oracle::use_bits(oracle_bits);
  EXPECT_TRUE(check_fewer(3, [] {
    sp::Query query = draw_query_in_space();
    query.settings.tolerance = 0;
    const sp::Timeline timeline = find_events(query, Method::spectral);
    RC_ASSERT(timeline.error.value_or("") == "");
    RC_ASSERT(timeline.initial == state_at(query, -1));
    State lasting = timeline.initial;
    double from = -1;
    const auto check_until = [&](double to) {
      for (int i = 0; i < 2 && from < to; ++i)
        RC_ASSERT(state_at(query, from + (to - from) * (0.5 + draw_real(0.499))) == lasting);
    };
    for (const sp::Event& event : timeline.events) {
      check_until(event.t.lo);
      lasting = check_event(query, event);
      check_contacts(query, event);
      from = event.t.hi;
    }
    check_until(1);
  }));
}

TEST(InSpace, EdgesThatAreParallelOnlyAsTheyTouchHaveTheOraclesEvents) {
  oracle::use_bits(oracle_bits);
  EXPECT_TRUE(check_fewer(6, [] {
    const Numbers numbers{true};
    const double radius = one_in(3) ? 0.5 : 0;
    const auto wedge = [radius](double z) {
      return sp::Shape::hull({{-1, 0, 0}, {1, 0, 0}, {0, -1, z}, {0, 1, z}}, radius);
    };
    const sp::Motion motion{.position = {numbers.draw(1) / 2, 0, 2 * radius},
                            .velocity = numbers.rate(1),
                            .acceleration = numbers.rate(2),
                            .angular_velocity = numbers.vector(1)};
    const sp::Query query{{wedge(-1)}, {wedge(1), motion}, {.window = {0, 0}}};
    RC_LOG() << as_json(query);
    const sp::Timeline timeline = find_events(query, Method::spectral);
    RC_ASSERT(timeline.events.size() == 1U);
    check_event(query, timeline.events[0]);
  }));
}

Real distance_between(const std::array<Real, 3>& p, Vec3 q) {
  return sqrt(sqr(p[0] - q.x) + sqr(p[1] - q.y) + sqr(p[2] - q.z));
}

TEST(InSpace, ModelsAndPosesAreWithinTheirErrors) {
  namespace rigid3d = detail::rigid3d;
  oracle::use_bits(256);
  EXPECT_TRUE(rc::check([] {
    const sp::Motion still;
    sp::Body body = draw_body({false}, false);
    if (one_in(2)) body.motion.velocity = body.motion.acceleration = {};
    const double start = std::ldexp(draw_real(1), draw_int(-4, 30));
    const detail::LocalTime time =
        detail::LocalTime::for_window({start, start + std::ldexp(1, draw_int(-8, 14))}, 0);
    const rigid3d::RelativeMotion motion(rigid3d::ConstantSpin::of(still),
                                         rigid3d::ConstantSpin::of(body.motion), time);
    const double u = draw_real(1);
    const double half = one_in(2) ? 0 : std::ldexp(1, -draw_int(1, 40));
    const Interval span{u - half, u + half};
    const Vec3 r = body.shape.parts()[0].vertices[0];
    const rigid3d::VectorModel model = rigid3d::MotionBounds(motion, span).point(1, r);
    std::array<Real, 3> truth =
        oracle::place(body.motion, r, time.origin().nearest() + ldexp(Real(span.hi), time.scale()));
    const Real s = half == 0 ? Real(0) : (Real(span.hi) - detail::middle(span)) / detail::radius(span);
    truth = {truth[0] - s * model.slope.x, truth[1] - s * model.slope.y, truth[2] - s * model.slope.z};
    RC_ASSERT(distance_between(truth, model.value) <= model.error);
    RC_ASSERT(distance_between(oracle::place(body.motion, r, start), point_at(body.motion, r, start)) <=
              rigid3d::pose_error(body, start));
  }));
}

TEST(InSpace, DepthsSlopsAndSafeTimesAreTheOracles) {
  oracle::use_bits(oracle_bits);
  EXPECT_TRUE(check_fewer(3, [] {
    sp::Query query = draw_query_in_space();
    query.settings = {.window = {draw_int(-4, 0) / 4.0, 1}, .first = First::penetration};
    const Real start = oracle::gap(query, query.settings.window.lo);
    const Interval measured = gap_at(query.a, query.b, query.settings.window.lo).value;
    RC_ASSERT(measured.lo <= start + 0x1p-300 && start - 0x1p-300 <= measured.hi &&
              measured.hi - measured.lo < 1e-14);
    const sp::Impact plain = time_of_impact(query, Method::spectral);
    RC_ASSERT((plain.status == Status::overlap) == (start < -0x1p-300));
    if (plain.status == Status::overlap) {
      RC_ASSERT(plain.depth >= -start - 0x1p-300 && plain.depth <= -start * (1 + 1e-15));
      sp::Query moved = query;
      moved.b.motion.position = moved.b.motion.position + plain.depth * plain.normal;
      RC_ASSERT(abs(oracle::gap(moved, query.settings.window.lo)) < 1e-13);
    }
    if (plain.status == Status::hit && plain.before == State::apart &&
        plain.t.lo > query.settings.window.lo) {
      const auto held = [&](const sp::Body& body) {
        const sp::Pose pose = pose_at(body.motion, plain.t_safe);
        return sp::Body{body.shape, sweep(pose, pose, body.motion.centre)};
      };
      RC_ASSERT(oracle::gap({held(query.a), held(query.b)}, 0) > 0);
      RC_ASSERT(plain.t_safe <= plain.t.lo && (plain.order > 1 || plain.t.lo - plain.t_safe < 1e-9));
    }

    // Against a solid, a slop has no special rules.
    query.a.shape =
        sp::Shape::hull({{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}, query.a.shape.parts()[0].radius);
    query.settings.slop = std::ldexp(1, -draw_int(2, 30));
    RC_LOG() << as_json(query) << "slop " << query.settings.slop;
    const Real threshold = min(oracle::gap(query, query.settings.window.lo), Real(0)) - query.settings.slop;
    const sp::Impact sinking = time_of_impact(query, Method::spectral);
    RC_ASSERT(sinking.status == Status::hit || sinking.status == Status::miss);
    const double end = sinking.status == Status::hit ? sinking.t.lo : 1;
    for (const double share : {0.5 + draw_real(0.5), 1.0})
      RC_ASSERT(oracle::gap(
                    query, query.settings.window.lo + Real(share) * (Real(end) - query.settings.window.lo)) >=
                threshold - 0x1p-300);
    if (sinking.status == Status::hit)
      RC_ASSERT(oracle::gap(query, Real(sinking.t.hi) + 0x1p-50) < threshold);
  }));
}

template <class Touch, class Other>
void check_same_instant(const Touch& x, const Other& y) {
  RC_ASSERT(x.t.lo <= y.t.hi && y.t.lo <= x.t.hi);
  RC_ASSERT(x.before == y.before && x.after == y.after && x.order == y.order && x.sign == y.sign);
}

/// The body in a world that is turned by half a turn about (0, 1, 1), which is exact in doubles. Its vertices
/// are renumbered too.
sp::Body in_turned_world(const sp::Body& body) {
  const auto turned = [](Vec3 v) { return Vec3{-v.x, v.z, v.y}; };
  sp::Part part = body.shape.parts()[0];
  std::ranges::transform(part.vertices, part.vertices.begin(), turned);
  std::ranges::reverse(part.vertices);
  if (part.half_space) part.half_space->normal = turned(part.half_space->normal);
  const sp::Motion& m = body.motion;
  const Vec3 q = turned({m.orientation.x, m.orientation.y, m.orientation.z});
  return {sp::Shape({part}),
          {turned(m.position),
           turned(m.velocity),
           turned(m.acceleration),
           {m.orientation.w, q.x, q.y, q.z},
           turned(m.angular_velocity),
           turned(m.centre)}};
}

TEST(InSpace, TurningTheWorldRenumberingAndSwappingChangeNoLabel) {
  EXPECT_TRUE(check_fewer(2, [] {
    const sp::Query query = draw_query_in_space();
    const sp::Timeline one = find_events(query, Method::spectral);
    const sp::Timeline other =
        sp::find_events({in_turned_world(query.b), in_turned_world(query.a), query.settings});
    RC_ASSERT(!one.error && !other.error && one.initial == other.initial &&
              one.events.size() == other.events.size());
    for (std::size_t i = 0; i < one.events.size(); ++i) {
      check_same_instant(one.events[i], other.events[i]);
      RC_ASSERT(one.events[i].features == other.events[i].features);
      RC_ASSERT(one.events[i].contacts.size() == other.events[i].contacts.size());
    }
  }));
}

/// A triangle or a box in the plane, and the prism over it that reaches `height` each way.
std::pair<Body, sp::Body> draw_prism(Numbers numbers, double height) {
  const Vec2 corner{numbers.draw(1), numbers.draw(1)};
  std::vector<Vec2> ring{corner, corner + Vec2{1.0 * draw_int(1, 2), 0}, corner + Vec2{numbers.draw(1), 1}};
  if (one_in(2)) ring = {corner, corner + Vec2{1, 0}, corner + Vec2{1, 2}, corner + Vec2{0, 2}};
  const double radius = one_in(4) ? 0.5 : 0;
  std::vector<Vec3> vertices;
  for (const Vec2 v : ring) vertices.insert(vertices.end(), {{v.x, v.y, -height}, {v.x, v.y, height}});
  const Motion flat{.position = {numbers.draw(2), numbers.draw(1)},
                    .velocity = {numbers.draw(2), numbers.draw(1)},
                    .acceleration = {0, one_in(3) ? numbers.draw(2) : 0},
                    .angular_velocity = one_in(2) ? numbers.draw(2) : 0};
  const auto lifted = [](Vec2 v) { return Vec3{v.x, v.y, 0}; };
  return {{Shape::polygon(ring, radius), flat},
          {sp::Shape::hull(vertices, radius),
           {lifted(flat.position),
            lifted(flat.velocity),
            lifted(flat.acceleration),
            {},
            {0, 0, flat.angular_velocity}}}};
}

TEST(InSpace, PrismsHaveTheEventsOfThePlane) {
  EXPECT_TRUE(check_fewer(2, [] {
    const Numbers numbers{!one_in(4)};
    const auto [flat_a, a] = draw_prism(numbers, 8);
    const auto [flat_b, b] = draw_prism(numbers, one_in(2) ? 8 : 5);
    const sp::Query query{a, b, {.window = {-1, 1}}};
    RC_LOG() << as_json(query);
    const Timeline want = find_events(Query{flat_a, flat_b, query.settings});
    const sp::Timeline got = find_events(query, Method::spectral);
    RC_ASSERT(!got.error && got.initial == want.initial && got.events.size() == want.events.size());
    for (std::size_t i = 0; i < got.events.size(); ++i) check_same_instant(got.events[i], want.events[i]);
  }));
}

}  // namespace
}  // namespace osculate::test::exact_in_space
