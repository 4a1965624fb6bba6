#pragma once

#include "gpu/runtime/chunk.hpp"

#include <array>
#include <optional>

namespace osculate::detail::device {

/// Takes batches of any kind of query through a device, in chunks. While the device works on one chunk, the
/// host packs the next and answers what was left of the last. One thread may use a batcher at a time.
class Batcher {
 public:
  /// It holds at most `memory` bytes of the device's memory; 0 for the default.
  Batcher(std::unique_ptr<Executor> executor, std::size_t memory);

  /// If this throws, destroy the batcher.
  BatchStats solve(DeviceBatch& batch);

 private:
  BatchStats finish_all();

  std::unique_ptr<Executor> executor_;
  std::size_t memory_;
  SharedData shared_;
  std::array<std::optional<Chunk>, 3> chunks_;
};

}  // namespace osculate::detail::device
