#pragma once

// Finds the few axes of two convex pieces that can set their signed distance during a span of time.

#include "ccd/rigid3d/gap/body_pair.hpp"
#include "ccd/rigid3d/gap/separation.hpp"

#include <vector>

namespace osculate::detail::rigid3d {

/// The tests are in doubles, and keep every axis that they cannot rule out.
class AxisFinder {
 public:
  /// What an axis's gap must be able to do, to be kept.
  enum class Wanted : std::uint8_t { equal_to_level, at_least_level };

  /// `level` is a signed distance of the cores, usually their clearance.
  AxisFinder(BodyPair& bodies, PiecePair pair, const MotionBounds& motion_bounds, Clearance level,
             Wanted wanted);

  /// The axes that may be valid and have the wanted gap, among those whose two features may come within
  /// `reach` of each other. Whenever the signed distance is at most `reach` in size, such an axis sets it:
  /// the features that hold the nearest points make one. Axes that are not planar are left out unless
  /// `with_vertex_axes`.
  [[nodiscard]] std::vector<Axis> find(const Separation& separation, double reach, bool with_vertex_axes);

  [[nodiscard]] bool may_matter(const Axis& axis) const;
  /// Whether a measure is zero at all times.
  [[nodiscard]] bool is_always_zero(const Measure& measure) const;

 private:
  /// A vertex or an edge, with a sphere that holds it throughout the span.
  struct Bounded {
    std::uint32_t number;
    Vec3 centre;
    double radius;
  };
  /// The features of a piece that have a vertex in its cap.
  struct Features {
    std::vector<Bounded> vertices;
    std::vector<Bounded> edges;
    std::vector<std::uint32_t> faces;
  };

  [[nodiscard]] Features features_of(int body, const std::vector<std::uint32_t>& cap) const;
  void add_near(Axis::Kind kind, int owner, std::span<const Bounded> own, std::span<const Bounded> other,
                double reach);
  void add(const Axis& axis);
  /// Adds the axes of faces that are always the same as an axis of two edges, and returns whether there are
  /// any.
  bool add_equal_faces(const Axis& edges);
  [[nodiscard]] bool may_have_wanted_gap(const Axis& axis) const;
  [[nodiscard]] Interval range(const Measure& measure) const;

  BodyPair& bodies_;
  PiecePair pair_;
  Pieces pieces_;
  const MotionBounds& motion_bounds_;
  MotionBounds at_middle_;
  Clearance level_;
  Wanted wanted_;
  std::vector<Axis> found_;
};

/// Whether the planar axes can miss the sign of the pieces' gap. If the Minkowski difference has an interior,
/// the origin is outside it exactly when it is beyond one of its faces.
inline bool needs_vertex_axes(const Pieces& pieces, const Clearance& clearance) {
  return clearance.exact.sign() > 0 || (clearance.exact.is_zero() && are_thin(pieces));
}

}  // namespace osculate::detail::rigid3d
