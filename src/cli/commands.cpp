#include "cli/commands.hpp"

#include "batch/stats.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "io/output.hpp"
#include "io/query_json.hpp"

#include <osculate/limits.hpp>

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <chrono>
#include <cstdio>

namespace osculate::cli {
namespace {

template <class Work>
void for_each_index(std::size_t count, Work work) {
  tbb::parallel_for(std::size_t{0}, count, work);
}

/// Some records on their way through a command.
struct Batch {
  Batch(std::span<const io::Record> records, const Settings& defaults)
      : headings(records.size()), queries(records.size()), texts(records.size()) {
    for_each_index(records.size(),
                   [&](std::size_t i) { headings[i] = io::read_query(records[i], defaults, queries[i]); });
  }

  std::vector<io::Heading> headings;
  std::vector<Query> queries;
  std::vector<std::string> texts;
};

struct Totals {
  std::size_t queries = 0;
  std::size_t refused = 0;
  double solve_seconds = 0;
  BatchStats stages;
};

/// Runs the file through `answer`, which fills in a batch's texts or its headings' errors.
template <class Answer>
int stream(const Options& options, std::string_view io::Format::*header, std::size_t batch_size,
           Totals& totals, Answer answer) {
  const io::Format& format = options.json ? io::json_format : io::table_format;
  Input input(options.file);
  Progress progress;
  // Small batches first, so that a slow file shows signs of life early.
  for (std::size_t size = 64;; size = std::min(2 * size, batch_size)) {
    const std::vector<io::Record> records = input.next(size);
    if (records.empty()) break;
    Batch batch(records, options.defaults);
    answer(batch, format);
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (batch.headings[i].error.empty()) continue;
      format.error(batch.texts[i], batch.headings[i].id, batch.headings[i].error);
      ++totals.refused;
    }
    if (totals.queries == 0) batch.texts[0].insert(0, format.*header);
    totals.queries += records.size();
    progress.make_way();
    write_out(batch.texts);
    progress.show(totals.queries, input.share_read());
  }
  return totals.refused == 0 ? exit_done : exit_refused;
}

void answer_impacts(Batch& batch, const io::Format& format, const BatchOptions& options, Totals& totals) {
  std::vector<std::size_t> pairs;
  std::vector<std::size_t> lists;
  for (std::size_t i = 0; i < batch.queries.size(); ++i) {
    if (batch.headings[i].error.empty()) (batch.headings[i].others ? lists : pairs).push_back(i);
  }
  std::vector<Query> queries;
  queries.reserve(pairs.size());
  for (const std::size_t i : pairs) queries.push_back(std::move(batch.queries[i]));
  std::vector<Impact> impacts(pairs.size());
  std::vector<FirstImpact> firsts(lists.size());

  const auto start = std::chrono::steady_clock::now();
  time_of_impact(queries, impacts, options);
  for_each_index(lists.size(), [&](std::size_t k) {
    const Query& query = batch.queries[lists[k]];
    firsts[k] = first_impact(query.a, *batch.headings[lists[k]].others, query.settings, options.method);
  });
  totals.solve_seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  const auto write = [&](std::size_t i, const Impact& impact, std::optional<std::size_t> body) {
    io::Heading& heading = batch.headings[i];
    if (impact.status != Status::error) return format.impact(batch.texts[i], heading.id, impact, body);
    heading.error =
        heading.message(body ? fmt::format("against b[{}]: {}", *body, impact.message) : impact.message);
  };
  for_each_index(pairs.size(), [&](std::size_t k) {
    write(pairs[k], impacts[k], std::nullopt);
    queries[k] = {};  // Frees the shapes on all threads.
  });
  for (std::size_t k = 0; k < lists.size(); ++k) write(lists[k], firsts[k], firsts[k].body);
  for (const Impact& impact : impacts) detail::tally(impact, totals.stages);
  for (const Impact& impact : firsts) detail::tally(impact, totals.stages);
}

void answer_events(Batch& batch, const io::Format& format, Method method) {
  for_each_index(batch.queries.size(), [&](std::size_t i) {
    io::Heading& heading = batch.headings[i];
    if (heading.error.empty() && heading.others) heading.error = heading.message(one_body_only);
    if (!heading.error.empty()) return;
    const Timeline timeline = find_events(batch.queries[i], method);
    if (timeline.error) {
      heading.error = heading.message(*timeline.error);
    } else {
      format.timeline(batch.texts[i], heading.id, timeline);
    }
  });
}

void mention_refusals(const Totals& totals) {
  if (totals.refused > 0)
    fmt::print(stderr, "osculate: {} of {} records refused\n", totals.refused, totals.queries);
}

}  // namespace

int run_toi(const Options& options) {
  Totals totals;
  const int status = stream(
      options, &io::Format::impact_header, 4096, totals,
      [&](Batch& batch, const io::Format& format) { answer_impacts(batch, format, options.batch, totals); });
  if (options.stats) {
    fmt::print(stderr,
               "{{\"queries\":{},\"solve_seconds\":{},\"filter\":{},\"spectral\":{},\"precise\":{},"
               "\"errors\":{}}}\n",
               totals.queries, totals.solve_seconds, totals.stages.filter, totals.stages.spectral,
               totals.stages.precise, totals.refused);
  } else {
    mention_refusals(totals);
  }
  return status;
}

int run_events(const Options& options) {
  Totals totals;
  const int status = stream(
      options, &io::Format::timeline_header, 64, totals,
      [&](Batch& batch, const io::Format& format) { answer_events(batch, format, options.batch.method); });
  mention_refusals(totals);
  return status;
}

}  // namespace osculate::cli
