#pragma once

#include <osculate/osculate.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ostream>
#include <string>
#include <vector>

namespace osculate {

inline std::ostream& operator<<(std::ostream& out, Interval x) {
  return out << testing::PrintToString(std::pair(x.lo, x.hi));
}
inline std::ostream& operator<<(std::ostream& out, Vec2 v) { return out << Interval{v.x, v.y}; }

namespace test {

using std::numbers::pi;

inline const Settings penetration{.first = First::penetration};

/// Everything below y = 0.
inline Body ground() { return {Shape::half_plane({1, 0}, {-1, 0})}; }
inline Body dot_at(const Motion& motion) { return {Shape(), motion}; }
inline Body square(const Motion& motion = {}) { return {Shape::box(1, 1), motion}; }
inline Part tile(double left, double right, double bottom, double top) {
  return {{{left, bottom}, {right, bottom}, {right, top}, {left, top}}};
}

inline Shape regular(int sides, double radius) {
  std::vector<Vec2> vertices(sides);
  for (int i = 0; i < sides; ++i)
    vertices[i] = radius * Vec2{std::cos(2 * pi * i / sides), std::sin(2 * pi * i / sides)};
  return Shape::polygon(vertices);
}

/// Teeth of height 1 and pitch 2 above y = 0, from x = 0.
inline Shape saw(int teeth) {
  std::vector<Vec2> vertices{{0, -1}, {2.0 * teeth, -1}};
  for (int i = 2 * teeth; i >= 0; --i) vertices.push_back({1.0 * i, i % 2 == 1 ? 1.0 : 0.0});
  return Shape::polygon(vertices);
}

inline testing::AssertionResult holds(Interval bracket, double x) {
  if (bracket.lo <= x && x <= bracket.hi) return testing::AssertionSuccess();
  return testing::AssertionFailure() << bracket << " does not hold " << testing::PrintToString(x);
}

inline testing::AssertionResult near(Vec2 got, Vec2 want, double within = 1e-8) {
  if (std::hypot(got.x - want.x, got.y - want.y) <= within) return testing::AssertionSuccess();
  return testing::AssertionFailure() << got << " is not " << want;
}

/// Such as "entering 3 -1 vertex-edge".
inline std::string labels(const Touch& touch) {
  return (testing::Message() << name(touch.transition) << ' ' << touch.order << ' ' << touch.sign << ' '
                             << name(touch.features))
      .GetString();
}

/// Answers by both methods, and expects them to agree.
inline Impact solve(const Body& a, const Body& b, const Settings& settings = {}) {
  Impact fast = time_of_impact({a, b, settings});
  const Impact slow = time_of_impact({a, b, settings}, Method::spectral);
  EXPECT_EQ(name(fast.status), name(slow.status));
  EXPECT_EQ(labels(fast), labels(slow));
  EXPECT_TRUE(fast.t.lo <= slow.t.hi && slow.t.lo <= fast.t.hi) << fast.t << " and " << slow.t;
  EXPECT_TRUE(near(fast.normal, slow.normal, 1e-6));
  EXPECT_EQ(fast.contacts.size(), slow.contacts.size());
  if (fast.contacts.size() == 1 && slow.contacts.size() == 1) {
    EXPECT_TRUE(fast.contacts[0].a == slow.contacts[0].a && fast.contacts[0].b == slow.contacts[0].b);
  }
  return fast;
}

inline testing::AssertionResult is_hit(const Impact& impact, double t, std::string_view want) {
  if (impact.status != Status::hit)
    return testing::AssertionFailure() << name(impact.status) << ' ' << impact.message;
  if (labels(impact) != want) return testing::AssertionFailure() << labels(impact) << " at " << impact.t;
  return holds(impact.t, t);
}

inline testing::AssertionResult contains(std::string_view text, std::string_view words) {
  if (text.find(words) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" does not say \"" << words << '"';
}

/// Hulls of every size that the filter takes and some that it does not, among refusals and degenerate cases.
inline std::vector<Query> mixed_queries(int count) {
  std::vector<Query> queries;
  for (int i = 0; i < count; ++i) {
    const Shape shape = i % 11 == 0   ? Shape::circle({0.2, 0}, 0.7)
                        : i % 29 == 0 ? saw(2)
                                      : regular(3 + i % (i % 3 == 0 ? 35 : 6), 1);
    const Motion motion{.position = {3.1, 0.01 * (i % 300)},
                        .velocity = {-3, 0},
                        .angle = 0.37 * i,
                        .angular_velocity = i % 7 - 3.0,
                        .centre = {i % 5 == 0 ? 0.1 : 0, 0}};
    queries.push_back({{regular(3 + i % 8, 1)}, {shape, motion}});
    if (i % 6 == 1) queries.back().settings.separation = 0.25;
    if (i % 41 == 7) queries.back().settings.window = {1, 0};
    if (i % 43 == 7) queries.back() = {ground(), square({.position = {0, 1}})};
  }
  return queries;
}

/// Two back ends say the same.
inline testing::AssertionResult agree(const Impact& got, const Impact& want) {
  const bool one = got.contacts.size() == 1 && want.contacts.size() == 1;
  // Where sharp corners meet, more than one normal is right.
  const bool sharp = got.stage == Stage::precise && got.features == Features::vertex_vertex;
  const double within = 1e-7 * std::max({1.0, std::abs(want.point.x), std::abs(want.point.y)});
  if (got.status == want.status && labels(got) == labels(want) && got.message == want.message &&
      got.t.lo <= want.t.hi && want.t.lo <= got.t.hi && got.t_safe <= std::max(want.t.hi, want.t_safe) &&
      near(got.point, want.point, within) && (sharp || near(got.normal, want.normal, 1e-7)) &&
      std::abs(got.depth - want.depth) <= 1e-12 * want.depth && got.contacts.size() == want.contacts.size() &&
      (!one || (got.contacts[0].a == want.contacts[0].a && got.contacts[0].b == want.contacts[0].b))) {
    return testing::AssertionSuccess();
  }
  testing::AssertionResult failure = testing::AssertionFailure();
  for (const Impact* impact : {&got, &want}) {
    failure << '\n'
            << name(impact->status) << ' ' << labels(*impact) << " at " << impact->t << ", point "
            << impact->point << ", normal " << impact->normal << ' ' << impact->message;
  }
  return failure;
}

}  // namespace test
}  // namespace osculate
