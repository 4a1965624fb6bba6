#pragma once

#include "core/environment.hpp"
#include "core/threads.hpp"
#include "gpu/rigid/shape_table.hpp"
#include "gpu/runtime/shared_data.hpp"

#include <atomic>

namespace osculate::detail::device {

/// The shapes that batches have copied to a device, so that each is copied only once.
template <class Layout>
class ShapeCache {
 public:
  using Data = typename Layout::Data;

  static constexpr std::string_view name = Layout::name;

  explicit ShapeCache(Executor& executor) : table_(executor), id_(new_id()) {}

  /// Sets `numbers` to the numbers in the table of each query's two shapes, and copies the new shapes to the
  /// device. It stops when `memory` has no more room, and returns how many queries have their numbers.
  template <class Query>
  std::size_t admit(std::span<const Query> queries, SharedData& memory, std::vector<std::uint32_t>& numbers) {
    const auto shape_of = [queries](std::size_t body) -> const Data& {
      return Data::of((body % 2 == 0 ? queries[body / 2].a : queries[body / 2].b).shape);
    };
    numbers.resize(2 * queries.size());
    tbb::parallel_for(std::size_t{0}, numbers.size(), [&](std::size_t body) {
      if ((numbers[body] = number_of(shape_of(body))) != no_number) return;
      const DefaultEnvironment environment;
      // The first measure of a concave shape splits it into convex pieces, which is the slow part of adding
      // it.
      static_cast<void>(Layout::bytes_of(shape_of(body)));
    });
    std::vector<const Data*> added;
    std::size_t body = 0;
    for (; body < numbers.size(); ++body) {
      if (numbers[body] != no_number) continue;
      const Data& shape = shape_of(body);
      if ((numbers[body] = number_of(shape)) != no_number) continue;
      const std::size_t room = ShapeTable<Layout>::room_for(shape);
      // Any two shapes must fit at once. A larger one keeps no number, and the device leaves its queries to
      // the CPU.
      if (room > memory.capacity() / 2) continue;
      if (!memory.reserve(room)) break;
      numbers[body] = table_.size() + static_cast<std::uint32_t>(added.size());
      shape.device_tag().store(id_ << 32U | numbers[body], std::memory_order_relaxed);
      added.push_back(&shape);
    }
    table_.add(added);
    return body / 2;
  }

  [[nodiscard]] const ShapeTable<Layout>& table() const { return table_; }

 private:
  static constexpr std::uint32_t no_number = UINT32_MAX;

  static std::uint64_t new_id() {
    static std::atomic<std::uint64_t> caches = 0;
    const std::uint64_t id = ++caches;
    if (id > UINT32_MAX) throw Error("the device's shapes have been replaced 2^32 times");
    return id;
  }

  /// A shape's tag holds the id of the last cache that copied it, and its number there. So finding a shape
  /// takes no search, and no cache keeps a shape alive.
  [[nodiscard]] std::uint32_t number_of(const Data& shape) const {
    const std::uint64_t tag = shape.device_tag().load(std::memory_order_relaxed);
    return tag >> 32U == id_ ? static_cast<std::uint32_t>(tag) : no_number;
  }

  ShapeTable<Layout> table_;
  std::uint64_t id_;  ///< Tells this cache from all others of its layout in the process. It fits in 32 bits.
};

}  // namespace osculate::detail::device
