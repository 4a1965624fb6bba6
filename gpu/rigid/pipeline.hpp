#pragma once

// What `gpu::Pipeline` and `gpu::SpacePipeline` do with rigid bodies.

#include "ccd/search/input_checks.hpp"
#include "core/environment.hpp"
#include "gpu/rigid/first_impacts.hpp"
#include "gpu/rigid/shape_table.hpp"
#include "gpu/runtime/leftovers.hpp"

#include <mutex>

namespace osculate::detail::device {

static_assert(static_cast<int>(Progress::error) == static_cast<int>(Status::error) &&
              static_cast<int>(Progress::hit) == static_cast<int>(Status::hit) &&
              static_cast<int>(Progress::overlap) == static_cast<int>(Status::overlap));

/// Returns the count. @throws Error if it is too large, or an array is missing.
inline std::uint32_t checked_count(std::size_t count, const Progress* outcome, const double* t_safe) {
  if (count > INT32_MAX) throw Error("a call takes fewer than 2^31 queries");
  if (count > 0 && (outcome == nullptr || t_safe == nullptr))
    throw Error("the results need arrays for outcome and t_safe");
  return static_cast<std::uint32_t>(count);
}

/// A `Dimension` names the types `Kind`, `Layout`, `Query`, `Queries`, `BodySet`, `Results` and `Leftover`.
/// Its `job_with(settings)` gives a job that has only those settings.
template <class Dimension>
class RigidPipeline {
 public:
  using Kind = typename Dimension::Kind;
  using Job = typename Kind::Job;
  using Data = typename Dimension::Layout::Data;
  using Query = typename Dimension::Query;
  using Shape = decltype(Query{}.a.shape);
  using Impact = decltype(Dimension::Leftover::impact);
  using Queries = typename Dimension::Queries;
  using BodySet = typename Dimension::BodySet;
  using Results = typename Dimension::Results;

  explicit RigidPipeline(std::shared_ptr<Executor> executor) : executor_(std::move(executor)) {
    executor_->load_kernels(Kind::name);
    executor_->load_kernels(EncodeBoxes::name.kind);
  }

  [[nodiscard]] Executor& executor() const { return *executor_; }

  std::uint32_t add(std::span<const Shape> shapes) {
    const DefaultEnvironment environment;
    const std::uint32_t first = table_.size();
    std::vector<const Data*> data(shapes.size());
    std::ranges::transform(shapes, data.begin(), [](const Shape& shape) { return &Data::of(shape); });
    shapes_.resize(first);  // An earlier call may have failed.
    shapes_.insert(shapes_.end(), shapes.begin(), shapes.end());
    table_.add(data);
    return first;
  }

  void enqueue(const Queries& queries, const Results& results, Stream stream) const {
    const Job job = job_for(queries, results);
    if (queries.count > 0) enqueue_queries(job, {static_cast<std::uint32_t>(queries.count)}, stream);
  }

  std::vector<typename Dimension::Leftover> finish(const Queries& queries, const Results& results,
                                                   Stream stream) const {
    std::vector<typename Dimension::Leftover> leftovers;
    const Job job = job_for(queries, results);
    answer_leftovers<Kind>(
        *executor_, job, static_cast<std::uint32_t>(queries.count), stream,
        [&](std::uint32_t count) { leftovers.resize(count); },
        [&](const typename Kind::Question& question, std::size_t k) {
          leftovers[k] = {question.index, solve_on_cpu(question, queries.settings)};
          return answer_of(question.index, leftovers[k].impact);
        });
    return leftovers;
  }

  void enqueue_first_impacts(const BodySet& set, const Results& results, std::uint32_t* others,
                             Stream stream) const {
    if (checked_size(set, results) == 0) return;
    const Search search(*this, set, results, others, pair_capacity(set), stream);
    search.answer_pairs(true);
    search.answer_bodies();
  }

  /// Nothing is kept from `enqueue_first_impacts`, so this searches again for the pairs of the undecided
  /// bodies.
  std::vector<gpu::RefusedPair> finish_first_impacts(const BodySet& set, const Results& results,
                                                     std::uint32_t* others, Stream stream) const {
    const std::uint32_t count = checked_size(set, results);
    if (count_undecided(*executor_, results.outcome, count, stream) == 0) return {};
    const std::size_t limit =
        std::clamp<std::size_t>(4 * pair_capacity(set), std::size_t{1} << 24U, INT32_MAX);
    for (std::size_t capacity = pair_capacity(set);; capacity = std::min(4 * capacity, limit)) {
      const Search search(*this, set, results, others, capacity, stream);
      search.answer_pairs(false);
      const std::uint32_t pairs = read_back(*executor_, search.job.pair_count.length, stream);
      if (pairs > limit)
        throw Error("the boxes of more than " + std::to_string(limit) +
                    " pairs of bodies meet: raise most_pairs");
      if (pairs > capacity) continue;
      std::vector<gpu::RefusedPair> refused =
          answer_pairs_on_cpu(search.job.pairs, pairs, set.settings, stream);
      search.answer_bodies();
      executor_->wait(stream);
      return refused;
    }
  }

