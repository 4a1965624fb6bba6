#include "cli/stream.hpp"

#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"

#include <osculate/budget.hpp>

#include <fmt/core.h>
#include <oneapi/tbb/parallel_pipeline.h>

#include <algorithm>

namespace osculate::cli {
namespace {

constexpr std::size_t least_batch = 32;

/// Batches double up to the `usual` size, which suits records of a kilobyte. Longer records get smaller ones,
/// so that a batch takes no more of the cache.
std::size_t next_size(std::span<const io::Record> last, std::size_t size, std::size_t usual) {
  std::size_t bytes = 1;
  for (const io::Record& record : last) bytes += record.text.size();
  return std::min({2 * size, usual, std::max(least_batch, usual * 1024 * last.size() / bytes)});
}

}  // namespace

void Counted::refuse_if_bad(const io::Identity& record, const io::Format& format, std::string& text) {
  if (record.error.empty()) return;
  format.error(text, record);
  ++refused;
}

void Counted::summarise(const Options& options, const BatchStats* stages) const {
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

int stream(const Options& options, std::string_view header, std::size_t batch_size, Counted& counted,
           const Answerer& answer) {
  Input input(options.file, options.rows ? Input::Splitter(io::RowSplitter()) : Input::Splitter());
  // Nothing marks where a query's rows start, so one missing row would spoil every answer after it.
  if (options.rows) input.check_ahead();
  Progress progress;
  struct Load {
    std::vector<io::Record> records;
    std::vector<std::string> texts;
    std::optional<double> share;
  };
  // Small batches first, so that a slow file shows signs of life early.
  std::size_t size = least_batch;
  const auto read = [&](tbb::flow_control& control) {
    Load load{input.next(size), {}, input.share_read()};
    if (load.records.empty()) control.stop();
    size = next_size(load.records, size, batch_size);
    return load;
  };
  const auto work = [&, budget = detail::current_budget](Load load) {
    const BudgetScope scope(budget);
    load.texts = answer(load.records);
    return load;
  };
  const auto write = [&](Load load) {
    if (counted.records == 0) load.texts[0].insert(0, header);
    counted.records += load.records.size();
    progress.make_way();
    write_out(load.texts);
    progress.show(counted.records, load.share);
  };
  // A file is read and written while it is answered. A pipe may be waiting for its answers, and a timed
  // solver should have the cores to itself.
  const std::size_t under_way = input.share_read() && !options.stats ? 3 : 1;
  constexpr auto in_order = tbb::filter_mode::serial_in_order;
  tbb::parallel_pipeline(under_way, tbb::make_filter<void, Load>(in_order, read) &
                                        tbb::make_filter<Load, Load>(in_order, work) &
                                        tbb::make_filter<Load, void>(in_order, write));
  return counted.refused == 0 ? exit_done : exit_refused;
}

}  // namespace osculate::cli
