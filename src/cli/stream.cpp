#include "cli/stream.hpp"

#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"

#include <fmt/core.h>

namespace osculate::cli {

void Counted::refuse_if_bad(const io::Identity& record, const io::Format& format, std::string& text) {
  if (record.error.empty()) return;
  format.error(text, record.id, record.error);
  ++refused;
}

void Counted::mention_refusals() const {
  if (refused > 0) fmt::print(stderr, "osculate: {} of {} records refused\n", refused, records);
}

int stream(const Options& options, std::string_view header, std::size_t batch_size, Counted& counted,
           const Answerer& answer) {
  Input input(options.file);
  Progress progress;
  // Small batches first, so that a slow file shows signs of life early.
  for (std::size_t size = 64;; size = std::min(2 * size, batch_size)) {
    const std::vector<io::Record> records = input.next(size);
    if (records.empty()) break;
    std::vector<std::string> texts = answer(records);
    if (counted.records == 0) texts[0].insert(0, header);
    counted.records += records.size();
    progress.make_way();
    write_out(texts);
    progress.show(counted.records, input.share_read());
  }
  return counted.refused == 0 ? exit_done : exit_refused;
}

}  // namespace osculate::cli
