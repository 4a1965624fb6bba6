// The commands `plot` and `trace`, which each look at one query.

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/output_file.hpp"
#include "io/json/query_json.hpp"
#include "io/json/trace_output.hpp"
#include "io/replay/query_page.hpp"
#include "io/svg/plot.hpp"
#include "io/text/result_format.hpp"
#include "io/text/text.hpp"

namespace osculate::cli {
namespace {

io::RecordInfo find_query(const Options& options, io::AnyQuery& query) {
  Input input(options.file);
  for (std::vector<io::Record> records; !(records = input.next(1)).empty();) {
    io::RecordInfo record = io::read_any_query(records[0], options.defaults, query);
    if (options.id && !io::is_id(record.id, *options.id)) continue;
    record.throw_if_refused();
    if (std::visit([](const auto& parsed) { return parsed.others.has_value(); }, query))
      throw Error(record.message(one_body_only));
    return record;
  }
  throw Error(options.id ? "no query has the id " + *options.id : "the file holds no query");
}

std::string picture_of(const Options& options, const io::RecordInfo& record, const Query& query) {
  if (options.html)
    throw Error(record.message("the query is in the plane, and --html shows only queries in space"));
  return io::plot(query, record, options.batch.method);
}

std::string picture_of(const Options& options, const io::RecordInfo& record, const space::Query& query) {
  if (!options.html) return io::plot(query, record, options.batch.method);
  return io::naming_line(record, [&] { return io::query_page(query, record.id, options.batch.method); });
}

template <class In>
int write_trace(const Options& options, const io::RecordInfo& record, const io::ParsedQuery<In>& parsed) {
  const io::RigidFormat<In>& format = options.format().rigid(In());
  std::conditional_t<std::is_same_v<In, io::Space>, space::Trace, Trace> trace;
  std::string result(options.events ? format.timeline_header : format.impact_header);
  std::optional<std::string> error;
  if (options.events) {
    const auto timeline = trace_events(parsed.query, trace, options.batch.method);
    error = timeline.error;
    if (!error) format.timeline(result, record.id, timeline, {parsed.query.a.shape, parsed.query.b.shape});
  } else if (const auto impact = trace_impact(parsed.query, trace, options.batch.method);
             impact.status == Status::error) {
    error = impact.message;
  } else {
    format.impact(result, record.id, impact, std::nullopt, {parsed.query.a.shape, parsed.query.b.shape});
  }
  if (error) options.format().error(result, {record.id, record.line, record.message(*error)});
  write_out(options.json ? io::trace_json(trace, result) : io::trace_text(trace) + result);
  return error ? exit_refused : exit_done;
}

}  // namespace

int run_plot(const Options& options) {
  check_output(options.file, options.output);
  io::AnyQuery query;
  const io::RecordInfo record = find_query(options, query);
  const auto picture = [&](const auto& parsed) { return picture_of(options, record, parsed.query); };
  write_file(options.output, std::visit(picture, query));
  return exit_done;
}

int run_trace(const Options& options) {
  io::AnyQuery query;
  const io::RecordInfo record = find_query(options, query);
  return std::visit([&](const auto& parsed) { return write_trace(options, record, parsed); }, query);
}

}  // namespace osculate::cli
