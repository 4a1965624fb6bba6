#pragma once

namespace osculate::detail {

/// A vertex of a hull, and the face that leaves it: the points p with n·p = offset.
struct HullCorner {
  double x;
  double y;
  double normal_x;
  double normal_y;
  double offset;
};

/// A shape of one small convex part, as the filter reads it: plain data that can be copied to a device.
struct Hull {
  static constexpr int most_corners = 32;
  /// The offset of a point's face, which no gap can make up for.
  static constexpr double no_face = 1e100;

  const HullCorner* corners = nullptr;  ///< Anticlockwise. A half-plane has one, which is no vertex.
  int count = 0;                        ///< 0 for a shape that has no hull.
  bool half_plane = false;
  /// Corner i is the input's vertex i, and its face is the input's edge i.
  bool as_given = false;
  double radius = 0;
  double reach = 0;  ///< At least the distance of every corner from the origin.
};

}  // namespace osculate::detail
