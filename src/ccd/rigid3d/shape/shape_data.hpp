#pragma once

// The data behind a `space::Shape`.

#include "ccd/rigid3d/shape/support_table.hpp"

namespace osculate::detail::rigid3d {

/// Shared by all copies of a shape, and immutable.
class ShapeData {
 public:
  /// @throws Error if a part is invalid, or the shape is past a limit.
  explicit ShapeData(std::vector<space::Part> parts);
  // The tables point into the pieces.
  ShapeData(const ShapeData&) = delete;
  ShapeData(ShapeData&&) = delete;
  ShapeData& operator=(const ShapeData&) = delete;
  ShapeData& operator=(ShapeData&&) = delete;
  ~ShapeData() = default;

  [[nodiscard]] static const ShapeData& of(const space::Shape& shape) {
    return shape.data_ ? *shape.data_ : origin();
  }

  [[nodiscard]] std::span<const space::Part> parts() const { return parts_; }
  /// One for each part.
  [[nodiscard]] std::span<const Polytope> pieces() const { return pieces_; }
  /// One for each part.
  [[nodiscard]] std::span<const SupportTable> tables() const {
    return only_table_ ? std::span(&*only_table_, 1) : std::span(tables_);
  }
  /// Null if the shape has several parts.
  [[nodiscard]] const SupportTable* only_table() const { return only_table_ ? &*only_table_ : nullptr; }
  [[gnu::always_inline]] void prefetch_table() const {
    // An optional keeps its flag after its value.
    __builtin_prefetch(reinterpret_cast<const char*>(&only_table_) + sizeof(SupportTable));
    prefetch(&only_table_, SupportTable::header_bytes);
  }
  /// At least the distance of every vertex from the origin.
  [[nodiscard]] double reach() const { return reach_; }
  /// The largest radius of a part.
  [[nodiscard]] double rounding() const { return rounding_; }
  [[nodiscard]] bool has_half_space() const { return has_half_space_; }

 private:
  /// The data of the default shape.
  static const ShapeData& origin();

  /// The table of a convex shape is kept in place, which saves its queries a trip to memory.
  std::optional<SupportTable> only_table_;
  std::vector<SupportTable> tables_;
  std::vector<space::Part> parts_;
  std::vector<Polytope> pieces_;
  double reach_ = 0;
  double rounding_ = 0;
  bool has_half_space_ = false;
};

}  // namespace osculate::detail::rigid3d
