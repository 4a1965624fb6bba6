#pragma once

#include "io/json/json_fields.hpp"

#include <osculate/shape.hpp>

namespace osculate::io {

/// The keys of a body that give its shape.
class ShapeMembers {
 public:
  /// False if the member is none of them.
  bool read(Field& member);
  /// `keys` are the body's, once all are read.
  [[nodiscard]] Shape shape(const Field& body, const Keys& keys) &&;
  /// The same, before the parts are checked and made into a shape.
  [[nodiscard]] std::vector<Part> parts(const Field& body, const Keys& keys) &&;

 private:
  std::vector<Part> parts_;
  Part only_;
};

}  // namespace osculate::io
