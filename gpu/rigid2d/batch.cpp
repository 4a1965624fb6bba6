#include "gpu/rigid2d/batch.hpp"

#include "ccd/rigid2d/advance/adapter.hpp"
#include "ccd/rigid2d/motion/members.hpp"
#include "ccd/rigid2d/query/toi.hpp"
#include "ccd/search/stats.hpp"
#include "gpu/rigid2d/shape_cache.hpp"
#include "gpu/rigid2d/stages.hpp"

namespace osculate::detail::device {
namespace {

/// One body of each query of a chunk. `gpu::Bodies` only reads its arrays, but these are the chunk's own.
struct BodyArrays : gpu::Bodies {
  BodyArrays(BumpAllocator& allocator, std::size_t count) : Bodies{allocator.take<std::uint32_t>(count)} {
    for_each_motion_member(
        [&]<class Value>(const char* /*name*/, const Value*& array) { array = allocator.take<Value>(count); },
        *this);
  }

  void write(std::size_t i, std::uint32_t shape_number, const Motion& motion) const {
    const auto put = [i]<class Value>(const char* /*name*/, const Value* array, const Value& value) {
      const_cast<Value*>(array)[i] = value;  // NOLINT(cppcoreguidelines-pro-type-const-cast)
    };
    put("shape", shape, shape_number);
    for_each_motion_member(put, *this, motion);
  }
};

/// A chunk's arrays, in pinned memory or on the device.
struct RigidArrays {
  std::size_t count;
  BumpAllocator allocator;
  BodyArrays a{allocator, count};
  BodyArrays b{allocator, count};
  Interval* windows = allocator.take<Interval>(count);
  double* separations = allocator.take<double>(count);
  double* slops = allocator.take<double>(count);
  double* tolerances = allocator.take<double>(count);
  std::size_t input_bytes = allocator.used();
  gpu::Results results{allocator.take<Progress>(count), allocator.take<double>(count),
                       allocator.take<Interval>(count), allocator.take<Vec2>(count),
                       allocator.take<Vec2>(count)};
  HitFeatures* features = allocator.take<HitFeatures>(count);
  std::uint8_t* notes = allocator.take<std::uint8_t>(count);
};

void write_query(const RigidArrays& arrays, std::size_t i, const Query& query, const std::uint32_t* numbers) {
  arrays.a.write(i, numbers[0], query.a.motion);
  arrays.b.write(i, numbers[1], query.b.motion);
  const Request request = request_of(query.settings);
  arrays.windows[i] = request.window;
  arrays.separations[i] = request.separation;
  arrays.slops[i] = request.slop;
  arrays.tolerances[i] = request.tolerance;
}

/// False if the device left the query.
bool read_result(const RigidArrays& arrays, std::size_t i, const Query& query, Impact& impact) {
  const gpu::Results& results = arrays.results;
  const Progress outcome = results.outcome[i];
  if (outcome != Progress::miss && outcome != Progress::hit) return false;
  const unsigned bits = arrays.notes[i];
  if (outcome == Progress::miss) {
    write_miss(query.settings.window.hi, impact);
  } else {
    const HitFeatures& features = arrays.features[i];
    const ContactPoint contact{results.point[i],
                               {{features.of_a, (bits & note::on_face_of_a) != 0, features.along},
                                {features.of_b, (bits & note::on_face_of_b) != 0, features.along}}};
    write_device_hit(query,
                     {Outcome::hit,
                      1,
                      results.t_safe[i],
                      results.t[i].lo,
                      results.t[i].hi,
                      0,
                      results.normal[i],
                      {contact}},
                     impact);
  }
  impact.stage = (bits & note::by_chebyshev) != 0 ? Stage::spectral : Stage::filter;
  return true;
}

class RigidBatch final : public DeviceBatch {
 public:
  RigidBatch(std::span<const Query> queries, std::span<Impact> results)
      : queries_(queries), results_(results) {}

  [[nodiscard]] std::size_t size() const override { return queries_.size(); }
  [[nodiscard]] std::size_t bytes_per_query() const override { return 288; }
  [[nodiscard]] ChunkBytes bytes_for(std::size_t count) const override {
    const RigidArrays arrays{count, BumpAllocator(nullptr)};
    return {arrays.input_bytes, arrays.allocator.used()};
  }

  std::size_t upload_shared(SharedData& shared, std::size_t first, std::size_t count) override {
    auto& cache = shared.table<ShapeCache>();
    table_ = &cache.table();
    return cache.admit(queries_.subspan(first, count), shared, shape_numbers_);
  }

  void pack(const ChunkView& on_host, std::size_t begin, std::size_t end) const override {
    const RigidArrays arrays = arrays_of(on_host);
    for (std::size_t i = begin; i < end; ++i)
      write_query(arrays, i, queries_[on_host.first + i], &shape_numbers_[2 * i]);
  }

  void enqueue(const ChunkView& on_device, Executor& executor, const Compactor& compactor,
               Stream stream) const override {
    const RigidArrays arrays = arrays_of(on_device);
    const RigidJob job{.a = arrays.a,
                       .b = arrays.b,
                       .windows = arrays.windows,
                       .separations = arrays.separations,
                       .slops = arrays.slops,
                       .tolerances = arrays.tolerances,
                       .shapes = table_->records(),
                       .shape_count = table_->size(),
                       .results = arrays.results,
                       .features = arrays.features,
                       .notes = arrays.notes};
    enqueue_stages(executor, job, on_device.count, compactor, stream);
  }

  [[nodiscard]] BatchStats unpack(const ChunkView& on_host, std::size_t begin,
                                  std::size_t end) const override {
    const RigidArrays arrays = arrays_of(on_host);
    BatchStats stats;
    for (std::size_t i = begin; i < end; ++i) {
      const Query& query = queries_[on_host.first + i];
      Impact& result = results_[on_host.first + i];
      if (read_result(arrays, i, query, result)) {
        ++stats.device;
      } else {
        // The CPU starts again from the window's start, so that the answer is its own, whatever limit it
        // meets.
        result = solve(query.a, query.b, query.settings, Method::automatic);
      }
      tally(result, stats);
    }
    return stats;
  }

 private:
  static RigidArrays arrays_of(const ChunkView& chunk) { return {chunk.count, BumpAllocator(chunk.block)}; }

  std::span<const Query> queries_;
  std::span<Impact> results_;
  // These two are for the chunk that is being started.
  const ShapeTable* table_ = nullptr;
  std::vector<std::uint32_t> shape_numbers_;
};

}  // namespace

BatchStats solve_on_device(Batcher& batcher, std::span<const Query> queries, std::span<Impact> results) {
  RigidBatch batch(queries, results);
  return batcher.solve(batch);
}

}  // namespace osculate::detail::device
