#include "gpu/rigid2d/shape_cache.hpp"

#include "core/environment.hpp"
#include "core/threads.hpp"

#include <atomic>

namespace osculate::detail::device {
namespace {

constexpr std::uint32_t no_number = UINT32_MAX;

const ShapeData& shape_of(std::span<const Query> queries, std::size_t body) {
  return ShapeData::of((body % 2 == 0 ? queries[body / 2].a : queries[body / 2].b).shape);
}

std::uint64_t new_cache_id() {
  static std::atomic<std::uint64_t> caches = 0;
  const std::uint64_t id = ++caches;
  if (id > UINT32_MAX) throw Error("the device's shapes have been replaced 2^32 times");
  return id;
}

}  // namespace

ShapeCache::ShapeCache(Executor& executor) : table_(executor), id_(new_cache_id()) {}

// A shape's tag holds the id of the last cache that copied it, and its number there. So finding a shape takes
// no search, and no cache keeps a shape alive.
std::uint32_t ShapeCache::number_of(const ShapeData& shape) const {
  const std::uint64_t tag = shape.device_tag().load(std::memory_order_relaxed);
  return tag >> 32U == id_ ? static_cast<std::uint32_t>(tag) : no_number;
}

std::size_t ShapeCache::admit(std::span<const Query> queries, SharedData& memory,
                              std::vector<std::uint32_t>& numbers) {
  numbers.resize(2 * queries.size());
  tbb::parallel_for(std::size_t{0}, numbers.size(), [&](std::size_t body) {
    const ShapeData& shape = shape_of(queries, body);
    numbers[body] = number_of(shape);
    if (numbers[body] != no_number || shape.hull().count > 0) return;
    const DefaultEnvironment environment;
    static_cast<void>(
        shape.convex_pieces());  // Splitting a shape into convex pieces is the slow part of adding it.
  });
  std::vector<const ShapeData*> added;
  std::size_t body = 0;
  for (; body < numbers.size(); ++body) {
    if (numbers[body] != no_number) continue;
    const ShapeData& shape = shape_of(queries, body);
    if ((numbers[body] = number_of(shape)) != no_number) continue;
    const std::size_t room = ShapeTable::room_for(shape);
    // Any two shapes must fit at once. A larger one keeps no number, and the device leaves its queries to the
    // CPU.
    if (room > memory.capacity() / 2) continue;
    if (!memory.reserve(room)) break;
    numbers[body] = table_.size() + static_cast<std::uint32_t>(added.size());
    shape.device_tag().store(id_ << 32U | numbers[body], std::memory_order_relaxed);
    added.push_back(&shape);
  }
  table_.add(added);
  return body / 2;
}

}  // namespace osculate::detail::device
