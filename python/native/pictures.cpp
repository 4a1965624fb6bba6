// Queries and scenes arrive as the JSON that the command reads, so both give the same pictures and errors.

#include "core/budget.hpp"
#include "core/environment.hpp"
#include "io/json/query_json.hpp"
#include "io/replay/scene_run.hpp"
#include "io/svg/plot.hpp"
#include "support.hpp"

namespace osculate::python {
namespace {

/// The drawing code computes in floating point too, and the host may have changed the rounding mode.
template <class Draw>
std::string run_drawing(const Draw& draw) {
  return run_interruptibly([&] {
    const detail::DefaultEnvironment environment;
    std::string text = draw();
    // A drawing that was stopped is incomplete, and must not pass for a finished one.
    detail::stop_if_asked();
    return text;
  });
}

std::string plot_query(const std::string& json) {
  return run_drawing([&] {
    Query query;
    const io::QueryRecord parsed = io::read_query(io::first_record(json).value(), {}, query);
    parsed.throw_if_refused();
    return io::plot(query, parsed, Method::automatic);
  });
}

std::string plot_roots(const Expression& f, Two ends, const std::string& formula) {
  return run_drawing([&] {
    const Interval interval{ends[0], ends[1]};
    const Roots roots = find_roots(f, interval);
    if (roots.status != Roots::Status::found) throw Error(roots.message);
    return io::plot(f, interval, roots, formula);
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
  module.def("plot_roots", plot_roots);
  module.def("replay", replay_scene);
}

}  // namespace osculate::python
