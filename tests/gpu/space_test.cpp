#include "benchmarks/resident.hpp"
#include "benchmarks/space_workloads.hpp"
#include "gpu/on_device.hpp"

#include <osculate/generate_space.hpp>

namespace osculate::test::in_space {
namespace {

using Queries = std::vector<space::Query>;
using Impacts = std::vector<space::Impact>;

bool is_near(Vec3 a, Vec3 b) { return dot(a - b, a - b) < 1e-12; }

bool is_same_contact(const space::Contact& x, const space::Contact& y) {
  return x.a == y.a && x.b == y.b && is_near(x.point, y.point) && is_near(x.normal, y.normal);
}

bool is_same_answer(const space::Impact& x, const space::Impact& y) {
  const auto labels_of = [](const space::Impact& i) {
    return std::tie(i.status, i.features, i.before, i.after, i.transition, i.order, i.sign, i.message);
  };
  return labels_of(x) == labels_of(y) && x.t.lo <= y.t.hi && y.t.lo <= x.t.hi &&
         x.t_safe <= std::max(y.t.hi, y.t_safe) && std::abs(x.depth - y.depth) < 1e-9 &&
         is_near(x.point, y.point) && is_near(x.normal, y.normal) &&
         std::ranges::equal(x.contacts, y.contacts, is_same_contact);
}

/// A prism about the z axis, from z = -1 to 1.
space::Shape drum(int sides) {
  std::vector<Vec3> vertices;
  const Shape outline = regular(sides, 1);
  for (const Vec2 corner : outline.parts()[0].vertices)
    vertices.insert(vertices.end(), {{corner.x, corner.y, -1}, {corner.x, corner.y, 1}});
  return space::Shape({{vertices}});
}

space::Body floor_slab() { return {space::Shape::box({4, 4, 1})}; }
constexpr space::Motion falling{.position = {0.25, 0.5, 3}, .velocity = {0, 0, -2}};

class DeviceInSpace : public OnDevice {
 protected:
  /// Expects what the CPU says. Returns how many queries the device settled.
  static std::size_t settled_of(const Queries& queries, std::size_t memory = 0) {
    Impacts want(queries.size());
    Impacts got(queries.size());
    time_of_impact(queries, want, {.backend = Backend::simd});
    const BatchStats stats = time_of_impact(queries, got, {.backend = GetParam(), .device_memory = memory});
    for (std::size_t i = 0; i < queries.size() && !HasFailure(); ++i)
      EXPECT_TRUE(is_same_answer(got[i], want[i])) << to_json(queries[i]);
    return stats.device;
  }
};
OSCULATE_ON_BOTH_EXECUTORS(DeviceInSpace);

TEST_P(DeviceInSpace, SettlesEveryRegime) {
  for (const auto& regime : benchmark::space_regimes)
    EXPECT_GE(settled_of(generate(regime, scaled(50))), scaled(49)) << regime.name;
  for (const auto& regime : benchmark::contact_regimes)
    EXPECT_GE(settled_of(generate(regime, scaled(50))), scaled(49)) << regime.name;
}

TEST_P(DeviceInSpace, GivesTheKnownAnswersOfGeneratedCases) {
  std::vector<space::Case> cases;
  Queries queries;
  for (const Family family : {Family::tunnel, Family::parallel, Family::near_graze, Family::resting}) {
    for (std::size_t i = 0; i < scaled(30); ++i)
      queries.push_back(cases.emplace_back(space::generate_case(7, i, {.family = family})).query);
  }
  Impacts got(queries.size());
  EXPECT_GT(time_of_impact(queries, got, {.backend = GetParam()}).device, scaled(15));
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const ExpectedImpact& want = cases[i].contact;
    ASSERT_EQ(got[i].status, want.status) << to_json(cases[i]);
    ASSERT_TRUE(want.status != Status::hit || holds(got[i].t, want.touch.t)) << to_json(cases[i]);
  }
}

TEST_P(DeviceInSpace, GivesTheHostExecutorsBitsWhateverTheChunks) {
  Queries queries = generate(benchmark::space_regimes[3], scaled(300));
  for (const auto& regime : benchmark::contact_regimes)
    std::ranges::copy(generate(regime, scaled(20)), std::back_inserter(queries));
  Impacts want(queries.size());
  Impacts got(queries.size());
  time_of_impact(queries, want, {.backend = Backend::cuda_host});
  time_of_impact(queries, got, {.backend = GetParam(), .device_memory = 1});
  const auto numbers_of = [](const space::Impact& i) {
    return std::tie(i.t, i.t_safe, i.point, i.normal, i.depth);
  };
  for (std::size_t i = 0; i < got.size(); ++i) ASSERT_EQ(numbers_of(got[i]), numbers_of(want[i])) << i;
}

TEST_P(DeviceInSpace, TakesSeveralPartsAndLargeHullsButNoMeshes) {
  // The first ball lands first, and the second would land later.
  const space::Shape dumbbell({{{{-1, 0, -0.25}}, 0.5}, {{{1, 0, 0}}, 0.5}});
  space::Motion tumbling = falling;
  tumbling.angular_velocity = {1, 0.5, 0.25};
  EXPECT_EQ(settled_of({{floor_slab(), {dumbbell, falling}},
                        {{dumbbell, tumbling}, floor_slab()},
                        {floor_slab(), {drum(200), tumbling}}}),
            3U);
  const space::Shape sheet({{.vertices = {{-4, -4, 1}, {4, -4, 1}, {0, 4, 1}}, .triangles = {{0, 1, 2}}}});
  EXPECT_EQ(settled_of({{{sheet}, {dumbbell, falling}}}), 0U);
}

TEST_P(DeviceInSpace, LandsTiltedBodiesFlatByAnExactTest) {
  space::Body below = floor_slab();
  space::Body above{space::Shape::box({1, 1, 1}), {.position = {0, -3, 0}, .velocity = {0, 2, 0}}};
  below.motion.orientation = {1, 1, 0, 0};
  above.motion.orientation = {3, 0, 1, 0};
  const Queries queries{{below, above}};
  EXPECT_EQ(time_of_impact(queries[0]).contacts.size(), 4U);
  EXPECT_EQ(settled_of(queries), 1U);
}

TEST_P(DeviceInSpace, APatchOfManyCornersIsSettledOnlyWhereNoContactsAreAskedFor) {
  const Queries queries{{floor_slab(), {drum(8), falling}}, {floor_slab(), {drum(20), falling}}};
  EXPECT_EQ(settled_of(queries), 1U);
  benchmark::Resident device(GetParam());
  const auto results = device.results<gpu::SpaceResults>(2);
  device.space_pipeline().enqueue(device.upload(queries, 2), results, device.stream());
  EXPECT_EQ(device.download(results.outcome, 2), std::vector(2, gpu::Outcome::hit));
  EXPECT_TRUE(is_near(device.download(results.point, 2)[1], {0.25, 0.5, 1}));
}

TEST_P(DeviceInSpace, ResidentQueriesLeaveOnlySafeTimesAndAreThenFinished) {
  Queries queries = generate(benchmark::space_regimes[0], scaled(60));
  queries[1].b.motion.position = queries[1].a.motion.position + Vec3{0.1, 0, 0};
  queries[2].b.motion.orientation = {0, 0, 0, 0};
  // A ball that just grazes the slab at t = 1/2.
  queries[3] = {floor_slab(), {space::Shape::sphere({}, 1), {{0, 0, 3}, {0, 0, -4}, {0, 0, 8}}}};
  benchmark::Resident device(GetParam());
  const gpu::SpaceQueries arrays = device.upload(queries, queries.size());
  const auto results = device.results<gpu::SpaceResults>(queries.size());
  device.space_pipeline().enqueue(arrays, results, device.stream());
  const double before_the_graze = device.download(results.t_safe, 4)[3];
  EXPECT_TRUE(0.4 < before_the_graze && before_the_graze < 0.5);

  const std::vector<gpu::SpaceLeftover> leftovers =
      device.space_pipeline().finish(arrays, results, device.stream());
  ASSERT_GE(leftovers.size(), 2U);
  EXPECT_TRUE(leftovers[0].index == 2 && contains(leftovers[0].impact.message, "orientation"));
  EXPECT_TRUE(leftovers[1].index == 3 && leftovers[1].impact.order == 2);
  const auto outcomes = device.download(results.outcome, queries.size());
  const auto times = device.download(results.t, queries.size());
  const auto normals = device.download(results.normal, queries.size());
  EXPECT_NEAR(device.download(results.depth, 2)[1], time_of_impact(queries[1]).depth, 1e-9);
  for (std::size_t i = 0; i < queries.size(); ++i) {
    const space::Impact want = time_of_impact(queries[i]);
    ASSERT_EQ(static_cast<Status>(outcomes[i]), want.status) << i;
    if (want.status != Status::hit) continue;
    ASSERT_TRUE(times[i].lo <= want.t.hi && want.t.lo <= times[i].hi && is_near(normals[i], want.normal))
        << i;
  }
}

TEST_P(DeviceInSpace, ArraysThatAreLeftOutHoldBodiesAtRest) {
  benchmark::Resident device(GetParam());
  device.space_pipeline().add(std::vector{space::Shape::box({1, 1, 1})});
  const gpu::SpaceBodies b{.shape = device.upload<std::uint32_t>({0, 1}),
                           .position = device.upload<Vec3>({{0, 0, 4}, {}}),
                           .velocity = device.upload<Vec3>({{0, 0, -4}, {}})};
  const auto all = device.results<gpu::SpaceResults>(2);
  device.space_pipeline().enqueue({2, {}, b}, {all.outcome, all.t_safe}, device.stream());
  EXPECT_EQ(device.download(all.outcome, 2), (std::vector{gpu::Outcome::hit, gpu::Outcome::error}));
  EXPECT_NEAR(device.download(all.t_safe, 1)[0], 0.5, 1e-8);
}

}  // namespace
}  // namespace osculate::test::in_space
