#include "gpu/rigid3d/batch.hpp"

#include "ccd/rigid3d/advance/adapter.hpp"
#include "gpu/rigid/batch.hpp"
#include "gpu/rigid3d/shape_layout.hpp"
#include "gpu/rigid3d/stages.hpp"

namespace osculate::detail::device {
namespace {

/// A chunk's arrays, in pinned memory or on the device. `RigidBatch` says what the members are for.
struct SpaceArrays {
  using Query = space::Query;
  using Impact = space::Impact;
  using Layout = SpaceLayout;

  static constexpr std::size_t bytes_per_query = 1344;

  void write_settings(std::size_t i, const Settings& own) const { settings[i] = own; }

  void enqueue(const ShapeTable<Layout>& table, Executor& executor, const Compactor& compactor,
               Stream stream) const {
    const SpaceJob job{.a = a,
                       .b = b,
                       .own_settings = settings,
                       .shapes = table.records(),
                       .shape_count = table.size(),
                       .results = results,
                       .verdicts = verdicts,
                       .contacts = contacts};
    enqueue_stages(executor, job, {static_cast<std::uint32_t>(count)}, compactor, stream);
  }

  bool read_result(std::size_t i, const Query& query, Impact& impact) const {
    if (!is_settled(results.outcome[i])) return false;
    if (results.outcome[i] == Progress::miss) {
      rigid3d::write_miss(query.settings.window.hi, impact);
      return true;
    }
    rigid3d::Verdict verdict = verdicts[i];
    verdict.room = {contacts + i * SpaceJob::contacts_per_query, SpaceJob::contacts_per_query};
    if (verdict.contact_count > verdict.room.size()) return false;
    write_impact(verdict, impact);
    return true;
  }

  static Impact solve_on_cpu(const Query& query) { return space::time_of_impact(query); }

  std::size_t count;
  BumpAllocator allocator;
  BodyArrays<gpu::SpaceBodies> a{allocator, count};
  BodyArrays<gpu::SpaceBodies> b{allocator, count};
  Settings* settings = allocator.take<Settings>(count);
  std::size_t input_bytes = allocator.used();
  gpu::SpaceResults results{allocator.take<Progress>(count), allocator.take<double>(count)};
  rigid3d::Verdict* verdicts = allocator.take<rigid3d::Verdict>(count);
  space::Contact* contacts = allocator.take<space::Contact>(count * SpaceJob::contacts_per_query);
};

}  // namespace

BatchStats solve_on_device(Batcher& batcher, std::span<const space::Query> queries,
                           std::span<space::Impact> results) {
  RigidBatch<SpaceArrays> batch(queries, results);
  return batcher.solve(batch);
}

}  // namespace osculate::detail::device
