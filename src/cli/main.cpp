#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "cli/fuzzing.hpp"
#include "cli/roots.hpp"
#include "cli/simulate.hpp"
#include "cli/solve.hpp"
#include "cli/step.hpp"
#include "core/shared_budget.hpp"

#include <osculate/gpu.hpp>
#include <osculate/limits.hpp>

#include <oneapi/tbb/global_control.h>
#include <iostream>

namespace osculate::cli {
namespace {

void add_precision_flag(CLI::App& command, Options& options) {
  add_number(command, "--max-precision", options.defaults.max_precision, 53, limits::precision,
             "Refuse a record whose proof needs more bits (default 32768)");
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
  add_number(command, "--separation", options.defaults.separation, 0.0, limits::magnitude,
             "The distance that counts as a touch, unless a query gives its own (default 0)");
  add_precision_flag(command, options);
  return command;
}

void add_answer_flags(CLI::App& command, Options& options) {
  command.add_flag("--json", options.json, "Write JSON Lines instead of a table");
  add_number(command, "--tolerance", options.defaults.tolerance, 0.0, limits::magnitude,
             "The widest bracket (default 1e-9 of the window or the interval)");
}

void add_stats_flag(CLI::App& command, Options& options) {
  command.add_flag("--stats", options.stats, "Write counts and the solver's time to standard error, as JSON");
}

void add_first_flag(CLI::App& command, First& first) {
  add_choice(command, "--first", first, {{"contact", First::contact}, {"penetration", First::penetration}},
             "Stop at any touch (the default), or pass over grazes and sliding");
}

void add_format_flag(CLI::App& command, Options& options) {
  add_choice(command, "--format", options.rows,
             {{"json", std::nullopt},
              {"vertex-face", linear::Kind::vertex_face},
              {"edge-edge", linear::Kind::edge_edge}},
             "The last two are 3D queries, as CSV files (default json)");
}

void add_backend_flag(CLI::App& command, Options& options) {
  add_choice(command, "--backend", options.batch.backend,
             {{"auto", Backend::automatic},
              {"scalar", Backend::scalar},
              {"simd", Backend::simd},
              {"cuda", Backend::cuda},
              {"cuda-host", Backend::cuda_host}},
             "Where the first stages run (default auto)")
      ->check([](const std::string& word) {
        const std::optional<std::string> cause = word == "cuda" ? gpu::why_unavailable() : std::nullopt;
        return cause ? "cuda cannot run: " + *cause : "";
      });
}

void add_stream_flags(CLI::App& command, Options& options) {
  add_answer_flags(command, options);
  add_stats_flag(command, options);
  add_backend_flag(command, options);
}

CLI::App& add_cast(CLI::App& app, Options& options, std::string& scene_file) {
  CLI::App& command =
      *app.add_subcommand("cast", "Sweep or slide bodies through a scene that is indexed once");
  command.add_option("SCENE", scene_file, "One JSON object with a list of bodies; - is standard input")
      ->required();
  command
      .add_option("FILE", options.file,
                  "Casts as JSON Lines, one JSON object or a JSON array; - is standard input")
      ->required();
  add_number(command, "--separation", options.defaults.separation, 0.0, limits::magnitude,
             "The distance that counts as a touch, unless a cast gives its own (default 0)");
  add_precision_flag(command, options);
  add_first_flag(command, options.defaults.first);
  add_answer_flags(command, options);
  add_stats_flag(command, options);
  command.callback([&options, &scene_file] {
    if (scene_file == "-" && options.file == "-")
      throw CLI::ValidationError("SCENE and FILE cannot both be standard input");
  });
  return command;
}

CLI::App& add_step(CLI::App& app, Options& options, StepOptions& stepping) {
  CLI::App& command =
      *app.add_subcommand("step", "How far a deforming mesh can move before it touches itself");
  command.add_option("START", options.file, "The mesh at t = 0, as OBJ, STL, PLY or OFF")->required();
  command.add_option("END", stepping.end_file, "The same mesh at t = 1")->required();
  command.add_flag("--allow-crossings", stepping.allow_crossings, "Do not refuse a mesh that starts tangled");
  command.add_flag("--between-components", stepping.between_components,
                   "Let each connected component pass through itself");
  add_number(command, "--separation", options.defaults.separation, 0.0, limits::magnitude,
             "The distance that counts as a touch (default 0)");
  add_answer_flags(command, options);
  add_backend_flag(command, options);
  return command;
}

/// A command that reads formulas, from a file or from its flags.
CLI::App& add_formula_command(CLI::App& app, const std::string& name, const std::string& help,
                              Options& options, FormulaOptions& formulas) {
  CLI::App& command = *app.add_subcommand(name, help);
  CLI::Option* file = command.add_option("FILE", options.file,
                                         "Records with an expression and an interval; - is standard input");
  CLI::Option* text = command.add_option("--expression", formulas.expression,
                                         "One formula or equation, in the place of FILE");
  CLI::Option* from =
      command.add_option("--from", formulas.ends[0], "The lower end of its interval, such as 0, -pi or -inf");
  CLI::Option* to = command.add_option("--to", formulas.ends[1], "The upper end");
  text->excludes(file)->needs(from, to);
  from->needs(text);
  to->needs(text);
  command.add_option("--variable", formulas.variable,
                     "The name of the variable (default: the one unknown name)");
  command
      .add_option("--parameter", formulas.parameters, "The value of a name. It may be given several times")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  add_answer_flags(command, options);
  add_precision_flag(command, options);
  add_stats_flag(command, options);
  command.callback([file, text] {
    if (file->empty() && text->empty()) throw CLI::RequiredError("FILE or --expression");
  });
  return command;
}

CLI::App& add_roots(CLI::App& app, Options& options, FormulaOptions& formulas) {
  CLI::App& command = add_formula_command(app, "roots", "Every root of a function on an interval, with proof",
                                          options, formulas);
  CLI::Option* plot =
      command.add_option("--plot", formulas.plot, "Draw the first function and its roots in this SVG file")
          ->type_name("FILE");
  command.add_option("--id", options.id, "The record to draw instead")->needs(plot);
  return command;
}

CLI::App& add_solve(CLI::App& app, Options& options, SolveOptions& solving) {
  CLI::App& command = *app.add_subcommand("solve", "The impulses of a frictional contact problem");
  command.add_option("FILE", options.file, "Problems as JSON, or one as FCLIB's HDF5; - is standard input")
      ->required();
  command.add_flag("--json", options.json, "Write JSON Lines instead of a table");
  std::map<std::string, solver::Method> choices;
  for (const solver::Method method : solver::methods()) choices.emplace(name(method), method);
  solver::Options& wanted = solving.solver;
  add_choice(command, "--solver", wanted.method, choices, "The method (default auto)");
  add_number(command, "--tolerance", wanted.tolerance, 0.0, limits::magnitude,
             "The residual to reach (default 1e-8)");
  add_number<std::size_t>(command, "--max-iterations", wanted.max_iterations, 1, INT64_MAX,
                          "For each island (default: by the method)");
  add_number(command, "--max-seconds", wanted.max_seconds, 0.0, limits::magnitude,
             "For each problem (default: no limit)");
  add_number(command, "--relaxation", wanted.relaxation, 0.001, 1.999,
             "Of pgs, nsgs, nsgs-bisection and prox (default 1)");
  command.add_flag("--least-norm", solving.least_norm, "Share the load of redundant rows evenly");
  command.add_flag("--strict", solving.strict, "Exit with status 1 if a problem does not converge");
  add_stats_flag(command, options);
  add_choice(command, "--triplet-rows", solving.triplet_rows,
             {{"auto", std::nullopt}, {"i", io::TripletRows::i}, {"p", io::TripletRows::p}},
             "The array that holds the rows of FCLIB triplets: p as fclib.h says, or i as Siconos writes "
             "(default auto: whichever fits the shapes)");
  return command;
}

CLI::App& add_simulate(CLI::App& app, Options& options, SimulateOptions& simulating) {
  CLI::App& command = *app.add_subcommand("simulate", "Run a scene of rigid bodies from impact to impact");
  command.add_option("SCENE", options.file, "One JSON object; - is standard input")->required();
  command.add_flag("--json", options.json, "Write JSON Lines instead of a table");
  add_number(command, "--every", simulating.every, 1 / limits::magnitude, limits::magnitude,
             "The time between frames (default 0.1)");
  command.add_flag("--events", options.events,
                   "With each frame, the contact events since the last, and the resting forces");
  command.add_flag("--stats", options.stats, "Write counts and measures to standard error, as JSON");
  command.add_option("--html", simulating.html, "Write a replay that a browser can play")->type_name("FILE");
  return command;
}

constexpr const char* support_group = "What the engine supports";

/// The flags that say what the engine under test can be asked.
void add_support_flags(CLI::App& command, EngineSupport& support) {
  std::map<std::string, ShapeKind> kinds;
  std::vector<std::string> words;
  for (std::uint8_t i = 0; !name(ShapeKind{i}).empty(); ++i)
    kinds.emplace(words.emplace_back(name(ShapeKind{i})), ShapeKind{i});
  const auto read_shapes = [&support, kinds](const std::vector<std::string>& given) {
    for (const std::string& word : given) support.shapes.push_back(kinds.at(word));
  };
  command
      .add_option_function<std::vector<std::string>>("--shapes", read_shapes,
                                                     "With commas between them (default: all)")
      ->delimiter(',')
      ->check(CLI::IsMember(words))
      ->group(support_group);
  command.add_flag("!--no-spin", support.spin, "Bodies do not turn")->group(support_group);
  command.add_flag("!--no-acceleration", support.acceleration, "Velocities are constant")
      ->group(support_group);
  command.add_flag("!--no-separation", support.separation, "No query has a separation")->group(support_group);
  command.add_flag("--floats", support.floats, "Every number fits single precision exactly")
      ->group(support_group);
  add_number<std::size_t>(command, "--most-vertices", support.most_vertices, 3, INT32_MAX, "Of a polygon")
      ->group(support_group);
  add_number(command, "--largest-turn", support.largest_turn, 0.0, 1e100,
             "Of a body in the window, in radians")
      ->group(support_group);
}

void add_case_flags(CLI::App& command, fuzz::CaseRange& range) {
  std::map<std::string, std::optional<Family>> choices{{"all", std::nullopt}};
  for (const Family family : families()) choices.emplace(name(family), family);
  add_choice(command, "--family", range.kind.family, choices, "Which cases (default all)");
  add_number<std::uint64_t>(command, "--count", range.count, 0, INT64_MAX, "How many (default 1000)");
  add_number<std::uint64_t>(command, "--seed", range.seed, 0, UINT64_MAX, "Of the cases (default 1)");
  add_number(command, "--order", range.kind.order, 1, 8, "Of the tangency (default: any)");
  add_number(command, "--distance", range.kind.distance, -0x1p-6, 0x1p-6,
             "The gap where the touch would be exact; negative is too deep (default: any)");
  command.add_flag("--space", range.in_space, "Rigid bodies in space, and not in the plane");
  command.add_flag("--skew", range.kind.skew, "Only tangencies of bodies that spin about skew axes")
      ->needs("--space");
  add_support_flags(command, range.kind.support);
  const auto read_shard = [&range](const std::string& text) {
    const std::size_t slash = text.find('/');
    if (slash == std::string::npos) throw CLI::ValidationError("--shard", "expected I/N, such as 1/4");
    range.shards = read_number<std::uint64_t>("--shard", text.substr(slash + 1), 1, INT32_MAX);
    range.shard = read_number<std::uint64_t>("--shard", text.substr(0, slash), 1, range.shards) - 1;
  };
  command.add_option_function<std::string>("--shard", read_shard, "Only share I of N of the cases, from 1")
      ->type_name("I/N");
  command.callback([&range] {
    try {
      static_cast<void>(range.at(0));
    } catch (const Error& error) {
      throw CLI::ValidationError(error.what());
    }
  });
}

CLI::App& add_fuzz(CLI::App& app, FuzzOptions& options) {
  CLI::App& command = *app.add_subcommand("fuzz", "Find, sort and shrink the faults of another engine");
  fuzz::Campaign& campaign = options.campaign;
  command
      .add_option("--against", campaign.adapter.command,
                  "A shell command that reads queries as JSON Lines, and answers as toi --json does")
      ->type_name("COMMAND")
      ->required();
  add_case_flags(command, campaign.range);
  add_first_flag(command, campaign.rules.first);
  add_number(command, "--tolerance", campaign.rules.tolerance, 0.0, 1.0,
             "How far off a time may be, as a share of the window (default 1e-9)");
  add_number(command, "--margin", campaign.rules.margin, 0.0, 1e9,
             "How far apart the bodies may be stopped, or how far in they may be let (default 0)");
  add_number(command, "--timeout", campaign.adapter.timeout, 0.001, 86400.0,
             "Seconds without an answer that count as a hang (default 10)");
  add_number<std::size_t>(command, "--max-hangs", campaign.most_hangs, 1, INT32_MAX,
                          "Stop after so many (default 10)");
  add_number<std::size_t>(command, "--keep", campaign.keep, 0, INT32_MAX,
                          "Shrink and save so many of each fault (default 3)");
  command.add_option("-o,--output", options.folder, "The folder to save them in (default: faults)");
  command.add_flag("--json", options.json, "Write JSON Lines instead of a table");
  return command;
}

/// The limits that the flags set for the whole run.
struct Limits {
  std::size_t work = limits::work;
  std::size_t megabytes = limits::memory / 1'000'000;
  double seconds = limits::magnitude;
};

void add_budget_flags(CLI::App& command, Limits& wanted) {
  add_number<std::size_t>(command, "--max-work", wanted.work, 1, INT64_MAX,
                          "Units of work for each record (default 100000000, which takes some seconds)");
  add_number<std::size_t>(command, "--max-memory", wanted.megabytes, 1, INT32_MAX,
                          "Megabytes for each query's search (default 500)");
  add_number(command, "--deadline", wanted.seconds, 0.0, limits::magnitude,
             "Seconds from the start after which what is left is refused (default: none)");
}

void add_plot(CLI::App& app, Options& options, std::string& page_file) {
  CLI::App& plot = add_command(
      app, "plot", "An SVG picture of one query: the swept shapes, and the gap with its roots", options);
  plot.add_option("-o,--output", options.output, "The file to write (default: standard output)");
  const CLI::Option& html =
      *plot.add_option("--html", page_file,
                       "Write a page that shows a query in space in a browser, to FILE or as -o says")
           ->expected(0, 1)
           ->type_name("[FILE]");
  plot.callback([&plot, &html, &page_file, &options] {
    options.html = html.count() > 0;
    if (page_file.empty()) return;
    if (plot.count("--output") > 0)
      throw CLI::ValidationError("--html", "it names a file, and so does --output");
    options.output = page_file;
  });
  plot.add_option("--id", options.id, "The query to draw (default: the first)");
}

const CLI::App& add_toi(CLI::App& app, Options& options) {
  CLI::App& toi = add_command(app, "toi", "The time of impact of each query", options);
  add_stream_flags(toi, options);
  add_first_flag(toi, options.defaults.first);
  add_format_flag(toi, options);
  toi.callback([&options] {
    if (options.rows && options.defaults.first == First::penetration)
      throw CLI::ValidationError("--first", "vertices, edges and faces have no inside to penetrate");
  });
  return toi;
}

const CLI::App& add_generate(CLI::App& app, Options& options, FuzzOptions& fuzzing) {
  CLI::App& generate = *app.add_subcommand("generate", "Hard queries, with their right answers");
  add_case_flags(generate, fuzzing.campaign.range);
  add_format_flag(generate, options);
  generate.add_flag("--json", fuzzing.json, "Changes nothing: --format chooses the format");
  generate.parse_complete_callback([&options, &fuzzing, &generate] {
    const auto limits_cases = [](const CLI::Option* flag) {
      return flag->get_group() == support_group && !flag->empty();
    };
    if (options.rows && fuzzing.campaign.range.in_space)
      throw CLI::ValidationError("--format", "it excludes --space");
    if (options.rows && !std::as_const(generate).get_options(limits_cases).empty())
      throw CLI::ValidationError("--format", "3D cases take no flags for what the engine supports");
    if (const CaseKind& kind = fuzzing.campaign.range.kind; options.rows && (kind.order || kind.distance))
      throw CLI::ValidationError("--format", "3D cases take no --order and no --distance");
  });
  return generate;
}

int run(int argc, char** argv) {
  Options options;
  FuzzOptions fuzzing;
  SolveOptions solving;
  SimulateOptions simulating;
  StepOptions stepping;
  CLI::App app(
      "When two moving, spinning shapes first touch, and how: a miss is a proof, a hit a tight bracket.",
      "osculate");
  app.set_version_flag("--version", "osculate " OSCULATE_VERSION);
  app.footer(
      "Exit status: 0 done, 1 some input was refused, fuzz found a fault or solve --strict did not converge, "
      "2 wrong usage.");
  app.require_subcommand(0, 1);

  const CLI::App& toi = add_toi(app, options);

  CLI::App& events = add_command(app, "events", "Every touch in each query's window", options);
  add_stream_flags(events, options);

  CLI::App& nearest = add_command(app, "clearance", "The least gap in each query's window", options);
  add_answer_flags(nearest, options);
  add_stats_flag(nearest, options);
  nearest.get_option("--tolerance")
      ->description("How late the time of a first touch may be (default 1e-9 of the window)");

  std::string scene_file;
  const CLI::App& cast = add_cast(app, options, scene_file);

  std::string page_file;
  add_plot(app, options, page_file);

  CLI::App& trace = add_command(app, "trace", "How one query was answered, step by step", options);
  add_answer_flags(trace, options);
  add_first_flag(trace, options.defaults.first);
  trace.add_option("--id", options.id, "The query to trace (default: the first)");
  trace.add_flag("--events", options.events, "Trace the search for every touch, and not for the first");

  const CLI::App& generate = add_generate(app, options, fuzzing);
  const CLI::App& fuzz = add_fuzz(app, fuzzing);
  const CLI::App& step = add_step(app, options, stepping);
  FormulaOptions formulas;
  const CLI::App& roots = add_roots(app, options, formulas);
  const CLI::App& extrema = add_formula_command(
      app, "extrema", "The minimum and the maximum of a function on an interval, with proof", options,
      formulas);
  const CLI::App& solve = add_solve(app, options, solving);
  const CLI::App& simulate = add_simulate(app, options, simulating);
  Limits wanted;
  for (CLI::App* command : app.get_subcommands({})) {
    if (command != &generate && command != &fuzz) add_budget_flags(*command, wanted);
    const char* help = command == &simulate ? "At most this many threads (default 1; 0 is one a core)"
                                            : "At most this many threads (default 0: one a core)";
    command->add_option("--threads", options.batch.threads, help)->check(CLI::Range(0, 65536));
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_done : exit_usage;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return exit_usage;
  }
  if (simulate.count("--threads") > 0) simulating.threads = options.batch.threads;
  std::optional<tbb::global_control> limit;
  if (options.batch.threads > 0)
    limit.emplace(tbb::global_control::max_allowed_parallelism, options.batch.threads);
  const detail::SharedBudget budget(wanted.work, wanted.megabytes * 1'000'000, wanted.seconds);
  const BudgetScope scope(budget.for_call());
  if (generate.parsed()) return run_generate(fuzzing.campaign.range, options.rows);
  if (fuzz.parsed()) return run_fuzz(fuzzing);
  if (step.parsed()) return run_step(options, stepping);
  if (roots.parsed()) return run_roots(options, formulas);
  if (extrema.parsed()) return run_extrema(options, formulas);
  if (solve.parsed()) return run_solve(options, solving);
  if (simulate.parsed()) return run_simulate(options, simulating);
  if (cast.parsed()) return run_cast(options, scene_file);
  if (nearest.parsed()) return run_clearance(options);
  if (trace.parsed()) return run_trace(options);
  return toi.parsed() ? run_toi(options) : events.parsed() ? run_events(options) : run_plot(options);
}

}  // namespace
}  // namespace osculate::cli

int main(int argc, char** argv) {
  try {
    return osculate::cli::run(argc, argv);
  } catch (const osculate::cli::UsageError& error) {
    std::cerr << "osculate: " << error.what() << '\n';
    return osculate::cli::exit_usage;
  } catch (const std::exception& error) {
    std::cerr << "osculate: " << error.what() << '\n';
    return osculate::cli::exit_refused;
  }
}
