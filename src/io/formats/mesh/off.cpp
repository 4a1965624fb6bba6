// Geomview's OFF: a keyword, three counts, the vertices, and the faces.

#include "io/formats/mesh/readers.hpp"

#include <fmt/core.h>

namespace osculate::io {
namespace {

/// Reads the keyword, which may be left out. Returns how many numbers follow the coordinates of each vertex.
std::size_t read_off_keyword(TextScanner& text) {
  text.find_word();
  const std::string_view first = text.peek();
  if (whole_number_in(first)) return 0;
  std::string_view rest = first;
  const auto take = [&rest](std::string_view start) {
    const bool found = rest.starts_with(start);
    if (found) rest.remove_prefix(start.size());
    return found;
  };
  // Texture coordinates, a colour and a normal. MeshLab writes these prefixes in another order than Geomview.
  std::size_t extras = 0;
  while (const std::size_t more = take("ST") ? 2 : take("C") ? 4 : take("N") ? 3 : 0) extras += more;
  if (!take("OFF")) text.expected(R"("OFF")", first);
  // The files of ModelNet have no space between the keyword and the first count.
  text.skip(first.size() - rest.size());
  return extras;
}

void read_text_off(TextScanner& text, PolygonMesh& mesh) {
  text.find_word();
  const std::size_t vertices = text.count();
  const std::size_t faces = text.count();
  // The number of edges is of no use, and some programs leave it out.
  if (!text.peek().empty()) text.count();
  text.expect_line_end();
  // Each number takes at least a digit and the space before it.
  std::size_t room = text.rest().size();
  claim_room(room, vertices, 6, "vertices");
  claim_room(room, faces, 8, "faces");
  check_mesh_size(vertices, faces);
  for (; mesh.vertices.size() < vertices; text.skip_line()) {
    text.find_word();
    mesh.add_vertex(text.point());
  }
  for (; mesh.face_count() < faces; text.skip_line()) {
    text.find_word();
    for (std::size_t left = text.count(); left > 0; --left)
      mesh.add_checked_corner(text.whole_number(), vertices);
    mesh.end_face();
    // A colour has at most four numbers.
    for (int i = 0; i < 4; ++i) text.word();
    text.expect_line_end();
  }
  text.find_word();
  expect_file_end(text.rest());
}

void read_binary_off(BinaryScanner data, std::size_t extras, PolygonMesh& mesh) {
  const std::size_t vertices = data.read<std::uint32_t>();
  const std::size_t faces = data.read<std::uint32_t>();
  data.read<std::uint32_t>();  // The number of edges.
  std::size_t room = data.rest().size();
  claim_room(room, vertices, 4 * (3 + extras), "vertices");
  claim_room(room, faces, 20, "faces");
  check_mesh_size(vertices, faces);
  try {
    for (; mesh.vertices.size() < vertices; data.take(4 * extras)) mesh.add_vertex(data.point());
    while (mesh.face_count() < faces) {
      for (auto left = data.read<std::uint32_t>(); left > 0; --left)
        mesh.add_checked_corner(data.read<std::int32_t>(), vertices);
      data.take(std::size_t{4} * data.read<std::uint32_t>());  // The colour.
      mesh.end_face();
    }
  } catch (const Error& error) {
    const bool in_faces = mesh.vertices.size() == vertices;
    throw Error(fmt::format("{} {}: {}", in_faces ? "face" : "vertex",
                            in_faces ? mesh.face_count() : mesh.vertices.size(), error.what()));
  }
  expect_file_end(data.rest());
}

}  // namespace

PolygonMesh parse_off(std::string_view bytes) {
  std::string storage;
  TextScanner text(plain_text(bytes, storage));
  std::size_t extras = 0;
  text.naming_line([&] { extras = read_off_keyword(text); });
  PolygonMesh mesh;
  if (text.peek() == "BINARY") {
    text.skip_line();
    read_binary_off({text.rest(), std::endian::big}, extras, mesh);
  } else {
    text.naming_line([&] { read_text_off(text, mesh); });
  }
  return mesh;
}

}  // namespace osculate::io
