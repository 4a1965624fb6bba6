#include "testing/fuzzer/adapter.hpp"

#include "io/text/text.hpp"

#include <osculate/limits.hpp>

#include <algorithm>
#include <set>

namespace osculate::fuzz {
namespace {

bool is_failure(const Reply& reply) { return reply.kind != Reply::Kind::answered; }

/// Sends the queries to one process. Returns how many it answered, and how it ended.
std::pair<std::size_t, ProcessExit> run_once(const Adapter& adapter, std::span<const std::string> queries,
                                             std::span<Reply> replies) {
  std::string input;
  for (std::size_t i = 0; i < queries.size(); ++i)
    input.append(io::with_key("id", std::to_string(i + 1), queries[i])).append("\n");
  std::size_t count = 0;
  ProcessExit process_exit = run_process(adapter.command, input, adapter.timeout, [&](std::string_view line) {
    const std::size_t start = line.find_first_not_of(" \t\xEF\xBB\xBF");
    if (start == std::string_view::npos || line[start] != '{') return LineOutcome::noise;
    io::Answer answer = io::read_answer(line.substr(start));
    if (answer.is_noise) return LineOutcome::noise;
    adapter.has_answered = true;
    const bool in_turn = !answer.id || std::strtod(std::string(io::plain_id(*answer.id)).c_str(), nullptr) ==
                                           static_cast<double>(count + 1);
    if (count == queries.size() || !in_turn) return LineOutcome::stop;
    replies[count++] = {Reply::Kind::answered, std::move(answer), io::shortened(io::one_line(line), 1000)};
    return LineOutcome::progress;
  });
  return {count, std::move(process_exit)};
}

/// For a command that ended without ever having answered. That may be the fault of one query, so three are
/// tried alone. @throws Error if it answers none of them either.
void check_that_it_works(const Adapter& adapter, std::span<const std::string> queries) {
  std::string errors;
  std::string ending;
  for (const std::size_t i : std::set<std::size_t>{0, queries.size() / 2, queries.size() - 1}) {
    Reply reply;
    const ProcessExit process_exit = run_once(adapter, queries.subspan(i, 1), {&reply, 1}).second;
    if (adapter.has_answered || process_exit.timed_out) return;
    ending = process_exit.description.substr(0, process_exit.description.find(':'));
    errors = process_exit.errors;
  }
  throw Error("the command answers no query, and ends with " + ending + (errors.empty() ? "" : ". It says:") +
              errors);
}

/// Asks the queries, and finds out which one is to blame for a failure. A process that fails may have
/// buffered some answers, so the first unanswered query is only a suspect. It is tried alone, and the queries
/// after it in two halves.
void ask_all(const Adapter& adapter, std::span<const std::string> queries, std::span<Reply> replies,
             std::size_t& hangs_left) {
  if (queries.empty() || hangs_left == 0) return;
  const auto [count, process_exit] = run_once(adapter, queries, replies);
  if (count == queries.size()) return;
  if (!adapter.has_answered && process_exit.could_not_start)
    throw Error("the command did not start: " + process_exit.description);
  if (!adapter.has_answered && !process_exit.timed_out && queries.size() > 2)
    check_that_it_works(adapter, queries);

  Reply failure{
      process_exit.timed_out ? Reply::Kind::hung : Reply::Kind::crashed, {}, process_exit.description};
  if (queries.size() > 1) {
    const auto start = std::chrono::steady_clock::now();
    const std::size_t half = (count + 1 + queries.size()) / 2;
    for (const auto& [from, to] : {std::pair(count, count + 1), {count + 1, half}, {half, queries.size()}})
      ask_all(adapter, queries.subspan(from, to - from), replies.subspan(from, to - from), hangs_left);
    if (std::ranges::any_of(replies.subspan(count), is_failure)) return;
    // If the parts take about as long, the process did not hang. It was slow, and buffered its answers.
    if (process_exit.timed_out && std::chrono::steady_clock::now() - start > adapter.timeout / 2) return;
    failure.text += " (only among other queries)";
  }
  if (process_exit.timed_out) --hangs_left;
  replies[count] = std::move(failure);
}

}  // namespace

std::vector<Reply> Adapter::ask(std::span<const std::string> queries, std::size_t most_hangs) const {
  std::vector<Reply> replies(queries.size());
  ask_all(*this, queries, replies, most_hangs);
  return replies;
}

}  // namespace osculate::fuzz
