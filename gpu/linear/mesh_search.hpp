#pragma once

#include "gpu/linear/mesh_job.hpp"

#include <vector>

namespace osculate::detail::device {

/// Every vertex, edge and face of a mesh, once.
struct MeshPrimitives {
  std::vector<straight::Primitive> vertices;
  std::vector<straight::Primitive> edges;
  std::vector<straight::Primitive> faces;
};

/// @throws Error for invalid settings, or if an array is missing.
void check_move(const gpu::MeshMove& move);

/// The primitives of a mesh in a device's memory, and the search among them.
class DeviceMesh {
 public:
  /// Copies the arrays, and waits for that. @throws Error if there is no vertex, or too many primitives.
  DeviceMesh(Executor& executor, MeshPrimitives primitives, std::span<const gpu::Group> groups);

  [[nodiscard]] std::uint32_t vertex_count() const { return job_.vertex_count; }

  void enqueue(const gpu::MeshMove& move, Stream stream) const;

 private:
  Executor& executor_;
  std::vector<Block> blocks_;
  MeshJob job_{};  ///< Only what is the same for every move is set.
};

}  // namespace osculate::detail::device
