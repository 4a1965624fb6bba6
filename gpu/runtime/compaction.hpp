#pragma once

#include "gpu/runtime/executor.hpp"

namespace osculate::detail::device {

/// Stream compaction: lists the queries that have one outcome, so that the next kernel keeps all its threads
/// busy. The list stays on the device, and each selection replaces the one before it.
class Compactor {
 public:
  /// The device memory that is needed for `count` queries.
  [[nodiscard]] static std::size_t bytes_for(Executor& executor, std::uint32_t count);

  /// @pre `block` has that size, and lives until the stream's work is done.
  Compactor(Executor& executor, std::byte* block, std::uint32_t count);

  [[nodiscard]] Items select(const Progress* outcomes, Progress wanted, Stream stream) const;

 private:
  Executor& executor_;
  Selection selection_{};
  std::size_t bytes_ = 0;
};

}  // namespace osculate::detail::device
