#pragma once

#include "geometry/hull.hpp"
#include "geometry/model.hpp"

#include <osculate/shape.hpp>

#include <memory>
#include <mutex>

namespace osculate::detail {

/// What a `Shape` holds.
class ShapeData {
 public:
  /// @throws Error
  explicit ShapeData(std::vector<Part> parts);

  [[nodiscard]] static const ShapeData& of(const Shape& shape) {
    return shape.data_ ? *shape.data_ : origin();
  }

  [[nodiscard]] const Hull& hull() const { return hull_; }
  /// At least the distance of every vertex from the origin.
  [[nodiscard]] double reach() const { return hull_.reach; }
  /// The largest radius of a part.
  [[nodiscard]] double rounding() const { return hull_.radius; }
  [[nodiscard]] bool has_half_plane() const { return hull_.half_plane; }
  [[nodiscard]] std::span<const Part> parts() const { return parts_; }
  [[nodiscard]] std::span<const Outline> outlines() const { return outlines_; }

  /// Built on first use, since most shapes never get past the filter.
  [[nodiscard]] const Model& model() const;

 private:
  static const ShapeData& origin();
  void build_hull();

  Hull hull_;
  std::vector<HullCorner> corners_;
  std::vector<Part> parts_;
  std::vector<Outline> outlines_;
  mutable std::once_flag model_built_;
  mutable std::unique_ptr<const Model> model_;
};

}  // namespace osculate::detail
