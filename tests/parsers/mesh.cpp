// Mesh files, whose faces are then cut into triangles. Each input is tried in every format.

#include "io/formats/mesh/triangulation.hpp"
#include "io/formats/mesh_file.hpp"
#include "require.hpp"

#include <cmath>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace osculate;
  using io::MeshFormat;
  for (const MeshFormat format : {MeshFormat::obj, MeshFormat::stl, MeshFormat::ply, MeshFormat::off}) {
    try {
      const io::PolygonMesh mesh = io::parse_polygons({reinterpret_cast<const char*>(data), size}, format);
      for (const Vec3 vertex : mesh.vertices)
        require(std::isfinite(dot(vertex, vertex)), "a vertex is in range");
      for (const std::uint32_t corner : mesh.corners)
        require(corner < mesh.vertices.size(), "a corner exists");
      require(io::triangulate(mesh).size() == mesh.corners.size() - 2 * mesh.face_count(),
              "n corners give n - 2 triangles");
    } catch (const Error& error) {
      require(*error.what() != 0, "a refusal has a cause");
      for (const char c : std::string_view(error.what()))
        require(c >= ' ' && c <= '~', "a cause is printable");
    }
  }
  return 0;
}
