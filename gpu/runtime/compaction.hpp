#pragma once

#include "gpu/runtime/executor.hpp"

namespace osculate::detail::device {

/// The device memory in which a job's queries are listed.
class Lists {
 public:
  /// On a null block it only measures.
  Lists(Executor& executor, std::byte* block, std::uint32_t count);

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Lists the queries that have an outcome, and returns the job for those.
  [[nodiscard]] Job select(const Job& job, Progress wanted, Stream stream) const;

 private:
  Executor& executor_;
  Selection selection_{};
  std::size_t bytes_ = 0;
};

/// Puts all stages on the stream. The host need not wait between them.
void enqueue_stages(Executor& executor, const Job& job, const Lists& lists, Stream stream);

}  // namespace osculate::detail::device
