// Queries and scenes arrive as the JSON that the command reads, so both give the same pictures and errors.

#include "io/json/query_json.hpp"
#include "io/replay/scene_run.hpp"
#include "io/svg/plot.hpp"
#include "support.hpp"

namespace osculate::python {
namespace {

std::string plot_query(const std::string& json) {
  return run_drawing([&] {
    Query query;
    const io::QueryRecord parsed = io::read_query(io::first_record(json).value(), {}, query);
    parsed.throw_if_refused();
    return io::plot(query, parsed, Method::automatic);
  });
}

std::string replay_scene(const std::string& json) {
  return run_drawing([&] {
    const io::SceneRecord parsed = io::read_scene(io::first_record(json).value());
    parsed.throw_if_refused();
    io::SceneRun run(parsed, /*every=*/limits::magnitude, /*with_replay=*/true);
    return run.replay_page(run.play());
  });
}

}  // namespace

void bind_pictures(nb::module_& module) {
  module.def("plot_query", plot_query);
  module.def("replay", replay_scene);
}

}  // namespace osculate::python
