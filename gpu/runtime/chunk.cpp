#include "gpu/runtime/chunk.hpp"

#include "ccd/rigid2d/advance/adapter.hpp"
#include "ccd/rigid2d/query/toi.hpp"
#include "ccd/search/stats.hpp"
#include "core/budget.hpp"
#include "core/environment.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_reduce.h>

#include <utility>

namespace osculate::detail::device {
namespace {

using Range = tbb::blocked_range<std::size_t>;

struct BodyArrays {
  BodyArrays(Carver& carver, std::size_t count)
      : shape(carver.take<std::uint32_t>(count)),
        position(carver.take<Vec2>(count)),
        velocity(carver.take<Vec2>(count)),
        acceleration(carver.take<Vec2>(count)),
        angle(carver.take<double>(count)),
        spin(carver.take<double>(count)),
        centre(carver.take<Vec2>(count)) {}

  void write(std::size_t i, std::uint32_t number, const Motion& motion) const {
    shape[i] = number;
    position[i] = motion.position;
    velocity[i] = motion.velocity;
    acceleration[i] = motion.acceleration;
    angle[i] = motion.angle;
    spin[i] = motion.angular_velocity;
    centre[i] = motion.centre;
  }

  [[nodiscard]] gpu::Bodies view() const {
    return {shape, position, velocity, acceleration, angle, spin, centre};
  }

