#pragma once

// Queries whose motions are on a CUDA device already, and whose results stay there. For queries in the host's
// memory, use `Backend::cuda` in batch.hpp. Link `osculate::cuda`. This header needs no CUDA header.
// gpu_space.hpp has the same for bodies in space, and gpu_mesh.hpp the safe step of a deforming mesh.

#include <osculate/linear.hpp>
#include <osculate/mesh.hpp>
#include <osculate/toi.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

/// What a `cudaStream_t` points to.
struct CUstream_st;

namespace osculate::detail::device {
class Executor;
}

namespace osculate::gpu {

/// The reason why the calling thread's CUDA device cannot be used, or `nullopt` if it can.
[[nodiscard]] std::optional<std::string> why_unavailable();

/// Frees the device memory that the batch call keeps between calls. Before `cudaDeviceReset`, call this and
/// destroy every `Pipeline`. A batch that is still running keeps its memory.
void release_batch_memory();

/// The body `a` or `b` of each query, as arrays in the device's memory with an entry for each body. They have
/// the same meanings as in `Motion`. A null array counts as zeros.
struct Bodies {
  const std::uint32_t* shape = nullptr;  ///< The numbers that `Pipeline::add` gave to the shapes.
  const Vec2* position = nullptr;
  const Vec2* velocity = nullptr;
  const Vec2* acceleration = nullptr;
  const double* angle = nullptr;
  const double* angular_velocity = nullptr;
  const Vec2* centre = nullptr;
  /// If set, query i uses the body `index[i]`, and the arrays above have `size` entries. If null, query i
  /// uses body i.
  const std::uint32_t* index = nullptr;
  std::size_t size = 0;
};

struct Queries {
  std::size_t count = 0;  ///< Below 2³¹.
  Bodies a{};
  Bodies b{};
  Settings settings{};  ///< Shared by all the queries.
};

/// Two sets of bits that say which bodies collide. mesh.hpp has the rule.
using linear::Group;

/// Bodies that are each swept against all the others.
struct BodySet {
  Bodies bodies{};  ///< Its `size` is their number, which is below 2³¹. It has no `index`.
  Settings settings{};
  /// In the device's memory, with an entry for each body. If null, all bodies collide. Use it to keep the
  /// fixed parts of a level from being tested against each other.
  const Group* groups = nullptr;
  /// The most pairs whose moving boxes may meet. 0 stands for eight for each body, and 1,024 more. Each takes
  /// up to 150 bytes, which the pipeline keeps for later calls. If there are more, every body is left
  /// `undecided`.
  std::size_t most_pairs = 0;
};

/// Stands for the other body of a miss.
inline constexpr std::uint32_t no_body = UINT32_MAX;

/// Two bodies of a set whose query the CPU refused, and the cause. In it, the body with the lesser number is
/// `a`.
struct RefusedPair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::string message;
};

/// The values of `Status`, and `undecided`.
enum class Outcome : std::uint8_t {
  miss,
  hit,
  overlap,
  error,      ///< The query names a shape or a body that does not exist, or `finish` refused it.
  undecided,  ///< The query needs the CPU. **It may be a hit or an overlap.** `t_safe` is still valid.
};

/// Arrays in the device's memory, with an entry for each query. They have the same meanings as in `Impact`.
struct Results {
  Outcome* outcome = nullptr;
  double* t_safe = nullptr;
  /// The rest may be null. The first three have a meaning for hits, and the last two for overlaps.
  Interval* t = nullptr;
  Vec2* point = nullptr;
  Vec2* normal = nullptr;
  /// If this is null, `enqueue` leaves overlaps `undecided`, so that `finish` returns their depths.
  double* depth = nullptr;
};

/// The CPU's answer to a query that the device left undecided.
struct Leftover {
  std::size_t index = 0;
  Impact impact;
};

/// Vertex-face or edge-edge queries, as in linear.hpp, on vertices in the device's memory.
struct LinearQueries {
  std::size_t count = 0;  ///< Below 2³¹.
  linear::Kind kind = linear::Kind::vertex_face;
  const Vec3* start = nullptr;
  const Vec3* end = nullptr;
  std::size_t vertices = 0;  ///< The number of entries in `start` and in `end`.
  /// Four vertex indices for each query. If null, query i uses the vertices 4i to 4i + 3.
  const std::uint32_t* index = nullptr;
  linear::Settings settings{};
};