 private:
  /// The working memory of one search for first impacts, and its two halves.
  struct Search {
    Search(const RigidPipeline& owner, const BodySet& set, const Results& results, std::uint32_t* others,
           std::size_t capacity, Stream on)
        : pipeline(owner), executor(*owner.executor_), stream(on) {
      const auto cut_from = [&](BumpAllocator allocator) {
        job = {.pairs = owner.job_for({capacity, set.bodies, set.bodies, set.settings}, results),
               .pair_count = {allocator.take<std::uint32_t>(1), static_cast<std::uint32_t>(capacity)},
               .window = set.settings.window,
               .separation = set.settings.separation,
               .groups = set.groups,
               .tree = BoxTree(executor, allocator, static_cast<std::uint32_t>(set.bodies.size)),
               .tallies = allocator.take<Tally>(set.bodies.size),
               .results = results,
               .others = others,
               .is_first_pass = false};
        job.pairs.a.index = allocator.take<std::uint32_t>(capacity);
        job.pairs.b.index = allocator.take<std::uint32_t>(capacity);
        auto& [outcome, t_safe, t, point, normal, depth] = job.pairs.results;
        allocator.take_each(capacity, outcome, t_safe, t, point, normal, depth);
        return allocator.used();
      };
      room = borrow(executor, cut_from(BumpAllocator(nullptr)), stream);
      cut_from(BumpAllocator(room.get()));
    }

    [[nodiscard]] Items bodies() const { return {job.tree.width(0)}; }
    [[nodiscard]] Items pairs() const { return {job.pair_count.capacity, nullptr, job.pair_count.length}; }

    void answer_pairs(bool is_first_pass) const {
      FirstImpactsJob<Kind> bounding = job;
      bounding.is_first_pass = is_first_pass;
      launch<BoundBodies<Kind>>(executor, bodies(), bounding, stream);
      job.tree.enqueue_build(executor, stream);
      executor.fill(job.pair_count.length, 0, sizeof(std::uint32_t), stream);
      launch<PairBodies<Kind>>(executor, bodies(), job, stream);
      // The places that hold no pair count as misses.
      executor.fill(job.pairs.results.outcome, static_cast<int>(Progress::miss), pairs().count, stream);
      pipeline.enqueue_queries(job.pairs, pairs(), stream);
    }

    void answer_bodies() const {
      executor.fill(job.tallies, 0xFF, bodies().count * sizeof(Tally), stream);
      launch<RankPairs<Kind>>(executor, pairs(), job, stream);
      launch<ChoosePairs<Kind>>(executor, pairs(), job, stream);
      launch<ReportBodies<Kind>>(executor, bodies(), job, stream);
    }

    const RigidPipeline& pipeline;
    Executor& executor;
    Stream stream;
    Borrowed room;
    FirstImpactsJob<Kind> job{};
  };

  [[nodiscard]] Job job_for(const Queries& queries, const Results& results) const {
    checked_count(queries.count, results.outcome, results.t_safe);
    for (const auto* bodies : {&queries.a, &queries.b}) {
      if (queries.count > 0 && bodies->index != nullptr && bodies->size == 0)
        throw Error("bodies with an index need their size");
    }
    Job job = Dimension::job_with(queries.settings);
    job.a = queries.a;
    job.b = queries.b;
    job.shapes = table_.records();
    job.shape_count = table_.size();
    job.results = results;
    return job;
  }

  static std::uint32_t checked_size(const BodySet& set, const Results& results) {
    const DefaultEnvironment environment;
    if (set.bodies.index != nullptr) throw Error("a set of bodies takes no index");
    if (set.most_pairs > INT32_MAX) throw Error("a set of bodies takes fewer than 2^31 pairs");
    check_window(set.settings.window);
    check_settings(set.settings);
    return checked_count(set.bodies.size, results.outcome, results.t_safe);
  }

  static std::size_t pair_capacity(const BodySet& set) {
    return set.most_pairs > 0 ? set.most_pairs : std::min<std::size_t>(8 * set.bodies.size + 1024, INT32_MAX);
  }

  void enqueue_queries(const Job& job, const Items& queries, Stream stream) const {
    const Borrowed room = borrow(*executor_, Compactor::bytes_for(*executor_, queries.count), stream);
    enqueue_stages(*executor_, job, queries, Compactor(*executor_, room.get(), queries.count), stream);
  }

  /// The CPU starts from the window's start, since the caller may have moved the bodies.
  [[nodiscard]] Impact solve_on_cpu(const typename Kind::Question& question, const Settings& settings) const {
    const auto& [index, a, b] = question;
    if (std::max(a.shape, b.shape) >= shapes_.size())
      throw Error("the queries have changed since they were enqueued");
    return time_of_impact(Query{{shapes_[a.shape], a.motion}, {shapes_[b.shape], b.motion}, settings});
  }

  static typename Kind::Answer answer_of(std::uint32_t index, const Impact& impact) {
    return {index,         static_cast<Progress>(impact.status),
            impact.t_safe, impact.t,
            impact.point,  impact.normal,
            impact.depth};
  }

  std::vector<gpu::RefusedPair> answer_pairs_on_cpu(const Job& pairs, std::uint32_t count,
                                                    const Settings& settings, Stream stream) const {
    std::vector<gpu::RefusedPair> refused;
    std::mutex mutex;
    answer_leftovers<Kind>(
        *executor_, pairs, count, stream, [](std::uint32_t /*count*/) {},
        [&](const typename Kind::Question& question, std::size_t /*k*/) {
          const Impact impact = solve_on_cpu(question, settings);
          if (impact.status == Status::error) {
            const std::scoped_lock lock(mutex);
            refused.push_back({question.a.number, question.b.number, impact.message});
          }
          return answer_of(question.index, impact);
        });
    std::ranges::sort(refused, {}, [](const gpu::RefusedPair& pair) { return std::pair(pair.a, pair.b); });
    return refused;
  }

  std::shared_ptr<Executor> executor_;
  ShapeTable<typename Dimension::Layout> table_{*executor_};
  std::vector<Shape> shapes_{};
};

}  // namespace osculate::detail::device
