#pragma once

#include "ccd/rigid2d/shape/convex_pieces.hpp"
#include "ccd/rigid2d/shape/edge_tree.hpp"
#include "ccd/rigid2d/shape/hull.hpp"
#include "core/prefetch.hpp"

#include <osculate/shape.hpp>

#include <array>
#include <atomic>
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

  /// A copy that does not keep the data alive, so that threads need not count their copies.
  [[nodiscard]] static Shape borrow(const Shape& shape) noexcept {
    Shape copy;
    copy.data_ = std::shared_ptr<const ShapeData>(std::shared_ptr<void>(), shape.data_.get());
    return copy;
  }

  [[nodiscard]] const Hull& hull() const { return hull_; }
  /// Asks for the cache lines of the hull, and of its corners if they are few, without reading any.
  [[gnu::always_inline]] void prefetch_hull() const {
    prefetch(&hull_, sizeof(hull_) + sizeof(few_corners_));
  }
  /// The same for what the filter reads of a shape of middling size: its many corners, or its edge tree.
  void prefetch_details() const;
  /// At least the distance of every vertex from the origin.
  [[nodiscard]] double reach() const { return hull_.reach; }
  /// The largest radius of a part.
  [[nodiscard]] double rounding() const { return hull_.radius; }
  [[nodiscard]] bool has_half_plane() const { return hull_.half_plane; }
  [[nodiscard]] std::span<const Part> parts() const { return parts_; }
  [[nodiscard]] std::span<const Outline> outlines() const { return outlines_; }

  /// A shape that has no hull gets it with the shape. For a hull it is built on first use, since that needs
  /// it only against such a shape. @pre The shape has no half-plane.
  [[nodiscard]] EdgeTree edge_tree() const;

  /// Built on first use, since most shapes never get past the filter.
  [[nodiscard]] const ConvexPieces& model() const;

  /// Where the shape is on a device. Only the batcher there gives it a meaning.
  [[nodiscard]] std::atomic<std::uint64_t>& device_tag() const { return device_tag_; }

 private:
  static const ShapeData& origin();
  void build_hull();

  Hull hull_;
  std::array<double, HullCorners::rows * Hull::few_corners>
      few_corners_{};  ///< Beside the hull, to be fetched with it.
  std::vector<double> many_corners_;
  mutable std::vector<CapsuleBlock> edge_blocks_;
  std::vector<Part> parts_;
  std::vector<Outline> outlines_;
  mutable std::atomic<std::uint64_t> device_tag_ = 0;
  mutable std::once_flag tree_built_;
  mutable std::once_flag model_built_;
  mutable std::unique_ptr<const ConvexPieces> model_;
};

}  // namespace osculate::detail
