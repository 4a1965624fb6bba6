// The entry point for queries that are on the device already.

#include "ccd/linear/answer.hpp"
#include "ccd/rigid2d/advance/adapter.hpp"
#include "core/environment.hpp"
#include "core/threads.hpp"
#include "gpu/rigid2d/shape_table.hpp"

#include <osculate/gpu.hpp>
#include <osculate/limits.hpp>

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

void check_call(std::size_t count, const Outcome* outcome, const double* t_safe) {
  if (count > INT32_MAX) throw Error("a call takes fewer than 2^31 queries");
  if (count > 0 && (outcome == nullptr || t_safe == nullptr))
    throw Error("the results need arrays for outcome and t_safe");
}

Job linear_job(const LinearQueries& queries, const LinearResults& results) {
  const detail::DefaultEnvironment environment;
  check_call(queries.count, results.outcome, results.t_safe);
  if (queries.count > 0 && (queries.start == nullptr || queries.end == nullptr || queries.vertices == 0))
    throw Error("the queries need the starts and the ends of their vertices, and their number");
  if (const std::string_view fault = detail::straight::fault_in(queries.settings); !fault.empty())
    throw Error(std::string(fault));
  return {
      .count = static_cast<std::uint32_t>(queries.count),
      .results = {.outcome = results.outcome},
      .linear = {.aim = detail::straight::aim_of(queries.settings), .queries = queries, .results = results}};
}

/// Waits for the stream, and takes the undecided queries to the CPU and back. `attach` gives a job the
/// device's room for both. `answer` is called by many threads, with each question and its place among
/// `counted` many.
template <class Asked, class Given, class Attach, class Count, class Answerer>
void answer_leftovers(Executor& executor, const Job& job, Stream stream, Attach attach, Count counted,
                      Answerer answer) {
  if (job.count == 0) return executor.wait(stream);
  const auto lists = borrow(executor, Lists(executor, nullptr, job.count).bytes(), stream);
  const Job listed = Lists(executor, lists.get(), job.count).select(job, Outcome::undecided, stream);
  std::uint32_t count = 0;
  executor.copy(&count, listed.listed, sizeof count, stream);
  executor.wait(stream);
  counted(count);

  for (std::uint32_t first = 0; first < count; first += most_questions) {
    Job some = job;
    some.list = listed.list + first;
    some.count = std::min(count - first, most_questions);
    std::vector<Asked> questions(some.count);
    std::vector<Given> answers(some.count);
    const auto room = borrow(executor, some.count * std::max(sizeof(Asked), sizeof(Given)), stream);
    attach(some, reinterpret_cast<Asked*>(room.get()), reinterpret_cast<const Given*>(room.get()));
    executor.launch(Kernel::gather, some, stream);
    executor.copy(questions.data(), room.get(), some.count * sizeof(Asked), stream);
    executor.wait(stream);
    detail::for_each_index(some.count, [&](std::size_t k) {
      answers[k] = answer(questions[k], first + static_cast<std::uint32_t>(k));
    });
    executor.copy(room.get(), answers.data(), some.count * sizeof(Given), stream);
    executor.launch(Kernel::scatter, some, stream);
    executor.wait(stream);
  }
}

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
    check_call(queries.count, results.outcome, results.t_safe);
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
  enqueue_stages(executor, job, Lists(executor, room.get(), job.count), stream);
}

std::vector<Leftover> Pipeline::finish(const Queries& queries, const Results& results,
                                       CUstream_st* stream) const {
  std::vector<Leftover> leftovers;
  const std::vector<Shape>& shapes = state_->shapes;
  const auto attach = [](Job& job, Question* questions, const Answer* answers) {
    job.questions = questions;
    job.answers = answers;
  };
  const auto answer = [&](const Question& question, std::uint32_t k) {
    if (std::max(question.shape_a, question.shape_b) >= shapes.size())
      throw Error("the queries have changed since they were enqueued");
    // From the start, since the caller may have moved the bodies.
    const Impact& impact = leftovers[k].impact = time_of_impact(
        {{shapes[question.shape_a], question.a}, {shapes[question.shape_b], question.b}, queries.settings});
    leftovers[k].index = question.index;
    return Answer{question.index, static_cast<Outcome>(impact.status), impact.t_safe, impact.t, impact.point,
                  impact.normal};
  };
  answer_leftovers<Question, Answer>(
      *state_->executor, state_->job_for(queries, results), stream, attach,
      [&](std::uint32_t count) { leftovers.resize(count); }, answer);
  return leftovers;
}

void Pipeline::enqueue_linear(const LinearQueries& queries, const LinearResults& results,
                              CUstream_st* stream) const {
  const Job job = linear_job(queries, results);
  if (job.count > 0) state_->executor->launch(kernel_for(queries.kind), job, stream);
}

std::size_t Pipeline::finish_linear(const LinearQueries& queries, const LinearResults& results,
                                    CUstream_st* stream) const {
  std::size_t answered = 0;
  const auto attach = [](Job& job, LinearQuestion* questions, const LinearAnswer* answers) {
    job.linear.questions = questions;
    job.linear.answers = answers;
  };
  const auto answer = [&](const LinearQuestion& question, std::uint32_t /*k*/) {
    const detail::DefaultEnvironment environment;
    const linear::Impact<Vec3> impact =
        detail::straight::answer_alone(queries.kind, question.pair, queries.settings);
    return LinearAnswer{question.index,
                        static_cast<Outcome>(impact.status),
                        impact.t_safe,
                        impact.t,
                        impact.weights[queries.kind == linear::Kind::vertex_face ? 2 : 1],
                        impact.weights[3],
                        impact.normal};
  };
  answer_leftovers<LinearQuestion, LinearAnswer>(
      *state_->executor, linear_job(queries, results), stream, attach,
      [&](std::uint32_t count) { answered = count; }, answer);
  return answered;
}

}  // namespace osculate::gpu
