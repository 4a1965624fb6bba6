#include "support.hpp"

#include <osculate/space.hpp>

namespace osculate::test::queries_in_space {
namespace {

namespace sp = osculate::space;

const sp::Shape cube = sp::Shape::box({1, 1, 1});
const sp::Body floor{sp::Shape::half_space({0, 0, 1}, 0)};

sp::Part block(Vec3 low, Vec3 high) {
  sp::Part part;
  for (unsigned i = 0; i < 8; ++i)
    part.vertices.push_back(
        {(i & 1U) != 0 ? high.x : low.x, (i & 2U) != 0 ? high.y : low.y, (i & 4U) != 0 ? high.z : low.z});
  return part;
}

const sp::Body tiles{sp::Shape({block({-4, -4, -1}, {0, 4, 0}), block({0, -4, -1}, {4, 4, 0})})};

/// The answer of the exact stages, once both methods have been seen to agree.
sp::Impact ask(const sp::Body& a, const sp::Body& b, const Settings& settings = {}) {
  const sp::Query query{a, b, settings};
  sp::Impact exact = time_of_impact(query, Method::spectral);
  const sp::Impact quick = time_of_impact(query);
  EXPECT_EQ(quick.status, exact.status);
  EXPECT_TRUE(exact.status != Status::hit ||
              (quick.features == exact.features && quick.order == exact.order));
  return exact;
}

testing::AssertionResult hits(const sp::Impact& impact, double t, std::string_view want) {
  const std::string got = std::string(name(impact.transition)) + " " + std::to_string(impact.order) + " " +
                          std::string(name(impact.features));
  if (impact.status == Status::hit && impact.t.lo <= t && t <= impact.t.hi && got == want &&
      !impact.depth_bound)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << name(impact.status) << " " << impact.t << " " << got << " "
                                     << impact.message;
}

bool is_near(Vec3 got, Vec3 want) { return dot(got - want, got - want) < 1e-16; }

TEST(Space, AFlatLandingHasTheCornersOfItsPatch) {
  const sp::Motion falling{.position = {0, 0, 3}, .acceleration = {0, 0, -4}};
  const sp::Impact offset = ask({cube, {.position = {1, 1, 0}}}, {cube, falling});
  EXPECT_TRUE(hits(offset, std::sqrt(0.5), "entering 1 face-face"));
  EXPECT_EQ(offset.contacts.size(), 4U);
  EXPECT_TRUE(is_near(offset.point, {0.5, 0.5, 1}) && is_near(offset.normal, {0, 0, 1}));

  sp::Motion twisting = falling;
  twisting.angular_velocity.z = 1;
  const sp::Impact twisted = ask({cube}, {cube, twisting});
  EXPECT_TRUE(hits(twisted, std::sqrt(0.5), "entering 1 face-face"));
  ASSERT_EQ(twisted.contacts.size(), 8U);
  for (const sp::Contact& contact : twisted.contacts)
    EXPECT_TRUE(contact.a.kind == sp::Feature::Kind::edge && contact.b.kind == sp::Feature::Kind::edge);
}

TEST(Space, FeaturesAreNamedByTheInputsVertices) {
  const sp::Impact impact = ask({cube}, {sp::Shape::hull({{0, 0, 1}, {1, 0, 1}, {0, 0, 0}}),
                                         {.position = {0, 0, 2}, .velocity = {0, 0, -2}}});
  EXPECT_TRUE(hits(impact, 0.5, "entering 1 vertex-face"));
  EXPECT_EQ(impact.contacts[0].a, (sp::Feature{0, sp::Feature::Kind::face, {4, 5, 7}}));
  EXPECT_EQ(impact.contacts[0].b, (sp::Feature{0, sp::Feature::Kind::vertex, {2, 0, 0}}));
}

TEST(Space, SlidingAndTurningTogetherAreRests) {
  const sp::Body spinning{cube,
                          {.position = {-2, 0, 1}, .velocity = {4, 1, 0}, .angular_velocity = {0, 0, 30}}};
  for (const sp::Body& ground : {floor, tiles}) {
    EXPECT_TRUE(hits(ask(ground, spinning), 0, "resting 0 face-face"));
    EXPECT_EQ(ask(ground, spinning, penetration).status, Status::miss);
  }
  const sp::Motion tumbling{
      .velocity = {1, 2, 3}, .orientation = {0.3, -0.4, 0.5, 0.7}, .angular_velocity = {3, 1, 2}};
  const auto rider = [&](double z) { return sp::Body{sp::Shape({block({0, 0, z}, {2, 2, 2})}), tumbling}; };
  EXPECT_TRUE(hits(ask({cube, tumbling}, rider(1)), 0, "resting 0 face-face"));
  EXPECT_EQ(ask({cube, tumbling}, rider(std::nextafter(1, 2))).status, Status::miss);
  EXPECT_DOUBLE_EQ(ask({cube, tumbling}, rider(std::nextafter(1, 0))).depth, 0x1p-53);
}

TEST(Space, ThinShapesThatPassThroughEachOtherEnter) {
  const sp::Body sheet{sp::Shape::hull({{0, 0, 0}, {2, 0, 0}, {0, 2, 0}})};
  const auto rising = [](const sp::Shape& shape) {
    return sp::Body{shape, {.position = {0, 0, -1}, .velocity = {0, 0, 4}}};
  };
  const sp::Impact through = ask(sheet, rising(sp::Shape::point({0.5, 0.5, 0})), penetration);
  EXPECT_TRUE(hits(through, 0.25, "entering 1 vertex-face"));
  EXPECT_TRUE(is_near(through.normal, {0, 0, -1}));
  EXPECT_TRUE(
      hits(ask(sheet, rising(sp::Shape::point({1, 1, 0})), penetration), 0.25, "entering 1 vertex-edge"));
  EXPECT_TRUE(hits(ask(sheet, rising(sheet.shape), {.first = First::penetration, .slop = 0.1}), 0.25,
                   "entering 1 face-face"));
  const sp::Body wire{sp::Shape::segment({-1, 0, 0}, {1, 0, 0})};
  EXPECT_TRUE(hits(ask(wire, rising(sp::Shape::segment({0, -1, 0}, {0, 1, 0})), penetration), 0.25,
                   "entering 1 edge-edge"));
  // A line has no sides in space.
  EXPECT_TRUE(hits(ask(wire, rising(sp::Shape())), 0.25, "glancing-outside 1 vertex-edge"));
}

TEST(Space, ASeamIsInsideTheBody) {
  const sp::Motion falling{.position = {0, 0, 1}, .velocity = {0, 0, -4}};
  for (const sp::Shape& thin : {sp::Shape(), sp::Shape::segment({0, -1, 0}, {0, 1, 1})}) {
    const sp::Impact impact = ask(tiles, {thin, falling}, penetration);
    EXPECT_TRUE(impact.status == Status::hit && holds(impact.t, 0.25) && impact.order == 1 &&
                impact.sign == -1);
    EXPECT_EQ(ask(tiles, {thin, {.position = {0, -2, 0}, .velocity = {0, 4, 0}}}, penetration).status,
              Status::miss);
  }
  const sp::Impact inside = ask(tiles, {sp::Shape::point({0, 0, -0.25})});
  EXPECT_TRUE(inside.status == Status::overlap && std::abs(inside.depth - 0.25) < 1e-9 &&
              is_near(inside.normal, {0, 0, 1}));
  EXPECT_TRUE(contains(ask(tiles, {{}, falling}, {.first = First::penetration, .slop = 1e-6}).message,
                       "several parts"));
}

TEST(Space, TheOrderIntoASeamIsThatOfTheWholeBodies) {
  // Each tile alone is entered with order 2, by the move to the side.
  const sp::Motion dropped{.position = {0, 0, 0}, .velocity = {0, 0, -1}, .acceleration = {1, 0, 0}};
  const sp::Shape blade = sp::Shape::hull({{0, -1, 0}, {0, 1, 0}, {0, 0, 1}});
  for (const sp::Shape& thin : {sp::Shape(), sp::Shape::segment({}, {0, 0, 1}), blade}) {
    const sp::Impact impact = ask(tiles, {thin, dropped}, penetration);
    EXPECT_TRUE(impact.status == Status::hit && impact.t.lo == 0 && impact.sign == -1);
    EXPECT_EQ(impact.order, 1);
    // Moving along the seam at order 1 adds no depth.
    EXPECT_EQ(ask(tiles, {thin, {.velocity = {0, 1, 0}, .acceleration = {0, 0, -1}}}, penetration).order, 2);
  }
}

TEST(Space, JointsAndRoundedSeamsHaveNoHoles) {
  const sp::Body quad{
      sp::Shape({{{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}}}, {{{-1, -1, 0}, {-1, 1, 0}, {1, 1, 0}}}})};
  const sp::Body needle{sp::Shape::segment({0, 0, 0}, {0, 0, 1}),
                        {.position = {0, 0, 1}, .velocity = {0, 0, -4}}};
  const sp::Impact through = ask(quad, needle, penetration);
  EXPECT_TRUE(through.status == Status::hit && holds(through.t, 0.25));
  const auto slab = [](double z) { return sp::Part{{{-1, -1, z}, {1, -1, z}, {0, 1, z}}, 1}; };
  const sp::Impact between = ask({sp::Shape({slab(1), slab(-1)})},
                                 {{}, {.position = {-2.5, 0, 0}, .velocity = {4, 0, 0}}}, penetration);
  EXPECT_TRUE(between.status == Status::hit && holds(between.t, 0.5));
  // A rod that fits a slot exactly is in no seam.
  const sp::Body slot{sp::Shape(
      {block({-2, -4, -1}, {2, 4, 0}), block({-2, -4, 0}, {-1, 4, 1}), block({1, -4, 0}, {2, 4, 1})})};
  EXPECT_EQ(
      ask(slot, {sp::Shape::segment({-1, 0, 0}, {1, 0, 0}), {.velocity = {0, 1, 0}}}, penetration).status,
      Status::miss);
  // A blade first touches the rim of a seam.
  const sp::Impact rim = ask(
      tiles, {sp::Shape::segment({0, 3, 1}, {0, 5, -1}), {.position = {0, 0, 1}, .velocity = {0, 0, -2}}});
  EXPECT_TRUE(rim.status == Status::hit && holds(rim.t, 0.5) && rim.transition == Transition::entering);
}

TEST(Space, AnAxisThatNearlyVanishesKeepsItsDirection) {
  const sp::Quaternion turned{2, 0, 1, 0};
  const sp::Body wedge{sp::Shape::hull({{-1, 0, 0}, {1, 0, 0}, {0, -1, 1}, {0, -1, -1}}),
                       {.orientation = turned}};
  const sp::Body wire{sp::Shape::segment({-1, 0, -1e-17}, {1, 0, 1e-17}),
                      {.position = {0, 0.5, 0}, .velocity = {0, -1, 0}, .orientation = turned}};
  EXPECT_TRUE(is_near(ask(wedge, wire).normal, {0, 1, 0}));
  const sp::Body capsule{sp::Shape::segment({0, 0, 0}, {3, 4, 0}, 0.5)};
  EXPECT_LT(std::abs(dot(ask(capsule, {sp::Shape::sphere({0.3, 0.4, 0}, 0.5)}).normal, {3, 4, 0})), 1e-7);
  const sp::Body creeping{sp::Shape::segment({-1, 0, 0}, {1, 0, 0}, 0.5),
                          {.angular_velocity = {0, 0, 1e-30}}};
  EXPECT_NEAR(ask(creeping, {sp::Shape::sphere({0.5, 0, 0}, 0.5)}, {.window = {1, 2}}).depth, 1, 1e-15);
  const sp::Body sheet{sp::Shape::hull({{-2, 1e-17, 0}, {2, 1e-17, 0}, {0, 2, 0}}),
                       {.orientation = {1, 0, 1, 2}}};
  const sp::Body rod{
      sp::Shape::segment({0, 0, 0}, {1, 2e-17, 0}),
      {.acceleration = {-2, -4, -4}, .orientation = {1, 0, 1, 2}, .angular_velocity = {-4, -2, 4}}};
  EXPECT_EQ(ask(sheet, rod, {.window = {-0.01, 0.01}, .first = First::penetration}).status, Status::hit);
}

TEST(Space, ADepthNearTheRoundingErrorCostsLittle) {
  const auto prism = [](double radius) {
    std::vector<Vec3> points;
    for (int i = 0; i < 12; ++i) {
      for (const double z : {-1, 1})
        points.push_back({radius * std::cos(i * pi / 6), radius * std::sin(i * pi / 6), z});
    }
    return sp::Shape::hull(points);
  };
  const BudgetScope scope({.work = 2'000'000});
  const sp::Timeline timeline = find_events(
      sp::Query{{prism(2)}, {prism(1), {.position = {0, 0, 2 - 1e-13}, .velocity = {0.1, 0, 0}}}});
  EXPECT_TRUE(!timeline.error && timeline.initial == State::penetrating && timeline.events.empty());
}

TEST(Space, ADepthSeparatesAllParts) {
  const sp::Body corner{sp::Shape({block({-4, -4, -9}, {4, 4, 0}), block({2, -4, 0}, {9, 4, 9})})};
  sp::Body crate{cube, {.position = {1.25, 0, 0.5}}};
  const sp::Impact impact = ask(corner, crate);
  ASSERT_EQ(impact.status, Status::overlap);
  EXPECT_GE(impact.depth, std::hypot(0.25, 0.5));
  crate.motion.position = crate.motion.position + (impact.depth + 1e-9) * impact.normal;
  EXPECT_EQ(ask(corner, crate).status, Status::miss);
}

TEST(Space, ASlopLetsABodySlideAndStopsItSinking) {
  const Settings settings{.first = First::penetration, .slop = 0.125};
  const sp::Motion tilted{.position = {0, 0, 1.25},
                          .velocity = {3, 0, 0},
                          .orientation = {3, 1, 0, 0},
                          .angular_velocity = {0, 0, 2}};
  EXPECT_EQ(ask(floor, {cube, tilted}).status, Status::overlap);
  EXPECT_EQ(ask(floor, {cube, tilted}, settings).status, Status::miss);
  sp::Motion sinking = tilted;
  sinking.velocity.z = -1;
  EXPECT_TRUE(hits(ask(floor, {cube, sinking}, settings), 0.125, "entering 1 edge-face"));
}

TEST(Space, LateWindowsFarPlacesAndOddScalesLoseNothing) {
  for (const double scale : {0x1p-600, 1.0, 0x1p300}) {
    const sp::Shape ball = sp::Shape::sphere({}, scale);
    const sp::Motion coming{.position = {0, 0, 4 * scale}, .velocity = {0, 0, -4 * scale}};
    EXPECT_TRUE(hits(
        ask({sp::Shape::box({scale, scale, scale}), {.orientation = {1e-300, 0, 0, 2e-300}}}, {ball, coming}),
        0.5, "entering 1 vertex-face"));
  }
  const sp::Body table{cube, {.position = {0x1p50, 0, 0}, .angular_velocity = {0, 0, 1}}};
  const sp::Body dropped{cube, {.position = {0x1p50, 0, 0x1p40 + 2.5}, .velocity = {0, 0, -1}}};
  EXPECT_TRUE(
      hits(ask(table, dropped, {.window = {0x1p40, 0x1p40 + 1}}), 0x1p40 + 0.5, "entering 1 face-face"));
}

TEST(Space, AFastBulletIsSafeJustBeforeItsHit) {
  for (const double pull : {0, 1}) {
    const sp::Impact impact = time_of_impact(
        sp::Query{{sp::Shape::sphere({}, 1)}, {{}, {{-1400, 0.3, 0}, {2800, 0, 0}, {pull, 0, 0}}}});
    EXPECT_TRUE(impact.status == Status::hit && impact.stage == Stage::filter &&
                impact.t.lo - impact.t_safe < 1e-8);
  }
}

TEST(Space, EventsListEveryTouch) {
  const sp::Timeline timeline =
      find_events(sp::Query{{cube}, {cube, {.position = {-4, 0, 2}, .velocity = {8, 0, 0}}}});
  ASSERT_EQ(timeline.events.size(), 2U);
  EXPECT_TRUE(timeline.events[0].transition == Transition::resting && timeline.events[0].until == 0.75);
  EXPECT_TRUE(timeline.events[1].transition == Transition::exiting &&
              timeline.events[1].features == sp::Features::edge_edge);
}

TEST(Space, AListGivesItsFirstBodyAndATimeThatIsSafeForAll) {
  std::vector<sp::Body> posts;
  for (const double x : {9.0, 5.0, -3.0, 7.0}) posts.push_back({cube, {.position = {x, 0, 0}}});
  const sp::Body ball{sp::Shape::sphere({}, 1), {.velocity = {12, 0, 0}}};
  const sp::FirstImpact first = first_impact(ball, posts);
  EXPECT_TRUE(hits(first, 0.25, "entering 1 vertex-face"));
  EXPECT_TRUE(first.body == 1U && first.t_safe < 0.25 && first.t_safe > 0.25 - 1e-8);
  posts[3].motion.orientation.w = 0;
  const sp::FirstImpact refused = first_impact(ball, posts);
  EXPECT_TRUE(refused.body == 3U && contains(refused.message, "zero quaternion"));
}

TEST(Space, TheGapIsThatOfTheNearestParts) {
  const sp::Body ball{sp::Shape::sphere({}, 1), {.position = {7, 0, 4}, .velocity = {-7, 0, -4.25}}};
  const sp::GapSample far = gap_at(tiles, ball, 0);
  EXPECT_TRUE(holds(far.value, 4) && far.value.hi - far.value.lo < 1e-15 &&
              is_near(far.normal, {0.6, 0, 0.8}));
  EXPECT_EQ(far.a, (sp::Feature{1, sp::Feature::Kind::edge, {5, 7, 0}}));
  // On the seam it is only 1 deep in each tile.
  const sp::GapSample sunk = gap_at(tiles, ball, 1);
  EXPECT_TRUE(holds(sunk.value, -1.25) && sunk.value.lo > -1.2501 && is_near(sunk.normal, {0, 0, 1}));
  EXPECT_THROW(static_cast<void>(gap_at(floor, floor, 0)), Error);
}

TEST(Space, OfEqualOverlapsInAListBothMethodsNameTheFirst) {
  const std::array slabs{sp::Body{sp::Shape({block({-9, -9, -3}, {5, 9, 0})})},
                         sp::Body{sp::Shape({block({-4, -7, -5}, {11, 8, 0})})}};
  for (int i = 1; i <= 20; ++i) {
    const sp::Body crate{cube, {.position = {0, 0, 0.9}, .orientation = {1, 0.01 * i, 0.1, 0.2}}};
    for (const Method method : {Method::automatic, Method::spectral})
      EXPECT_EQ(first_impact(crate, slabs, {}, method).body, 0U);
  }
}

TEST(Space, ASweepTakesTheShortestTurn) {
  const sp::Pose end{{1, 2, 3}, {-1, 0, 0, -1}};
  const sp::Motion motion = sp::sweep({}, end, {1, 0, 0});
  EXPECT_TRUE(is_near(motion.angular_velocity, {0, 0, pi / 2}));
  EXPECT_TRUE(is_near(point_at(motion, {2, 0, 0}, 1), {1, 3, 3}));
}

TEST(Space, BadInputAndSmallBudgetsAreRefusedWithTheirCause) {
  EXPECT_TRUE(contains(ask(floor, floor).message, "both bodies have a half-space"));
  EXPECT_TRUE(
      contains(ask(floor, {cube, {.velocity = {0, NAN, 0}}}).message, "b: velocity is not a finite number"));
  EXPECT_TRUE(contains(ask({cube, {.angular_velocity = {0, 1e6, 0}}}, floor).message, "100000 turns"));
  const sp::Query whirl{
      floor, {cube, {.position = {0, 0, 2}, .velocity = {0, 0, -0.5}, .angular_velocity = {100, 30, 0}}}};
  const double t = time_of_impact(whirl).t.hi;
  for (std::size_t work = 1; work < 30'000; work *= 3) {
    const BudgetScope scope({.work = work});
    const sp::Impact impact = time_of_impact(whirl, Method::spectral);
    EXPECT_TRUE(impact.t.lo <= t &&
                (impact.status == Status::hit || contains(impact.message, "units of work")));
  }
}

}  // namespace
}  // namespace osculate::test::queries_in_space
