#pragma once

// The checks of a shape's list of parts that are the same in the plane and in space.

#include <osculate/limits.hpp>

#include <string>
#include <vector>

namespace osculate::detail {

/// Calls `build` with each part in turn.
///
/// @throws Error if there is no part, if there are too many vertices, or if `build` does. Among several
/// parts, the message then names the one at fault.
template <class Part, class Build>
void build_each_part(const std::vector<Part>& parts, Build build) {
  if (parts.empty()) throw Error("a shape needs at least one part");
  std::size_t vertices = 0;
  for (const Part& part : parts) {
    if constexpr (requires { part.triangles; }) {
      if (!part.triangles.empty()) continue;
    }
    vertices += part.vertices.size();
  }
  if (vertices > limits::vertices) {
    throw Error("the shape has " + std::to_string(vertices) + " vertices, beyond the limit of " +
                std::to_string(limits::vertices));
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    try {
      build(parts[i]);
    } catch (const Error& error) {
      if (parts.size() == 1) throw;
      throw Error("part " + std::to_string(i) + ": " + error.what());
    }
  }
}

}  // namespace osculate::detail
