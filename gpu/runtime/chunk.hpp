#pragma once

#include "ccd/linear/batch.hpp"
#include "gpu/rigid2d/shape_table.hpp"

#include <osculate/batch.hpp>

namespace osculate::detail::device {

/// Room for some queries on their way to a device and back, with a stream of its own.
class Chunk {
 public:
  /// The device memory that each query needs, or a little more.
  static constexpr std::size_t bytes_a_query = 288;

  Chunk(Executor& executor, std::uint32_t capacity);

  [[nodiscard]] std::uint32_t capacity() const { return capacity_; }

  /// Packs the queries, puts the copies and the stages on the stream, and returns. `numbers` are those of
  /// each query's two shapes in the table. @pre It is idle.
  void start(std::span<const Query> queries, std::span<const std::uint32_t> numbers, const ShapeTable& table,
             std::span<Impact> results);

  /// The same for `count` queries of a batch of vertices, from `first` on.
  void start(const straight::Batch& batch, std::size_t first, std::size_t count);

  /// Waits for those, writes their results, and answers what the device left. It is then idle.
  BatchStats finish();

 private:
  BatchStats finish_linear();

  Executor& executor_;
  std::uint32_t capacity_;
  std::span<const Query> queries_;
  std::span<Impact> results_;
  const straight::Batch* batch_ = nullptr;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
  Block pinned_;
  Block on_device_;
  Block lists_;
  OwnStream stream_;
};

}  // namespace osculate::detail::device
