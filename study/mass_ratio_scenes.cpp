#include "mass_ratio_scenes.hpp"

#include <cmath>

namespace osculate::study {
namespace {

using solver::Joint;
using solver::System;

constexpr double gravity = 9.81;
constexpr double friction = 0.7;

/// Four contacts under a box, on the ground (body 0) or on another box.
void stand(System& system, std::uint32_t below, std::uint32_t body, Vec3 half) {
  for (const double x : {-half.x, half.x}) {
    for (const double y : {-half.y, half.y})
      system.contacts.push_back(
          {below, body, system.bodies[body].position + Vec3{x, y, -half.z}, {0, 0, 1}, friction});
  }
}

/// Pulls on one body, a little askew, by that part of the friction on the weight of the bodies from `first`
/// on.
void pull(System& system, std::uint32_t body, std::uint32_t first, double drag) {
  double weight = 0;
  for (std::size_t i = first; i < system.bodies.size(); ++i)
    weight += gravity / system.bodies[i].inverse_mass;
  system.bodies[body].force = system.bodies[body].force + drag * friction * weight * Vec3{0.96, 0.28, 0};
}

/// A light box lies on the ground, with a heavy one welded on top of it. The light one is dragged.
System welded_boxes(double ratio, double drag) {
  const Vec3 half{0.2, 0.2, 0.05};
  System system{3, {{}, box(1, half, {0, 0, 0.05}), box(ratio, half, {0.05, 0, 0.15})}};
  system.joints.push_back({Joint::Kind::weld, 1, 2, {0.025, 0, 0.1}, {0.025, 0, 0.1}});
  stand(system, 0, 1, half);
  pull(system, 1, 1, drag);
  return system;
}

/// An upright loop of four bars, with four hinges, of which three rows are redundant. The top bar is heavy,
/// and the limits of one hinge keep the loop from folding. The bottom bar is dragged.
System four_bar(double ratio, double drag) {
  const Vec3 flat{0.5, 0.2, 0.02};
  const Vec3 upright{0.02, 0.02, 0.1};
  System system{3,
                {{},
                 box(1, flat, {0, 0, 0.02}),
                 box(1, upright, {0.4, 0, 0.14}),
                 box(ratio, flat, {0, 0, 0.26}),
                 box(1, upright, {-0.4, 0, 0.14})}};
  const std::array<Vec3, 4> hinges{{{0.4, 0, 0.04}, {0.4, 0, 0.24}, {-0.4, 0, 0.24}, {-0.4, 0, 0.04}}};
  for (std::uint32_t i = 0; i < 4; ++i)
    system.joints.push_back({Joint::Kind::revolute, i + 1, (i + 1) % 4 + 1, hinges[i], hinges[i], {0, 1, 0}});
  system.joints[0].lower = system.joints[0].upper = 0;
  stand(system, 0, 1, flat);
  pull(system, 3, 1, drag);
  return system;
}

/// One box, whose mass is the ratio: a control, since its matrix only changes by a factor.
System lone_box(double ratio, double drag) {
  const Vec3 half{0.2, 0.2, 0.1};
  System system{3, {{}, box(ratio, half, {0, 0, 0.1})}};
  stand(system, 0, 1, half);
  pull(system, 1, 1, drag);
  return system;
}

/// Five boxes, each smaller and heavier than the one below. The top one is dragged.
System stack(double ratio, double drag) {
  System system{3, {{}}};
  for (std::uint32_t i = 0; i < 5; ++i) {
    const Vec3 half{0.5 - 0.03 * i, 0.5 - 0.03 * i, 0.03};
    system.bodies.push_back(box(std::pow(ratio, i / 4.0), half, {0.01 * i, 0, 0.03 + 0.06 * i}));
    stand(system, i, i + 1, half);
  }
  pull(system, 5, 5, drag);
  return system;
}

}  // namespace

solver::RigidBody box(double mass, Vec3 half, Vec3 position) {
  const auto inverse = [mass](double a, double b) { return 3 / (mass * (a * a + b * b)); };
  return {.inverse_mass = 1 / mass,
          .inverse_inertia = {{{inverse(half.y, half.z), 0, 0},
                               {0, inverse(half.x, half.z), 0},
                               {0, 0, inverse(half.x, half.y)}}},
          .position = position,
          .force = {0, 0, -gravity * mass}};
}

const std::array<MassRatioScene, 4> mass_ratio_scenes{{{"welded boxes", welded_boxes},
                                                       {"four-bar loop", four_bar},
                                                       {"box on a plane", lone_box},
                                                       {"stack", stack}}};

}  // namespace osculate::study
