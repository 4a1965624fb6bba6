// Large queries. Their cost is judged by counted work, which is the same on every machine.

#include "benchmarks/large_scenes.hpp"
#include "piece_search.hpp"
#include "support.hpp"

#include <random>
#include <thread>

namespace osculate::test {
namespace {

TEST(Scaling, RowsThatSlideCostInProportionToTheirLength) {
  for (const double depth : {0.0, 1e-6}) {
    const auto work = [depth](int count) {
      Query rows = benchmark::sliding_rows(count, First::penetration);
      rows.b.motion.acceleration = {3, 0};
      const Searched searched = search_pieces(rows.a, rows.b, depth);
      EXPECT_EQ(searched.penetration, std::nullopt);
      return searched.work;
    };
    EXPECT_LT(work(500), 12 * work(50)) << depth;
  }
}

TEST(Scaling, ARowThatSinksSlowlyStopsAtTheAllowedDepth) {
  const auto work = [](int count) {
    Query rows = benchmark::sliding_rows(count, First::penetration);
    rows.b.motion.velocity.y = -3e-6;
    const Searched searched = search_pieces(rows.a, rows.b, 1e-6);
    EXPECT_NEAR(searched.penetration.value_or(-1), 1.0 / 3, 1e-9);
    return searched.work;
  };
  EXPECT_LT(work(2000), 15 * work(200));
}

TEST(Scaling, OneTileOfManyEqualOnesDecidesTheState) {
  const Body floor{benchmark::row_of_tiles(60, -1)};
  const auto with_odd_tile = [&floor](std::size_t place, double bottom, double radius) {
    const Shape row = benchmark::row_of_tiles(60, 0);
    std::vector<Part> tiles(row.parts().begin(), row.parts().end());
    tiles[place].vertices[0].y = tiles[place].vertices[1].y = bottom;
    tiles[place].radius = radius;
    return time_of_impact({floor, {Shape(tiles), {.position = {0.5, 0}}}}, Method::spectral);
  };
  for (const std::size_t place : {1, 20, 40, 58}) {
    const Impact even = with_odd_tile(place, 0, 0);
    EXPECT_TRUE(is_hit(even, 0, "resting 0 0 edge-edge"));
    EXPECT_LT(with_odd_tile(place, 0x1p-70, 0).contacts.size(), even.contacts.size());
    EXPECT_EQ(with_odd_tile(place, -0x1p-70, 0).status, Status::overlap);
    EXPECT_EQ(with_odd_tile(place, 0, 0x1p-70).status, Status::overlap);
  }
}

TEST(Scaling, ASegmentOnTheLineIsStoppedByASeam) {
  // The floor ends in a segment. The last tile of the rider has another under it, on the far side of the
  // line.
  std::vector<Part> floor{{{{100, 0}, {101, 0}}}};
  std::vector<Part> rider{tile(59, 62, -1, 0)};
  for (int i = 0; i < 40; ++i) {
    floor.push_back(tile(i - 40, i - 39, -1, 0));
    rider.push_back(tile(i - 80, i - 79, 0, 1));
  }
  rider.push_back(tile(59, 60, 0, 1));
  const Searched searched = search_pieces({Shape(floor)}, {Shape(rider), {.velocity = {64, 0}}});
  EXPECT_NEAR(searched.penetration.value_or(-1), 40.0 / 64, 1e-9);
}

TEST(Scaling, StarsCostLessThanInProportionToTheirVertices) {
  const auto work = [](int count) {
    const Query stars = benchmark::thrown_stars(count);
    const Searched searched = search_pieces(stars.a, stars.b);
    EXPECT_NEAR(searched.penetration.value_or(-1), 0.5, 4.0 / count);
    return searched.work;
  };
  EXPECT_LT(work(10'000), 10 * work(1'000));
}

TEST(Scaling, ASmallQueryBuildsFewNodesOfALargeShape) {
  const Query drop = benchmark::drop_on_tiles(10'000);
  EXPECT_TRUE(holds(time_of_impact(drop, Method::spectral).t, 0.25 + 0x1p-10));
  const detail::Hierarchy& nodes = detail::ShapeData::of(drop.a.shape).convex_pieces().nodes;
  std::size_t built = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i) built += nodes.is_built(i) ? 1 : 0;
  EXPECT_LT(built, nodes.size() / 100);
}

TEST(Scaling, NodesDoNotDependOnWhoBuildsThem) {
  const Shape in_order = benchmark::star(2'000);
  const Shape shared = benchmark::star(2'000);
  const detail::Hierarchy& nodes = detail::ShapeData::of(shared).convex_pieces().nodes;
  std::vector<std::jthread> threads;
  for (const std::size_t stride : {7919, 104'729, 1'299'709}) {
    threads.emplace_back([&nodes, stride] {
      for (std::size_t i = 0; i < nodes.size(); ++i) static_cast<void>(nodes[i * stride % nodes.size()]);
    });
  }
  threads.clear();
  EXPECT_TRUE(std::ranges::equal(nodes, detail::ShapeData::of(in_order).convex_pieces().nodes,
                                 [](const detail::Node& x, const detail::Node& y) {
                                   return x.item == y.item && x.leaf == y.leaf &&
                                          x.bound.from == y.bound.from && x.bound.to == y.bound.to &&
                                          x.bound.thickness == y.bound.thickness;
                                 }));
}

/// What `first_impact` should say, from one query for each body.
FirstImpact one_by_one(const Body& a, const std::vector<Body>& others, Settings settings) {
  settings.tolerance = 0;
  FirstImpact best;
  best.status = Status::miss;
  for (std::size_t i = 0; i < others.size(); ++i) {
    const Impact impact = time_of_impact({a, others[i], settings});
    const bool earlier =
        best.status == Status::miss || (best.status == Status::hit && impact.t.hi < best.t.lo);
    if (impact.status == Status::overlap ? impact.depth > best.depth
                                         : impact.status == Status::hit && earlier)
      best = {impact, i};
  }
  return best;
}

Body frozen_at(const Body& body, double t) {
  const Pose pose = pose_at(body.motion, t);
  return {body.shape, {.position = pose.position, .angle = pose.angle, .centre = body.motion.centre}};
}

TEST(Scaling, PruningAListChangesNoResult) {
  std::mt19937 random(2);
  const auto draw = [&random](int most) { return static_cast<double>(random() % (8 * most + 1)) / 4 - most; };
  int hits = 0;
  for (int i = 0; i < 200; ++i) {
    const auto body = [&](double speed) {
      return Body{random() % 4 == 0 ? Shape::circle({0.25, 0}, 0.5) : Shape::box(0.5, 0.25),
                  {.position = {draw(8), draw(8)},
                   .velocity = speed * Vec2{draw(4), draw(4)},
                   .acceleration = i % 3 == 0 ? speed * Vec2{draw(2), draw(2)} : Vec2{},
                   .angular_velocity = i % 2 == 0 ? draw(2) : 0}};
    };
    const Body a = body(2);
    std::vector<Body> others;
    while (others.size() < 30) others.push_back(others.size() < 25 ? body(i % 2) : others[random() % 25]);
    const Settings settings{.window = {i % 5 == 0 ? -1.0 : 0.0, 1}, .first = First::penetration};
    const FirstImpact got =
        first_impact(a, others, settings, i % 4 == 0 ? Method::spectral : Method::automatic);
    const FirstImpact want = one_by_one(a, others, settings);
    ASSERT_TRUE(got.status == want.status && got.body == want.body) << i;
    if (got.status != Status::hit || want.t.lo == settings.window.lo) continue;
    ++hits;
    EXPECT_TRUE(got.t.lo <= want.t.hi && want.t.lo <= got.t.hi && got.t_safe <= got.t.lo) << i;
    EXPECT_NEAR(got.t_safe, got.t.lo, 1e-6) << i;
    for (const Body& b : others) {
      const Query still{frozen_at(a, got.t_safe), frozen_at(b, got.t_safe), {.window = {0, 0}}};
      EXPECT_NE(time_of_impact(still).status, Status::overlap) << i;
    }
  }
  EXPECT_GE(hits, 50);
}

TEST(Scaling, ARemoteBodyThatIsInvalidIsStillReported) {
  std::vector<Body> boxes = benchmark::line_of_boxes(100);
  boxes[40].motion = {.position = {0, 1e6}, .angular_velocity = 1e9};
  boxes[60].motion.angle = NAN;
  const FirstImpact refused = first_impact(benchmark::runner_through(100), boxes);
  EXPECT_TRUE(refused.status == Status::error && refused.body == 40U);
  EXPECT_TRUE(contains(refused.message, "b: the spin"));
}

}  // namespace
}  // namespace osculate::test
