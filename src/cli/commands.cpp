#include "cli/commands.hpp"

#include "batch/stats.hpp"
#include "cli/input.hpp"
#include "cli/progress.hpp"
#include "io/output.hpp"
#include "io/plot.hpp"
#include "io/query_json.hpp"
#include "io/text.hpp"

#include <osculate/limits.hpp>

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace osculate::cli {
namespace {

constexpr std::string_view one_body_only = "\"b\" is a list, which only the toi command takes";

[[noreturn]] void fail_to_write(const std::string& name) {
  throw Error("cannot write " + name + ": " + std::generic_category().message(errno));
}

void write_out(std::span<const std::string> texts) {
  for (const std::string& text : texts) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_write("standard output");
  }
  if (std::fflush(stdout) != 0) fail_to_write("standard output");
}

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

std::string plot_record(const io::Heading& heading, const Query& query, Method method) {
  if (!heading.error.empty()) throw Error(heading.error);
  if (heading.others) throw Error(heading.message(one_body_only));
  try {
    return io::plot(query, io::plain_id(heading.id), method);
  } catch (const Error& error) {
    throw Error(heading.message(error.what()));
  }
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

int run_plot(const Options& options) {
  if (std::error_code ignored; std::filesystem::equivalent(options.file, options.output, ignored))
    throw Error("the picture would overwrite its input");
  Input input(options.file);
  for (std::vector<io::Record> records; !(records = input.next(1)).empty();) {
    Query query;
    const io::Heading heading = io::read_query(records[0], options.defaults, query);
    if (options.id && io::plain_id(heading.id) != *options.id && heading.id != io::json_string(*options.id))
      continue;
    const std::string svg = plot_record(heading, query, options.batch.method);
    if (options.output == "-") {
      write_out({&svg, 1});
    } else if (!(std::ofstream(options.output, std::ios::binary) << svg << std::flush)) {
      fail_to_write(options.output);
    }
    return exit_done;
  }
  throw Error(options.id ? "no query has the id " + *options.id : "the file holds no query");
}

}  // namespace osculate::cli