  std::uint32_t* shape;
  Vec2* position;
  Vec2* velocity;
  Vec2* acceleration;
  double* angle;
  double* spin;
  Vec2* centre;
};

/// A chunk's arrays, in pinned memory or on the device. The inputs come first, so each way takes one copy.
struct Layout {
  std::size_t count;
  Carver carver;
  BodyArrays a{carver, count};
  BodyArrays b{carver, count};
  Interval* windows = carver.take<Interval>(count);
  double* separations = carver.take<double>(count);
  double* slops = carver.take<double>(count);
  double* tolerances = carver.take<double>(count);
  std::size_t input_bytes = carver.used();
  gpu::Results results{carver.take<Progress>(count), carver.take<double>(count), carver.take<Interval>(count),
                       carver.take<Vec2>(count), carver.take<Vec2>(count)};
  Naming* namings = carver.take<Naming>(count);
  std::uint8_t* notes = carver.take<std::uint8_t>(count);
  std::size_t bytes = carver.used();
};

/// It fits the same blocks.
struct LinearLayout {
  std::size_t count;
  Carver carver;
  straight::Pair* pairs = carver.take<straight::Pair>(count);
  straight::Findings<double>* findings = carver.take<straight::Findings<double>>(count);
};

void write_query(const Layout& arrays, std::size_t i, const Query& query, const std::uint32_t* numbers) {
  arrays.a.write(i, numbers[0], query.a.motion);
  arrays.b.write(i, numbers[1], query.b.motion);
  const Request request = request_of(query.settings);
  arrays.windows[i] = request.window;
  arrays.separations[i] = request.separation;
  arrays.slops[i] = request.slop;
  arrays.tolerances[i] = request.tolerance;
}

/// False if the device left the query.
bool read_result(const Layout& arrays, std::size_t i, const Query& query, Impact& impact) {
  const gpu::Results& results = arrays.results;
  const Progress outcome = results.outcome[i];
  if (outcome != Progress::miss && outcome != Progress::hit) return false;
  const unsigned bits = arrays.notes[i];
  if (outcome == Progress::miss) {
    write_miss(query.settings.window.hi, impact);
  } else {
    const Naming& naming = arrays.namings[i];
    const ContactPoint contact{results.point[i],
                               {{naming.of_a, (bits & note::on_face_of_a) != 0, naming.along},
                                {naming.of_b, (bits & note::on_face_of_b) != 0, naming.along}}};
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

}  // namespace

Chunk::Chunk(Executor& executor, std::uint32_t capacity)
    : executor_(executor),
      capacity_(capacity),
      pinned_(executor, Memory::pinned, Layout{capacity, Carver(nullptr)}.bytes),
      on_device_(executor, Memory::device, pinned_.size()),
      stream_(executor) {}

void Chunk::start(std::span<const Query> queries, std::span<const std::uint32_t> numbers,
                  const ShapeTable& table, std::span<Impact> results) {
  const auto count = static_cast<std::uint32_t>(queries.size());
  const Layout here{count, Carver(pinned_.data())};
  const Layout there{count, Carver(on_device_.data())};
  tbb::parallel_for(Range(0, count, 1024), [&](const Range& range) {
    const DefaultEnvironment environment;
    for (std::size_t i = range.begin(); i < range.end(); ++i)
      write_query(here, i, queries[i], &numbers[2 * i]);
  });
  if (const std::size_t bytes = Lists(executor_, nullptr, count).bytes(); bytes > lists_.size()) {
    lists_ = {};
    lists_ = Block(executor_, Memory::device, bytes);
  }

  const Job job{.count = count,
                .a = there.a.view(),
                .b = there.b.view(),
                .windows = there.windows,
                .separations = there.separations,
                .slops = there.slops,
                .tolerances = there.tolerances,
                .shapes = table.records(),
                .shape_count = table.size(),
                .results = there.results,
                .namings = there.namings,
                .notes = there.notes};
  executor_.copy(on_device_.data(), pinned_.data(), here.input_bytes, stream_.get());
  enqueue_stages(executor_, job, Lists(executor_, lists_.data(), count), stream_.get());
  executor_.copy(here.results.outcome, there.results.outcome, here.bytes - here.input_bytes, stream_.get());
  queries_ = queries;
  results_ = results;
}

void Chunk::start(const straight::Batch& batch, std::size_t first, std::size_t count) {
  const LinearLayout here{count, Carver(pinned_.data())};
  const LinearLayout there{count, Carver(on_device_.data())};
  tbb::parallel_for(Range(0, count, 1024), [&](const Range& range) {
    const DefaultEnvironment environment;
    batch.load(first + range.begin(), {here.pairs + range.begin(), range.size()});
  });
  const Job job{.count = static_cast<std::uint32_t>(count),
                .linear = {.aim = batch.aim, .pairs = there.pairs, .findings = there.findings}};
  executor_.copy(there.pairs, here.pairs, count * sizeof *here.pairs, stream_.get());
  executor_.launch(kernel_for(batch.kind), job, stream_.get());
  executor_.copy(here.findings, there.findings, count * sizeof *here.findings, stream_.get());
  batch_ = &batch;
  first_ = first;
  count_ = count;
}

BatchStats Chunk::finish_linear() {
  const straight::Batch& batch = *std::exchange(batch_, nullptr);
  executor_.wait(stream_.get());
  const LinearLayout here{count_, Carver(pinned_.data())};
  const auto read_range = [&, budget = current_budget](const Range& range, const BatchStats& so_far) {
    const DefaultEnvironment environment;
    const BudgetScope scope(budget);
    BatchStats stats = batch.take(first_ + range.begin(), {here.pairs + range.begin(), range.size()},
                                  {here.findings + range.begin(), range.size()});
    stats.device = stats.filter;
    return sum(so_far, stats);
  };
  return tbb::parallel_reduce(Range(0, count_), BatchStats{}, read_range, sum);
}

BatchStats Chunk::finish() {
  if (batch_ != nullptr) return finish_linear();
  const std::span<const Query> queries = std::exchange(queries_, {});
  if (queries.empty()) return {};
  executor_.wait(stream_.get());
  const Layout here{queries.size(), Carver(pinned_.data())};
  const auto read_range = [&, budget = current_budget](const Range& range, BatchStats stats) {
    const DefaultEnvironment environment;
    const BudgetScope scope(budget);
    for (std::size_t i = range.begin(); i < range.end(); ++i) {
      if (read_result(here, i, queries[i], results_[i])) {
        ++stats.device;
      } else {
        // From the start, so that the answer is the CPU's own, whatever limit it meets.
        results_[i] = solve(queries[i].a, queries[i].b, queries[i].settings, Method::automatic);
      }
      tally(results_[i], stats);
    }
    return stats;
  };
  return tbb::parallel_reduce(Range(0, queries.size()), BatchStats{}, read_range, sum);
}

}  // namespace osculate::detail::device
