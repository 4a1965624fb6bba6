#pragma once

#include <osculate/space/shape.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>

namespace osculate::io {

/// The keys `mesh`, `scale` and `convex` of a part.
struct MeshSource {
  std::string path;  ///< As the query spells it.
  double scale = 1;
  bool is_convex = false;
};

/// A part whose vertices and triangles may yet have to come from a file.
struct PartSource : space::Part {
  std::optional<MeshSource> file{};
};

/// The mesh files that the records of one input name, and the shapes that are made of them. Each file is read
/// once and each shape is built once, or fails once. Threads may share the cache.
class MeshCache {
 public:
  /// Relative paths start at the folder of `input_path`. For "-" that is the working directory.
  explicit MeshCache(const std::string& input_path);
  MeshCache(const MeshCache&) = delete;
  MeshCache(MeshCache&&) = delete;
  MeshCache& operator=(const MeshCache&) = delete;
  MeshCache& operator=(MeshCache&&) = delete;
  ~MeshCache();

  /// @throws Error if a file cannot be read, or the shape is invalid.
  [[nodiscard]] space::Shape shape(std::span<const PartSource> parts);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace osculate::io
