#include "ccd/linear/support.hpp"

#include <algorithm>
#include <set>

namespace osculate::test {
namespace {

/// The end of the earliest bracket over all pairs, or 2 if none touch.
double first_of_all_pairs(const benchmark::Sheets& sheets, const linear::Settings& settings) {
  double first = 2;
  const auto ask = [&]<class Primitives>(Primitives /*kind*/, std::array<std::uint32_t, 4> which) {
    if (std::set(which.begin(), which.end()).size() < 4) return;
    std::array<Path3, 4> paths;
    for (std::size_t k = 0; k < 4; ++k) paths[k] = {sheets.start[which[k]], sheets.end[which[k]]};
    const Impact3 impact = time_of_impact(std::bit_cast<Primitives>(paths), settings);
    if (impact.status == Status::hit) first = std::min(first, impact.t.hi);
  };
  for (const auto& a : sheets.faces) {
    for (std::uint32_t v = 0; v < sheets.start.size(); ++v) ask(linear::VertexFace(), {v, a[0], a[1], a[2]});
    for (const auto& b : sheets.faces) {
      for (int k = 0; k < 9; ++k)
        ask(linear::EdgeEdge(), {a[k % 3], a[(k + 1) % 3], b[k / 3], b[(k / 3 + 1) % 3]});
    }
  }
  return first;
}

TEST(Mesh, FindsTheFirstOfAllPairs) {
  for (const auto& [drop, separation] : {std::pair(0.3, 0.0), {3, 0}, {0.7, 0.25}}) {
    const benchmark::Sheets sheets(4, drop);
    const linear::MeshStep step = largest_safe_step(sheets.mesh(), {separation});
    EXPECT_EQ(step.status, drop < 0.5 ? Status::miss : Status::hit);
    EXPECT_NEAR(step.status == Status::hit ? step.t.hi : 2, first_of_all_pairs(sheets, {separation}), 1e-9);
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

TEST(Mesh, ADenseEndAfterASparseStartLosesNoPair) {
  constexpr std::size_t sparse = 8200;
  constexpr std::size_t dense = 2100;
  std::vector<Vec3> start;
  for (std::size_t i = 0; i < sparse + dense; ++i) start.push_back({static_cast<double>(i), 0, 0});
  std::vector<Vec3> end = start;
  for (std::size_t i = sparse; i < end.size(); ++i) end[i].x += dense;
  const linear::MeshStep step = linear::largest_safe_step({start, end});
  EXPECT_EQ(step.status, Status::miss);
  EXPECT_EQ(step.candidates, dense * (dense - 1) / 2);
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
