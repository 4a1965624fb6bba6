#include "benchmarks/linear_workloads.hpp"
#include "benchmarks/resident.hpp"
#include "gpu/on_device.hpp"

#include <random>

namespace osculate::test::of_meshes {
namespace {

using benchmark::Sheets;

/// Each vertex takes its own way, on top of a large motion that all share.
Sheets shaken(std::uint32_t side, double drop, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto number = [&random] { return static_cast<double>(random() >> 11U) * 0x1p-53 - 0.5; };
  Sheets sheets(side, drop);
  const Vec3 shared = 50 * Vec3{number(), number(), number()};
  for (Vec3& end : sheets.end) end = end + shared + 0.2 * Vec3{number(), number(), number()};
  return sheets;
}

class DeviceMeshStep : public OnDevice {
 protected:
  /// The answer of `enqueue` alone. It expects the positions to be those at the safe time, and the move to
  /// them to be a miss.
  gpu::MeshStep enqueued(const linear::Mesh& mesh, const linear::Settings& settings = {},
                         std::span<const gpu::Group> groups = {}, std::size_t most_pairs = 0) {
    device_.emplace(GetParam());
    pipeline_.emplace(device_->mesh_pipeline(mesh, groups));
    move_ = device_->upload_move(mesh, settings);
    move_.most_pairs = most_pairs;
    pipeline_->enqueue(move_, device_->stream());
    return checked(mesh, groups);
  }

  gpu::MeshStep finished(const linear::Mesh& mesh) {
    const gpu::MeshStep step = pipeline_->finish(move_, device_->stream());
    EXPECT_EQ(checked(mesh, {}).t_safe, step.t_safe);
    return step;
  }

 private:
  gpu::MeshStep checked(linear::Mesh mesh, std::span<const gpu::Group> groups) {
    const gpu::MeshStep step = device_->download(move_.step, 1)[0];
    const std::vector<Vec3> moved = device_->download(move_.moved, mesh.start.size());
    for (std::size_t i = 0; i < moved.size() && !HasFailure(); ++i)
      EXPECT_EQ(moved[i], step.t_safe == 0 ? mesh.start[i]
                                           : linear::position_at({mesh.start[i], mesh.end[i]}, step.t_safe));
    mesh.end = moved;
    EXPECT_TRUE(step.t_safe == 0 ||
                largest_safe_step(mesh, move_.settings, {}, {groups}).status == Status::miss);
    return step;
  }

