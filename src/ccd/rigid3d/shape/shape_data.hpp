#pragma once

// The data behind a `space::Shape`.

#include "ccd/rigid3d/shape/polytope.hpp"

namespace osculate::detail::rigid3d {

/// Shared by all copies of a shape, and immutable.
class ShapeData {
 public:
  /// @throws Error if a part is invalid, or the shape is past a limit.
  explicit ShapeData(std::vector<space::Part> parts);

  [[nodiscard]] static const ShapeData& of(const space::Shape& shape) {
    return shape.data_ ? *shape.data_ : origin();
  }

  [[nodiscard]] std::span<const space::Part> parts() const { return parts_; }
  /// One for each part.
  [[nodiscard]] std::span<const Polytope> pieces() const { return pieces_; }
  /// At least the distance of every vertex from the origin.
  [[nodiscard]] double reach() const { return reach_; }
  /// The largest radius of a part.
  [[nodiscard]] double rounding() const { return rounding_; }
  [[nodiscard]] bool has_half_space() const { return has_half_space_; }

 private:
  /// The data of the default shape.
  static const ShapeData& origin();

  std::vector<space::Part> parts_;
  std::vector<Polytope> pieces_;
  double reach_ = 0;
  double rounding_ = 0;
  bool has_half_space_ = false;
};

}  // namespace osculate::detail::rigid3d
