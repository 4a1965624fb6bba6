#include "ccd/linear/support.hpp"

#include <algorithm>
#include <set>

namespace osculate::test {
namespace {

using Indices = std::span<const std::uint32_t>;
using CanCollide = std::function<bool(Indices, Indices)>;

/// The end of the earliest bracket over all pairs that are allowed, or 2 if none touch.
double first_of_all_pairs(const benchmark::Sheets& sheets, const linear::Settings& settings,
                          const CanCollide& can_collide = {}) {
  double first = 2;
  const auto ask = [&]<class Primitives>(Primitives /*kind*/, std::array<std::uint32_t, 4> which) {
    if (std::set(which.begin(), which.end()).size() < 4) return;
    const std::size_t split = std::is_same_v<Primitives, linear::VertexFace> ? 1 : 2;
    if (can_collide && !can_collide(Indices(which).first(split), Indices(which).subspan(split))) return;
    std::array<Path3, 4> paths;
    for (std::size_t k = 0; k < 4; ++k) paths[k] = {sheets.start[which[k]], sheets.end[which[k]]};
    const Impact3 impact = time_of_impact(std::bit_cast<Primitives>(paths), settings);
    if (impact.status == Status::hit) first = std::min(first, impact.t.hi);
  };
  std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
  for (const auto& a : sheets.faces) {
    for (std::uint32_t v = 0; v < sheets.start.size(); ++v) ask(linear::VertexFace(), {v, a[0], a[1], a[2]});
    for (int k = 0; k < 3; ++k) edges.insert(std::minmax(a[k], a[(k + 1) % 3]));
  }
  for (const auto& a : edges) {
    for (const auto& b : edges) {
      if (a < b) ask(linear::EdgeEdge(), {a.first, a.second, b.first, b.second});
    }
  }
  return first;
}

double end_of_bracket(const linear::MeshStep& step) { return step.status == Status::hit ? step.t.hi : 2; }

/// Sheets whose vertices each take their own way, on top of a large motion that they share.
benchmark::Sheets shaken_sheets(std::uint32_t side, double shake, std::mt19937_64& random) {
  benchmark::Sheets sheets(side, 0);
  const auto number = [&random] { return static_cast<double>(random() >> 11U) * 0x1p-53 - 0.5; };
  const Vec3 shared = 50 * Vec3{number(), number(), number()};
  for (Vec3& end : sheets.end) end = end + shared + shake * Vec3{number(), number(), number()};
  return sheets;
}

TEST(Mesh, FindsTheFirstOfAllPairs) {
  for (const auto& [drop, separation] : {std::pair(0.3, 0.0), {3, 0}, {0.7, 0.25}}) {
    const benchmark::Sheets sheets(4, drop);
    const linear::MeshStep step = largest_safe_step(sheets.mesh(), {separation});
    EXPECT_EQ(step.status, drop < 0.5 ? Status::miss : Status::hit);
    EXPECT_NEAR(end_of_bracket(step), first_of_all_pairs(sheets, {separation}), 1e-9);
    EXPECT_NEAR(step.t_safe, step.status == Status::hit ? step.t.lo : 1, 1e-8);
  }
}

TEST(Mesh, DoesNotDependOnThreadsOrBackEnd) {
  const benchmark::Sheets sheets(16, 2);
  const linear::MeshStep want = largest_safe_step(sheets.mesh());
  EXPECT_LT(want.candidates, 100 * sheets.start.size());
  for (const Backend backend : {Backend::scalar, Backend::cuda_host}) {
    const linear::MeshStep got = largest_safe_step(sheets.mesh(), {}, {.backend = backend, .threads = 1});
    EXPECT_TRUE(same_bits(got, want));
    EXPECT_EQ(got.vertices, want.vertices);
  }
}

TEST(Mesh, RepeatedSafeStepsNeverTouch) {
  benchmark::Sheets sheets(4, 3);
  for (auto* places : {&sheets.start, &sheets.end}) {
    for (Vec3& place : *places) place = place + Vec3{1e7, -1e8, 1e9};
  }
  for (int turn = 0; turn < 12; ++turn) {
    const linear::MeshStep step = largest_safe_step(sheets.mesh());
    ASSERT_EQ(step.status, Status::hit);
    ASSERT_GT(step.t.hi, 0);
    const std::vector<Vec3> goal = sheets.end;
    for (std::size_t i = 0; i < goal.size(); ++i)
      sheets.end[i] = linear::position_at({sheets.start[i], goal[i]}, step.t_safe);
    ASSERT_EQ(largest_safe_step(sheets.mesh()).status, Status::miss);
    sheets.start = std::exchange(sheets.end, goal);
  }
}

TEST(Mesh, RopesAndLoneVerticesCollideToo) {
  const std::vector<Vec3> start{{0, 0, 0}, {2, 0, 0}, {1, 0, 1}};
  const std::vector<Vec3> end{{0, 0, 0}, {2, 0, 0}, {1, 0, -1}};
  const std::vector<std::array<std::uint32_t, 2>> rope{{1, 0}, {0, 1}};
  const linear::MeshStep step = linear::largest_safe_step({start, end, rope});
  EXPECT_EQ(step.t, (Interval{0.5, 0.5}));
  EXPECT_EQ(step.kind, linear::Kind::edge_edge);
  EXPECT_EQ(step.vertices, (std::array{0U, 1U, 2U, 2U}));
  EXPECT_EQ(linear::largest_safe_step({start, end}).status, Status::miss);
  EXPECT_EQ(linear::largest_safe_step({start, end}, {1}).t, (Interval{0.5, 0.5}));
  EXPECT_EQ(linear::largest_safe_step({}).t_safe, 1);
}

TEST(Mesh, FindsTheFirstOfAllPairsInRandomMoves) {
  std::mt19937_64 random(1);
  for (int turn = 0; turn < 24; ++turn) {
    benchmark::Sheets sheets = shaken_sheets(5, 0.5 + 0.3 * turn, random);
    const double scale = std::array{1.0, 0x1p-150, 0x1p200}[turn % 3];
    for (auto* places : {&sheets.start, &sheets.end}) {
      for (Vec3& place : *places) place = scale * place;
    }
    const linear::Settings settings{0.1 * scale * (turn % 2)};
    EXPECT_NEAR(end_of_bracket(largest_safe_step(sheets.mesh(), settings)),
                first_of_all_pairs(sheets, settings), 1e-9);
  }
}

TEST(Mesh, ASharedMotionAddsNoCandidates) {
  benchmark::Sheets sheets(12, 0.3);
  const std::size_t at_rest = largest_safe_step(sheets.mesh()).candidates;
  for (Vec3& end : sheets.end) end = end + Vec3{30, -20, 10};
  EXPECT_LT(largest_safe_step(sheets.mesh()).candidates, at_rest + at_rest / 10);
}

TEST(Mesh, ATouchAtExactlyTheSeparationAtTheEndCounts) {
  // Along this line of a 3-4-5 triangle, no axis of coordinates parts the points.
  const std::vector<Vec3> start{{0, 0, 0}, {6, 8, 0}};
  const std::vector<Vec3> end{{0, 0, 0}, {3, 4, 0}};
  EXPECT_EQ(linear::largest_safe_step({start, end}, {5}).t, (Interval{1, 1}));
  EXPECT_EQ(linear::largest_safe_step({start, end}, {std::nextafter(5, 0)}).status, Status::miss);
}

TEST(Mesh, ACrowdOfCandidatesLosesNoPair) {
  // Points on a line swing past each other, so no pair has an axis that parts it at both ends of the move.
  constexpr std::size_t count = 1050;
  std::vector<Vec3> start;
  std::vector<Vec3> end;
  for (std::size_t i = 0; i < count; ++i) {
    start.push_back({static_cast<double>(i), 0, 0});
    end.push_back(static_cast<double>(i) * Vec3{-4, 5, 0});
  }
  EXPECT_EQ(linear::largest_safe_step({start, end}).candidates, count * (count - 1) / 2);
  // They are too many to keep, so the safe time of this hit takes a second search.
  start.insert(start.end(), {{0, 0, 10}, {0, 0, 13}});
  end.insert(end.end(), {{0, 0, 10}, {0, 0, 9}});
  const linear::MeshStep step = linear::largest_safe_step({start, end});
  EXPECT_EQ(step.t, (Interval{0.75, 0.75}));
  EXPECT_NEAR(step.t_safe, 0.75, 1e-8);
}

TEST(Mesh, EveryFaceOfALargeFanIsSearched) {
  constexpr std::uint32_t count = 150;
  std::vector<Vec3> start{{0, 0, 0}};
  std::vector<std::array<std::uint32_t, 3>> faces;
  for (std::uint32_t i = 0; i <= count; ++i) start.push_back({1, static_cast<double>(i), 0});
  for (std::uint32_t i = 1; i <= count; ++i) faces.push_back({0, i, i + 1});
  start.emplace_back();
  for (std::uint32_t i = 0; i < count; i += 7) {
    start.back() = {0.5, 0.5 * i + 0.25, 1};
    std::vector<Vec3> end = start;
    end.back().z = -1;
    EXPECT_EQ(linear::largest_safe_step({start, end, {}, faces}).vertices,
              (std::array{count + 2, 0U, i + 1, i + 2}));
  }
}

TEST(Mesh, GroupsAndFiltersLeaveOutJustTheirPairs) {
  std::mt19937_64 random(2);
  for (int turn = 0; turn < 12; ++turn) {
    const benchmark::Sheets sheets = shaken_sheets(5, 2, random);
    std::vector<linear::Group> groups(sheets.start.size());
    for (linear::Group& group : groups) group = {1U << random() % 8, 1U << random() % 8};
    const CanCollide by_groups = [&](Indices a, Indices b) {
      const auto sees = [&](Indices from, Indices to) {
        return std::ranges::find_first_of(from, to, [&](std::uint32_t i, std::uint32_t k) {
                 return (groups[i].mask & groups[k].category) != 0;
               }) != from.end();
      };
      return sees(a, b) && sees(b, a);
    };
    const double want = first_of_all_pairs(sheets, {}, by_groups);
    EXPECT_NEAR(end_of_bracket(largest_safe_step(sheets.mesh(), {}, {}, {.groups = groups})), want, 1e-9);
    const linear::MeshStep step = largest_safe_step(sheets.mesh(), {}, {}, {.can_collide = by_groups});
    EXPECT_NEAR(end_of_bracket(step), want, 1e-9);
    EXPECT_NEAR(step.t_safe, std::min(want, 1.0), 1e-7);
  }
}

TEST(Mesh, AGroupThatSkipsItselfCostsNoCandidates) {
  const benchmark::Sheets sheets(8, 2);
  std::vector<linear::Group> groups(sheets.start.size(), {.category = 2, .mask = ~2U});
  EXPECT_EQ(largest_safe_step(sheets.mesh(), {}, {}, {groups}).candidates, 0U);
  groups.pop_back();
  EXPECT_THROW(std::ignore = largest_safe_step(sheets.mesh(), {}, {}, {groups}), Error);
}

TEST(Crossing, NamesTheEdgeAndTheFace) {
  benchmark::Sheets sheets(12, 0);
  EXPECT_FALSE(find_crossing(sheets.mesh()));
  const auto tip = static_cast<std::uint32_t>(sheets.start.size());
  const auto [a, b, c] = sheets.faces[77];
  const Vec3 middle = (1.0 / 3) * (sheets.start[a] + sheets.start[b] + sheets.start[c]);
  sheets.start.insert(sheets.start.end(), {middle + Vec3{0, 0, 0.1}, middle - Vec3{0, 0, 0.1}});
  const std::vector<std::array<std::uint32_t, 2>> needle{{tip + 1, tip}};
  const linear::Mesh mesh{.start = sheets.start, .edges = needle, .faces = sheets.faces};
  const std::optional<linear::Crossing> crossing = find_crossing(mesh);
  ASSERT_TRUE(crossing);
  EXPECT_EQ(crossing->edge, (std::array{tip, tip + 1}));
  EXPECT_EQ(crossing->face, 77U);
  EXPECT_NEAR(crossing->point.z, middle.z, 1e-8);
  EXPECT_FALSE(find_crossing(
      mesh, {}, {.can_collide = [tip](Indices x, Indices y) { return x[0] != tip && y[0] != tip; }}));
  // One order is enough.
  EXPECT_TRUE(find_crossing(mesh, {}, {.can_collide = [tip](Indices, Indices y) { return y[0] == tip; }}));
  EXPECT_FALSE(linear::find_crossing({}));
}

TEST(Crossing, IsExactInDegenerateCases) {
  const std::vector<std::array<std::uint32_t, 2>> edges{{3, 4}};
  const std::vector<std::array<std::uint32_t, 3>> faces{{0, 1, 2}};
  const auto crosses = [&](Vec3 apex, Vec3 from, Vec3 to) {
    const std::vector<Vec3> start{{0, 0, 0}, {4, 0, 0}, apex, from, to};
    return linear::find_crossing({.start = start, .edges = edges, .faces = faces}).has_value();
  };
  const double beyond = std::nextafter(2, 3);
  EXPECT_TRUE(crosses({0, 4, 0}, {2, 2, -1}, {2, 2, 1}));
  EXPECT_FALSE(crosses({0, 4, 0}, {2, beyond, -1}, {2, 2, 1}));
  EXPECT_TRUE(crosses({0, 4, 0}, {1, 1, 0}, {1, 1, 1}));
  EXPECT_FALSE(crosses({0, 4, 0}, {1, 1, 1e-300}, {1, 1, 1}));
  EXPECT_TRUE(crosses({0, 4, 0}, {1, 1, 0}, {1, 2, 0}));
  EXPECT_FALSE(crosses({0, 4, 0}, {2, beyond, 0}, {beyond, 2, 0}));
  EXPECT_TRUE(crosses({2, 0, 0}, {3, -1, -1}, {3, 1, 1}));
  EXPECT_FALSE(crosses({2, 0, 0}, {3, -1, -1}, {3, 1, 2}));
}

TEST(Crossing, AgreesWithAllPairs) {
  std::mt19937_64 random(3);
  int tangled = 0;
  for (int turn = 0; turn < 20; ++turn) {
    benchmark::Sheets sheets = shaken_sheets(4, 0.6 + 0.05 * turn, random);
    sheets.start = sheets.end;
    const auto meet = [&](std::uint32_t from, std::uint32_t to, const std::array<std::uint32_t, 3>& face) {
      if (std::set{from, to, face[0], face[1], face[2]}.size() < 5) return false;
      linear::VertexFace query{{sheets.start[from], sheets.start[to]}};
      for (int k = 0; k < 3; ++k) query.face[k] = {sheets.start[face[k]], sheets.start[face[k]]};
      return time_of_impact(query).status == Status::hit;
    };
    bool any = false;
    for (const auto& a : sheets.faces) {
      for (const auto& b : sheets.faces)
        any = any || meet(a[0], a[1], b) || meet(a[1], a[2], b) || meet(a[2], a[0], b);
    }
    const std::optional<linear::Crossing> crossing = find_crossing(sheets.mesh());
    ASSERT_EQ(crossing.has_value(), any);
    EXPECT_TRUE(!any || meet(crossing->edge[0], crossing->edge[1], sheets.faces[crossing->face]));
    tangled += any ? 1 : 0;
  }
  EXPECT_GT(tangled, 2);
  EXPECT_LT(tangled, 18);
}

TEST(Mesh, NamesWhatItRefuses) {
  benchmark::Sheets sheets(2, 1);
  const auto refusal_of_sheets = [&sheets]() -> std::string {
    try {
      return std::string(name(largest_safe_step(sheets.mesh()).status));
    } catch (const Error& error) {
      return error.what();
    }
  };
  sheets.faces[2][1] = 8;
  EXPECT_EQ(refusal_of_sheets(), "face 2: there is no vertex 8");
  sheets.end[5].z = NAN;
  EXPECT_EQ(refusal_of_sheets(), "vertex 5: a coordinate is not finite, or is beyond 1e100");
  sheets.end.pop_back();
  EXPECT_EQ(refusal_of_sheets(), "a mesh needs as many ends as starts");
}

}  // namespace
}  // namespace osculate::test
