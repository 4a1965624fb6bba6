#pragma once

// What the planes that a body touches leave of its velocity.

#include "scene/slide/projection.hpp"
#include "scene/slide/surroundings.hpp"

namespace osculate::detail::scene {

/// A surface that the body has met.
struct SurfaceContact : Obstacle {
  double t = 0;
  Vec3 point;
  SurfaceKind kind = SurfaceKind::wall;
};

using SurfaceContacts = std::vector<SurfaceContact>;

class Slopes {
 public:
  /// `up` may have any length. If it is zero, every surface is a wall.
  Slopes(const Vec3& up, double max_slope);

  /// Whether there are floors.
  [[nodiscard]] bool has_up() const { return up_ != Vec3{}; }
  [[nodiscard]] Vec3 up() const { return up_; }
  [[nodiscard]] double steepest_gradient() const {
    return std::sqrt(1 - least_rise_ * least_rise_) / least_rise_;
  }
  [[nodiscard]] SurfaceKind kind_of(const Vec3& normal) const;

  /// The velocity with which a body leaves the contacts, or nothing if they crush it. No surface is
  /// approached faster than `tolerance`.
  [[nodiscard]] std::optional<Vec3> resolve(const Vec3& velocity, const SurfaceContacts& contacts,
                                            double tolerance) const;

 private:
  [[nodiscard]] std::optional<Vec3> along_floor(const Vec3& velocity, const Constraint& floor,
                                                const Constraints& others, double tolerance) const;
  [[nodiscard]] std::optional<Vec3> without_climbing(const Vec3& velocity, const SurfaceContacts& contacts,
                                                     double tolerance) const;

  Vec3 up_;
  double least_rise_ = 1;  ///< The least part along `up` of a floor's normal.
};

}  // namespace osculate::detail::scene
