#include "cli/simulate.hpp"

#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/output_file.hpp"
#include "cli/stop_signals.hpp"
#include "io/json/world_output.hpp"
#include "io/replay/scene_run.hpp"

#include <fmt/core.h>

namespace osculate::cli {
namespace {

/// Writes the frames, the replay and the statistics. Returns why the run ended early, or an empty string.
/// However it ends, the replay holds the run so far.
std::string write_run(io::SceneRun& run, const world::Scene& scene, const Options& options,
                      const SimulateOptions& simulating) {
  std::vector<world::ContactEvent> events;
  const auto write_frame = [&] {
    std::string text;
    const auto* shown = options.events ? &events : nullptr;
    options.json ? io::write_frame(text, run.world(), scene.bodies.size(), shown)
                 : io::tabulate_frame(text, run.world(), scene, shown);
    write_out(text);
    events.clear();
  };
  std::string failure;
  try {
    if (!options.json) write_out(std::string(io::frame_header));
    failure = run.play(write_frame, [&](const world::ContactEvent& event) {
      if (options.events) events.push_back(event);
    });
  } catch (const Error& error) {
    failure = error.what();  // The header could not be written.
  }
  if (!failure.empty() && DeferredStop::is_pending())
    failure = fmt::format("the run was interrupted at t = {}", run.world().time());
  if (simulating.html) write_file(*simulating.html, run.replay_page(failure));
  if (options.stats) fmt::print(stderr, "{}\n", io::statistics_json(run.world().statistics(), run.seconds()));
  return failure;
}

}  // namespace

int run_simulate(const Options& options, const SimulateOptions& simulating) {
  if (simulating.html == "-") throw Error("--html needs a file, since the frames go to standard output");
  if (simulating.html) check_output(options.file, *simulating.html);
  Input input(options.file);
  const io::SceneRecord parsed = io::read_scene(input.only_scene());
  parsed.throw_if_refused();

  io::SceneRun run(parsed, simulating.every, simulating.html.has_value());
  run.set_threads(simulating.threads);
  std::optional<DeferredStop> deferred;
  if (simulating.html) deferred.emplace();
  // The cause is written here, because a deferred signal ends the program when this function returns.
  try {
    const std::string failure = write_run(run, parsed.scene, options, simulating);
    if (!failure.empty()) throw Error(failure);
  } catch (const Error& error) {
    warn(error.what());
    return exit_refused;
  }
  return exit_done;
}

}  // namespace osculate::cli
