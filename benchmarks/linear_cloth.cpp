// The call that linear_cloth.py times. It is loaded into the process of the IPC Toolkit, which comes as a
// Python package, so that the two can take turns on the same arrays.

#include <osculate/mesh.hpp>

extern "C" double osculate_cloth_step(const osculate::Vec3* start, const osculate::Vec3* end,
                                      std::size_t vertex_count, const std::array<std::uint32_t, 3>* faces,
                                      std::size_t face_count, double separation, unsigned threads) {
  const osculate::linear::Mesh mesh{
      .start = {start, vertex_count}, .end = {end, vertex_count}, .faces = {faces, face_count}};
  return largest_safe_step(mesh, {.separation = separation}, {.threads = threads}).t_safe;
}
