// Stanford's PLY: a header declares elements and their properties, and their values follow as text or binary.

#include "io/formats/mesh/readers.hpp"
#include "io/text/text.hpp"

#include <fmt/core.h>

namespace osculate::io {
namespace {

struct PlyType {
  std::string_view name;
  std::string_view sized_name;
  std::size_t bytes;
  bool is_whole;
  double (*read)(BinaryScanner& data);  ///< A double holds every value of every type.
};

template <class Number>
constexpr PlyType ply_type(std::string_view name, std::string_view sized_name) {
  return {name, sized_name, sizeof(Number), std::is_integral_v<Number>,
          [](BinaryScanner& data) { return static_cast<double>(data.read<Number>()); }};
}

constexpr std::array ply_types{
    ply_type<std::int8_t>("char", "int8"),    ply_type<std::uint8_t>("uchar", "uint8"),
    ply_type<std::int16_t>("short", "int16"), ply_type<std::uint16_t>("ushort", "uint16"),
    ply_type<std::int32_t>("int", "int32"),   ply_type<std::uint32_t>("uint", "uint32"),
    ply_type<float>("float", "float32"),      ply_type<double>("double", "float64")};

struct PlyProperty {
  enum class Use : std::uint8_t { x, y, z, corners, none };

  const PlyType* length = nullptr;  ///< The type of a list's length, or null for a single value.
  const PlyType* type = nullptr;
  Use use = Use::none;
};

struct PlyElement {
  [[nodiscard]] std::ptrdiff_t count_of(PlyProperty::Use use) const {
    return std::ranges::count(properties, use, &PlyProperty::use);
  }