/// Arrays in the device's memory, with the same meanings as in `linear::Impact`.
struct LinearResults {
  Outcome* outcome = nullptr;
  double* t_safe = nullptr;
  /// These may be null. They are written for hits.
  Interval* t = nullptr;
  double* weights = nullptr;  ///< Four for each query.
  Vec3* normal = nullptr;
};

/// A set of shapes that stay on one device, and the stages of a query that run there.
///
/// Every member function throws `Error` if a CUDA call fails. Threads may call the const ones at the same
/// time, on any streams. Wait for your streams before you destroy a pipeline. After it is moved from, it can
/// only be assigned or destroyed.
class Pipeline {
 public:
  enum class Executor : std::uint8_t {
    cuda,  ///< The calling thread's device. Later calls keep using it, even if another is then current.
    host,  ///< The same stages on the CPU. Arrays are in the host's memory, and each call runs at once.
  };

  /// @throws Error with the text of `why_unavailable()`, if the device cannot be used.
  explicit Pipeline(Executor executor = Executor::cuda);
  /// For the library's own tests, which share their executor's memory with the pipeline.
  explicit Pipeline(std::shared_ptr<detail::device::Executor> executor);
  Pipeline(const Pipeline&) = delete;
  Pipeline(Pipeline&& other) noexcept;
  Pipeline& operator=(const Pipeline&) = delete;
  Pipeline& operator=(Pipeline&& other) noexcept;
  ~Pipeline();

  /// Copies the shapes to the device, and waits for the copy. Shapes are numbered in the order in which they
  /// are added, from 0 over all calls. Returns the number of the first of these shapes. Queries that are
  /// already running are not disturbed.
  std::uint32_t add(std::span<const Shape> shapes);

  /// Puts the device's stages on the stream, and returns without waiting. They settle misses, hits at
  /// order 1, and the flat landings, slops and overlaps of convex shapes. The rest are left `undecided`.
  ///
  /// @throws Error if there are too many queries, if `outcome` or `t_safe` is null, or if `Bodies::index` is
  /// set without `Bodies::size`.
  void enqueue(const Queries& queries, const Results& results, CUstream_st* stream = nullptr) const;

  /// Waits for the stream, answers the `undecided` queries on the CPU's threads, and writes their results to
  /// the device. It also returns those results, in order. Call it after `enqueue`, and before you change the
  /// queries or their outcomes.
  std::vector<Leftover> finish(const Queries& queries, const Results& results,
                               CUstream_st* stream = nullptr) const;

  /// Puts a broad phase and the same stages on the stream, and returns without waiting. `results` and
  /// `others` have an entry for each body, and `others` may be null.
  ///
  /// Each body gets the answer of one of its pairs, with the number of the other body, and with a normal that
  /// points to that body. An error comes first, then the deepest overlap, and then the hit whose bracket ends
  /// first. Of equal answers, the other body with the least number is named. `t` contains the body's earliest
  /// impact. `t_safe` is the least of all its pairs, so it has room for rounding towards the body that sets
  /// it.
  ///
  /// A body whose shape does not exist, or whose motion a query would refuse, gets `error` and `no_body`. It
  /// is left out of the others' answers.
  ///
  /// @throws Error also for invalid settings, or if the bodies have an `index`.
  void enqueue_first_impacts(const BodySet& set, const Results& results, std::uint32_t* others,
                             CUstream_st* stream = nullptr) const;

  /// Waits for the stream, and answers the `undecided` bodies with the CPU's help. Returns the cause of each
  /// `error` that names another body, in order.
  ///
  /// @throws Error also if there are more pairs than both 2²⁴ and four times `most_pairs`.
  std::vector<RefusedPair> finish_first_impacts(const BodySet& set, const Results& results,
                                                std::uint32_t* others, CUstream_st* stream = nullptr) const;

  /// Like `enqueue` and `finish`, for vertices on straight paths. `finish_linear` returns how many queries
  /// the CPU answered.
  ///
  /// @throws Error also for invalid settings.
  void enqueue_linear(const LinearQueries& queries, const LinearResults& results,
                      CUstream_st* stream = nullptr) const;
  std::size_t finish_linear(const LinearQueries& queries, const LinearResults& results,
                            CUstream_st* stream = nullptr) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace osculate::gpu
