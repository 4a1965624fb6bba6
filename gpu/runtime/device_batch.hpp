#pragma once

#include "gpu/runtime/compaction.hpp"
#include "gpu/runtime/shared_data.hpp"

#include <osculate/batch.hpp>

namespace osculate::detail::device {

/// The queries of a batch that travel together, and the block of memory that holds their arrays.
struct ChunkView {
  std::size_t first;  ///< The number in the batch of the chunk's query 0.
  std::uint32_t count;
  std::byte* block;
};

/// A chunk's block holds the inputs and then the outputs, so that each direction takes one copy.
struct ChunkBytes {
  std::size_t input;
  std::size_t total;
};

/// A batch in the host's memory, as the device runtime sees it. Each kind of query implements this, and the
/// runtime does the rest: the chunks, the memory, the streams, the copies and the threads.
///
/// For each chunk the calls come in the order below. Many threads call `pack` and `unpack`, each with its own
/// range of the chunk's queries. All calls are made under a `DefaultEnvironment`.
class DeviceBatch {
 public:
  DeviceBatch() = default;
  DeviceBatch(const DeviceBatch&) = delete;
  DeviceBatch(DeviceBatch&&) = delete;
  DeviceBatch& operator=(const DeviceBatch&) = delete;
  DeviceBatch& operator=(DeviceBatch&&) = delete;
  virtual ~DeviceBatch() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  /// The device memory that each query needs, with its entry in a `Compactor`, or a little more.
  [[nodiscard]] virtual std::size_t bytes_per_query() const = 0;
  [[nodiscard]] virtual ChunkBytes bytes_for(std::size_t count) const = 0;

  /// Copies to the device what `count` queries from `first` on share with others, and returns for how many of
  /// them there was room. If that is fewer, the runtime empties `shared` before it asks for the rest, and
  /// then at least one must fit.
  virtual std::size_t upload_shared(SharedData& /*shared*/, std::size_t /*first*/, std::size_t count) {
    return count;
  }
  /// Writes the inputs to the block on the host.
  virtual void pack(const ChunkView& on_host, std::size_t begin, std::size_t end) const = 0;
  /// Puts the kernels on the stream.
  virtual void enqueue(const ChunkView& on_device, Executor& executor, const Compactor& compactor,
                       Stream stream) const = 0;
  /// Gives the outputs to the caller, and answers on the CPU the queries that the device left.
  [[nodiscard]] virtual BatchStats unpack(const ChunkView& on_host, std::size_t begin,
                                          std::size_t end) const = 0;
};

}  // namespace osculate::detail::device
