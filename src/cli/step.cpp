#include "cli/step.hpp"

#include "cli/output.hpp"
#include "io/formats/deforming_mesh.hpp"
#include "io/json/step_output.hpp"

#include <osculate/limits.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace osculate::cli {
namespace {

std::string message_of(const linear::Crossing& crossing, const io::DeformingMesh& mesh) {
  const auto [a, b, c] = mesh.faces[crossing.face];
  const std::vector<std::uint32_t>& number = mesh.file_numbers;
  return fmt::format(
      "the mesh starts tangled: edge ({}, {}) meets face ({}, {}, {}) near ({:.6g}, {:.6g}, {:.6g}). "
      "Vertices are counted from 0, and --allow-crossings skips this check",
      number[crossing.edge[0]], number[crossing.edge[1]], number[a], number[b], number[c], crossing.point.x,
      crossing.point.y, crossing.point.z);
}

}  // namespace

int run_step(const Options& options, const StepOptions& stepping) {
  const io::DeformingMesh mesh = io::read_deforming_mesh(options.file, stepping.end_file);
  const linear::Settings settings{options.defaults.separation,
                                  options.defaults.tolerance.value_or(linear::Settings().tolerance)};
  linear::PairFilter filter;
  if (stepping.between_components) {
    // Groups would be faster, but they tell only 32 components apart.
    std::vector<std::uint32_t> components = mesh.components();
    if (std::ranges::count(components, components[0]) == std::ssize(components) &&
        components[0] != io::DeformingMesh::in_several)
      throw Error(options.file +
                  ": the mesh has only one component, so --between-components would test nothing");
    filter.can_collide = [component = std::move(components)](auto a, auto b) {
      const auto is_elsewhere = [&](std::uint32_t vertex) { return component[vertex] != component[a[0]]; };
      return component[a[0]] == io::DeformingMesh::in_several || std::ranges::any_of(a, is_elsewhere) ||
             std::ranges::any_of(b, is_elsewhere);
    };
  }
  if (!stepping.allow_crossings) {
    if (const std::optional<linear::Crossing> crossing =
            linear::find_crossing(mesh.view(), options.batch, filter))
      throw Error(options.file + ": " + message_of(*crossing, mesh));
  }
  linear::MeshStep step = linear::largest_safe_step(mesh.view(), settings, options.batch, filter);
  for (std::uint32_t& vertex : step.vertices) vertex = mesh.file_numbers[vertex];
  write_out(options.json ? io::step_json(step) : io::step_text(step));
  return exit_done;
}

}  // namespace osculate::cli
