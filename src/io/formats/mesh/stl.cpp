// STL: each facet has its own corners. Its normal is not read, since winding does not matter.

#include "io/formats/mesh/readers.hpp"

#include <fmt/core.h>

namespace osculate::io {
namespace {

constexpr std::size_t stl_title_bytes = 80;
constexpr std::size_t stl_header_bytes = stl_title_bytes + 4;
constexpr std::size_t stl_facet_bytes = 50;

void add_stl_corner(PolygonMesh& mesh, Vec3 corner) {
  mesh.add_corner(static_cast<std::uint32_t>(mesh.vertices.size()));
  mesh.add_vertex(corner);
}

/// @pre The bytes hold a header.
std::size_t claimed_facets(std::string_view bytes) {
  return BinaryScanner(bytes.substr(stl_title_bytes), std::endian::little).read<std::uint32_t>();
}

PolygonMesh parse_binary_stl(std::string_view bytes) {
  if (bytes.size() < stl_header_bytes)
    throw Error(R"(the file does not start with "solid", and is too short for a binary STL)");
  const std::size_t count = claimed_facets(bytes);
  std::size_t room = bytes.size() - stl_header_bytes;
  claim_room(room, count, stl_facet_bytes, "triangles of a binary STL");
  // Some programs pad the file, which is harmless while it cannot hide a facet.
  if (room >= stl_facet_bytes) throw Error("the file holds more than its header claims");
  check_mesh_size(3 * count, count);
  PolygonMesh mesh;
  mesh.vertices.reserve(3 * count);
  mesh.corners.reserve(3 * count);
  BinaryScanner data(bytes.substr(stl_header_bytes), std::endian::little);
  try {
    while (mesh.face_count() < count) {
      data.point();  // The normal.
      for (int corner = 0; corner < 3; ++corner) add_stl_corner(mesh, data.point());
      data.take(2);  // The colour.
      mesh.end_face();
    }
  } catch (const Error& error) {
    throw Error(fmt::format("triangle {}: {}", mesh.face_count(), error.what()));
  }
  return mesh;
}

std::string_view next_stl_word(TextScanner& text) {
  text.find_word();
  return text.word();
}

void expect_stl_word(TextScanner& text, std::string_view keyword) {
  if (const std::string_view found = next_stl_word(text); !is_keyword(found, keyword))
    text.expected(fmt::format(R"("{}")", keyword), found);
}

/// Reads what follows the word "facet".
void read_stl_facet(TextScanner& text, PolygonMesh& mesh) {
  // The normal of a facet without area is spelled in many ways, such as "-1.#IND00".
  text.skip_line();
  expect_stl_word(text, "outer");
  expect_stl_word(text, "loop");
  for (std::string_view word; !is_keyword(word = next_stl_word(text), "endloop");) {
    if (!is_keyword(word, "vertex")) text.expected(R"("vertex" or "endloop")", word);
    add_stl_corner(mesh, text.point());
  }
  mesh.end_face();
  expect_stl_word(text, "endfacet");
}

PolygonMesh parse_text_stl(TextScanner text) {
  PolygonMesh mesh;
  text.naming_line([&] {
    while (text.find_word()) {
      expect_stl_word(text, "solid");
      text.skip_line();
      for (std::string_view word; !is_keyword(word = next_stl_word(text), "endsolid");) {
        if (!is_keyword(word, "facet")) text.expected(R"("facet" or "endsolid")", word);
        read_stl_facet(text, mesh);
      }
      text.skip_line();
    }
  });
  return mesh;
}

}  // namespace

// The title of a binary file may start with "solid" too. But its count of triangles has a zero byte if it is
// within the limit, and no text has one. The size is tested first, because a title may also look like UTF-16.
PolygonMesh parse_stl(std::string_view bytes) {
  if (bytes.size() >= stl_header_bytes &&
      bytes.size() - stl_header_bytes == claimed_facets(bytes) * stl_facet_bytes) {
    return parse_binary_stl(bytes);
  }
  std::string storage;
  const std::string_view text = plain_text(bytes, storage);
  TextScanner scanner(text);
  const bool is_text = text.substr(0, 2 * stl_header_bytes).find('\0') == std::string_view::npos &&
                       scanner.find_word() && is_keyword(scanner.peek(), "solid");
  return is_text ? parse_text_stl(scanner) : parse_binary_stl(bytes);
}

}  // namespace osculate::io
