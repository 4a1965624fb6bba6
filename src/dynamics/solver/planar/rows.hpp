#pragma once

// The constraints of rigid bodies in the plane, in the form that the world solves many times a frame. The
// solvers work on the bodies' velocities, and never form the Delassus operator.

#include <osculate/vec2.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace osculate::solver::detail::planar {

/// The linear and angular velocity of a body.
struct Twist {
  /// The velocity of the point at `arm` from the centre.
  [[nodiscard]] Vec2 at(Vec2 arm) const { return {velocity.x - spin * arm.y, velocity.y + spin * arm.x}; }

  friend bool operator==(Twist, Twist) = default;
  friend Twist operator+(Twist a, Twist b) { return {a.velocity + b.velocity, a.spin + b.spin}; }
  friend Twist operator-(Twist a, Twist b) { return {a.velocity - b.velocity, a.spin - b.spin}; }
  friend Twist operator*(double k, Twist a) { return {k * a.velocity, k * a.spin}; }

  Vec2 velocity;
  double spin = 0;
};

/// Both are 0 for a fixed body.
struct InverseMass {
  friend bool operator==(InverseMass, InverseMass) = default;

  double linear = 0;
  double angular = 0;
};

/// One row of the constraint Jacobian, with the bodies that it couples.
struct Jacobian {
  /// The speed that the row measures.
  [[nodiscard]] double rate(std::span<const Twist> twists) const {
    return dot(direction, twists[b].velocity - twists[a].velocity) +
           (arm_b * twists[b].spin - arm_a * twists[a].spin);
  }

  void apply(double impulse, std::span<const InverseMass> masses, std::span<Twist> twists) const {
    twists[a] = twists[a] - impulse * Twist{masses[a].linear * direction, masses[a].angular * arm_a};
    twists[b] = twists[b] + impulse * Twist{masses[b].linear * direction, masses[b].angular * arm_b};
  }

  /// The change of its rate for a unit impulse.
  [[nodiscard]] double response(std::span<const InverseMass> masses) const {
    return dot(direction, direction) * (masses[a].linear + masses[b].linear) +
           masses[a].angular * arm_a * arm_a + masses[b].angular * arm_b * arm_b;
  }

  friend bool operator==(const Jacobian&, const Jacobian&) = default;

  std::uint32_t a = 0;
  std::uint32_t b = 0;
  Vec2 direction{};  ///< A unit vector, or zero if the row only measures turning.
  double arm_a = 0;
  double arm_b = 0;
};

/// A constraint whose impulse has bounds. Its `slack` is 0 while the impulse is between them. It may be
/// positive at the lower bound, and negative at the upper one.
struct Row : Jacobian {
  [[nodiscard]] double slack(std::span<const Twist> twists) const {
    return rate(twists) + bias + softness * impulse;
  }

  /// The speed by which the row breaks its law.
  [[nodiscard]] double residual(std::span<const Twist> twists, double response) const {
    const double u = slack(twists);
    return u > 0 ? std::min(u, (impulse - least) * response) : std::min(-u, (most - impulse) * response);
  }

  double bias = 0;
  double softness = 0;
  double least = 0;
  double most = HUGE_VAL;
  /// If positive, this is the friction of the contact in the row before it, and the solver sets its bounds.
  double friction = 0;
  double impulse = 0;         ///< The warm start on input, and the answer on output.
  double allowed = HUGE_VAL;  ///< The largest residual that the caller can accept.
};

/// Bodies and their constraints. The free bodies come first.
struct System {
  std::span<const InverseMass> masses;
  std::size_t free_count = 0;
  std::span<Row> rows;
  std::span<Twist> twists;  ///< The velocities without the impulses on input, and with them on output.
};

struct Effort {
  /// The solver stops when no residual is above this.
  double tolerance = 0;
  /// If not 0, it also stops after so many sweeps, as soon as every residual is allowed.
  int rough_sweeps = 0;
  /// The active-set method stops after so many updates of the bounds of friction.
  int friction_rounds = 40;
  /// The caller can do without allowed residuals, so it does not pay for a factorisation to get them.
  bool may_fall_short = false;
  /// Joints hold most of the bodies. Gauss-Seidel is slow along chains of them, and their factorisation is
  /// cheap.
  bool is_jointed = false;
};

struct Outcome {
  /// Every residual is allowed. Otherwise the constraints contradict each other, as in a crushed body.
  bool is_allowed = false;
  /// Redundant constraints disagree slightly. Their impulses then include an arbitrary stress, and should not
  /// be the next warm start.
  bool has_stalled = false;
  std::size_t sweeps = 0;  ///< The cost, counted in passes over the rows, one row at a time.
};

}  // namespace osculate::solver::detail::planar
