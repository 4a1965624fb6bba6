#pragma once

#include "gpu/runtime/chunk.hpp"

#include <array>
#include <optional>

namespace osculate::detail::device {

/// Takes batches in the host's memory through a device, in chunks. While the device works on one chunk, the
/// host packs the next and answers what was left of the last. One thread may use it at a time.
class Batcher {
 public:
  /// It holds at most `memory` bytes of the device's; 0 for the default.
  Batcher(std::unique_ptr<Executor> executor, std::size_t memory);

  /// If this throws, destroy the batcher.
  BatchStats solve(std::span<const Query> queries, std::span<Impact> results);
  BatchStats solve(const straight::Batch& batch);

 private:
  [[nodiscard]] std::size_t chunk_size() const;
  /// The chunk whose turn it is, idle and with room for `count`. What it had finished is added to `stats`.
  Chunk& chunk_for(std::size_t turn, std::size_t count, BatchStats& stats);
  /// Numbers the shapes of as many of the queries as there is room for, and returns how many that is.
  std::size_t admit(std::span<const Query> queries);
  void forget_shapes();
  BatchStats finish_all();

  std::unique_ptr<Executor> executor_;
  std::size_t memory_;
  std::size_t room_for_shapes_ = 0;
  std::uint32_t lease_ = 0;  ///< Names this filling of the table, among all in the process.
  std::vector<std::uint32_t> numbers_;
  std::optional<ShapeTable> table_;
  std::array<std::optional<Chunk>, 3> chunks_;
};

/// Does the work with a batcher that is kept for later calls. @pre The back end is `cuda` or `cuda_host`.
BatchStats with_batcher(Backend backend, std::size_t memory, const std::function<BatchStats(Batcher&)>& work);

}  // namespace osculate::detail::device
