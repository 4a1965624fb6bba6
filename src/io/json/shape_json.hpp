#pragma once

#include "io/json/json_fields.hpp"
#include "io/text/dimensions.hpp"

namespace osculate::io {

/// Collects the members of a body's object that describe its shape. `In` is `Plane` or `Space`.
template <class In>
class ShapeMembers {
 public:
  /// Returns false if the member is not about the shape.
  bool read(Field& member);
  /// Call this after all members are read. `keys` are those of the body's object.
  [[nodiscard]] typename In::Shape shape(const Field& body, const Keys& keys) &&;
  /// Like `shape`, but returns the parts without checking their geometry.
  [[nodiscard]] std::vector<typename In::Part> parts(const Field& body, const Keys& keys) &&;

 private:
  std::vector<typename In::Part> parts_;
  typename In::Part only_;
};

}  // namespace osculate::io
