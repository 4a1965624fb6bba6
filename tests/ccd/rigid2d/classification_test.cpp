#include "support.hpp"

namespace osculate::test {
namespace {

/// The events as text, such as "apart: entering@0.25 exiting@0.75". Both methods must give the same.
std::string story(const Body& a, const Body& b, const Settings& settings = {}) {
  const auto tell = [&](Method method) {
    const Timeline timeline = find_events({a, b, settings}, method);
    std::ostringstream text;
    text << timeline.error.value_or(std::string(name(timeline.initial))) << ':';
    for (const Event& event : timeline.events) {
      text << ' ' << name(event.transition) << '@' << event.t.hi;
      if (event.until) text << '-' << *event.until;
    }
    return text.str();
  };
  EXPECT_EQ(tell(Method::automatic), tell(Method::spectral));
  return tell(Method::automatic);
}

/// A line that spins at 1 and a vertex that spins at 3, whose gap starts with 3 h⁸ / 1120 at h = 0, where
/// h = speed * t - shift.
std::pair<Body, Body> eighth_order(double speed, double shift, double lift = 0) {
  const Body line{Shape::half_plane({1, -27 + lift}, {-1, -27 + lift}),
                  {.angle = -shift, .angular_velocity = speed}};
  const Motion motion{.position = {-16.5 * shift, -28 + 4.5 * shift * shift},
                      .velocity = {16.5 * speed, -9 * shift * speed},
                      .acceleration = {0, 9 * speed * speed},
                      .angle = -3 * shift,
                      .angular_velocity = 3 * speed};
  return {line, {Shape::point({0, 1}), motion}};
}

TEST(Order, IsThreeWhereSpeedAndAccelerationBothVanish) {
  const Body screw{Shape::point({1, 0}), {.velocity = {0, -1}, .angular_velocity = 1}};
  const Impact impact = solve(ground(), screw, {.window = {-1, 1}, .first = First::penetration});
  EXPECT_TRUE(is_hit(impact, 0, "entering 3 -1 vertex-edge"));
  EXPECT_FALSE(impact.depth_bound);
}

TEST(Order, ReachesEightAtATimeThatIsNoDouble) {
  const auto [line, point] = eighth_order(3, 1);
  const Impact impact = solve(line, point, {.window = {0.25, 0.45}});
  EXPECT_TRUE(is_hit(impact, 1.0 / 3, "glancing-outside 8 1 vertex-edge"));
  EXPECT_FALSE(impact.depth_bound);
  EXPECT_EQ(solve(line, point, {.window = {0.25, 0.45}, .first = First::penetration}).status, Status::miss);
}

TEST(Order, FallsToOneOrNothingWhenMovedByOneUlp) {
  const auto [lower, point] = eighth_order(1, 0, -0x1p-48);
  EXPECT_EQ(story(lower, point, {.window = {-0.3, 0.3}}), "apart:");
  const Timeline dip = find_events({eighth_order(1, 0, 0x1p-48).first, point, {.window = {-0.3, 0.3}}});
  ASSERT_EQ(dip.events.size(), 2U);
  EXPECT_EQ(labels(dip.events[0]), "entering 1 -1 vertex-edge");
  EXPECT_NEAR(dip.events[1].t.lo, std::pow(0x1p-48 * 1120 / 3, 0.125), 1e-5);
}

TEST(Order, IsOneForCornersThatBrush) {
  const Body passing = square({.position = {1, 3}, .velocity = {3, -3}});
  EXPECT_TRUE(is_hit(solve(square(), passing), 1.0 / 3, "glancing-outside 1 1 vertex-vertex"));
  EXPECT_EQ(solve(square(), passing, penetration).status, Status::miss);
  EXPECT_TRUE(is_hit(solve(dot_at({}), dot_at({.position = {1, 1}, .velocity = {-3, -3}})), 1.0 / 3,
                     "glancing-outside 1 1 vertex-vertex"));
}

TEST(Order, IsTwoForCirclesThatKiss) {
  const Body passing{Shape::circle({0, 0}, 2), {.position = {7, 1}, .velocity = {-8, 6}}};
  EXPECT_TRUE(is_hit(solve({Shape::circle({0, 0}, 3)}, passing), 0.5, "glancing-outside 2 1 vertex-vertex"));
}

TEST(DepthBound, MarksAGrazeAtAnIrrationalTime) {
  const Body wheel{Shape::box(3, 4), {.position = {0, 5}, .angular_velocity = 1}};
  const Impact touch = solve(ground(), wheel, {.tolerance = 0});
  EXPECT_TRUE(is_hit(touch, 0.6435011087932844, "glancing-outside 2 1 vertex-edge"));
  EXPECT_LT(touch.depth_bound.value(), 1e-40);
  const Impact passed = solve(ground(), wheel, penetration);
  EXPECT_TRUE(passed.status == Status::miss && passed.depth_bound);
}

TEST(Resting, IsExactForBodiesThatTurnTogether) {
  const auto on_top = [](double gap) {
    return Body{Shape({tile(-1, 1, 1 + gap, 2)}), {.angle = 0.3, .angular_velocity = 50}};
  };
  const Body table = square({.angle = 0.3, .angular_velocity = 50});
  EXPECT_EQ(story(table, on_top(0)), "touching: resting@0-1");
  EXPECT_EQ(story(table, on_top(0x1p-52)), "apart:");
  EXPECT_EQ(story(table, on_top(-0x1p-52)), "penetrating:");
}

TEST(Resting, EndsWhereABodySlidesOff) {
  EXPECT_EQ(story(square(), square({.position = {-4, 2}, .velocity = {8, 0}})),
            "apart: resting@0.25-0.75 exiting@0.75");
  EXPECT_EQ(story(square(), {Shape::circle({0, 0}, 1), {.position = {-2, 2}, .velocity = {4, 0}}}),
            "apart: resting@0.25-0.75 exiting@0.75");
}

TEST(Resting, HoldsAtAHingeUntilTheEdgesClose) {
  const Body lid{Shape::polygon({{0, 0}, {0, 1}, {-1, 1}}), {.position = {1, 1}, .angular_velocity = 1}};
  EXPECT_TRUE(is_hit(solve(square(), lid), 0, "resting 0 0 vertex-vertex"));
  EXPECT_TRUE(is_hit(solve(square(), lid, {.first = First::penetration, .tolerance = 0}), pi / 4,
                     "entering 1 -1 edge-edge"));
}

TEST(Resting, IsNotABodyThatGravityPullsIn) {
  const Body released = square({.position = {0, 1}, .acceleration = {0, -1e-300}});
  EXPECT_TRUE(is_hit(solve(ground(), released, penetration), 0, "glancing-inside 2 -1 edge-edge"));
}

TEST(Contacts, AreBothEndsOfAStretch) {
  const Impact impact = solve(square(), square({.position = {4, 0.5}, .velocity = {-4, 0}}), penetration);
  EXPECT_TRUE(is_hit(impact, 0.5, "entering 1 -1 edge-edge"));
  EXPECT_TRUE(near(impact.point, {1, 0.25}) && near(impact.normal, {1, 0}));
  ASSERT_EQ(impact.contacts.size(), 2U);
  EXPECT_TRUE(near(impact.contacts[0].point, {1, -0.5}) && near(impact.contacts[1].point, {1, 1}));
  EXPECT_EQ(impact.contacts[0].a, (Feature{0, Feature::Kind::edge, 1}));
  EXPECT_EQ(impact.contacts[1].a, (Feature{0, Feature::Kind::vertex, 2}));
  EXPECT_TRUE(is_hit(solve(square(), square({.position = {4, 0}, .velocity = {-4, 0}}), penetration), 0.5,
                     "entering 1 -1 edge-edge"));
}

TEST(Contacts, AreEveryToothOfASaw) {
  const Impact impact = solve({Shape::half_plane({0, 2}, {1, 2})}, {saw(50), {.velocity = {0, 3}}});
  EXPECT_TRUE(is_hit(impact, 1.0 / 3, "entering 1 -1 vertex-edge"));
  EXPECT_EQ(impact.contacts.size(), 50U);
}

TEST(Contacts, LeadWithTheFastestToClose) {
  const Body corner{Shape({tile(-5, 5, -1, 0), tile(2, 3, 0, 9)})};
  EXPECT_TRUE(near(solve(corner, square({.position = {0, 3}, .velocity = {2, -4}})).normal, {0, 1}));
  EXPECT_TRUE(near(solve(corner, square({.position = {-3, 2}, .velocity = {8, -2}})).normal, {-1, 0}));
}

TEST(Seams, DoNotSnagWhatSlidesOverThem) {
  const Body level{Shape({tile(-2, 2, -1, 0), tile(2, 5, -1, 0), tile(5, 6, -1, 9)})};
  const Impact impact = solve(level, square({.position = {0, 1}, .velocity = {8, 0}}), penetration);
  EXPECT_TRUE(is_hit(impact, 0.5, "entering 1 -1 edge-edge") && near(impact.normal, {-1, 0}));
  EXPECT_EQ(impact.before, State::touching);
  EXPECT_EQ(story(level, square({.position = {0, 1}, .velocity = {8, 0}}), {.window = {0, 0.6}}),
            "touching: resting@0-0.5 entering@0.5");
}

TEST(Seams, StopWhatFallsExactlyIntoThem) {
  const Body tiles{Shape({tile(-2, 0, -1, 0), tile(0, 2, -1, 0)})};
  for (const Shape& tip :
       {Shape(), Shape::segment({0, 0}, {0, 1}), Shape::polygon({{0, 0}, {1, 3}, {-1, 3}})}) {
    const Impact impact = solve(tiles, {tip, {.position = {0, 1}, .velocity = {0, -4}}}, penetration);
    EXPECT_TRUE(is_hit(impact, 0.25, "entering 1 -1 vertex-edge"));
    EXPECT_TRUE(near(impact.normal, {0, 1}));
  }
  EXPECT_EQ(solve(tiles, dot_at({.position = {0, -0.5}})).status, Status::overlap);
  EXPECT_EQ(story(tiles, dot_at({.position = {-4, -0.5}, .velocity = {8, 0}})),
            "apart: entering@0.25 exiting@0.75");
}

TEST(Seams, AreInsideBetweenRoundedPartsAndAtTheJointsOfSegments) {
  const Body capsules{Shape({Part{{{-1, -2}, {-1, 2}}, 1}, Part{{{1, -2}, {1, 2}}, 1}})};
  EXPECT_TRUE(is_hit(solve(capsules, dot_at({.position = {0, 4}, .velocity = {0, -8}}), penetration), 0.25,
                     "entering 1 -1 vertex-vertex"));
  EXPECT_EQ(solve(capsules, dot_at({})).status, Status::overlap);
  const Body halved{
      Shape({Part{{{-1, -2}, {-1, 0}}, 1}, Part{{{-1, 0}, {-1, 2}}, 1}, capsules.shape.parts()[1]})};
  EXPECT_EQ(solve(halved, dot_at({})).status, Status::overlap);
  const Body chain{Shape({Part{{{-1, 0}, {0, 0}}}, Part{{{0, 0}, {1, 0}}}})};
  EXPECT_EQ(story(chain, {Shape::segment({0, 1}, {0, 2}), {.velocity = {0, -4}}}),
            "apart: entering@0.25 exiting@0.5");
  const auto bent = [](Vec2 from, Vec2 to) {
    return Body{Shape({Part{{from, {0, 0}}}, Part{{{0, 0}, to}}})};
  };
  EXPECT_EQ(solve(chain, bent({1, 1}, {1, -1})).status, Status::overlap);
  EXPECT_EQ(solve(chain, bent({1, 1}, {-1, 1})).status, Status::hit);
}

TEST(Seams, StopASegmentThatSlidesAlongAStepOrUnderAPole) {
  const auto edge = [](Vec2 from, Vec2 to) { return Part{{from, to}}; };
  const Part pole = edge({0, 0}, {0, 1});
  const Part run = edge({0, 0}, {1, 0});
  const Body sliding{Shape::segment({-3, 0}, {-1, 0}), {.velocity = {6, 0}}};
  const Body lying{Shape::segment({-1, 0}, {2, 0})};
  const auto expect_crossing = [&](const std::vector<Part>& parts, double t) {
    const Body a{Shape(parts)};
    for (const Impact& impact : {solve(a, sliding, penetration), solve(sliding, a, penetration)}) {
      EXPECT_EQ(impact.status, Status::hit);
      EXPECT_TRUE(holds(impact.t, t));
    }
    EXPECT_EQ(solve(a, lying).status, Status::overlap);
  };
  expect_crossing({pole, run, edge({1, 0}, {1, -1})}, 1.0 / 3);
  expect_crossing({pole, edge({-0.5, 0}, {1.5, 0}), edge({1, 0}, {1, -1})}, 1.0 / 3);
  expect_crossing({pole, Part{{{0, 0}, {-1, -1}, {0, -2}, {1, -1}}}}, 1.0 / 6);
  expect_crossing({pole, tile(-9, 9, -1, 0)}, 1.0 / 6);
  expect_crossing({pole, Part{{{1, 0}, {0, 0}}, 0, true}}, 1.0 / 6);
  // These leave the segment a way through.
  for (const std::vector<Part>& parts : {std::vector{pole, run, edge({1, 0}, {1, 1})},
                                         {pole, edge({1, 0}, {1, -1})},
                                         {pole, tile(-1, 1, 0, 2)},
                                         {tile(-1, 0, 0, 1), tile(0, 1, -1, 0), edge({1, 0}, {2, 0})}})
    EXPECT_EQ(solve({Shape(parts)}, sliding, penetration).status, Status::miss);
}

TEST(Seams, LendNoNormalToBodiesThatPart) {
  const Body ell{Shape::polygon({{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}})};
  const Impact impact = solve(
      ell, {Shape::polygon({{0, 0}, {-2, 0}, {-2, 1}, {-1, 1}, {-1, 2}, {0, 2}}), {.velocity = {-1, 0}}});
  EXPECT_TRUE(is_hit(impact, 0, "exiting 1 1 edge-edge"));
  for (const Contact& contact : impact.contacts) EXPECT_TRUE(near(contact.normal, {-1, 0}));
  EXPECT_TRUE(near(
      solve({Shape::segment({-2, 1}, {0, 0})}, {Shape::segment({0, 0}, {0, 2}), {.velocity = {1, 0}}}).normal,
      {1, 0}));
}

TEST(WholeBodies, HaveOneOrderHoweverTheyAreCut) {
  const Body box{Shape({tile(-1, 1, 0, 1)})};
  const Motion skimming{.position = {-3, 0}, .velocity = {1, 1}, .acceleration = {0, -1}};
  for (const Shape& rhombus : {Shape::polygon({{0, 0}, {1, 0}, {2, 1}, {1, 1}}),
                               Shape({Part{{{0, 0}, {1, 0}, {2, 1}}}, Part{{{0, 0}, {2, 1}, {1, 1}}}})}) {
    const Impact impact = solve(box, {rhombus, skimming}, {.window = {-1, 1}});
    EXPECT_TRUE(is_hit(impact, 0, "entering 2 -1 vertex-vertex"));
    EXPECT_TRUE(near(impact.normal, std::sqrt(0.5) * Vec2{-1, 1}));
  }
}

TEST(WholeBodies, HaveTheOrderOfTheirMirrorImages) {
  for (const double x : {1, -1}) {
    const Body ell{Shape::polygon({{-x, -2}, {x, -2}, {x, 2}, {0, 2}, {0, 1}, {-x, 1}})};
    const Body rod{Shape::segment({2 * x, 2}, {-x, -1}), {{x, -2}, {2 * x, 1}, {-2 * x, 0}}};
    EXPECT_TRUE(is_hit(solve(ell, rod, {.window = {0.5, 2}}), 1, "entering 2 -1 vertex-vertex"));
  }
}

TEST(WholeBodies, GoIntoASeamBeforeAnyPiece) {
  const Body tiles{Shape({tile(-2, 0, -1, 0), tile(0, 2, -1, 0)})};
  EXPECT_TRUE(is_hit(solve(tiles, dot_at({.velocity = {0, -1}, .acceleration = {1, 0}})), 0,
                     "entering 1 -1 vertex-edge"));
  EXPECT_TRUE(is_hit(solve(tiles, dot_at({.acceleration = {0, -1}})), 0, "glancing-inside 2 -1 vertex-edge"));
  const Body turning{Shape::segment({0, 0}, {0, 1}), {.velocity = {0, -1}, .angular_velocity = 1}};
  EXPECT_TRUE(is_hit(solve(tiles, turning), 0, "entering 1 -1 vertex-edge"));
}

TEST(WholeBodies, ShareOneStretchAcrossSeamsWhicheverIsFirst) {
  const Body step{Shape::polygon({{0, 0}, {2, 0}, {2, -1}, {3, -1}, {3, 1}, {0, 1}})};
  const Body cross{
      Shape::polygon({{-1, 0}, {1, 0}, {1, 1}, {2, 1}, {2, 2}, {1, 2}, {1, 3}, {0, 3}, {0, 1}, {-1, 1}}),
      {.position = {1, 1}}};
  EXPECT_TRUE(is_hit(solve(step, cross), 0, "resting 0 0 edge-edge"));
  EXPECT_TRUE(is_hit(solve(cross, step), 0, "resting 0 0 edge-edge"));
  // A corner on a corner, and a corner on an edge, that both rest.
  const Body hook{Shape::polygon({{-1, 0}, {0, 0}, {0, 1}, {1, 1}, {1, -1}, {2, -1}, {2, 3}, {-1, 3}})};
  const Body kite{Shape::polygon({{2, -2}, {0, 0}, {-2, -2}, {0, -3}})};
  EXPECT_TRUE(is_hit(solve(hook, kite), 0, "resting 0 0 vertex-edge"));
  EXPECT_TRUE(is_hit(solve(kite, hook), 0, "resting 0 0 vertex-edge"));
  const Body tiles{Shape({tile(-2, -0.5, -1, 0), tile(-0.5, 0.75, -1, 0), tile(0.75, 2, -1, 0)})};
  EXPECT_TRUE(near(solve(tiles, square({.position = {0, 2}, .velocity = {0, -2}})).point, {0, 0}));
}

TEST(ThinBodies, EnterWhenTheyPassThroughEachOther) {
  const Body wall{Shape::segment({0, -1}, {0, 1})};
  const Motion across{.position = {-1, 0}, .velocity = {2, 0}};
  EXPECT_TRUE(is_hit(solve(wall, {wall.shape, across}, penetration), 0.5, "entering 1 -1 edge-edge"));
  EXPECT_EQ(story(wall, {Shape::segment({0, 0}, {0.5, 0}), across}), "apart: entering@0.25 exiting@0.5");
  EXPECT_EQ(story(wall, {wall.shape, {.position = {0, 4}, .velocity = {0, -8}}}),
            "apart: resting@0.25-0.75 exiting@0.75");
  const Body bounce = dot_at({.position = {-1, 0}, .velocity = {4, 0}, .acceleration = {-8, 0}});
  EXPECT_EQ(solve(wall, bounce, penetration).status, Status::miss);
  // Passing through a segment at the instant of leaving a solid still counts as exiting.
  const Body skinned{Shape({tile(-2, 0, -1, 1), wall.shape.parts()[0]})};
  EXPECT_EQ(story(skinned, dot_at(across)), "penetrating: exiting@0.5");
  // A chain of segments has no hole at its joints.
  const Body chain{Shape({Part{{{0, -1}, {0, 0}}}, Part{{{0, 0}, {0, 1}}}})};
  EXPECT_TRUE(is_hit(solve(chain, dot_at(across), penetration), 0.5, "entering 1 -1 vertex-edge"));
}

TEST(Events, AreOnlyThoseOfTheWholeBodies) {
  EXPECT_EQ(story({saw(4)}, {Shape::box(0.25, 0.75), {.position = {-1.25, 0}, .velocity = {10, 0}}}),
            "apart: entering@0.1 exiting@0.95");
  EXPECT_EQ(story({Shape::box(5, 5)}, square({.angular_velocity = 9})), "penetrating:");
  EXPECT_EQ(story(ground(), dot_at({.position = {0, -1}, .velocity = {0, 4}, .acceleration = {0, -8}})),
            "penetrating: glancing-inside@0.5");
}

TEST(Events, StayApartWhenCloserThanAnyTwoDoubles) {
  const Body dip = dot_at({.position = {0, 1}, .velocity = {0, -4}, .acceleration = {0, 8}});
  EXPECT_EQ(story(ground(), dip, {.separation = 1e-200}), "apart: entering@0.5 exiting@0.5");
}

}  // namespace
}  // namespace osculate::test
