// Wavefront OBJ: one statement a line, of which only "v" and "f" describe polygons.

#include "io/formats/mesh/readers.hpp"

#include <fmt/core.h>

namespace osculate::io {
namespace {

/// Statements that add no surface: shading, grouping, and loose points, lines and curves.
constexpr auto ignored_statements = std::to_array<std::string_view>(
    {"vt",     "vn",         "vp",        "vc",     "o",     "g",   "s",        "mg",
     "usemtl", "mtllib",     "usemap",    "maplib", "p",     "l",   "cstype",   "deg",
     "bmat",   "step",       "curv",      "curv2",  "parm",  "end", "c_interp", "d_interp",
     "bevel",  "shadow_obj", "trace_obj", "ctech",  "stech", "lod"});

class ObjReader {
 public:
  explicit ObjReader(std::string_view text) : text_(text) {}

  PolygonMesh read() && {
    text_.naming_line([this] {
      while (text_.find_word()) read_statement();
    });
    // A face may come before its vertices, so only now is it known whether they all exist.
    if (highest_index_ > std::ssize(mesh_.vertices)) {
      throw Error(fmt::format("line {}: a face has the index {}, but the file has {} vertices",
                              line_of_highest_, highest_index_, mesh_.vertices.size()));
    }
    return std::move(mesh_);
  }

 private:
  void read_statement() {
    const std::string_view keyword = text_.word();
    if (keyword == "v") {
      mesh_.add_vertex(text_.point());
      // A weight or a colour may follow.
      while (!text_.peek().empty()) text_.number();
    } else if (keyword == "f") {
      for (std::string_view corner; !(corner = text_.word()).empty();) read_corner(corner);
      mesh_.end_face();
    } else if (keyword == "surf") {
      throw Error("free-form surfaces cannot be read; export the model as polygons");
    } else if (std::ranges::find(ignored_statements, keyword) != ignored_statements.end()) {
      while (!text_.word().empty()) continue;
    } else {
      text_.expected("a statement of the OBJ format", keyword);
    }
  }

  /// A corner is "vertex/texture/normal". Vertices count from 1, or backwards from -1 for the latest.
  void read_corner(std::string_view corner) {
    const std::optional<std::int64_t> index = whole_number_in(corner.substr(0, corner.find('/')));
    if (corner.ends_with('/') && text_.rest().empty()) throw Error("the file is cut off within a face");
    if (!index) text_.expected("the index of a vertex", corner);
    if (*index == 0) throw Error("a face has the index 0, but vertices are numbered from 1");
    const std::int64_t count = std::ssize(mesh_.vertices);
    if (*index < -count)
      throw Error(fmt::format("a face has the index {}, but only {} vertices come before it", *index, count));
    if (*index > highest_index_) {
      highest_index_ = *index;
      line_of_highest_ = text_.line();
    }
    mesh_.add_corner(static_cast<std::uint32_t>(*index < 0 ? count + *index : *index - 1));
  }

  TextScanner text_;
  PolygonMesh mesh_;
  std::int64_t highest_index_ = 0;
  std::size_t line_of_highest_ = 0;
};

}  // namespace

PolygonMesh parse_obj(std::string_view bytes) {
  std::string storage;
  return ObjReader(plain_text(bytes, storage)).read();
}

}  // namespace osculate::io
