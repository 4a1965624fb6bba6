#pragma once

#include "numeric/simd/lanes.hpp"

#include <cstddef>

namespace osculate::detail {

/// A vertex of a hull, and the outward unit normal of the face that leaves it.
struct HullCorner {
  double x;
  double y;
  double normal_x;
  double normal_y;
};

/// A view of an array of corners. Each of a corner's four numbers is in a row of its own, so that one SIMD
/// load reads the same number of several corners.
struct HullCorners {
  static constexpr int rows = 4;

  OSCULATE_PORTABLE HullCorner operator[](int i) const {
    const double* const first = numbers + i;
    const std::ptrdiff_t row = stride;
    return {first[0], first[row], first[2 * row], first[3 * row]};
  }
  /// The corners from the i-th on.
  OSCULATE_PORTABLE HullCorners from(int i) const { return {numbers + i, stride}; }

  /// Stores a corner in the array that a view with this stride will read.
  static void write(double* numbers, int stride, int i, const HullCorner& corner) {
    numbers[i] = corner.x;
    numbers[stride + i] = corner.y;
    numbers[2 * stride + i] = corner.normal_x;
    numbers[3 * stride + i] = corner.normal_y;
  }

  const double* numbers = nullptr;
  int stride = 0;  ///< The length of a row.
};

/// A shape of one convex part, as the filter reads it: plain data that can be copied to a device.
struct Hull {
  /// A step of the filter may walk all around a hull, so larger shapes are searched through a hierarchy.
  static constexpr int most_corners = 1024;
  /// Hulls of up to this many, the usual ones, have all their faces tested at once.
  static constexpr int few_corners = 8;

  // A compiler turns a conditional into a branch here, which is mispredicted at every wrap.
  OSCULATE_PORTABLE int next(int i) const { return (i + 1) & -static_cast<int>(i + 1 != count); }
  OSCULATE_PORTABLE int previous(int i) const { return i - 1 + (count & -static_cast<int>(i == 0)); }
  OSCULATE_PORTABLE bool is_point() const { return count == 1 && !half_plane; }
  /// A point or a segment, which has no interior unless it is rounded.
  OSCULATE_PORTABLE bool is_thin() const { return count <= 2 && !half_plane; }

  /// Anticlockwise, and the last again up to `few_corners`. A half-plane counts one, which is no vertex,
  /// and keeps the second point of its line after that.
  HullCorners corners;
  int count = 0;  ///< 0 for a shape that has no hull.
  bool half_plane = false;
  /// Corner i is the input's vertex i, and its face is the input's edge i; a segment's two faces are its edge
  /// 0. For a shape that has no hull, this says so of every part's outline.
  bool as_given = false;
  double radius = 0;
  double reach = 0;  ///< At least the distance of every corner from the origin.
};

}  // namespace osculate::detail
