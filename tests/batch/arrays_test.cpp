#include "cli/impact_arrays.hpp"
#include "support.hpp"

#include <thread>

namespace osculate::test {
namespace {

/// The bodies of some queries in one table, as an engine keeps them, and the pairs that its broad phase
/// found.
struct Engine {
  struct Sprite {
    std::uint32_t shape;
    Vec2 position;
    Vec2 velocity;
    double angle;
    double spin;
    Vec2 centre;
  };
  struct Pair {
    std::uint32_t first;
    std::uint32_t second;
  };

  explicit Engine(const std::vector<Query>& queries) {
    for (const Query& query : queries) {
      const std::uint32_t b = add(query.b);
      pairs.push_back({add(query.a), b});
      settings.push_back(query.settings);
    }
  }

  std::uint32_t add(const Body& body) {
    const Motion& m = body.motion;
    sprites.push_back({static_cast<std::uint32_t>(shapes.size()), m.position, m.velocity, m.angle,
                       m.angular_velocity, m.centre});
    shapes.push_back(body.shape);
    return static_cast<std::uint32_t>(sprites.size() - 1);
  }

  [[nodiscard]] QueryArrays queries() const {
    BodyArrays a{.shapes = shapes,
                 .shape = {sprites, &Sprite::shape},
                 .position = {sprites, &Sprite::position},
                 .velocity = {sprites, &Sprite::velocity},
                 .angle = {sprites, &Sprite::angle},
                 .angular_velocity = {sprites, &Sprite::spin},
                 .centre = {sprites, &Sprite::centre}};
    BodyArrays b = a;
    a.index = {pairs, &Pair::first};
    b.index = {pairs, &Pair::second};
    return {.count = pairs.size(), .a = a, .b = b, .settings = settings};
  }

  std::vector<Shape> shapes;
  std::vector<Sprite> sprites;
  std::vector<Pair> pairs;
  std::vector<Settings> settings;
};

using cli::members_of;

TEST(Arrays, AreAnsweredAsStructsAreByEveryBackEnd) {
  std::vector<Query> queries = mixed_queries(300);
  queries.push_back({square(), square({.position = {0.5, 3}, .velocity = {0, -2}})});
  queries.push_back({square(), square({.position = {0.5, 1.75}})});
  const Engine engine(queries);
  for (const BatchOptions& options : {BatchOptions{},
                                      {.backend = Backend::scalar},
                                      {.backend = Backend::cuda_host},
                                      {.method = Method::spectral}}) {
    std::vector<Impact> want(queries.size());
    std::vector<Impact> got(queries.size());
    const BatchStats stats = time_of_impact(queries, want, options);
    EXPECT_EQ(solve_batch(engine.queries(), members_of(got), options).filter, stats.filter);
    for (std::size_t i = 0; i < queries.size(); ++i) {
      ASSERT_TRUE(agree(got[i], want[i])) << i;
      ASSERT_TRUE(got[i].t == want[i].t && got[i].t_safe == want[i].t_safe && got[i].depth == want[i].depth)
          << i;
    }
  }
}

TEST(Arrays, ShareOneEntryAndWriteOnlyWhatIsAskedFor) {
  const std::array<Shape, 1> box{Shape::box(1, 1)};
  const std::array<Vec2, 3> places{{{0, 3}, {0, 9}, {0, 1.5}}};
  const std::array<Vec2, 1> falling{{{0, -2}}};
  std::array<Status, 3> status{};
  std::array<double, 3> depth{-1, -1, -1};
  solve_batch({.count = 3, .a = {box}, .b = {.shapes = box, .position = places, .velocity = falling}},
              {.status = status, .depth = depth});
  EXPECT_EQ(status, (std::array{Status::hit, Status::miss, Status::overlap}));
  EXPECT_EQ(depth, (std::array{-1.0, -1.0, 0.5}));
}

TEST(Arrays, CanBeSplitOverTheCallersThreads) {
  const Engine engine(mixed_queries(200));
  std::vector<double> whole(200);
  std::vector<double> split(200);
  solve_batch(engine.queries(), {.t_safe = whole});
  const auto run = [&](std::size_t first, std::size_t count) {
    QueryArrays some = engine.queries();
    some.first = first;
    some.count = count;
    solve_batch(some, {.t_safe = split}, {.threads = 1});
  };
  std::thread other(run, 0, 77);
  run(77, 123);
  other.join();
  EXPECT_EQ(whole, split);
}

TEST(Arrays, RefuseOnlyTheQueriesThatNameNothing) {
  Engine engine(mixed_queries(5));
  engine.pairs[1].second = 10;
  engine.sprites[engine.pairs[3].first].shape = 99;
  for (const Backend backend : {Backend::simd, Backend::scalar}) {
    std::vector<Impact> got(5);
    EXPECT_EQ(solve_batch(engine.queries(), members_of(got), {.backend = backend}).errors, 2U);
    EXPECT_EQ(got[1].message, "b: there is no body 10");
    EXPECT_EQ(got[3].message, "a: there is no shape 99");
  }
}

TEST(Arrays, MustBeLongEnough) {
  const Engine engine(mixed_queries(5));
  std::vector<Status> status(4);
  EXPECT_THROW(solve_batch(engine.queries(), {.status = status}), Error);
  QueryArrays queries = engine.queries();
  queries.first = 1;
  EXPECT_THROW(solve_batch(queries, {}), Error);
  const std::vector<Vec2> too_few(3);
  queries = engine.queries();
  queries.b.acceleration = too_few;
  EXPECT_THROW(solve_batch(queries, {}), Error);
  EXPECT_EQ(solve_batch({.count = 0}, {}).errors, 0U);
  queries = engine.queries();
  queries.count.reset();
  EXPECT_THROW(solve_batch(queries, {}), Error) << "results that were never written would read as misses";
}

TEST(Arrays, ViewOneValuePartOfASpanOrANestedMember) {
  static_assert(!std::is_convertible_v<const std::vector<Vec2>, ArrayView<const Vec2>>);
  static_assert(!std::is_convertible_v<Vec2, ArrayView<const Vec2>>);
  static_assert(!std::is_convertible_v<const std::vector<Vec2>&, ArrayView<Vec2>>);
  static_assert(std::is_convertible_v<ArrayView<Vec2>, ArrayView<const Vec2>>);
  const std::vector<Body> bodies{square({.position = {0, 9}}), square({.position = {0, 1.5}})};
  const ArrayView<const Vec2> positions(
      bodies, [](const Body& body) -> auto& { return body.motion.position; });
  const std::array<std::uint32_t, 2> index{0, 1};
  std::array<Status, 3> status{};
  solve_batch({.count = 2,
               .a = {.shapes = bodies[0].shape},
               .b = {.shapes = {bodies, &Body::shape}, .position = positions}},
              {.status = std::span(status).subspan(1)});
  EXPECT_EQ(status, (std::array{Status::miss, Status::miss, Status::overlap}));
  const BodyArrays one{.shapes = bodies[0].shape, .index = index};
  EXPECT_EQ(solve_batch({.count = 2, .a = one, .b = one}, {}).errors, 1U);
}

}  // namespace
}  // namespace osculate::test
