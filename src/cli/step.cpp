#include "cli/step.hpp"

#include "cli/output.hpp"
#include "io/formats/deforming_mesh.hpp"
#include "io/json/step_output.hpp"

namespace osculate::cli {

int run_step(const Options& options, const StepOptions& stepping) {
  const io::DeformingMesh mesh = io::read_deforming_mesh(options.file, stepping.end_file);
  const linear::Settings settings{options.defaults.separation,
                                  options.defaults.tolerance.value_or(linear::Settings().tolerance)};
  linear::MeshStep step = linear::largest_safe_step(mesh.view(), settings, options.batch);
  for (std::uint32_t& vertex : step.vertices) vertex = mesh.file_numbers[vertex];
  write_out(options.json ? io::step_json(step) : io::step_text(step));
  return exit_done;
}

}  // namespace osculate::cli
