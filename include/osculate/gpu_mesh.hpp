#pragma once

// The largest safe step of a deforming mesh whose vertices are on a CUDA device already. For a mesh in the
// host's memory, see mesh.hpp. Link `osculate::cuda`.

#include <osculate/gpu.hpp>

namespace osculate::gpu {

/// The members of `linear::MeshStep`, as plain data that a kernel can read.
struct MeshStep {
  /// `miss`, `hit` or `undecided`. It is `error` if a coordinate is not finite, or is beyond 1e100.
  Outcome outcome = Outcome::undecided;
  linear::Kind kind = linear::Kind::vertex_face;
  double t_safe = 0;  ///< It is valid whatever the outcome.
  /// The rest have a meaning for a hit.
  Interval t{};
  std::array<std::uint32_t, 4> vertices{};
  std::array<double, 4> weights{};
  Vec3 normal{};
};

/// One move of a mesh. Every pointer is into the device's memory.
struct MeshMove {
  const Vec3* start = nullptr;  ///< The vertices at t = 0.
  const Vec3* end = nullptr;    ///< The vertices at t = 1.
  linear::Settings settings{};
  /// The most pairs of each kind that may be near enough to need a test. 0 stands for four for each edge, and
  /// 4,096 more. Each takes 200 bytes, which the pipeline keeps for later calls. If there are more, the
  /// outcome is `undecided`.
  std::size_t most_pairs = 0;

  MeshStep* step = nullptr;  ///< Receives the answer.
  /// Receives `linear::position_at` of each vertex at the safe time. Move to exactly these positions. It must
  /// be neither `start` nor `end`.
  Vec3* moved = nullptr;
};

/// The edges and faces of one mesh, kept on one device, and the search that runs there. `Pipeline` says how
/// it fails and how threads may share it.
class MeshPipeline {
 public:
  /// The arrays of `mesh` and `groups` are in the host's memory, and are copied. The mesh's `start` and `end`
  /// may be any pose, such as that at rest. The groups are those of `linear::PairFilter`.
  ///
  /// @throws Error for a mesh that has no vertex or that `linear::largest_safe_step` would refuse, or if the
  /// device cannot be used.
  explicit MeshPipeline(const linear::Mesh& mesh, std::span<const Group> groups = {},
                        Pipeline::Executor executor = Pipeline::Executor::cuda);
  /// For the library's own tests, which share their executor's memory with the pipeline.
  MeshPipeline(const linear::Mesh& mesh, std::span<const Group> groups,
               std::shared_ptr<detail::device::Executor> executor);
  MeshPipeline(const MeshPipeline&) = delete;
  MeshPipeline(MeshPipeline&& other) noexcept;
  MeshPipeline& operator=(const MeshPipeline&) = delete;
  MeshPipeline& operator=(MeshPipeline&& other) noexcept;
  ~MeshPipeline();

  /// Puts the broad phase, the filter and the proof of the safe time on the stream, and returns without
  /// waiting. The outcome is `undecided` if a pair that may touch first needs exact arithmetic.
  ///
  /// @throws Error for invalid settings, or if an array is missing.
  void enqueue(const MeshMove& move, CUstream_st* stream = nullptr) const;

  /// Waits for the stream, and returns a copy of the answer. If that was `undecided`, the CPU first searches
  /// the whole move, and writes its answer and its positions to the device.
  ///
  /// @throws Error that names the vertex, for the outcome `error`.
  MeshStep finish(const MeshMove& move, CUstream_st* stream = nullptr) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace osculate::gpu
