#pragma once

#include "io/json/json_fields.hpp"
#include "io/json/mesh_cache.hpp"
#include "io/text/dimensions.hpp"

namespace osculate::io {

/// A part as a record gives it.
template <class In>
using GivenPart = std::conditional_t<std::is_same_v<In, Space>, PartSource, Part>;

/// Collects the members of a body's object that describe its shape. `In` is `Plane` or `Space`.
template <class In>
class ShapeMembers {
 public:
  /// Without `meshes`, a shape that names a file is refused.
  explicit ShapeMembers(MeshCache* meshes = nullptr) : meshes_(meshes) {}

  /// Returns false if the member is not about the shape.
  bool read(Field& member);
  /// Call this after all members are read. `keys` are those of the body's object.
  [[nodiscard]] typename In::Shape shape(const Field& body, const Keys& keys) &&;
  [[nodiscard]] bool names_a_file() const;
  /// Like `shape`, but returns the parts without checking their geometry. @pre No part names a file.
  [[nodiscard]] std::vector<typename In::Part> parts(const Field& body, const Keys& keys) &&;

 private:
  /// Refuses keys that contradict each other, and leaves every part in `parts_`.
  void finish(const Field& body, const Keys& keys);

  MeshCache* meshes_;
  std::vector<GivenPart<In>> parts_;
  GivenPart<In> only_;
};

}  // namespace osculate::io
