#include "io/formats/mesh_file.hpp"

#include "core/environment.hpp"
#include "io/formats/mesh/readers.hpp"
#include "io/formats/mesh/triangulation.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

namespace osculate::io {
namespace {

MeshFormat mesh_format_of(const std::filesystem::path& path) {
  const std::string extension = path.extension().string();
  if (is_keyword(extension, ".obj")) return MeshFormat::obj;
  if (is_keyword(extension, ".stl")) return MeshFormat::stl;
  if (is_keyword(extension, ".ply")) return MeshFormat::ply;
  if (is_keyword(extension, ".off")) return MeshFormat::off;
  throw Error("the name of a mesh file must end in .obj, .stl, .ply or .off");
}

std::string bytes_of_mesh_file(const std::string& path) {
  // This fails for anything but a regular file, so that no pipe or device is waited for.
  std::error_code fault;
  const std::uintmax_t size = std::filesystem::file_size(path, fault);
  if (fault) throw Error("cannot read the file: " + fault.message());
  // The longest of the formats, STL as text, takes about 3 GB for as many triangles as are allowed.
  if (size > std::uintmax_t{4} << 30U) throw Error("the file is beyond the limit of 4 GiB");
  std::string bytes(size, 0);
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (file) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0)
    throw Error("cannot read the file: " + std::generic_category().message(errno));
  return bytes;
}

template <class Work>
auto naming_file(const std::string& path, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path, error.what()));
  }
}

}  // namespace

PolygonMesh parse_polygons(std::string_view bytes, MeshFormat format) {
  if (bytes.empty()) throw Error("the file is empty");
  const detail::DefaultEnvironment environment;
  PolygonMesh mesh = format == MeshFormat::obj   ? parse_obj(bytes)
                     : format == MeshFormat::stl ? parse_stl(bytes)
                     : format == MeshFormat::ply ? parse_ply(bytes)
                                                 : parse_off(bytes);
  if (mesh.vertices.empty()) throw Error("the file has no vertices");
  return mesh;
}

PolygonMesh read_polygons(const std::string& path) {
  return naming_file(path, [&path] {
    const MeshFormat format = mesh_format_of(path);
    return parse_polygons(bytes_of_mesh_file(path), format);
  });
}

MeshFile triangulated(PolygonMesh mesh, const std::string& path) {
  std::vector<space::Triangle> triangles = naming_file(path, [&mesh] { return triangulate(mesh); });
  return {std::move(mesh.vertices), std::move(triangles)};
}

MeshFile read_mesh(const std::string& path) { return triangulated(read_polygons(path), path); }

}  // namespace osculate::io
