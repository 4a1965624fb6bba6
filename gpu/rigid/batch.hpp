#pragma once

// A batch of rigid queries in the host's memory, in the plane or in space.

#include "ccd/search/stats.hpp"
#include "gpu/rigid/bodies.hpp"
#include "gpu/rigid/shape_cache.hpp"
#include "gpu/runtime/batcher.hpp"

namespace osculate::detail::device {

/// One body of each query of a chunk. `Bodies` only reads its arrays, but these are the chunk's own.
template <class Bodies>
struct BodyArrays : Bodies {
  BodyArrays(BumpAllocator& allocator, std::size_t count) : Bodies{allocator.take<std::uint32_t>(count)} {
    for_each_motion_member(
        [&]<class Value>(const char* /*name*/, const Value*& array) { array = allocator.take<Value>(count); },
        *this);
  }

  template <class Motion>
  void write(std::size_t i, std::uint32_t shape_number, const Motion& motion) const {
    const auto put = [i]<class Value>(const char* /*name*/, const Value* array, const Value& value) {
      const_cast<Value*>(array)[i] = value;  // NOLINT(cppcoreguidelines-pro-type-const-cast)
    };
    put("shape", this->shape, shape_number);
    for_each_motion_member(put, *this, motion);
  }
};

/// `Arrays` lays out a chunk of one dimension. It is made from a count and an allocator, and has:
///
/// - the types `Query`, `Impact` and `Layout`, and the sizes `bytes_per_query` and `input_bytes`;
/// - the `BodyArrays` `a` and `b`, and `write_settings(i, settings)`;
/// - `enqueue(table, executor, compactor, stream)`;
/// - `read_result(i, query, impact)`, which returns false if the device left the query, and
/// `solve_on_cpu(query)`.
template <class Arrays>
class RigidBatch final : public DeviceBatch {
 public:
  using Query = typename Arrays::Query;
  using Impact = typename Arrays::Impact;
  using Layout = typename Arrays::Layout;

  RigidBatch(std::span<const Query> queries, std::span<Impact> results)
      : queries_(queries), results_(results) {}

  [[nodiscard]] std::size_t size() const override { return queries_.size(); }
  [[nodiscard]] std::size_t bytes_per_query() const override { return Arrays::bytes_per_query; }
  [[nodiscard]] ChunkBytes bytes_for(std::size_t count) const override {
    const Arrays arrays{count, BumpAllocator(nullptr)};
    return {arrays.input_bytes, arrays.allocator.used()};
  }

  std::size_t upload_shared(SharedData& shared, std::size_t first, std::size_t count) override {
    auto& cache = shared.table<ShapeCache<Layout>>();
    table_ = &cache.table();
    return cache.admit(queries_.subspan(first, count), shared, shape_numbers_);
  }

  void pack(const ChunkView& on_host, std::size_t begin, std::size_t end) const override {
    const Arrays arrays = arrays_of(on_host);
    for (std::size_t i = begin; i < end; ++i) {
      const Query& query = queries_[on_host.first + i];
      arrays.a.write(i, shape_numbers_[2 * i], query.a.motion);
      arrays.b.write(i, shape_numbers_[2 * i + 1], query.b.motion);
      arrays.write_settings(i, query.settings);
    }
  }

  void enqueue(const ChunkView& on_device, Executor& executor, const Compactor& compactor,
               Stream stream) const override {
    arrays_of(on_device).enqueue(*table_, executor, compactor, stream);
  }

  [[nodiscard]] BatchStats unpack(const ChunkView& on_host, std::size_t begin,
                                  std::size_t end) const override {
    const Arrays arrays = arrays_of(on_host);
    BatchStats stats;
    for (std::size_t i = begin; i < end; ++i) {
      const Query& query = queries_[on_host.first + i];
      Impact& result = results_[on_host.first + i];
      if (arrays.read_result(i, query, result)) {
        ++stats.device;
      } else {
        // The CPU starts again from the window's start, so that the answer is its own, whatever limit it
        // meets.
        result = Arrays::solve_on_cpu(query);
      }
      tally(result, stats);
    }
    return stats;
  }

 private:
  static Arrays arrays_of(const ChunkView& chunk) { return {chunk.count, BumpAllocator(chunk.block)}; }

  std::span<const Query> queries_;
  std::span<Impact> results_;
  // These two are for the chunk that is being started.
  const ShapeTable<Layout>* table_ = nullptr;
  std::vector<std::uint32_t> shape_numbers_;
};

}  // namespace osculate::detail::device
