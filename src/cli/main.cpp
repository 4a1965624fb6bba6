#include "cli/commands.hpp"

#include <osculate/limits.hpp>

#include <oneapi/tbb/global_control.h>
#include <CLI/CLI.hpp>

#include <cstdlib>
#include <iostream>
#include <map>

namespace osculate::cli {
namespace {

template <class Value>
void add_choice(CLI::App& command, const std::string& flag, Value& target,
                std::map<std::string, Value> choices, const std::string& help) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  command
      .add_option_function<std::string>(
          flag, [&target, choices](const std::string& word) { target = choices.at(word); }, help)
      ->check(CLI::IsMember(words));
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& help, Options& options) {
  CLI::App& command = *app.add_subcommand(name, help);
  command
      .add_option("FILE", options.file,
                  "Queries as JSON Lines, one JSON object or a JSON array; - is standard input")
      ->required();
  add_choice(command, "--method", options.batch.method,
             {{"auto", Method::automatic}, {"spectral", Method::spectral}},
             "spectral skips the fast filter (default auto)");
  return command;
}

void add_stream_flags(CLI::App& command, Options& options) {
  command.add_flag("--json", options.json, "Write JSON Lines instead of a table");
  // Read here, since CLI11 goes by way of long double and can miss the nearest double.
  const auto read_tolerance = [&options](const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0' || !(value >= 0 && value <= limits::magnitude)) {
      throw CLI::ValidationError("--tolerance", "expected a number from 0 to 1e100, found " + text);
    }
    options.defaults.tolerance = value;
  };
  command
      .add_option_function<std::string>("--tolerance", read_tolerance,
                                        "The widest bracket, in units of time (default 1e-9 of the window)")
      ->type_name("NUMBER");
  command.add_option("--threads", options.batch.threads, "At most this many threads (default 0: one a core)")
      ->check(CLI::Range(0, 65536));
  const auto refuse_gpu = [](const std::string& word) {
    return word.starts_with("cuda") ? "this version has no GPU path" : "";
  };
  add_choice(command, "--backend", options.batch.backend,
             {{"auto", Backend::automatic}, {"scalar", Backend::scalar}, {"simd", Backend::simd}},
             "Where the filter runs (default auto)");
  command.get_option("--backend")->transform(CLI::Validator(refuse_gpu, ""));
}

int run(int argc, char** argv) {
  Options options;
  CLI::App app(
      "When two moving, spinning shapes first touch, and how: a miss is a proof, a hit a tight bracket.",
      "osculate");
  app.set_version_flag("--version", "osculate " OSCULATE_VERSION);
  app.footer("Exit status: 0 done, 1 some input was refused, 2 wrong usage.");
  app.require_subcommand(0, 1);

  CLI::App& toi = add_command(app, "toi", "The time of impact of each query", options);
  add_stream_flags(toi, options);
  add_choice(toi, "--first", options.defaults.first,
             {{"contact", First::contact}, {"penetration", First::penetration}},
             "Stop at any touch (the default), or pass over grazes and sliding");
  toi.add_flag("--stats", options.stats, "Write counts and the solver's time to standard error, as JSON");

  CLI::App& events = add_command(app, "events", "Every touch in each query's window", options);
  add_stream_flags(events, options);

  CLI::App& plot = add_command(
      app, "plot", "An SVG picture of one query: the swept shapes, and the gap with its roots", options);
  plot.add_option("-o,--output", options.output, "The file to write (default: standard output)");
  plot.add_option("--id", options.id, "The query to draw (default: the first)");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_done : exit_usage;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return exit_usage;
  }
  std::optional<tbb::global_control> limit;
  if (options.batch.threads > 0)
    limit.emplace(tbb::global_control::max_allowed_parallelism, options.batch.threads);
  return toi.parsed() ? run_toi(options) : events.parsed() ? run_events(options) : run_plot(options);
}

}  // namespace
}  // namespace osculate::cli

int main(int argc, char** argv) {
  try {
    return osculate::cli::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "osculate: " << error.what() << '\n';
    return osculate::cli::exit_refused;
  }
}
