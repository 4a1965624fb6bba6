#pragma once

#include "gpu/rigid2d/shape_table.hpp"
#include "gpu/runtime/shared_data.hpp"

#include <osculate/query.hpp>

namespace osculate::detail::device {

/// The shapes that batches have copied to a device, so that each is copied only once.
class ShapeCache {
 public:
  static constexpr std::string_view name = "rigid2d shapes";

  explicit ShapeCache(Executor& executor);

  /// Sets `numbers` to the numbers in the table of each query's two shapes, and copies the new shapes to the
  /// device. It stops when `memory` has no more room, and returns how many queries have their numbers.
  std::size_t admit(std::span<const Query> queries, SharedData& memory, std::vector<std::uint32_t>& numbers);

  [[nodiscard]] const ShapeTable& table() const { return table_; }

 private:
  [[nodiscard]] std::uint32_t number_of(const ShapeData& shape) const;

  ShapeTable table_;
  std::uint64_t id_;  ///< Tells this cache from all others in the process. It fits in 32 bits.
};

}  // namespace osculate::detail::device
