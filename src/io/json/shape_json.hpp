#pragma once

#include "io/json/json_fields.hpp"

#include <osculate/shape.hpp>

namespace osculate::io {

/// Collects the members of a body's object that describe its shape.
class ShapeMembers {
 public:
  /// Returns false if the member is not about the shape.
  bool read(Field& member);
  /// Call this after all members are read. `keys` are those of the body's object.
  [[nodiscard]] Shape shape(const Field& body, const Keys& keys) &&;
  /// Like `shape`, but returns the parts without checking their geometry.
  [[nodiscard]] std::vector<Part> parts(const Field& body, const Keys& keys) &&;

 private:
  std::vector<Part> parts_;
  Part only_;
};

}  // namespace osculate::io
