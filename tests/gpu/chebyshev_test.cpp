#include "gpu/on_device.hpp"

namespace osculate::test {
namespace {

class DeviceChebyshev : public OnDevice {
 protected:
  static bool settles(const Body& a, const Body& b, const Settings& settings = {}) {
    const std::vector<Query> both_ways{{a, b, settings}, {b, a, settings}};
    const std::size_t settled = solve_both_ways(both_ways).device;
    EXPECT_NE(settled, 1U);
    return settled == 2;
  }
};
OSCULATE_ON_BOTH_EXECUTORS(DeviceChebyshev);

TEST_P(DeviceChebyshev, SettlesEveryRegimeWithoutTheFilter) {
  for (const benchmark::Regime& regime : benchmark::regimes) {
    std::vector<Query> queries = benchmark::generate(regime, scaled(150));
    for (Query& query : queries) {
      // The extra part of a circle lies on its centre, and has no radius.
      query.b = without_hull(query.b);
      if (query.a.motion.angle < 0) query.settings = {.first = First::penetration, .separation = 0.01};
    }
    EXPECT_GE(solve_both_ways(queries).device, scaled(149)) << regime.name;
  }
}

TEST_P(DeviceChebyshev, AgreesWithTheCpuOnHardCases) {
  std::vector<Query> queries;
  for (std::size_t i = 0; i < scaled(600); ++i) {
    Query& query = queries.emplace_back(generate_case(9, i).query);
    Body& body = query.a.shape.parts()[0].vertices.size() > 2 ? query.a : query.b;
    if (body.shape.parts()[0].vertices.size() > 2) body = without_hull(body);
    if (i % 2 == 1) query.settings.first = First::penetration;
  }
  EXPECT_GT(solve_both_ways(queries).device, scaled(60));
}

TEST_P(DeviceChebyshev, SettlesConcaveBodies) {
  EXPECT_EQ(solve_both_ways(benchmark::generate(benchmark::concave_regime, scaled(200))).device, scaled(200));
  const Query saws = benchmark::saws(300);
  EXPECT_TRUE(settles(saws.a, saws.b));
  EXPECT_TRUE(settles({regular(500, 1)}, {regular(300, 1), {{3, 0.2}, {-2, 0}, {}, 0.1, 1}}));
  EXPECT_TRUE(settles(ground(), {saw(5), {{0, 9}, {}, {0, -30}, 0.2, 2}}));
}

TEST_P(DeviceChebyshev, SettlesMostNearGrazesThatGetPastTheFilter) {
  std::vector<Query> queries;
  for (std::size_t i = 0; i < 100; ++i)
    queries.push_back(generate_case(3, i, {Family::near_graze, 2, i % 2 == 0 ? 1e-11 : -1e-4}).query);
  std::erase_if(queries, [](const Query& query) {
    Impact impact;
    return time_of_impact({&query, 1}, {&impact, 1}, {.backend = Backend::cuda_host}).filter == 1;
  });
  ASSERT_GE(queries.size(), 10U);
  EXPECT_GE(solve_both_ways(queries).device, queries.size() / 2);
}

TEST_P(DeviceChebyshev, LeavesDegeneraciesToTheCpu) {
  const Body tiles{Shape({tile(-4, 0, -1, 0), tile(0, 4, -1, 0)})};
  EXPECT_TRUE(settles(tiles, dot_at({.position = {1, 1}, .velocity = {0, -3}})));
  EXPECT_FALSE(settles(tiles, dot_at({.position = {0, 1}, .velocity = {0, -3}}))) << "on a seam";
  EXPECT_FALSE(settles(tiles, square({.position = {2, 2}, .velocity = {0, -3}}))) << "flat";
  EXPECT_FALSE(settles(tiles, square({.position = {2, 1}, .velocity = {1, 0}}), penetration)) << "sliding";
  EXPECT_FALSE(settles(tiles, dot_at({.position = {1, 1}, .velocity = {0, -4}, .acceleration = {0, 8}})))
      << "a graze";
  EXPECT_FALSE(settles(tiles, dot_at({.position = {1, 1}, .velocity = {0, -1}}))) << "at the window's end";
}

TEST_P(DeviceChebyshev, ABodyThatStartsInsideIsNoMiss) {
  const Body small{Shape::box(0.1, 0.1), {.position = {3, -0.5}}};
  EXPECT_FALSE(settles({saw(4)}, small));
  EXPECT_FALSE(settles({Shape({tile(9, 10, 0, 1), Part{{{1, 0}, {0, 0}}, 0, true}})}, small));
  EXPECT_FALSE(
      settles({Shape({Part{{{2, -1}, {4, 0}}}, Part{{{9, 9}}}})}, {Shape::segment({3, 5}, {3, -5})}));
}

TEST_P(DeviceChebyshev, PointsAndSegmentsAreCrossedFromEitherSide) {
  const Body wires{Shape({Part{{{-1, 0}, {1, 0}}}, Part{{{5, 5}}}})};
  for (const double side : {-1.0, 1.0})
    EXPECT_TRUE(settles(wires, dot_at({.position = {0.3, side}, .velocity = {0, -3 * side}})));
  EXPECT_FALSE(settles(wires, dot_at({.position = {4, 5}, .velocity = {3, 0}}))) << "point on point";
  EXPECT_FALSE(settles(wires, dot_at({.position = {-2, 0}, .velocity = {3, 0}}))) << "along the segment";
  EXPECT_TRUE(settles(wires, dot_at({.position = {4, 5.001}, .velocity = {3, 0}})));
}

TEST_P(DeviceChebyshev, AHitAtTheEndOfASlabIsNotLost) {
  // The bodies turn by a radian in each quarter of the window.
  const Body wheel{without_hull({Shape::circle({}, 1), {.angular_velocity = 4}})};
  for (int k = -12; k <= 12; ++k) {
    const Motion fall{.position = {0, 1.5 + k * 1e-10}, .velocity = {0, -1}};
    EXPECT_TRUE(settles(wheel, {Shape::segment({-1, 0}, {1, 0}), fall})) << k;
  }
}

}  // namespace
}  // namespace osculate::test
