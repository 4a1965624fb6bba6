#include "cli/stream.hpp"

#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"

#include <osculate/budget.hpp>

#include <fmt/core.h>
#include <oneapi/tbb/parallel_pipeline.h>

#include <algorithm>

namespace osculate::cli {
namespace {

constexpr std::size_t least_batch = 32;

/// The size of the next batch. Batches double up to the `usual` size, which suits records of a kilobyte.
/// Longer records get smaller batches, so that a batch takes no more of the cache.
std::size_t next_size(std::span<const io::Record> last, std::size_t size, std::size_t usual) {
  std::size_t bytes = 1;
  for (const io::Record& record : last) bytes += record.text.size();
  return std::min({2 * size, usual, std::max(least_batch, usual * 1024 * last.size() / bytes)});
}

}  // namespace

void RecordCounts::refuse_if_bad(const io::RecordInfo& record, const io::Format& format, std::string& text) {
  if (record.error.empty()) return;
  format.error(text, record);
  ++refused;
}

void RecordCounts::summarise(const Options& options, const BatchStats* stages) const {
  if (!options.stats) {
    if (refused > 0) warn(fmt::format("{} of {} records refused", refused, records));
  } else if (stages == nullptr) {
    fmt::print(stderr, "{{\"queries\":{},\"solve_seconds\":{},\"errors\":{}}}\n", records, solve_seconds,
               refused);
  } else {
    fmt::print(stderr,
               "{{\"queries\":{},\"solve_seconds\":{},\"filter\":{},\"spectral\":{},\"precise\":{},"
               "\"errors\":{},\"device\":{}}}\n",
               records, solve_seconds, stages->filter, stages->spectral, stages->precise, refused,
               stages->device);
  }
}

int stream(const Options& options, std::string_view header, const std::atomic<std::size_t>& batch_size,
           RecordCounts& counts, const BatchHandler& answer) {
  Input input(options.file, options.rows ? Input::Splitter(io::RowSplitter()) : Input::Splitter());
  // Nothing marks where a query's rows start, so one missing row would spoil every answer after it.
  if (options.rows) input.check_ahead();
  ProgressBar progress;
  struct Chunk {
    std::vector<io::Record> records;
    std::vector<std::string> texts;
    std::optional<double> fraction;
  };
  // Small batches first, so that a slow file shows signs of life early.
  std::size_t size = least_batch;
  const auto read = [&](tbb::flow_control& control) {
    Chunk chunk{input.next(size), {}, input.fraction_read()};
    if (chunk.records.empty()) control.stop();
    size = next_size(chunk.records, size, batch_size);
    return chunk;
  };
  const auto work = [&, budget = detail::current_budget](Chunk chunk) {
    const BudgetScope scope(budget);
    chunk.texts = answer(chunk.records);
    return chunk;
  };
  const auto write = [&](Chunk chunk) {
    if (counts.records == 0) chunk.texts[0].insert(0, header);
    counts.records += chunk.records.size();
    progress.clear_for_output();
    write_out(chunk.texts);
    progress.show(counts.records, chunk.fraction);
  };
  // For a regular file, reading and writing overlap with solving. A pipe's writer may be waiting for its
  // answers, and a solver that is being timed should have the cores to itself, so those take one batch at a
  // time.
  const std::size_t chunks_in_flight = input.fraction_read() && !options.stats ? 3 : 1;
  constexpr auto in_order = tbb::filter_mode::serial_in_order;
  tbb::parallel_pipeline(chunks_in_flight, tbb::make_filter<void, Chunk>(in_order, read) &
                                               tbb::make_filter<Chunk, Chunk>(in_order, work) &
                                               tbb::make_filter<Chunk, void>(in_order, write));
  return counts.refused == 0 ? exit_done : exit_refused;
}

}  // namespace osculate::cli
