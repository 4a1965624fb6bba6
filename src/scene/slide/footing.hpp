#pragma once

// What a body that walks does beside sliding: it finds its floor, is put down on it, and climbs steps.

#include "scene/slide/slide.hpp"

namespace osculate::detail::scene {

class Footing {
 public:
  /// The objects must outlive this one. @pre The slopes have an up.
  Footing(Surroundings& around, const Slopes& slopes, double step_height, double snap_distance)
      : around_(around), slopes_(slopes), step_height_(step_height), snap_distance_(snap_distance) {}

  /// The floor that the body stands on. Steep surfaces are one if the body is wedged between them.
  [[nodiscard]] std::optional<SurfaceContact> floor_at(const Moment& at);

  /// Moves the body down on to a floor, if there is one within `distance`, and returns that.
  std::optional<SurfaceContact> put_down(Moment& at, double distance);

  /// Whether a slide has met a wall that may be low enough to step on to.
  [[nodiscard]] bool has_met_a_step(const Slide& stopped) const;
  /// The same step with the body lifted over what stopped it, if that takes it further and ends on a floor.
  [[nodiscard]] std::optional<Slide> step_up(const Vec3& start, const Vec3& velocity, const Slide& stopped);

 private:
  /// The body stands on a floor that is this near. In a narrow crevice it must fall many skins to come one
  /// nearer.
  [[nodiscard]] double standing_gap() const { return std::max(around_.setup().slop, 1024 * around_.skin()); }
  [[nodiscard]] double height_above_feet(const Vec3& point, const Vec3& position) const;
  /// Whether a contact holds the body up. If it does, it is marked as a floor.
  bool carries(SurfaceContact& contact, const Moment& at);
  [[nodiscard]] bool is_edge_of_a_floor(const SurfaceContact& contact);

  Surroundings& around_;
  const Slopes& slopes_;
  double step_height_;
  double snap_distance_;
};

}  // namespace osculate::detail::scene
