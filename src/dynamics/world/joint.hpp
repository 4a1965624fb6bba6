#pragma once

// A joint of a running world, as a list of rules. Each rule is about one number that the joint measures.

#include "dynamics/world/body.hpp"

#include <boost/container/static_vector.hpp>

namespace osculate::world::detail {

using solver::detail::planar::Jacobian;

/// The law of one row of the solver.
enum class Law : std::uint8_t {
  contact,   ///< A gap that must not be negative.
  friction,  ///< The slip of the contact in the row before.
  locked,    ///< An error that must be 0.
  limit,     ///< A joint's gap that must not be negative.
  spring,
  motor,
};

/// A row at some poses of its bodies, with the value of which it gives the rate.
struct MeasuredRow : Jacobian {
  double value = 0;
};

struct JointRule {
  /// The offset between the two anchors along an axis of the world or of the joint, the distance between
  /// them, or the angle between the bodies.
  enum class Measure : std::uint8_t { x, y, along, across, distance, angle };

  Measure measure = Measure::x;
  Law law = Law::locked;
  /// The rule's value is `scale` times the measure minus `zero`. An angle is scaled by a length.
  double zero = 0;
  double scale = 1;
};

struct WorldJoint {
  static constexpr std::size_t most_rules = 6;

  WorldJoint() = default;
  /// `first` and `second` are the indices of its bodies, whose poses at the time `now` it keeps.
  /// @throws Error if the description is invalid.
  WorldJoint(const SceneJoint& joint, std::uint32_t first, std::uint32_t second,
             std::span<const WorldBody> bodies, double now);

  [[nodiscard]] std::uint32_t other_than(std::uint32_t body) const { return a == body ? b : a; }
  /// Derives `rules` from the members above it.
  void set_rules(std::span<const WorldBody> bodies);
  /// @throws Error if the motor is invalid, or this kind of joint has none.
  void check_motor(Motor wanted) const;
  /// The row's bodies are left unset.
  [[nodiscard]] MeasuredRow row(const JointRule& rule, const Frame& of_a, const Frame& of_b) const;
  /// The rows of the measures `x` and `y`, which is quicker than two calls of `row`.
  [[nodiscard]] std::array<MeasuredRow, 2> point_rows(const Frame& of_a, const Frame& of_b) const {
    const Vec2 from_a = rotated(arm_a, of_a.rotation);
    const Vec2 from_b = rotated(arm_b, of_b.rotation);
    const Vec2 offset = (of_b.position - of_a.position) + (from_b - from_a);
    return {MeasuredRow{{0, 0, {1, 0}, -from_a.y, -from_b.y}, offset.x},
            MeasuredRow{{0, 0, {0, 1}, from_a.x, from_b.x}, offset.y}};
  }
  /// The largest amount by which the poses break a locked rule or a limit.
  [[nodiscard]] double error(const Frame& of_a, const Frame& of_b) const;
  [[nodiscard]] double spring_energy(const Frame& of_a, const Frame& of_b) const;
  [[nodiscard]] JointState state(const Frame& of_a, const Frame& of_b) const;

  SceneJoint::Kind kind = SceneJoint::Kind::revolute;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  Vec2 arm_a;        ///< The anchor in the frame of `a`, relative to its centre.
  Vec2 arm_b;        ///< The anchor in the frame of `b`, relative to its centre.
  Vec2 axis;         ///< In the frame of `a`.
  double angle = 0;  ///< The angle of `b` minus that of `a`, at the start.
  double lower = 0;
  double upper = 0;
  double length = 0;
  double stiffness = 0;
  double damping = 0;
  Motor motor;

  boost::container::static_vector<JointRule, most_rules> rules;
  /// The force of each rule in the last step, which is the warm start for the next.
  std::array<double, most_rules> forces{};
};

}  // namespace osculate::world::detail