  std::optional<benchmark::Resident> device_;
  std::optional<gpu::MeshPipeline> pipeline_;
  gpu::MeshMove move_;
};
OSCULATE_ON_BOTH_EXECUTORS(DeviceMeshStep);

TEST_P(DeviceMeshStep, IsTheCpusWithoutATripToTheHost) {
  int hits = 0;
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    const Sheets sheets = shaken(2 + seed, 0.15 * seed, seed);
    const linear::Settings settings{.separation = seed % 3 == 0 ? 0.05 : 0};
    const linear::MeshStep want = largest_safe_step(sheets.mesh(), settings);
    const gpu::MeshStep got = enqueued(sheets.mesh(), settings);
    ASSERT_EQ(static_cast<Status>(got.outcome), want.status) << seed;
    EXPECT_NEAR(got.t_safe, want.t_safe, 1e-6) << seed;
    EXPECT_EQ(finished(sheets.mesh()).t_safe, got.t_safe);
    if (want.status != Status::hit) continue;
    ++hits;
    EXPECT_EQ(std::tie(got.t, got.kind, got.vertices, got.weights, got.normal),
              std::tie(want.t, want.kind, want.vertices, want.weights, want.normal))
        << seed;
  }
  EXPECT_TRUE(hits > 3 && hits < 12) << hits;
}

// Far from the origin, rounding moves the vertices by much of the gap that the last step left.
TEST_P(DeviceMeshStep, RepeatedStepsNeverTouch) {
  Sheets sheets = shaken(4, 3, 1);
  for (auto* places : {&sheets.start, &sheets.end}) {
    for (Vec3& place : *places) place = place + Vec3{1e7, -1e8, 1e9};
  }
  for (int turn = 0; turn < 6; ++turn) {
    enqueued(sheets.mesh());
    const gpu::MeshStep step = finished(sheets.mesh());
    EXPECT_TRUE(step.outcome == gpu::Outcome::hit && step.t.hi > 0);
    for (std::size_t i = 0; i < sheets.start.size(); ++i)
      sheets.start[i] = linear::position_at({sheets.start[i], sheets.end[i]}, step.t_safe);
  }
}

// Vertex 3 stays half an ulp above a face, until rounding takes that away. Vertex 7 sets the time.
TEST_P(DeviceMeshStep, CutsTheTimeBackIfRoundingWouldMakeAnotherPairTouch) {
  constexpr double z = 0x1.8p30;
  const std::vector<std::array<std::uint32_t, 3>> faces{{0, 1, 2}, {4, 5, 6}};
  const std::vector<Vec3> start{{0, 0, z}, {4, 0, z},  {0, 4, z - 0x1p-22}, {1, 2, z},
                                {9, 0, 0}, {13, 0, 0}, {9, 4, 0},           {10, 1, 1}};
  int cut_back = 0;
  for (int drop = 3; drop < 23; ++drop) {
    std::vector<Vec3> end = start;
    for (const auto& [vertex, rise] : {std::pair(0, 4.0), {1, 12}, {2, 22}, {3, 15}})
      end[vertex].z += rise * 0x1p-22;
    end[7].z = 1 - drop / 2.1;
    const gpu::MeshStep step = enqueued({start, end, {}, faces});
    cut_back += step.outcome == gpu::Outcome::hit && step.t_safe < step.t.lo - 1e-6 ? 1 : 0;
  }
  EXPECT_GT(cut_back, 0);
}

TEST_P(DeviceMeshStep, TheCpuFinishesADegenerateTouchAndTooManyPairs) {
  // Two ropes on one line, whose ends meet at t = 1/2.
  const std::vector<Vec3> start{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}};
  const std::vector<Vec3> end{{0, 0, 0}, {1, 0, 0}, {0, 0, 0}, {1, 0, 0}};
  const std::vector<std::array<std::uint32_t, 2>> edges{{0, 1}, {2, 3}};
  const gpu::MeshStep open = enqueued({start, end, edges});
  EXPECT_EQ(open.outcome, gpu::Outcome::undecided);
  EXPECT_LT(open.t_safe, 0.5);
  EXPECT_TRUE(holds(finished({start, end, edges}).t, 0.5));

  const Sheets sheets = shaken(6, 2, 2);
  const gpu::MeshStep crowded = enqueued(sheets.mesh(), {}, {}, 5);
  EXPECT_TRUE(crowded.outcome == gpu::Outcome::undecided && crowded.t_safe == 0);
  EXPECT_EQ(finished(sheets.mesh()).t, largest_safe_step(sheets.mesh()).t);
}

TEST_P(DeviceMeshStep, GroupsLetSheetsPass) {
  const Sheets sheets = shaken(5, 2, 3);
  std::vector<gpu::Group> groups(sheets.start.size(), {1, 1});
  EXPECT_EQ(enqueued(sheets.mesh(), {}, groups).outcome, gpu::Outcome::hit);
  std::fill(groups.begin(), groups.begin() + std::ssize(groups) / 2, gpu::Group{2, 2});
  EXPECT_EQ(enqueued(sheets.mesh(), {}, groups).outcome, gpu::Outcome::miss);
}

TEST_P(DeviceMeshStep, NamesAnInvalidVertexAndRefusesBadArguments) {
  Sheets sheets(3, 2);
  benchmark::Resident device(GetParam());
  const gpu::MeshPipeline pipeline = device.mesh_pipeline(sheets.mesh());
  sheets.end[7].y = NAN;
  gpu::MeshMove move = device.upload_move(sheets.mesh());
  pipeline.enqueue(move, device.stream());
  EXPECT_EQ(device.download(move.step, 1)[0].outcome, gpu::Outcome::error);
  EXPECT_EQ(device.download(move.moved, sheets.start.size()), sheets.start);
  try {
    pipeline.finish(move, device.stream());
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_TRUE(contains(error.what(), "vertex 7"));
  }
  EXPECT_THROW(static_cast<void>(device.mesh_pipeline(sheets.mesh())), Error);
  EXPECT_THROW(static_cast<void>(device.mesh_pipeline({})), Error);
  EXPECT_THROW(pipeline.enqueue({}), Error);
  move.settings.separation = -1;
  EXPECT_THROW(pipeline.enqueue(move), Error);
}

}  // namespace
}  // namespace osculate::test::of_meshes
