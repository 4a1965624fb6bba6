#pragma once

#include "gpu/runtime/device_batch.hpp"
#include "gpu/runtime/memory.hpp"

namespace osculate::detail::device {

/// Room for some queries on their way to a device and back, with a stream of its own.
class Chunk {
 public:
  Chunk(Executor& executor, std::size_t bytes);

  /// In bytes.
  [[nodiscard]] std::size_t capacity() const { return pinned_.size(); }

  /// Packs `count` queries from `first` on, puts the copies and the kernels on the stream, and returns.
  /// @pre The chunk is idle and has room for them. The batch lives until `finish` returns.
  void start(const DeviceBatch& batch, std::size_t first, std::uint32_t count);

  /// Waits for those queries, and unpacks their results. The chunk is then idle.
  BatchStats finish();

 private:
  Executor& executor_;
  const DeviceBatch* batch_ = nullptr;  ///< Null while the chunk is idle.
  ChunkView on_host_{};
  Block pinned_;
  Block on_device_;
  Block for_compactor_;
  OwnStream stream_;
};

}  // namespace osculate::detail::device
