#include "io/json/mesh_cache.hpp"

#include "io/formats/mesh_file.hpp"
#include "io/json/once_map.hpp"

#include <osculate/limits.hpp>

#include <atomic>
#include <filesystem>

namespace osculate::io {
namespace {

/// Appends the number of the items, and their bytes. @pre They have no padding.
template <class Items>
void append_to_key(std::string& key, const Items& items) {
  key += std::to_string(items.size()) + ':';
  if (!items.empty())
    key.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(items[0]));
}

/// A string that is the same only for parts that make the same shape. `paths` has an entry for each part.
std::string key_of_shape(std::span<const PartSource> parts, std::span<const std::string> paths) {
  std::string key;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const PartSource& part = parts[i];
    const space::HalfSpace plane = part.half_space.value_or(space::HalfSpace());
    const MeshSource file = part.file.value_or(MeshSource());
    append_to_key(key, paths[i]);
    append_to_key(key, part.vertices);
    append_to_key(key, part.triangles);
    append_to_key(key, std::array{part.radius, file.scale, plane.offset});
    append_to_key(key, std::array{plane.normal});
    append_to_key(key, std::array{file.is_convex, part.half_space.has_value(), part.solid.has_value(),
                                  part.solid.value_or(false)});
  }
  return key;
}

}  // namespace

struct MeshCache::State {
  /// One spelling for each file, so that "./gear.obj" and "gear.obj" are read once between them.
  std::string resolve(const std::string& path) {
    return *paths.get(path, [&] {
      const std::filesystem::path given = folder / path;
      // Only the folder is resolved. A link's own extension names the format, and its target may have none.
      std::error_code fault;
      const std::filesystem::path resolved = std::filesystem::canonical(given.parent_path() / ".", fault);
      return (fault ? given : resolved / given.filename()).string();
    });
  }

  void fill(space::Part& part, const MeshSource& source, const std::string& path) {
    const std::shared_ptr<const MeshFile> file = files.get(path, [&path] { return read_mesh(path); });
    if (!source.is_convex && file->triangles.empty()) {
      throw Error(path +
                  R"(: the file has no faces; it may be cut off, or be a point cloud that needs "convex")");
    }
    part.vertices = file->vertices;
    for (Vec3& vertex : part.vertices) vertex = source.scale * vertex;
    if (source.is_convex) {
      part.solid.reset();
    } else {
      part.triangles = file->triangles;
    }
  }

  /// Forgets all shapes once they are large, and many more than the files. Otherwise memory would grow
  /// without end if each query had its own scale or radius.
  void make_room(std::span<const space::Part> parts) {
    for (const space::Part& part : parts) held_items += part.vertices.size() + part.triangles.size();
    if (shapes.size() <= 16 + 4 * files.size() || held_items <= limits::triangles / 4) return;
    shapes.clear();
    held_items = 0;
  }

  std::filesystem::path folder;
  OnceMap<std::string> paths;
  OnceMap<MeshFile> files;
  OnceMap<space::Shape> shapes;
  std::atomic<std::size_t> held_items = 0;  ///< The vertices and triangles of `shapes`.
};

MeshCache::MeshCache(const std::string& input_path) : state_(std::make_unique<State>()) {
  state_->folder = std::filesystem::path(input_path).parent_path();
}

MeshCache::~MeshCache() = default;

space::Shape MeshCache::shape(std::span<const PartSource> parts) {
  std::vector<std::string> paths;
  for (const PartSource& part : parts) paths.push_back(part.file ? state_->resolve(part.file->path) : "");
  return *state_->shapes.get(key_of_shape(parts, paths), [&] {
    std::vector<space::Part> filled(parts.begin(), parts.end());
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (parts[i].file) state_->fill(filled[i], *parts[i].file, paths[i]);
    }
    state_->make_room(filled);
    try {
      return space::Shape(std::move(filled));
    } catch (const Error& error) {
      // Among several parts, the message names the one at fault.
      throw Error((parts.size() == 1 ? paths[0] + ": " : "") + error.what());
    }
  });
}

}  // namespace osculate::io
