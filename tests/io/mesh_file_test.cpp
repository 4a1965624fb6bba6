#include "io/formats/mesh_file.hpp"

#include "io/formats/mesh/triangulation.hpp"
#include "io/json/once_map.hpp"

#include <osculate/budget.hpp>
#include <osculate/vec2.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <random>
#include <thread>

namespace osculate::test::mesh_files {
namespace {

using io::MeshFormat;
using Corners = std::vector<std::uint32_t>;
using Triangles = std::vector<space::Triangle>;

template <class... Numbers>
std::string packed(std::endian order, Numbers... numbers) {
  const auto bytes_of = [order](auto number) {
    auto bytes = std::bit_cast<std::array<char, sizeof(number)>>(number);
    if (order != std::endian::native) std::reverse(bytes.begin(), bytes.end());
    return std::string(bytes.begin(), bytes.end());
  };
  return (bytes_of(numbers) + ...);
}

std::string fault_of(const std::string& bytes, MeshFormat format) {
  try {
    static_cast<void>(io::triangulate(io::parse_polygons(bytes, format)));
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

// Each of these samples is the triangle (0.1, 0, 0), (1, 0, 0), (0, 1, -2).
const std::string obj_text = "v 0.1 0 0\nv 1 0 0\nv 0 1 -2\nf 1 2 3\n";
const std::string off_text = "OFF\n3 1 0\n0.1 0 0\n1 0 0\n0 1 -2\n3 0 1 2\n";
const std::string stl_text =
    "solid a facet\n facet normal -1.#IND00 nan 0\n  outer loop\n   vertex 1.0e-001 0 0\n   vertex +1 0 0\n"
    "   vertex 0 1 -2\n  endloop\n endfacet\nendsolid\n";
const std::string ply_text =
    "ply\nformat ascii 1.0\ncomment by hand\nelement vertex 3\nproperty float x\nproperty float y\n"
    "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
    "0.1 0 0\n1 0 0\n0 1 -2\n3 0 1 2\n";

std::string packed_corners(std::endian order) {
  return packed(order, 0.1F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, -2.F);
}

std::string binary_stl(std::string title, std::uint32_t count = 1) {
  title.resize(80, ' ');
  return title + packed(std::endian::little, count, NAN, 0.F, 0.F) + packed_corners(std::endian::little) +
         "ab";
}

std::string binary_off() {
  return "OFF BINARY\n" + packed(std::endian::big, 3, 1, 0) + packed_corners(std::endian::big) +
         packed(std::endian::big, 3, 0, 1, 2, 1, 0.5F);
}

std::string binary_ply(std::endian order) {
  const std::string format = order == std::endian::big ? "binary_big_endian" : "binary_little_endian";
  return replaced(ply_text.substr(0, ply_text.find("0.1")), "ascii", format) + packed_corners(order) +
         packed(order, std::uint8_t{3}, 0, 1, 2);
}

void expect_sample(const std::string& bytes, MeshFormat format, double first_x = 0.1) {
  SCOPED_TRACE(bytes);
  const io::PolygonMesh mesh = io::parse_polygons(bytes, format);
  EXPECT_TRUE(mesh.vertices == (std::vector<Vec3>{{first_x, 0, 0}, {1, 0, 0}, {0, 1, -2}}));
  EXPECT_EQ(io::triangulate(mesh), (Triangles{{0, 1, 2}}));
}

TEST(MeshFile, TextIsReadAsTheNearestDoublesHoweverItIsSaved) {
  for (const auto& [text, format] :
       {std::pair(obj_text, MeshFormat::obj), std::pair(off_text, MeshFormat::off),
        std::pair(stl_text, MeshFormat::stl), std::pair(ply_text, MeshFormat::ply)}) {
    for (const char* line_end : {"\n", "\r\n", "\r", " \n\n"})
      expect_sample(replaced(text, "\n", line_end), format);
    expect_sample(replaced(text, " ", "\t"), format);
    expect_sample(text.substr(0, text.size() - 1), format);
    expect_sample("\xEF\xBB\xBF" + text, format);
    std::string wide = "\xFF\xFE";
    for (const char c : text) wide += {c, '\0'};
    expect_sample(wide, format);
  }
  expect_sample(replaced(obj_text, "0.1", "9007199254740993.00000000000000000001"), MeshFormat::obj,
                0x1p53 + 2);
  expect_sample(replaced(obj_text, "0.1", "1e-999"), MeshFormat::obj, 0);
}

TEST(MeshFile, BinaryNumbersAreWidenedExactly) {
  for (const char* title : {"", "solid part\nfacet", "\xFF\xFE"})
    expect_sample(binary_stl(title), MeshFormat::stl, 0.1F);
  expect_sample(binary_stl("solid") + "\r\n", MeshFormat::stl, 0.1F);
  expect_sample(binary_off(), MeshFormat::off, 0.1F);
  for (const std::endian order : {std::endian::little, std::endian::big})
    expect_sample(binary_ply(order), MeshFormat::ply, 0.1F);
}

TEST(MeshFile, ObjHasObjectsMaterialsAndRelativeIndices) {
  const io::PolygonMesh mesh = io::parse_polygons(
      "# C:\\models\\\nmtllib missing file.mtl\no one\nv 0 0 0 1\nv 1 0 0 .5 .5 .5\nv 1 1 0\nv 0 1 0\nvt 0 "
      "0\n"
      "vn 0 0 1\nusemtl red\ns off\nf 1/1/1 2//1 \\\n 3/1 4 # a quad\nl 1 3\n"
      "o two\ng a \\\n b\nv 0 0 1\nf -1/-1 -2 1\nf 6 1 2\nv 5 5 5\n",
      MeshFormat::obj);
  EXPECT_EQ(mesh.vertices.size(), 6U);
  EXPECT_EQ(io::triangulate(mesh), (Triangles{{0, 1, 2}, {0, 2, 3}, {4, 3, 0}, {5, 0, 1}}));
}

TEST(MeshFile, StlKeepsTheCornersOfEverySolid) {
  const std::string shouted = replaced(replaced(stl_text, "solid", "SOLID"), "vertex", "Vertex");
  EXPECT_EQ(io::parse_polygons(stl_text + shouted, MeshFormat::stl).corners, (Corners{0, 1, 2, 3, 4, 5}));
}

TEST(MeshFile, OffHasManyHeaders) {
  for (const char* header :
       {"OFF 3 1 0", "OFF3 1 0", "NCOFF\n3 1 0", "3 1", "# made by hand\nOFF\n# counts\n3 1 3"})
    expect_sample(replaced(off_text, "OFF\n3 1 0", header), MeshFormat::off);
  expect_sample("COFF\n3 1 0\n0.1 0 0 9 9 9 9\n1 0 0 9 9 9 9\n0 1 -2 9 9 9 9\n3 0 1 2 1. 0 0\n",
                MeshFormat::off);
}

TEST(MeshFile, PlyMayHaveOtherElementsAndPropertiesInAnyOrder) {
  const std::string declarations =
      "element face 1\nproperty list uint8 float texcoord\nproperty list int ushort vertex_index\n"
      "element nothing 4000000000000\nelement vertex 3\nproperty short z\nproperty uchar red\n"
      "property float64 x\nproperty uint y\nelement edge 1\nproperty int vertex1\nend_header\n";
  expect_sample("ply\nformat ascii 1.0\n" + declarations + "1 nan 3 0 1 2\n0 9 0.1 0\n0 9 1 0\n-2 9 0 1\n7\n",
                MeshFormat::ply);
  const auto vertex = [](std::int16_t z, double x, unsigned y) {
    return packed(std::endian::big, z, 'r', x, y);
  };
  using Index = std::uint16_t;
  expect_sample("ply\nformat binary_big_endian 1.0\n" + declarations +
                    packed(std::endian::big, '\1', 0.5F, 3, Index{0}, Index{1}, Index{2}) +
                    vertex(0, 0.1, 0) + vertex(0, 1, 0) + vertex(-2, 0, 1) + packed(std::endian::big, 7),
                MeshFormat::ply);
}

TEST(MeshFile, AFileThatIsCutOffAnywhereIsRefused) {
  const auto trimmed = [](const std::string& text) { return text.substr(0, text.size() - 1); };
  for (const auto& [bytes, format] :
       {std::pair(trimmed(off_text), MeshFormat::off), std::pair(trimmed(stl_text), MeshFormat::stl),
        std::pair(trimmed(ply_text), MeshFormat::ply), std::pair(binary_off(), MeshFormat::off),
        std::pair(binary_stl("solid"), MeshFormat::stl),
        std::pair(binary_ply(std::endian::big), MeshFormat::ply)}) {
    for (std::size_t size = 0; size < bytes.size(); ++size)
      EXPECT_NE(fault_of(bytes.substr(0, size), format), "") << bytes.substr(0, size);
  }
}

TEST(MeshFile, FaultsHaveTheirPlaceAndCause) {
  const auto expect = [](MeshFormat format, const std::string& bytes, const std::string& cause) {
    EXPECT_EQ(fault_of(bytes, format).substr(0, cause.size()), cause);
  };
  expect(MeshFormat::obj, obj_text + "f 1 2 4\n\n", "line 5: a face has the index 4, but the file has 3");
  expect(MeshFormat::obj, obj_text + "f 1 2 4294967297", "line 5: a face has the index 4294967297");
  expect(MeshFormat::obj, obj_text + "f 1 2 0", "line 5: a face has the index 0");
  expect(MeshFormat::obj, obj_text + "f 1 2 -4", "line 5: a face has the index -4");
  expect(MeshFormat::obj, obj_text + "f 1 2", "line 5: a face needs at least three corners");
  expect(MeshFormat::obj, obj_text + "v 1 2", "line 5: expected a finite number, but the file is cut off");
  expect(MeshFormat::obj, "v 1,5 0 0", R"(line 1: expected a finite number, found "1,5")");
  expect(MeshFormat::obj, "v nan 0 0", "line 1: expected a finite number");
  expect(MeshFormat::obj, "v 1e101 0 0", "line 1: a coordinate is beyond the limit");
  expect(MeshFormat::obj, obj_text + "surf 0 1 0 1 1 2 3", "line 5: free-form surfaces");
  expect(MeshFormat::obj, "version https://git-lfs", "line 1: expected a statement of the OBJ format");
  expect(MeshFormat::off, replaced(off_text, "1 2\n", "1 3\n"), "line 6: a face has the index 3");
  expect(MeshFormat::off, replaced(off_text, "3 1", "3000000000 1"),
         "line 2: the header claims 3000000000 vertices");
  expect(MeshFormat::off, off_text + "3 2 1 0\n", "line 7: the file holds more than its header claims");
  expect(MeshFormat::ply, replaced(ply_text, "1 2\n", "1 -1\n"), "line 14: a face has the index -1");
  expect(MeshFormat::ply, replaced(ply_text, "face 1", "face 900"),
         R"(the header claims 900 "face" elements)");
  expect(MeshFormat::ply, replaced(ply_text, "float z", "float w"), "the vertices need one property each");
  expect(MeshFormat::ply, binary_ply(std::endian::big) + "x", "the file holds more");
  expect(MeshFormat::stl, binary_stl("solid", UINT32_MAX / 256), "the header claims 16777215 triangles");
  expect(MeshFormat::stl, binary_stl("", 0), "the file holds more");
  expect(MeshFormat::stl, binary_stl("").replace(96, 4, 4, '\xFF'), "triangle 0: a coordinate is not finite");
}

TEST(MeshFile, TheLimitCountsTheTrianglesOfPolygons) {
  io::PolygonMesh mesh;
  mesh.corners.reserve(limits::triangles + 3);
  mesh.corners.resize(limits::triangles + 1);
  mesh.add_corner(0);
  EXPECT_THROW(mesh.add_corner(0), Error);
}

/// One face in a slanted plane, or in one along the axes.
io::PolygonMesh face_of(const std::vector<Vec2>& outline, Vec3 across = {1, 0, 0}, Vec3 up = {0, 1, 0}) {
  io::PolygonMesh mesh;
  for (const Vec2 point : outline) {
    mesh.add_corner(static_cast<std::uint32_t>(mesh.vertices.size()));
    mesh.add_vertex(point.x * across + point.y * up);
  }
  mesh.end_face();
  return mesh;
}

/// The triangles cover the face exactly if their sizes add up to its area. Whole coordinates keep this exact.
void expect_covered(std::vector<Vec2> outline, bool allows_flat_triangles = false) {
  const auto twice_area = [](Vec2 a, Vec2 b, Vec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  };
  for (std::size_t turn = 0; turn < outline.size(); ++turn) {
    std::rotate(outline.begin(), outline.begin() + 1, outline.end());
    const Vec3 across = std::array<Vec3, 3>{{{1, 0, 0}, {0, 0, -1}, {1, 2, 3}}}[turn % 3];
    const Triangles triangles = io::triangulate(face_of(outline, across, {0, turn % 2 == 0 ? 1.0 : -1.0, 0}));
    ASSERT_EQ(triangles.size(), outline.size() - 2);
    double left = 0;
    for (std::size_t i = 2; i < outline.size(); ++i)
      left += twice_area(outline[0], outline[i - 1], outline[i]);
    for (const auto [a, b, c] : triangles) {
      const double area = twice_area(outline[a], outline[b], outline[c]);
      EXPECT_GE(area, allows_flat_triangles ? 0 : 1);
      left -= area;
    }
    EXPECT_EQ(left, 0);
  }
}

TEST(Triangulation, CoversFacesThatAreNotConvex) {
  expect_covered({{0, 0}, {2, 1}, {4, 0}, {2, 5}});
  expect_covered({{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}});
  // A square with a hole, which the outline reaches along a bridge.
  expect_covered({{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, true);
  // Repeated points, a spike, and no area at all.
  expect_covered({{0, 0}, {0, 0}, {4, 0}, {4, 2}, {6, 2}, {4, 2}, {4, 4}, {2, 1}, {2, 1}, {0, 4}}, true);
  expect_covered({{0, 0}, {1, 1}, {3, 3}, {2, 2}, {1, 1}}, true);
}

TEST(Triangulation, CoversOutlinesWithManyCornersInLine) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<Vec2> outline;
    outline.reserve(20);
    for (int x = 0; x < 10; ++x) outline.push_back({1.0 * x, -1.0 - random() % 3});
    for (int x = 9; x >= 0; --x) outline.push_back({1.0 * x, 1.0 * (random() % 3)});
    expect_covered(outline);
  }
}

TEST(Triangulation, AConvexFaceAndATwistedQuadrilateralAreFans) {
  EXPECT_EQ(io::triangulate(face_of({{0, 0}, {2, 0}, {3, 2}, {1, 3}, {-1, 2}})),
            (Triangles{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}}));
  EXPECT_EQ(io::triangulate(face_of({{0, 0}, {3, 2}, {3, 0}, {0, 1}})), (Triangles{{0, 1, 2}, {0, 2, 3}}));
  EXPECT_THROW(static_cast<void>(io::triangulate(face_of({{0, 0}, {3, 2}, {4, 1}, {3, 0}, {0, 1}}))), Error);
}

TEST(Triangulation, CanBeCancelled) {
  std::vector<Vec2> outline;
  outline.reserve(3000);
  for (int x = 0; x < 3000; ++x) outline.push_back({1.0 * x, 1.0 * x * x});
  const io::PolygonMesh mesh = face_of(outline);
  const std::atomic<bool> cancel = true;
  const BudgetScope scope({.cancel = &cancel});
  EXPECT_THROW(static_cast<void>(io::triangulate(mesh)), Error);
}

TEST(OnceMap, ThreadsShareOneValueOrOneError) {
  io::OnceMap<int> map;
  std::atomic<int> calls = 0;
  const auto fail = [&calls]() -> int { throw Error(std::to_string(++calls)); };
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int i = 0; i < 4; ++i) {
      threads.emplace_back([&] {
        EXPECT_EQ(*map.get("good", [&calls] { return ++calls; }), 1);
        EXPECT_THROW(map.get("bad", fail), Error);
      });
    }
  }
  EXPECT_EQ(calls, 2);
}

}  // namespace
}  // namespace osculate::test::mesh_files
