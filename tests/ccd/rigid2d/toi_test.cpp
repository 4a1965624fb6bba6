#include "support.hpp"

#include <cfenv>

namespace osculate::test {
namespace {

constexpr std::string_view plain = "entering 1 -1 vertex-edge";
constexpr auto edge = Feature::Kind::edge;
constexpr auto vertex = Feature::Kind::vertex;

TEST(Toi, CatchesASpinThatEndsWhereItBegan) {
  const Impact impact =
      solve({Shape::segment({0, 0}, {2, 0}), {.angular_velocity = 2 * pi}}, dot_at({.position = {0, 1.5}}));
  EXPECT_TRUE(is_hit(impact, 0.25, plain));
  EXPECT_TRUE(near(impact.point, {0, 1.5}) && near(impact.normal, {-1, 0}));
}

TEST(Toi, PlacesAFastBulletOnTheWall) {
  const Impact impact =
      solve({Shape::segment({0, -1}, {0, 1})}, dot_at({.position = {-3, 0.25}, .velocity = {1e6, 0}}));
  EXPECT_TRUE(is_hit(impact, 3e-6, plain));
  EXPECT_TRUE(near(impact.point, {0, 0.25}));
}

TEST(Toi, FollowsAnArcAndNotItsChord) {
  const Body lob = dot_at({.position = {0, -3}, .velocity = {0, 16}, .acceleration = {0, -32}});
  EXPECT_TRUE(is_hit(solve({Shape::half_plane({0, 0}, {1, 0})}, lob), 0.25, plain));
}

TEST(Toi, DecidesAGrazeByOneUlp) {
  const auto from = [](double y) {
    return solve(ground(), dot_at({.position = {0, y}, .velocity = {0, -6}, .acceleration = {0, 18}}));
  };
  EXPECT_EQ(from(1 + 0x1p-52).status, Status::miss);
  EXPECT_TRUE(is_hit(from(1), 1.0 / 3, "glancing-outside 2 1 vertex-edge"));
  EXPECT_TRUE(is_hit(from(1 - 0x1p-52), (1 - 0x1p-26) / 3, plain));
}

TEST(Toi, IncludesBothEndsOfTheWindow) {
  const Body falling = dot_at({.position = {0, 1}, .velocity = {0, -1}});
  EXPECT_TRUE(is_hit(solve(ground(), falling), 1, plain));
  EXPECT_TRUE(is_hit(solve(ground(), falling, {.window = {1, 2}}), 1, plain));
  EXPECT_TRUE(is_hit(solve(ground(), falling, {.window = {1, 1}}), 1, plain));
  EXPECT_EQ(solve(ground(), falling, {.window = {0, 1 - 0x1p-53}}).status, Status::miss);
  EXPECT_EQ(solve(ground(), falling, {.window = {1 + 0x1p-52, 2}}).status, Status::overlap);
}

TEST(Toi, MeetsAnyTolerance) {
  const Body falling = dot_at({.position = {0, 1}, .acceleration = {0, -4}});
  for (const double tolerance : {1.0, 1e-6, 1e-12, 1e-15, 0.0}) {
    const Impact impact = solve(ground(), falling, {.tolerance = tolerance});
    EXPECT_TRUE(is_hit(impact, std::sqrt(0.5), plain));
    EXPECT_LE(impact.t.hi - impact.t.lo, std::max(tolerance, 0x1p-51));
  }
}

TEST(Toi, StartsItsBracketAfterTheStartWhenADoubleAllows) {
  const Impact impact = solve(ground(), dot_at({.position = {0, 1e-300}, .velocity = {0, -3}}));
  EXPECT_TRUE(is_hit(impact, 1e-300 / 3, plain));
  EXPECT_GT(impact.t.lo, 0);
}

TEST(Toi, WorksAtEveryScaleOfLengthAndTime) {
  for (const double size : {0x1p-900, 0x1p-100, 1.0, 0x1p200}) {
    for (const double time : {0x1p-100, 1.0, 0x1p100}) {
      const Body box{Shape::box(size, size), {.position = {0, 1.25 * size}, .angular_velocity = 1 / time}};
      EXPECT_TRUE(is_hit(
          solve({Shape::half_plane({size, 0}, {0, 0})}, box, {.window = {0, time}, .tolerance = 1e-6 * time}),
          0.2987032083226751 * time, plain))
          << size << ' ' << time;
    }
  }
}

TEST(Toi, LosesNothingFarFromTheOriginOrLateInTime) {
  const Vec2 far{0x1p50, -0x1p50};
  EXPECT_TRUE(
      is_hit(solve(square({.position = far}), dot_at({.position = far + Vec2{3, 0.25}, .velocity = {-3, 0}})),
             2.0 / 3, plain));
  const Body late = dot_at({.position = {0, 3e12 + 1}, .velocity = {0, -3}});
  EXPECT_TRUE(is_hit(solve(ground(), late, {.window = {1e12, 1e12 + 1}}), 1e12 + 1.0 / 3, plain));
}

TEST(Toi, EntersANotchThatTheHullWouldClose) {
  const Impact impact = solve({saw(5)}, dot_at({.position = {4.25, 2}, .velocity = {0, -2}}));
  EXPECT_TRUE(is_hit(impact, 0.875, plain));
  EXPECT_TRUE(near(impact.normal, {-std::sqrt(0.5), std::sqrt(0.5)}));
  EXPECT_EQ(impact.contacts[0].a, (Feature{0, edge, 7}));
}

TEST(Toi, NumbersFeaturesAsTheInputDoes) {
  // Clockwise, with a repeated vertex, a collinear one and a closing one.
  const Body ring{Shape::polygon({{0, 0}, {0, 1}, {0, 1}, {1, 1}, {2, 1}, {2, 0}, {0, 0}})};
  const Shape spike = Shape::polygon({{-1, 2}, {1, 2}, {0, 0}});
  for (const auto& [x, index] : {std::pair{0.5, 2U}, std::pair{1.5, 3U}}) {
    const Impact impact = solve(ring, {spike, {.position = {x, 2}, .velocity = {0, -3}}});
    ASSERT_EQ(impact.contacts.size(), 1U);
    EXPECT_EQ(impact.contacts[0].a, (Feature{0, edge, index}));
    EXPECT_EQ(impact.contacts[0].b, (Feature{0, vertex, 2}));
  }
}

TEST(Toi, RoundsCornersByRadiusAndSeparation) {
  const Body rounded{Shape::polygon(tile(-2, 0, -2, 0).vertices, 1)};
  const Impact impact = solve(rounded, {Shape::circle({0, 0}, 3), {.position = {9, 4}, .velocity = {-8, 0}}},
                              {.separation = 1});
  EXPECT_TRUE(is_hit(impact, 0.75, "entering 1 -1 vertex-vertex"));
  EXPECT_TRUE(near(impact.normal, {0.6, 0.8}) && near(impact.point, {0.9, 1.2}));
  const Impact flat = solve(rounded, {Shape::circle({0, 0}, 3), {.position = {-1, 9}, .velocity = {0, -8}}},
                            {.separation = 1});
  EXPECT_TRUE(is_hit(flat, 0.5, plain) && near(flat.point, {-1, 1.5}));
}

TEST(Toi, SeesABallLandWhereAPieceCouldHaveAStraightCorner) {
  const Body tee{Shape::polygon({{-1, 0}, {1, 0}, {1, 4}, {3, 4}, {3, 6}, {-3, 6}, {-3, 4}, {-1, 4}})};
  EXPECT_TRUE(is_hit(solve(tee, {Shape::circle({1, 8}, 0.5), {.velocity = {0, -3}}}), 0.5, plain));
  EXPECT_EQ(solve(tee, {Shape::circle({1, 5}, 0.5)}).status, Status::overlap);
}

TEST(Toi, IgnoresTheCallersRoundingMode) {
  const Body falling = square({.position = {0, 3}, .velocity = {0, -2}, .angle = 0.3, .angular_velocity = 9});
  const Impact want = solve(ground(), falling);
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    const Impact got = time_of_impact({ground(), falling});
    const int kept = std::fegetround();
    std::fesetround(FE_TONEAREST);
    EXPECT_TRUE(got.status == Status::hit && got.t == want.t && kept == mode);
  }
}

TEST(Toi, MeetsCapsulesAlongTheirSides) {
  const Shape capsule = Shape::segment({0, 0}, {3, 4}, 1.25);
  const Impact impact = solve({capsule}, {capsule, {.position = {4, -3}, .velocity = {-4, 3}}});
  EXPECT_TRUE(is_hit(impact, 0.5, "entering 1 -1 edge-edge"));
  EXPECT_TRUE(near(impact.point, {2.5, 1.25}));
}

TEST(Toi, TurnsAboutTheCentreOfRotation) {
  const Body hinged{Shape::segment({10, 5}, {12, 5}), sweep({{0, 0}, 0}, {{0, 0}, pi}, {10, 5})};
  const Impact impact = solve(hinged, dot_at({.position = {-1, 1}}));
  EXPECT_TRUE(is_hit(impact, 0.75, plain));
  EXPECT_EQ(impact.stage, Stage::filter);
}

}  // namespace
}  // namespace osculate::test
