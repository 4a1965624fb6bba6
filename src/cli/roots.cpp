#include "cli/output.hpp"
#include "cli/output_file.hpp"
#include "cli/stream.hpp"
#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "io/json/roots_json.hpp"
#include "io/svg/plot.hpp"
#include "io/text/text.hpp"

namespace osculate::cli {
namespace {

/// Appends the roots to `text`, or sets the record's error. Draws them too, unless `picture` is null.
void answer_record(io::RootsRecord& parsed, const io::Format& format, std::string& text,
                   std::string* picture) {
  if (!parsed.error.empty()) return;
  const Roots roots = find_roots(parsed.function, parsed.interval, parsed.settings);
  if (roots.status != Roots::Status::found) {
    parsed.error = parsed.line == 0 ? roots.message : parsed.message(roots.message);
    return;
  }
  format.roots(text, parsed.id, roots);
  if (picture != nullptr) *picture = io::plot(parsed.function, parsed.interval, roots, parsed.text);
}

/// Answers the one function that `--expression` gives.
int answer_flags(const Options& options, const RootSettings& settings, std::string* picture) {
  io::RootsRecord parsed;
  parsed.id = std::to_string(1);
  parsed.text = *options.expression;
  parsed.interval = options.interval;
  parsed.settings = settings;
  try {
    parsed.function = Expression::parse(parsed.text);
  } catch (const Error& error) {
    parsed.error = std::string("expression: ") + error.what();
  }
  std::string text(options.format().roots_header);
  RecordCounts counts{.records = 1};
  {
    const detail::Stopwatch watch(counts.solve_seconds);
    answer_record(parsed, options.format(), text, picture);
  }
  counts.refuse_if_bad(parsed, options.format(), text);
  write_out(text);
  if (options.stats) counts.summarise(options);
  return parsed.error.empty() ? exit_done : exit_refused;
}

int answer_file(const Options& options, const RootSettings& settings, std::string* picture) {
  RecordCounts counts;
  const int status =
      stream(options, options.format().roots_header, 64, counts, [&](std::span<const io::Record> records) {
        std::vector<io::RootsRecord> parsed_records;
        std::vector<std::string*> pictures;
        for (const io::Record& record : records) {
          const io::RootsRecord& parsed =
              parsed_records.emplace_back(io::read_roots_record(record, settings));
          pictures.push_back(
              !options.id || io::is_id(parsed.id, *options.id) ? std::exchange(picture, nullptr) : nullptr);
        }
        std::vector<std::string> texts(records.size());
        const detail::Stopwatch watch(counts.solve_seconds);
        detail::for_each_index(texts.size(), [&](std::size_t i) {
          answer_record(parsed_records[i], options.format(), texts[i], pictures[i]);
        });
        for (std::size_t i = 0; i < texts.size(); ++i)
          counts.refuse_if_bad(parsed_records[i], options.format(), texts[i]);
        return texts;
      });
  counts.summarise(options);
  return status;
}

}  // namespace

int run_roots(const Options& options) {
  if (options.plot == "-") throw Error("--plot needs a file, since the roots go to standard output");
  if (options.plot) check_output(options.file, *options.plot);
  const RootSettings settings{options.defaults.tolerance, options.defaults.max_precision};
  std::string picture;
  const int status =
      (options.expression ? answer_flags : answer_file)(options, settings, options.plot ? &picture : nullptr);
  if (!options.plot) return status;
  if (picture.empty()) throw Error("nothing was drawn: the record is missing, or was refused");
  write_file(*options.plot, picture);
  return status;
}

}  // namespace osculate::cli
