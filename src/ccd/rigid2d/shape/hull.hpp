#pragma once

// The convex hull that the filter works on: corners and face normals as plain data.

#include "numeric/simd/lanes.hpp"

#include <cstddef>

namespace osculate::detail {

/// A vertex of a hull, and the outward unit normal of the face that starts there.
struct HullCorner {
  double x;
  double y;
  double normal_x;
  double normal_y;
};

/// A view of an array of corners, stored as a structure of arrays. Each of the four numbers of a corner has a
/// row of its own, so that one SIMD load reads the same number of several corners.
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
  /// A step of the filter may walk all around a hull, so shapes with more corners than this are searched
  /// through a hierarchy instead.
  static constexpr int most_corners = 1024;
  /// A hull with at most this many corners, which is the usual case, has all its faces tested at once.
  static constexpr int few_corners = 8;

  // These use masks, because a conditional would become a branch that is mispredicted at every wrap.
  OSCULATE_PORTABLE int next(int i) const { return (i + 1) & -static_cast<int>(i + 1 != count); }
  OSCULATE_PORTABLE int previous(int i) const { return i - 1 + (count & -static_cast<int>(i == 0)); }
  OSCULATE_PORTABLE bool is_point() const { return count == 1 && !half_plane; }
  /// A point or a segment, which has no interior unless it is rounded.
  OSCULATE_PORTABLE bool is_thin() const { return count <= 2 && !half_plane; }

  /// The corners run anticlockwise, and the last is repeated to fill `few_corners` entries. A half-plane
  /// counts one corner, which is not a real vertex, and stores the second point of its line after it.
  HullCorners corners;
  int count = 0;  ///< 0 if the shape is not one convex hull.
  bool half_plane = false;
  /// Whether corner i is the input's vertex i, and face i the input's edge i. (Both faces of a segment are
  /// its edge 0.) For a shape that has no hull, whether that holds for the outline of every part.
  bool as_given = false;
  double radius = 0;
  double reach = 0;  ///< An upper bound on the distance of every corner from the origin.
};

}  // namespace osculate::detail
