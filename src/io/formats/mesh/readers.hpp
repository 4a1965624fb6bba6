#pragma once

// One reader for each format of mesh. Each throws `Error` with the cause, and in a text the line.
//
// They are not a library's, because a certified answer is about the exact numbers and faces of its input.
// docs/mesh-files.md lists what the libraries lose.

#include "io/formats/mesh/polygon_mesh.hpp"
#include "io/formats/mesh/scanners.hpp"

namespace osculate::io {

[[nodiscard]] PolygonMesh parse_obj(std::string_view bytes);
[[nodiscard]] PolygonMesh parse_stl(std::string_view bytes);
[[nodiscard]] PolygonMesh parse_ply(std::string_view bytes);
[[nodiscard]] PolygonMesh parse_off(std::string_view bytes);

}  // namespace osculate::io
