// Restitution by manifold. Each test runs it on the CPU and on an executor, and expects the same bits.

#include "benchmarks/resident.hpp"
#include "dynamics/solver/support.hpp"
#include "gpu/on_device.hpp"

#include <osculate/gpu_rebound.hpp>

namespace osculate::solver::test {
namespace {

constexpr Vec3 vertical{0, 0, 1};

bool same_bits(const std::vector<RigidBody>& a, const std::vector<RigidBody>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

class DeviceRebound : public osculate::test::OnDevice {
 protected:
  /// As an engine would: a solver without restitution, and then the pass.
  static std::vector<RigidBody> collide(const System& system, const ReboundOptions& options = {}) {
    System inelastic = system;
    for (ContactPoint& contact : inelastic.contacts) contact.restitution = 0;
    apply_impulses(inelastic, {.least_norm = false});
    std::vector<RigidBody> on_device = inelastic.bodies;
    rebound(inelastic.bodies, system.bodies, system.contacts, options);
    gpu::rebound(on_device, system.bodies, system.contacts, options,
                 benchmark::Resident::executor_of(GetParam()));
    EXPECT_TRUE(same_bits(on_device, inelastic.bodies));
    return on_device;
  }

  static System dropped(Vec3 half, const std::vector<Vec3>& feet, double restitution = 1) {
    System system{3, {{}, study::box(1, half, {0, 0, half.z})}};
    system.bodies[1].velocity = {0, 0, -2.4};
    for (const Vec3 foot : feet) system.contacts.push_back({0, 1, foot, vertical, 0, restitution});
    return system;
  }

  static System dropped_box() {
    return dropped({0.2, 0.15, 0.1}, {{0.2, 0.15}, {-0.2, 0.15}, {0.2, -0.15}, {-0.2, -0.15}});
  }
};
OSCULATE_ON_BOTH_EXECUTORS(DeviceRebound);

TEST_P(DeviceRebound, BallCapsuleAndBoxComeBackAlike) {
  std::vector<Vec3> rim(20);
  for (std::size_t i = 0; i < rim.size(); ++i) rim[i] = 0.2 * Vec3{std::cos(0.314 * i), std::sin(0.314 * i)};
  for (const System& system :
       {dropped({0.1, 0.1, 0.1}, {{}}), dropped({0.3, 0.1, 0.1}, {{-0.2}, {0.2}}), dropped_box()}) {
    for (const int outer : {1, 2, 4, 8}) {
      const RigidBody after = collide(system, {outer})[1];
      EXPECT_NEAR(std::pow(after.velocity.z / 2.4, 2), 1, 1e-3)
          << system.contacts.size() << " contacts, " << outer;
      EXPECT_TRUE(near(after.angular_velocity, {}, 1e-2));
    }
  }
  EXPECT_NEAR(collide(dropped({0.2, 0.2, 0.1}, rim), {32})[1].velocity.z, 2.4, 0.05)
      << "more than a manifold holds";
}

TEST_P(DeviceRebound, ATallBoxGainsNoEnergy) {
  for (const double height : {0.3, 0.5, 1.0, 2.0, 5.0}) {
    const System system = dropped({0.1, 0.1, height}, {{0.1, 0.1}, {-0.1, 0.1}, {0.1, -0.1}, {-0.1, -0.1}});
    for (const int outer : {1, 2, 8}) {
      const RigidBody after = collide(system, {outer})[1];
      const Vec3 spin = after.angular_velocity;
      const double energy = dot(after.velocity, after.velocity) +
                            (spin.x * spin.x + spin.y * spin.y) / after.inverse_inertia[0].x;
      EXPECT_LE(energy, 2.4 * 2.4 * (1 + 1e-12)) << height << ", " << outer;
      EXPECT_GE(energy, 2.4 * 2.4 * 0.95) << height << ", " << outer;
    }
  }
}

TEST_P(DeviceRebound, ChangesNothingElseAndNothingWhenOff) {
  System system = dropped_box();
  system.bodies.push_back(study::box(3, {1, 1, 1}, {9, 9, 9}));
  system.bodies[2].velocity = {0.1, 1e-310, -7};
  const std::vector<RigidBody> off = collide(system, {0});
  const std::vector<RigidBody> on = collide(system);
  EXPECT_TRUE(same_bits({on[0], on[2]}, {off[0], off[2]}));
  EXPECT_TRUE(near(off[1].velocity, {}));
  EXPECT_TRUE(same_bits(collide(system, {1, 2.5}), off)) << "below the threshold";
  // When it is off, it does not so much as look at the bodies.
  EXPECT_NO_THROW(rebound({}, {}, system.contacts, {0}));
  EXPECT_THROW(rebound({}, {}, system.contacts), Error);
}

TEST_P(DeviceRebound, AHeadOnPairKeepsItsMomentum) {
  System system = dropped_box();
  system.bodies[0] = study::box(3, {0.2, 0.15, 0.1}, {0, 0, -0.1});
  system.bodies[0].velocity = {0, 0, 1};
  const std::vector<RigidBody> after = collide(system);
  EXPECT_TRUE(near(3 * after[0].velocity + after[1].velocity, {0, 0, 0.6}, 1e-14));
  EXPECT_NEAR(after[1].velocity.z - after[0].velocity.z, 3.4, 1e-3);
}

TEST_P(DeviceRebound, ATiltedBoxGainsNoEnergy) {
  // In the plane, from 10° until it has rocked to rest. Corners that are down make the contacts of each step.
  constexpr double step = 1e-3;
  RigidBody box = planar(1, (0.25 + 0.0625) / 3, {0, 0.6});
  double angle = std::numbers::pi / 18;
  const auto energy = [&] {
    return (dot(box.velocity, box.velocity) +
            std::pow(box.angular_velocity.z, 2) / box.inverse_inertia[2].z) /
           2;
  };
  int bounces = 0;
  for (int i = 0; i < 1500; ++i) {
    box.velocity.y -= 9.81 * step;
    System system{2, {{}, box}};
    for (const double x : {-0.5, 0.5}) {
      const Vec3 corner = box.position + Vec3{x * std::cos(angle) + 0.25 * std::sin(angle),
                                              x * std::sin(angle) - 0.25 * std::cos(angle)};
      if (corner.y <= 0) system.contacts.push_back({0, 1, corner, {0, 1, 0}, 0, 0.5});
    }
    const double before = energy();
    box = collide(system, {1, 0.05})[1];
    ASSERT_LE(energy(), before * (1 + 1e-12)) << i;
    bounces += box.velocity.y > system.bodies[1].velocity.y + 0.2 ? 1 : 0;
    box.position = box.position + step * box.velocity;
    angle += step * box.angular_velocity.z;
  }
  EXPECT_GE(bounces, 3);
  EXPECT_LT(energy(), 1e-9);
}

TEST_P(DeviceRebound, OuterIterationsPassABlowOnAndTheOrderDoesNotMatter) {
  // Many columns of three boxes on one floor. The top one lands.
  System system{3, {{}}};
  for (std::uint32_t i = 1; i <= 30; ++i) {
    const Vec3 foot{1.0 * ((i - 1) / 3U), 0, 0.2 * ((i - 1) % 3)};  // NOLINT(bugprone-integer-division)
    system.bodies.push_back(study::box(1, {0.2, 0.2, 0.1}, foot + 0.1 * vertical));
    system.bodies.back().velocity.z = i % 3 == 0 ? -1 : 0;
    for (const double x : {-0.2, 0.2})
      system.contacts.push_back({i % 3 == 1 ? 0 : i - 1, i, foot + Vec3{x}, vertical, 0, 1});
  }
  const std::vector<RigidBody> once = collide(system);
  const std::vector<RigidBody> settled = collide(system, {100});
  EXPECT_LT(once[2].velocity.z, -0.4);
  EXPECT_TRUE(near(settled[2].velocity, {}, 1e-6) && near(settled[30].velocity, vertical, 1e-6));

  std::vector<RigidBody> forwards = system.bodies;
  std::vector<RigidBody> backwards = system.bodies;
  rebound(forwards, forwards, system.contacts, {3});
  std::ranges::reverse(system.contacts);
  for (ContactPoint& contact : system.contacts)
    contact = {contact.b, contact.a, contact.point, -contact.normal, 0, 1};
  rebound(backwards, backwards, system.contacts, {3});
  EXPECT_TRUE(same_bits(forwards, backwards));
}

}  // namespace
}  // namespace osculate::solver::test
