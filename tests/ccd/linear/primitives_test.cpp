#include "ccd/linear/support.hpp"
#include "roots/exact/polynomial.hpp"

#include <hwy/targets.h>

#include <cfenv>

namespace osculate::test {
namespace {

constexpr Path3 still(Vec3 at) { return {at, at}; }
constexpr std::array<Path3, 3> floor_face{still({0, 0, 0}), still({4, 0, 0}), still({0, 4, 0})};

Impact3 onto_floor(Vec3 from, Vec3 to, const linear::Settings& settings = {}) {
  return time_of_impact(linear::VertexFace{{from, to}, floor_face}, settings);
}

TEST(Polynomial, ShowsEachRootOnceWithTheSignsOfOthersThere) {
  using detail::Polynomial;
  const Polynomial half({-1, 0, 2});  // Its root is √½.
  const Polynomial third({-1, 3});
  const Polynomial p = Polynomial({0, 1}) * third * third * third * half * Polynomial({-1, 1});
  std::vector<int> signs;
  detail::BudgetMeter budget;
  const auto none = first_root(
      p, 1,
      [&](const detail::PolynomialRoot& x) {
        signs.insert(signs.end(), {sign_at(third, 0, x, budget), sign_at(half * half * third, 0, x, budget),
                                   sign_at(Polynomial({1, -1}), 0, x, budget)});
        return false;
      },
      budget);
  EXPECT_FALSE(none);
  EXPECT_EQ(signs, (std::vector{0, 0, 1, 1, 0, 1, 1, 1, 0}));
  const auto any = [](const detail::PolynomialRoot&) { return true; };
  EXPECT_EQ(first_root(p, 1, any, budget), (Interval{1.0 / 3, std::nextafter(1.0 / 3, 1)}));
  EXPECT_FALSE(first_root(p, 0.25, any, budget));
  EXPECT_EQ(first_root(Polynomial({-0x1p-1074, 0x1p100}), 1, any, budget), (Interval{0, 0x1p-1074}));
}

TEST(Linear, APlainHitIsDescribedByTheFilter) {
  const Impact3 hit = onto_floor({1, 2, 1}, {1, 2, -2});
  ASSERT_EQ(hit.status, Status::hit);
  EXPECT_EQ(hit.stage, Stage::filter);
  EXPECT_TRUE(hit.t.lo < 1.0 / 3 && 1.0 / 3 < hit.t.hi && hit.t.hi - hit.t.lo <= 1e-9);
  EXPECT_EQ(hit.t_safe, hit.t.lo);
  EXPECT_EQ(hit.weights, (std::array{1.0, 0.25, 0.25, 0.5}));
  EXPECT_EQ(hit.normal, (Vec3{0, 0, -1}));
  EXPECT_EQ(hit.point.y, 2);
  EXPECT_NEAR(hit.point.z, 0, 1e-8);
}

TEST(Linear, OneUlpDecidesBetweenHitAndMiss) {
  EXPECT_EQ(onto_floor({2, 2, 1}, {2, 2, -1}).t, (Interval{0.5, 0.5}));
  EXPECT_EQ(onto_floor({2, 2, 1}, {2, std::nextafter(2, 3), -1}).status, Status::miss);
  EXPECT_EQ(onto_floor({1, 1, 1}, {1, 1, 0}).t, (Interval{1, 1}));
  EXPECT_EQ(onto_floor({1, 1, 1}, {1, 1, 0x1p-1074}).status, Status::miss);
  EXPECT_EQ(onto_floor({1, -0x1p-1074, 0}, {2, -0x1p-1074, 0}).status, Status::miss);
  EXPECT_GT(onto_floor({1, 1, 1e-300}, {1, 1, -1}).t.lo, 0);
}

TEST(Linear, ATouchAtTheStartHasANormalAgainstTheMotion) {
  for (const double way : {-1, 1}) {
    const Impact3 hit = onto_floor({1, 1, 0}, {2, 1, way});
    EXPECT_TRUE(hit.status == Status::hit && hit.t == Interval{} && hit.t_safe == 0);
    EXPECT_EQ(hit.normal, (Vec3{0, 0, way}));
  }
  EXPECT_EQ(onto_floor({1, 1, 0}, {1, 1, -1}, {0.01}).normal, (Vec3{0, 0, -1}));
  const Impact3 points = time_of_impact(linear::EdgeEdge{});
  EXPECT_EQ(points.status, Status::hit);
  EXPECT_EQ(dot(points.normal, points.normal), 1);
}

TEST(Linear, TheSeparationIsEuclideanAndExact) {
  const auto past_corner = [](double separation) {
    return onto_floor({-3, -4, 1}, {-3, -4, -1}, {separation});
  };
  EXPECT_EQ(past_corner(5).t, (Interval{0.5, 0.5}));
  EXPECT_EQ(past_corner(std::nextafter(5, 0)).status, Status::miss);
  EXPECT_EQ(past_corner(6).t, Interval{});
  const Impact3 landing = onto_floor({1, 1, 1}, {1, 1, -1}, {0.5});
  EXPECT_TRUE(landing.stage == Stage::filter && landing.t.lo < 0.25 && 0.25 < landing.t.hi);
}

TEST(Linear, TheSafeTimeAllowsForRoundingFarFromTheOrigin) {
  linear::VertexFace query{{{1, 1, 1}, {1, 1, -2}}, floor_face};
  for (Path3& path : query.face) path.start.z = path.end.z = 0x1p40;
  query.vertex = {{1, 1, 0x1p40 + 1}, {1, 1, 0x1p40 - 2}};
  const Impact3 hit = time_of_impact(query);
  EXPECT_EQ(position_at(query.vertex, hit.t.lo).z, 0x1p40);
  EXPECT_GT(position_at(query.vertex, hit.t_safe).z, 0x1p40);
  EXPECT_GT(hit.t_safe, 0.3);
}

TEST(Linear, APointMeetsASegmentInThePlane) {
  const std::array<linear::Path<Vec2>, 2> segment{{{{0, 0}, {0, 0}}, {{4, 0}, {4, 0}}}};
  const linear::Impact<Vec2> hit = time_of_impact(linear::PointSegment{{{1, 1}, {1, -1}}, segment});
  EXPECT_TRUE(hit.stage == Stage::filter && hit.t.lo < 0.5 && 0.5 < hit.t.hi);
  EXPECT_EQ(hit.normal, (Vec2{0, -1}));
  EXPECT_EQ(hit.weights, (std::array{1.0, 0.75, 0.25, 0.0}));
  const linear::Impact<Vec2> end_on = time_of_impact(linear::PointSegment{{{6, 0}, {2, 0}}, segment});
  EXPECT_EQ(end_on.t, (Interval{0.5, 0.5}));
  EXPECT_EQ(end_on.normal, (Vec2{-1, 0}));
}

TEST(Linear, HugeAndTinyCoordinatesMix) {
  constexpr double b = 0x1p330;
  constexpr double t = 0x1p-1074;
  const linear::EdgeEdge query{{{{{-3 * t, -t, 2 * t}, {b, b, -b}}, {{-b, 0, 0}, {-3 * t, b, b}}}},
                               {{{{-b, -b, b}, {-b, b, b}}, {{3 * t, -b, b}, {b, b, b}}}}};
  EXPECT_EQ(time_of_impact(query, {t}).status, Status::hit);
}

TEST(Linear, BadNumbersAreErrors) {
  for (const double bad : {std::nan(""), HUGE_VAL, std::nextafter(1e100, HUGE_VAL)}) {
    EXPECT_EQ(onto_floor({9, 9, 9}, {9, 9, bad}).message, "a coordinate is not finite, or is beyond 1e100");
    EXPECT_EQ(onto_floor({9, 9, 9}, {9, 9, 9}, {bad}).status, Status::error);
    EXPECT_EQ(time_of_impact(linear::PointSegment{{{bad, 0}, {}}}).status, Status::error);
  }
  EXPECT_EQ(onto_floor({1, 1, 1e100}, {1, 1, -1e100}).status, Status::hit);
  EXPECT_EQ(onto_floor({}, {}, {-1}).status, Status::error);
  EXPECT_EQ(onto_floor({}, {}, {.tolerance = -1}).status, Status::error);
  std::vector<Impact3> results(1);
  EXPECT_THROW(time_of_impact(std::vector<linear::EdgeEdge>(2), results), Error);
  EXPECT_EQ(time_of_impact(std::vector<linear::EdgeEdge>(1), results, {-1}).errors, 1);
}

template <class Primitives>
void expect_the_bits_of_single_calls(const std::vector<Primitives>& queries,
                                     const linear::Settings& settings) {
  std::vector<decltype(time_of_impact(queries[0]))> want;
  want.reserve(queries.size());
  for (const Primitives& query : queries) want.push_back(time_of_impact(query, settings));
  const auto expect_with = [&](const BatchOptions& options) {
    decltype(want) got(want.size());
    std::fesetround(FE_UPWARD);
    const BatchStats stats = linear::time_of_impact(queries, got, settings, options);
    std::fesetround(FE_TONEAREST);
    EXPECT_GT(stats.filter, queries.size() * 9 / 10);
    for (std::size_t i = 0; i < want.size(); ++i) ASSERT_TRUE(same_bits(got[i], want[i])) << i;
  };
  expect_with({.backend = Backend::scalar, .threads = 1});
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    expect_with({.backend = Backend::simd});
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Linear, EveryBackEndGivesTheSameBits) {
  std::vector<linear::PointSegment> flat;
  const auto from_above = [](const Path3& p) {
    return linear::Path<Vec2>{{p.start.x, p.start.y}, {p.end.x, p.end.y}};
  };
  for (const linear::EdgeEdge& edges : mixed_primitives<linear::EdgeEdge>(333))
    flat.push_back({from_above(edges.a[0]), {from_above(edges.b[0]), from_above(edges.b[1])}});
  for (const double separation : {0.0, 0.01}) {
    expect_the_bits_of_single_calls(mixed_primitives<linear::VertexFace>(777), {separation});
    expect_the_bits_of_single_calls(mixed_primitives<linear::EdgeEdge>(777), {separation});
    expect_the_bits_of_single_calls(flat, {separation});
  }
}

}  // namespace
}  // namespace osculate::test
