// The entry point for queries that are on the device already.

#include "contact/filtered.hpp"
#include "gpu/shape_table.hpp"
#include "numeric/environment.hpp"

#include <osculate/gpu.hpp>
#include <osculate/limits.hpp>

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

namespace osculate::gpu {
namespace {

using namespace detail::device;

static_assert(static_cast<int>(Outcome::error) == static_cast<int>(Status::error) &&
              static_cast<int>(Outcome::hit) == static_cast<int>(Status::hit) &&
              static_cast<int>(Outcome::overlap) == static_cast<int>(Status::overlap));

/// Device memory for the work that a stream is given while this lives.
auto borrow(Executor& executor, std::size_t bytes, Stream stream) {
  const auto give_back = [&executor, stream](std::byte* block) { executor.give_back(block, stream); };
  return std::unique_ptr<std::byte, decltype(give_back)>(
      static_cast<std::byte*>(executor.borrow(bytes, stream)), give_back);
}

/// The leftovers that go to the CPU and back at one time.
constexpr std::uint32_t most_questions = 1U << 16U;

}  // namespace

std::optional<std::string> why_unavailable() {
  try {
    static_cast<void>(cuda_layer().current_device());
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
}

struct Pipeline::State {
  [[nodiscard]] Job job_for(const Queries& queries, const Results& results) const {
    if (queries.count > INT32_MAX) throw Error("a call takes fewer than 2^31 queries");
    if (queries.count > 0 && (results.outcome == nullptr || results.t_safe == nullptr))
      throw Error("the results need arrays for outcome and t_safe");
    for (const Bodies* bodies : {&queries.a, &queries.b}) {
      if (queries.count > 0 && bodies->index != nullptr && bodies->size == 0)
        throw Error("bodies with an index need their size");
    }
    return {.count = static_cast<std::uint32_t>(queries.count),
            .a = queries.a,
            .b = queries.b,
            .request = detail::request_of(queries.settings),
            .shapes = table.records(),
            .shape_count = table.size(),
            .results = results};
  }

  /// Answers all the queries that the job lists.
  void answer(Job job, const Settings& settings, Leftover* leftovers, Stream stream) const {
    std::vector<Question> questions(job.count);
    std::vector<Answer> answers(job.count);
    const auto room = borrow(*executor, job.count * std::max(sizeof(Question), sizeof(Answer)), stream);
    job.questions = reinterpret_cast<Question*>(room.get());
    executor->launch(Kernel::gather, job, stream);
    executor->copy(questions.data(), room.get(), job.count * sizeof(Question), stream);
    executor->wait(stream);

    tbb::parallel_for(0U, job.count, [&](std::uint32_t k) {
      const Question& question = questions[k];
      if (std::max(question.shape_a, question.shape_b) >= shapes.size())
        throw Error("the queries have changed since they were enqueued");
      // From the start, since the caller may have moved the bodies.
      const Impact& impact = leftovers[k].impact = time_of_impact(
          {{shapes[question.shape_a], question.a}, {shapes[question.shape_b], question.b}, settings});
      leftovers[k].index = question.index;
      answers[k] = {question.index, static_cast<Outcome>(impact.status),
                    impact.t_safe,  impact.t,
                    impact.point,   impact.normal};
    });

    job.answers = reinterpret_cast<const Answer*>(room.get());
    executor->copy(room.get(), answers.data(), job.count * sizeof(Answer), stream);
    executor->launch(Kernel::scatter, job, stream);
    executor->wait(stream);
  }

  std::unique_ptr<detail::device::Executor> executor;
  ShapeTable table{*executor};
  std::vector<Shape> shapes{};
};

Pipeline::Pipeline(Executor executor) : state_(new State{open(executor)}) {}
Pipeline::Pipeline(Pipeline&& other) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&& other) noexcept = default;
Pipeline::~Pipeline() = default;

std::uint32_t Pipeline::add(std::span<const Shape> shapes) {
  const detail::DefaultEnvironment environment;
  const std::uint32_t first = state_->table.size();
  std::vector<const detail::ShapeData*> data(shapes.size());
  std::ranges::transform(shapes, data.begin(),
                         [](const Shape& shape) { return &detail::ShapeData::of(shape); });
  state_->shapes.resize(first);  // An earlier call may have failed.
  state_->shapes.insert(state_->shapes.end(), shapes.begin(), shapes.end());
  state_->table.add(data);
  return first;
}

void Pipeline::enqueue(const Queries& queries, const Results& results, CUstream_st* stream) const {
  const Job job = state_->job_for(queries, results);
  if (job.count == 0) return;
  detail::device::Executor& executor = *state_->executor;
  const auto room = borrow(executor, Lists(executor, nullptr, job.count).bytes(), stream);
  enqueue_stages(executor, job, state_->table.sizes(), Lists(executor, room.get(), job.count), stream);
}

std::vector<Leftover> Pipeline::finish(const Queries& queries, const Results& results,
                                       CUstream_st* stream) const {
  const Job job = state_->job_for(queries, results);
  detail::device::Executor& executor = *state_->executor;
  if (job.count == 0) {
    executor.wait(stream);
    return {};
  }
  const auto room = borrow(executor, Lists(executor, nullptr, job.count).bytes(), stream);
  const Job listed = Lists(executor, room.get(), job.count).select(job, Outcome::undecided, stream);
  std::uint32_t count = 0;
  executor.copy(&count, listed.listed, sizeof count, stream);
  executor.wait(stream);

  std::vector<Leftover> leftovers(count);
  for (std::uint32_t first = 0; first < count; first += most_questions) {
    Job some = job;
    some.list = listed.list + first;
    some.count = std::min(count - first, most_questions);
    state_->answer(some, queries.settings, &leftovers[first], stream);
  }
  return leftovers;
}

}  // namespace osculate::gpu
