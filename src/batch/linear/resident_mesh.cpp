// The entry point for a mesh whose vertices are on a device already. It lists the primitives as the CPU's
// search does, and falls back on that search.

#include "batch/linear/primitives.hpp"
#include "ccd/linear/answer.hpp"
#include "core/environment.hpp"
#include "gpu/executors/executors.hpp"
#include "gpu/linear/mesh_search.hpp"

#include <osculate/limits.hpp>

namespace osculate::gpu {

struct MeshPipeline::State {
  State(const linear::Mesh& mesh, std::span<const Group> own_groups,
        std::shared_ptr<detail::device::Executor> device)
      : executor(std::move(device)),
        edges(mesh.edges.begin(), mesh.edges.end()),
        faces(mesh.faces.begin(), mesh.faces.end()),
        groups(own_groups.begin(), own_groups.end()),
        search(*executor, primitives_of(mesh, groups), groups) {}

  static detail::device::MeshPrimitives primitives_of(const linear::Mesh& mesh,
                                                      std::span<const Group> groups) {
    const detail::DefaultEnvironment environment;
    detail::straight::check_mesh(mesh, {.groups = groups});
    auto [vertices, all_edges, all_faces] = detail::straight::list_primitives(mesh);
    return {std::move(vertices.items), std::move(all_edges.items), std::move(all_faces.items)};
  }

  /// Searches the whole move on the CPU, and writes the answer to the device.
  MeshStep search_on_cpu(const MeshMove& move, CUstream_st* stream) const {
    const std::size_t bytes = search.vertex_count() * sizeof(Vec3);
    std::vector<Vec3> start(search.vertex_count());
    std::vector<Vec3> end(search.vertex_count());
    executor->copy(start.data(), move.start, bytes, stream);
    executor->copy(end.data(), move.end, bytes, stream);
    executor->wait(stream);
    const linear::MeshStep found =
        linear::largest_safe_step({start, end, edges, faces}, move.settings, {}, {.groups = groups});
    const MeshStep step{static_cast<Outcome>(found.status),
                        found.kind,
                        found.t_safe,
                        found.t,
                        found.vertices,
                        found.weights,
                        found.normal};
    for (std::size_t i = 0; i < end.size(); ++i)
      end[i] = linear::position_at({start[i], end[i]}, step.t_safe);
    executor->copy(move.moved, end.data(), bytes, stream);
    executor->copy(move.step, &step, sizeof step, stream);
    executor->wait(stream);
    return step;
  }

  std::shared_ptr<detail::device::Executor> executor;
  std::vector<std::array<std::uint32_t, 2>> edges;
  std::vector<std::array<std::uint32_t, 3>> faces;
  std::vector<Group> groups;
  detail::device::DeviceMesh search;
};

MeshPipeline::MeshPipeline(const linear::Mesh& mesh, std::span<const Group> groups,
                           Pipeline::Executor executor)
    : MeshPipeline(mesh, groups, detail::device::open_for_pipeline(executor)) {}
MeshPipeline::MeshPipeline(const linear::Mesh& mesh, std::span<const Group> groups,
                           std::shared_ptr<detail::device::Executor> executor)
    : state_(std::make_unique<State>(mesh, groups, std::move(executor))) {}
MeshPipeline::MeshPipeline(MeshPipeline&& other) noexcept = default;
MeshPipeline& MeshPipeline::operator=(MeshPipeline&& other) noexcept = default;
MeshPipeline::~MeshPipeline() = default;

void MeshPipeline::enqueue(const MeshMove& move, CUstream_st* stream) const {
  state_->search.enqueue(move, stream);
}

MeshStep MeshPipeline::finish(const MeshMove& move, CUstream_st* stream) const {
  detail::device::check_move(move);
  const MeshStep step = detail::device::read_back(*state_->executor, move.step, stream);
  return step.outcome == Outcome::miss || step.outcome == Outcome::hit ? step
                                                                       : state_->search_on_cpu(move, stream);
}

}  // namespace osculate::gpu
