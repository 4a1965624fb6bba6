#pragma once

#include <osculate/world.hpp>

#include <box2d/box2d.h>

#include <vector>

namespace osculate::benchmark::worlds {

/// A scene of discs, convex polygons and hinges in Box2D, with the settings that its manual recommends: 60
/// Hz, 8 and 3 iterations, and sleep.
class Box2dWorld {
 public:
  explicit Box2dWorld(const world::Scene& scene);

  /// Goes to the step that is nearest to `time`.
  void advance_to(double time);
  [[nodiscard]] world::BodyState state(std::size_t body) const;

 private:
  void add_body(const world::SceneBody& body, bool has_gravity);
  void add_hinge(const world::SceneJoint& joint);

  b2World world_;
  std::vector<b2Body*> bodies_;
  long steps_ = 0;
};

}  // namespace osculate::benchmark::worlds
