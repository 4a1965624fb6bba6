// The commands `plot` and `trace`, which each look at one query.

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/output_file.hpp"
#include "io/json/query_json.hpp"
#include "io/json/trace_output.hpp"
#include "io/svg/plot.hpp"
#include "io/text/result_format.hpp"
#include "io/text/text.hpp"

namespace osculate::cli {
namespace {

io::QueryRecord find_query(const Options& options, Query& query) {
  Input input(options.file);
  for (std::vector<io::Record> records; !(records = input.next(1)).empty();) {
    io::QueryRecord parsed = io::read_query(records[0], options.defaults, query);
    if (options.id && !io::is_id(parsed.id, *options.id)) continue;
    parsed.throw_if_refused();
    if (parsed.others) throw Error(parsed.message(one_body_only));
    return parsed;
  }
  throw Error(options.id ? "no query has the id " + *options.id : "the file holds no query");
}

}  // namespace

int run_plot(const Options& options) {
  check_output(options.file, options.output);
  Query query;
  const io::QueryRecord parsed = find_query(options, query);
  write_file(options.output, io::plot(query, parsed, options.batch.method));
  return exit_done;
}

int run_trace(const Options& options) {
  const io::Format& format = options.format();
  Query query;
  const io::QueryRecord parsed = find_query(options, query);
  Trace trace;
  std::string result(options.events ? format.in_plane.timeline_header : format.in_plane.impact_header);
  std::optional<std::string> error;
  if (options.events) {
    const Timeline timeline = trace_events(query, trace, options.batch.method);
    error = timeline.error;
    if (!error) format.in_plane.timeline(result, parsed.id, timeline, {query.a.shape, query.b.shape});
  } else if (const Impact impact = trace_impact(query, trace, options.batch.method);
             impact.status == Status::error) {
    error = impact.message;
  } else {
    format.in_plane.impact(result, parsed.id, impact, std::nullopt, {query.a.shape, query.b.shape});
  }
  if (error) format.error(result, {parsed.id, parsed.line, parsed.message(*error)});
  write_out(options.json ? io::trace_json(trace, result) : io::trace_text(trace) + result);
  return error ? exit_refused : exit_done;
}

}  // namespace osculate::cli
