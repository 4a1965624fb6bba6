#pragma once

// The types of rigid queries in the plane and in space, so that one template can serve both.

#include <osculate/events.hpp>
#include <osculate/space.hpp>
#include <osculate/toi.hpp>

namespace osculate::detail {

struct Plane {
  using Vector = Vec2;
  using Part = osculate::Part;
  using Shape = osculate::Shape;
  using Pose = osculate::Pose;
  using Motion = osculate::Motion;
  using Body = osculate::Body;
  using Query = osculate::Query;
  using Impact = osculate::Impact;
  using FirstImpact = osculate::FirstImpact;
  using Timeline = osculate::Timeline;
};

struct Space {
  using Vector = Vec3;
  using Part = space::Part;
  using Shape = space::Shape;
  using Pose = space::Pose;
  using Motion = space::Motion;
  using Body = space::Body;
  using Query = space::Query;
  using Impact = space::Impact;
  using FirstImpact = space::FirstImpact;
  using Timeline = space::Timeline;
};

}  // namespace osculate::detail
