// An edge meets a face exactly if a point that moves from one end of the edge to the other touches the face.
// So the vertex-face query decides it, with all its degenerate cases.

#include "batch/linear/broad_phase.hpp"
#include "batch/linear/first_hit.hpp"
#include "core/environment.hpp"
#include "core/threads.hpp"

#include <algorithm>

namespace osculate::linear {

std::optional<Crossing> find_crossing(const Mesh& mesh, const BatchOptions& options,
                                      const PairFilter& filter) {
  using namespace detail::straight;
  return detail::with_threads(options.threads, [&]() -> std::optional<Crossing> {
    const detail::DefaultEnvironment environment;
    const Mesh still{mesh.start, mesh.start, mesh.edges, mesh.faces};
    check_mesh(still, filter);
    const auto paths_of = [at = mesh.start](Kind /*kind*/, const Candidate& pair) {
      Pair paths{{{at[pair.a[0]], at[pair.a[1]]}}};
      for (std::size_t k = 0; k < 3; ++k) paths.vertex[k + 1] = {at[pair.b[k]], at[pair.b[k]]};
      return paths;
    };
    FirstHit first(paths_of, filter_settings_of({}), options);
    BroadPhase broad_phase(still, filter, 0);
    broad_phase.start(0);
    while (!first.is_hit() && broad_phase.next_block(0))
      first.test(Kind::vertex_face, broad_phase.candidates<1, 2>());
    if (!first.is_hit()) return std::nullopt;
    const Candidate& pair = first.pair();
    const auto face = static_cast<std::size_t>(std::ranges::find(mesh.faces, pair.b) - mesh.faces.begin());
    return Crossing{{pair.a[0], pair.a[1]}, face, first.answer().point};
  });
}

}  // namespace osculate::linear
