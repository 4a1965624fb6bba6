#pragma once

// Queries whose motions are on a CUDA device already, and whose results stay there. For queries in the host's
// memory, use `Backend::cuda` in batch.hpp. Link `osculate::cuda`. This header needs no CUDA header.

#include <osculate/linear.hpp>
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

namespace osculate::gpu {

/// Nothing if the calling thread's CUDA device can be used. Otherwise why not.
[[nodiscard]] std::optional<std::string> why_unavailable();

/// Frees what the batch call keeps on devices between calls. Call it before `cudaDeviceReset`, and destroy
/// every `Pipeline` too. A batch that is running keeps its own.
void release_batch_memory();

/// One body of each query, as arrays in the device's memory with an entry for each body. Their meanings are
/// as in `Motion`. A null array counts as zeros.
struct Bodies {
  const std::uint32_t* shape = nullptr;  ///< As `Pipeline::add` numbered them.
  const Vec2* position = nullptr;
  const Vec2* velocity = nullptr;
  const Vec2* acceleration = nullptr;
  const double* angle = nullptr;
  const double* angular_velocity = nullptr;
  const Vec2* centre = nullptr;
  /// If set, query i has body `index[i]`, and the arrays above have `size` entries. If null, it has body i.
  const std::uint32_t* index = nullptr;
  std::size_t size = 0;
};

struct Queries {
  std::size_t count = 0;  ///< Below 2³¹.
  Bodies a{};
  Bodies b{};
  Settings settings{};  ///< For all of them.
};

/// As `Status`, with one more.
enum class Outcome : std::uint8_t {
  miss,
  hit,
  overlap,
  error,      ///< The query names a shape or a body that does not exist, or `finish` refused it.
  undecided,  ///< It needs the CPU. **It may be a hit or an overlap.** `t_safe` holds all the same.
};

/// Arrays in the device's memory, with an entry for each query. Their meanings are as in `Impact`.
struct Results {
  Outcome* outcome = nullptr;
  double* t_safe = nullptr;
  /// These may be null. They have a meaning for hits, and `normal` for overlaps too.
  Interval* t = nullptr;
  Vec2* point = nullptr;
  Vec2* normal = nullptr;
};

/// The whole answer to a query that the device left.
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
  std::size_t vertices = 0;  ///< The entries in each of those.
  /// Four vertices for each query. If null, query i has the vertices 4i to 4i + 3.
  const std::uint32_t* index = nullptr;
  linear::Settings settings{};
};

/// Their meanings are as in `linear::Impact`.
struct LinearResults {
  Outcome* outcome = nullptr;
  double* t_safe = nullptr;
  /// These may be null. They are written for hits.
  Interval* t = nullptr;
  double* weights = nullptr;  ///< Four for each query.
  Vec3* normal = nullptr;
};

/// Shapes that stay on one device, and the stages that run on them.
///
/// Every member throws `Error` if a CUDA call fails. Threads may call the const ones at the same time, on any
/// streams. Wait for your streams before you destroy it; after a move, it can only be assigned or destroyed.
class Pipeline {
 public:
  enum class Executor : std::uint8_t {
    cuda,  ///< The calling thread's device. Later calls use that one, whichever is current then.
    host,  ///< The same stages on the CPU. Arrays are in the host's memory, and each call runs at once.
  };

  /// @throws Error with `why_unavailable()`.
  explicit Pipeline(Executor executor = Executor::cuda);
  Pipeline(const Pipeline&) = delete;
  Pipeline(Pipeline&& other) noexcept;
  Pipeline& operator=(const Pipeline&) = delete;
  Pipeline& operator=(Pipeline&& other) noexcept;
  ~Pipeline();

  /// Copies the shapes to the device, and waits for that. They are numbered in order, from 0 over all calls.
  /// Returns the first one's number. Work that is under way may go on.
  std::uint32_t add(std::span<const Shape> shapes);

  /// Puts the device's stages on the stream, and returns without waiting. They settle misses and plain hits.
  /// Touches of any other kind, overlaps and invalid numbers are left `undecided`.
  ///
  /// @throws Error if there are too many queries, if `outcome` or `t_safe` is null, or if an index has no
  /// size.
  void enqueue(const Queries& queries, const Results& results, CUstream_st* stream = nullptr) const;

  /// After `enqueue`, and before you change its queries or outcomes: waits for the stream, answers the
  /// `undecided` queries on the CPU's threads, and writes their results to the device. Returns them too, in
  /// order.
  std::vector<Leftover> finish(const Queries& queries, const Results& results,
                               CUstream_st* stream = nullptr) const;

  /// The same two for vertices on straight paths. The second returns how many queries the CPU answered.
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