  std::string name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties{};
};

struct PlyHeader {
  std::optional<std::endian> order;  ///< Unset for text.
  std::vector<PlyElement> elements;
};

const PlyType* read_ply_type(TextScanner& text) {
  const std::string_view name = text.word();
  for (const PlyType& type : ply_types) {
    if (name == type.name || name == type.sized_name) return &type;
  }
  text.expected("the type of a property", name);
}

PlyProperty read_ply_property(TextScanner& text, std::string_view element) {
  PlyProperty property;
  const bool is_list = text.peek() == "list";
  if (is_list) {
    text.word();
    property.length = read_ply_type(text);
    if (!property.length->is_whole) throw Error("the length of a list must have an integer type");
  }
  property.type = read_ply_type(text);
  const std::string_view name = text.word();
  if (element == "vertex" && !is_list && (name == "x" || name == "y" || name == "z"))
    property.use = static_cast<PlyProperty::Use>(name[0] - 'x');
  if (element == "face" && is_list && (name == "vertex_indices" || name == "vertex_index")) {
    if (!property.type->is_whole) throw Error("the indices of a face must have an integer type");
    property.use = PlyProperty::Use::corners;
  }
  return property;
}

std::optional<std::endian> read_ply_format(TextScanner& text) {
  const std::string_view format = text.word();
  if (format == "binary_little_endian") return std::endian::little;
  if (format == "binary_big_endian") return std::endian::big;
  if (format != "ascii") text.expected("ascii, binary_little_endian or binary_big_endian", format);
  return std::nullopt;
}

PlyHeader read_ply_header(TextScanner& text) {
  text.find_word();
  if (const std::string_view first = text.word(); !is_keyword(first, "ply")) text.expected(R"("ply")", first);
  PlyHeader header;
  for (std::string_view keyword; keyword != "end_header"; text.skip_line()) {
    text.find_word();
    keyword = text.word();
    if (keyword == "format") {
      header.order = read_ply_format(text);
    } else if (keyword == "element") {
      header.elements.push_back({one_line(shortened(text.word(), 40)), text.count()});
    } else if (keyword == "property" && !header.elements.empty()) {
      PlyElement& element = header.elements.back();
      element.properties.push_back(read_ply_property(text, element.name));
    } else if (keyword != "comment" && keyword != "obj_info" && keyword != "end_header") {
      text.expected(R"(a declaration or "end_header")", keyword);
    }
  }
  return header;
}

void check_ply_element(const PlyElement& element) {
  using Use = PlyProperty::Use;
  if (element.count == 0) return;
  if (element.name == "tristrips") throw Error("triangle strips cannot be read; export the model as faces");
  if (element.name == "face" && element.count_of(Use::corners) != 1)
    throw Error(R"(the faces need one list named "vertex_indices")");
  for (const Use axis : {Use::x, Use::y, Use::z}) {
    if (element.name == "vertex" && element.count_of(axis) != 1)
      throw Error("the vertices need one property each for x, y and z");
  }
}

/// Checks the header against the `room` after it and against the limits. Returns the number of vertices.
std::size_t check_ply_header(const PlyHeader& header, std::size_t room) {
  // In a text, each value takes at least a digit and a space, which the last one may lack.
  if (!header.order) ++room;
  std::size_t vertices = 0;
  std::size_t faces = 0;
  for (const PlyElement& element : header.elements) {
    check_ply_element(element);
    std::size_t least_bytes = 0;
    for (const PlyProperty& property : element.properties)
      least_bytes += header.order ? (property.length != nullptr ? property.length : property.type)->bytes : 2;
    claim_room(room, element.count, least_bytes, fmt::format(R"("{}" elements)", element.name));
    if (element.name == "vertex") vertices += element.count;
    if (element.name == "face") faces += element.count;
  }
  check_mesh_size(vertices, faces);
  return vertices;
}

/// A coordinate in a text is the nearest double to its digits, even if its type is `float`.
double read_ply_number(TextScanner& text, const PlyType& /*type*/) { return text.number(); }
double read_ply_number(BinaryScanner& data, const PlyType& type) { return type.read(data); }

std::int64_t read_ply_whole(TextScanner& text, const PlyType& /*type*/) { return text.whole_number(); }
std::int64_t read_ply_whole(BinaryScanner& data, const PlyType& type) {
  return static_cast<std::int64_t>(type.read(data));
}

void skip_ply_value(BinaryScanner& data, const PlyType& type) { data.take(type.bytes); }
void skip_ply_value(TextScanner& text, const PlyType& /*type*/) {
  if (text.word().empty()) text.expected("the value of a property", "");
}

template <class Scanner>
void read_ply_item(Scanner& values, const PlyElement& element, std::size_t vertex_count, PolygonMesh& mesh) {
  std::array<double, 3> point{};
  for (const PlyProperty& property : element.properties) {
    std::int64_t left = property.length != nullptr ? read_ply_whole(values, *property.length) : 1;
    if (left < 0) throw Error("the length of a list is negative");
    for (; left > 0; --left) {
      if (property.use == PlyProperty::Use::none) {
        skip_ply_value(values, *property.type);
      } else if (property.use == PlyProperty::Use::corners) {
        mesh.add_checked_corner(read_ply_whole(values, *property.type), vertex_count);
      } else {
        point[static_cast<std::size_t>(property.use)] = read_ply_number(values, *property.type);
      }
    }
  }
  if (element.name == "vertex") mesh.add_vertex({point[0], point[1], point[2]});
  if (element.name == "face") mesh.end_face();
}

void read_text_ply(TextScanner& text, const PlyHeader& header, std::size_t vertex_count, PolygonMesh& mesh) {
  for (const PlyElement& element : header.elements) {
    for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
      text.find_word();
      read_ply_item(text, element, vertex_count, mesh);
      text.expect_line_end();
    }
  }
  text.find_word();
  expect_file_end(text.rest());
}

void read_binary_ply(BinaryScanner data, const PlyHeader& header, std::size_t vertex_count,
                     PolygonMesh& mesh) {
  for (const PlyElement& element : header.elements) {
    for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
      try {
        read_ply_item(data, element, vertex_count, mesh);
      } catch (const Error& error) {
        throw Error(fmt::format("{} {}: {}", element.name, i, error.what()));
      }
    }
  }
  expect_file_end(data.rest());
}

}  // namespace

PolygonMesh parse_ply(std::string_view bytes) {
  std::string storage;
  TextScanner text(plain_text(bytes, storage));
  PlyHeader header;
  text.naming_line([&] { header = read_ply_header(text); });
  const std::size_t vertex_count = check_ply_header(header, text.rest().size());
  PolygonMesh mesh;
  if (header.order) {
    read_binary_ply({text.rest(), *header.order}, header, vertex_count, mesh);
  } else {
    text.naming_line([&] { read_text_ply(text, header, vertex_count, mesh); });
  }
  return mesh;
}

}  // namespace osculate::io
