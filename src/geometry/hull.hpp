#pragma once

namespace osculate::detail {

/// A vertex of a hull, and the outward unit normal of the face that leaves it.
struct HullCorner {
  double x;
  double y;
  double normal_x;
  double normal_y;
};

/// A shape of one small convex part, as the filter reads it: plain data that can be copied to a device.
struct Hull {
  static constexpr int most_corners = 32;
  /// Hulls of up to this many, the usual ones, get the fastest paths.
  static constexpr int few_corners = 8;

  /// Anticlockwise, and the last again up to `few_corners`. A half-plane has one, which is no vertex.
  const HullCorner* corners = nullptr;
  int count = 0;  ///< 0 for a shape that has no hull.
  bool half_plane = false;
  /// Corner i is the input's vertex i, and its face is the input's edge i; a segment's two faces are its edge
  /// 0.
  bool as_given = false;
  double radius = 0;
  double reach = 0;  ///< At least the distance of every corner from the origin.
};

}  // namespace osculate::detail
