#pragma once

// The motion of one body as the other sees it, in doubles, for the filter's search of two hierarchies. The
// symbols are those of docs/space-filter.md and docs/mesh-filter.md.

#include "ccd/rigid3d/advance/task.hpp"

namespace osculate::detail::rigid3d {

/// Body b at one instant, in the turning frame of body a.
struct RelativePose {
  [[nodiscard]] Vec3 placed(Vec3 of_b) const { return turn.turned(of_b) + offset; }
  /// Of the point of b that is at `place`.
  [[nodiscard]] Vec3 velocity_at(Vec3 place) const { return velocity + cross(spin, place - centre); }

  double t;
  Axes turn;
  Vec3 offset;
  Vec3 centre;    ///< Of b's rotation.
  Vec3 velocity;  ///< Of that centre.
  Vec3 spin;      ///< δ
  Axes to_world;
};

/// Two bodies, with bounds that hold throughout a window. The first, a, is the one with a half-space, or else
/// the larger.
class RelativePath {
 public:
  struct Body {
    const ShapeData* shape;
    ConstantSpin motion;
    double rate;
    double arm;  ///< At least the distance of every vertex from the centre of rotation.
    /// After a turn by θ, the orientation is `start` cos(θ/2) + `half_turned` sin(θ/2).
    space::Quaternion start;
    space::Quaternion half_turned;
  };

  /// Nothing if the query is invalid, or is out of the filter's range.
  [[nodiscard]] static std::optional<RelativePath> of(const space::Body& a, const space::Body& b,
                                                      const Settings& settings);

  [[nodiscard]] RelativePose at(double t) const;
  /// K, which bounds the acceleration of b's vertices in the frame of a, within `time` of a pose.
  [[nodiscard]] double acceleration_near(const RelativePose& pose, double time) const {
    return steady_acceleration_ +
           bodies[0].rate * bodies[0].rate *
               inflated(length(pose.centre - bodies[0].motion.centre()) + error + most_speed * time);
  }

  std::array<Body, 2> bodies;
  bool is_swapped;  ///< Whether the query has the bodies in the other order.
  Interval window;
  double separation;
  double tolerance = 0;          ///< The width of a bracket.
  double size = 0;               ///< L
  double most_speed = 0;         ///< V
  double most_acceleration = 0;  ///< A
  double relative_rate = 0;      ///< At least |δ|.
  double epsilon = 0;            ///< ε
  double error = 0;              ///< εL
  double speed_error = 0;        ///< εS
  double pose_margin = 0;        ///< μ

 private:
  RelativePath(const space::Body& a, const space::Body& b, const Settings& settings, bool swapped);

  double steady_acceleration_ = 0;  ///< The terms of K that do not depend on the time.
};

}  // namespace osculate::detail::rigid3d
