#pragma once

// Rigid bodies in space whose motions are on a CUDA device already. Each name here means what its counterpart
// for the plane means in gpu.hpp. Link `osculate::cuda`.

#include <osculate/gpu.hpp>
#include <osculate/space.hpp>

namespace osculate::gpu {

/// The arrays have the same meanings as in `space::Motion`. A null `orientation` stands for no rotation.
struct SpaceBodies {
  const std::uint32_t* shape = nullptr;  ///< The numbers that `SpacePipeline::add` gave to the shapes.
  const Vec3* position = nullptr;
  const Vec3* velocity = nullptr;
  const Vec3* acceleration = nullptr;
  const space::Quaternion* orientation = nullptr;
  const Vec3* angular_velocity = nullptr;
  const Vec3* centre = nullptr;
  const std::uint32_t* index = nullptr;
  std::size_t size = 0;
};

struct SpaceQueries {
  std::size_t count = 0;
  SpaceBodies a{};
  SpaceBodies b{};
  Settings settings{};
};

struct SpaceBodySet {
  SpaceBodies bodies{};
  Settings settings{};
  const Group* groups = nullptr;
  std::size_t most_pairs = 0;
};

struct SpaceResults {
  Outcome* outcome = nullptr;
  double* t_safe = nullptr;
  Interval* t = nullptr;
  Vec3* point = nullptr;
  Vec3* normal = nullptr;
  double* depth = nullptr;  ///< Overlaps are settled on the device whether this is null or not.
};

struct SpaceLeftover {
  std::size_t index = 0;
  space::Impact impact;
};

/// The device settles what the CPU's filter does for shapes of convex parts, with up to 16 pairs of parts in
/// a query. Shapes with meshes or more parts may be added, but their queries are left `undecided`.
///
/// Its kernels have large stacks, for which the driver sets memory aside. docs/gpu.md has the amount.
class SpacePipeline {
 public:
  /// @throws Error with the text of `why_unavailable()`, if the device cannot be used.
  explicit SpacePipeline(Pipeline::Executor executor = Pipeline::Executor::cuda);
  /// For the library's own tests, which share their executor's memory with the pipeline.
  explicit SpacePipeline(std::shared_ptr<detail::device::Executor> executor);
  SpacePipeline(const SpacePipeline&) = delete;
  SpacePipeline(SpacePipeline&& other) noexcept;
  SpacePipeline& operator=(const SpacePipeline&) = delete;
  SpacePipeline& operator=(SpacePipeline&& other) noexcept;
  ~SpacePipeline();

  std::uint32_t add(std::span<const space::Shape> shapes);

  void enqueue(const SpaceQueries& queries, const SpaceResults& results, CUstream_st* stream = nullptr) const;
  std::vector<SpaceLeftover> finish(const SpaceQueries& queries, const SpaceResults& results,
                                    CUstream_st* stream = nullptr) const;

  void enqueue_first_impacts(const SpaceBodySet& set, const SpaceResults& results, std::uint32_t* others,
                             CUstream_st* stream = nullptr) const;
  std::vector<RefusedPair> finish_first_impacts(const SpaceBodySet& set, const SpaceResults& results,
                                                std::uint32_t* others, CUstream_st* stream = nullptr) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace osculate::gpu
