#include "support.hpp"

#include <osculate/generate_space.hpp>

#include <bit>
#include <cfloat>
#include <set>

namespace osculate::test {
namespace {

TEST(Generate, ATangencyHasTheOrderThatWasAskedFor) {
  for (int order = 1; order <= 8; ++order) {
    std::set<Transition> seen;
    for (int i = 0; i < 100; ++i) {
      const Case tangent = generate_case(1, i, {Family::tangent, order});
      const std::vector<Event> events = find_events(tangent.query).events;
      ASSERT_EQ(events.size(), 1U);
      EXPECT_EQ(events[0].order, order);
      EXPECT_TRUE(holds(events[0].t, tangent.time));
      seen.insert(events[0].transition);
    }
    EXPECT_EQ(seen.size(), 2U) << "from outside and from inside";
  }
}

TEST(Generate, ADistanceIsKeptDownToAnUlp) {
  for (int i = 0; i < 100; ++i) {
    const Case near_miss = generate_case(2, i, {Family::near_graze, {}, 1e-6});
    EXPECT_NEAR(near_miss.distance, 1e-6, 1e-14);
    const Query& query = near_miss.query;
    EXPECT_NEAR(gap_at(query.a, query.b, near_miss.time).value.lo - query.settings.separation, 1e-6, 1e-12);
    const double least = generate_case(2, i, {Family::near_graze, {}, -1e-300}).distance;
    EXPECT_TRUE(-2e-15 < least && least < 0);
  }
}

TEST(Generate, ASeedAndANumberNameOneCase) {
  std::set<std::string> lines;
  for (int i = 0; i < 400; ++i) lines.insert(to_json(generate_case(i % 2, i / 4)));
  EXPECT_EQ(lines.size(), 200U);
}

TEST(Generate, ShrinkingEnds) {
  for (int i = 0; i < 20; ++i) {
    int steps = 0;
    for (std::vector<Case> simpler{generate_case(3, i, {Family::tangent})}; !simpler.empty(); ++steps)
      simpler = simpler_cases(simpler[simpler.size() / 2]);
    EXPECT_LT(steps, 300);
  }
  EXPECT_TRUE(simpler_cases({}).empty());
}

TEST(Generate, TangenciesInSpaceHaveEveryPairOfFeaturesAndTiltedAxes) {
  std::set<std::string> seen;
  for (int i = 0; i < 150; ++i) {
    const space::Case generated = space::generate_case(1, i, {Family::tangent, 6});
    const space::Impact impact = time_of_impact(generated.query);
    if (impact.status == Status::hit) seen.emplace(name(impact.features));
    const Vec3 spin = generated.query.a.motion.angular_velocity;
    if (spin.x != 0 && spin.y != 0 && spin.z != 0) seen.emplace("tilted");
    if (!generated.query.a.shape.parts()[0].triangles.empty()) seen.emplace("mesh");
  }
  for (const char* wanted : {"vertex-face", "edge-edge", "edge-face", "tilted", "mesh"})
    EXPECT_TRUE(seen.contains(wanted)) << wanted;
}

TEST(Generate, SkewTangenciesHaveEachOrderOnAFaceAndOnAnEdge) {
  for (int order = 1; order <= 8; ++order) {
    std::set<std::string> seen;
    for (int i = 0; i < 12; ++i) {
      const space::Query query =
          space::generate_case(1, i, {Family::tangent, order, {}, {.shapes = {ShapeKind::polygon}}, true})
              .query;
      EXPECT_NE(cross(query.a.motion.angular_velocity, query.b.motion.angular_velocity), Vec3());
      const std::vector<space::Event> events = find_events(query).events;
      ASSERT_EQ(events.size(), 1U);
      EXPECT_TRUE(events[0].order == order && holds(events[0].t, 0));
      seen.emplace(name(events[0].features));
    }
    EXPECT_EQ(seen, (std::set<std::string>{"edge-edge", "vertex-face"})) << order;
  }
}

TEST(Generate, SkewGrazesHaveTiltedNeighboursAnUlpToEachSide) {
  int tilted = 0;
  for (int i = 0; i < 20; ++i) {
    const space::Case outside = space::generate_case(2, i, {Family::near_graze, 4, 1e-300, {}, true});
    const space::Case inside = space::generate_case(2, i, {Family::near_graze, 4, -1e-300, {}, true});
    EXPECT_TRUE(0 < outside.distance && outside.distance <= 0x1p-51);
    EXPECT_TRUE(-0x1p-51 <= inside.distance && inside.distance < 0);
    // On one side the graze is lost, and on the other it becomes two crossings.
    EXPECT_EQ(find_events(outside.query).events.size() + find_events(inside.query).events.size(), 2U);
    const space::Quaternion q = outside.query.a.motion.orientation;
    if (!std::has_single_bit(static_cast<unsigned>(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z))) ++tilted;
  }
  EXPECT_GT(tilted, 10);
}

TEST(Generate, AWindowThatEndsAnUlpFromASkewTangencyNeedsFewBits) {
  for (int i = 0; i < 8; ++i) {
    const space::Case graze =
        space::generate_case(3, i, {Family::tangent, 8, {}, {.shapes = {ShapeKind::polygon}}, true});
    space::Query query = graze.query;
    query.settings.window.hi = -DBL_TRUE_MIN;
    query.settings.max_precision = 512;
    const space::Impact impact = time_of_impact(query);
    EXPECT_EQ(impact.status, graze.contact.status == Status::hit ? Status::miss : Status::overlap)
        << impact.message;
  }
}

TEST(Generate, RefusesWhatAFamilyLacks) {
  for (const CaseKind& kind : {CaseKind{Family::corner, 2},
                               {Family::tangent, 9},
                               {Family::tangent, {}, 1e-3},
                               {Family::near_graze, {}, 0},
                               {{}, {}, 1},
                               {{}, {}, NAN},
                               {.skew = true}}) {
    EXPECT_THROW(static_cast<void>(generate_case(1, 1, kind)), Error);
  }
}

}  // namespace
}  // namespace osculate::test
