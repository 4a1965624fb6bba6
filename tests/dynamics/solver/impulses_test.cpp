#include "dynamics/solver/support.hpp"

namespace osculate::solver::test {
namespace {

constexpr double flat = std::numeric_limits<double>::infinity();
constexpr Vec3 up{0, 1, 0};

System table(double friction, Vec3 centre_of_mass, double mass = 4 / 9.81) {
  System system{3, {{}, study::box(mass, {1, 2, 0.5}, centre_of_mass)}};
  for (const Vec3 leg : {Vec3{1, 2}, Vec3{-1, 2}, Vec3{-1, -2}, Vec3{1, -2}})
    system.contacts.push_back({0, 1, leg, {0, 0, 1}, friction});
  system.contacts[0].reaction = {0.1, 0, 3};  // A guess that favours one leg.
  return system;
}

TEST(Impulses, AnImpactFollowsNewtonsLawExactly) {
  System system{2, {planar(1, 1, {}, {3, 1}), planar(2, 1, {1, 0})}, {{0, 1, {0.5, 0}, {7, 0}, 0, 0.5}}};
  EXPECT_TRUE(apply_impulses(system).converged());
  EXPECT_TRUE(near(system.bodies[0].velocity, {0, 1}, 1e-14) &&
              near(system.bodies[1].velocity, {1.5, 0}, 1e-14));
  EXPECT_TRUE(near(system.contacts[0].reaction, {3, 0}, 1e-14));
}

TEST(Impulses, ABoxReboundsFromBothCornersAndAThirdContactNeverPulls) {
  System system{2,
                {{}, planar(1, 0.1, {0, 1}, {0, -2})},
                {{0, 1, {-1, 0}, up, 0, 1}, {0, 1, {1, 0}, up, 0, 1}, {0, 1, {2, 1}, {-1, 0}}}};
  system.bodies[1].velocity.x = -1;
  EXPECT_LT(apply_impulses(system).residual, 1e-14);
  EXPECT_TRUE(near(system.bodies[1].velocity, {-1, 2}, 1e-13) &&
              near(system.bodies[1].angular_velocity, {}, 1e-13));
  EXPECT_TRUE(near(system.contacts[2].reaction, {}, 1e-14));
}

TEST(Impulses, ATablesLegsShareItsWeight) {
  for (const double friction : {0.0, 0.5}) {
    System level = table(friction, {0, 0, 1});
    apply_impulses(level, {.step = 1});
    for (const ContactPoint& leg : level.contacts) EXPECT_TRUE(near(leg.reaction, {0, 0, 1})) << friction;

    // The loads lie on a plane, until a leg would have to pull.
    System leaning = table(friction, {0.25, 0, 1});
    ASSERT_EQ(solve_forces(leaning).outcome, Forces::Outcome::found);
    for (const ContactPoint& leg : leaning.contacts)
      EXPECT_TRUE(near(leg.reaction, {0, 0, 1 + leg.point.x / 4})) << friction;
    System on_three = table(friction, {0.75, 1.5, 1});
    solve_forces(on_three);
    EXPECT_TRUE(near(on_three.contacts[0].reaction, {0, 0, 3}) &&
                near(on_three.contacts[1].reaction, {0, 0, 0.5}) && near(on_three.contacts[2].reaction, {}))
        << friction;
  }
}

TEST(Impulses, LoadsAreEvenUnderAMillionTimesTheMass) {
  System system = study::mass_ratio_scenes[0].build(1e6, 0);
  system.bodies[2].position.x = 0;
  ASSERT_TRUE(apply_impulses(system, {.step = 1e-3}).converged());
  for (const ContactPoint& corner : system.contacts)
    EXPECT_TRUE(near(corner.reaction, {0, 0, 9.81e-3 * 1000001 / 4}, 1e-2));
}

TEST(Impulses, GapsCloseAndOverlapsAreStabilisedOrSoftened) {
  const auto speed_after = [](double gap, double compliance, const ImpulseOptions& options) {
    System system{
        2, {{}, planar(1, 1, {}, {0, -10})}, {{.b = 1, .normal = up, .gap = gap, .compliance = compliance}}};
    apply_impulses(system, options);
    return system.bodies[1].velocity.y;
  };
  EXPECT_EQ(speed_after(0.1, 0, {}), -10);
  EXPECT_NEAR(speed_after(0.1, 0, {.step = 0.1}), -1, 1e-12);
  EXPECT_NEAR(speed_after(-0.1, 0, {.step = 0.1}), 0, 1e-12);
  EXPECT_NEAR(speed_after(-0.1, 0, {.step = 0.1, .stabilisation = 0.2}), 0.2, 1e-12);
  EXPECT_NEAR(speed_after(0, 0.01, {.step = 0.1}), -5, 1e-12);
}

TEST(Impulses, JointsLeaveOnlyTheirOwnFreedoms) {
  const auto after = [](Joint::Kind kind, int dimension, double upper = flat) {
    System system{dimension,
                  {{}, study::box(1, {1, 1, 1}, {})},
                  {},
                  {{.kind = kind, .b = 1, .axis = {1, 0, 0}, .upper = upper}}};
    system.bodies[1].velocity = {1, 2, dimension == 3 ? 3.0 : 0};
    system.bodies[1].angular_velocity = dimension == 3 ? Vec3{4, 5, 6} : Vec3{0, 0, 6};
    EXPECT_TRUE(apply_impulses(system).converged());
    return std::pair(system.bodies[1].velocity, system.bodies[1].angular_velocity);
  };
  const auto is = [](std::pair<Vec3, Vec3> got, Vec3 velocity, Vec3 spin) {
    return near(got.first, velocity) && near(got.second, spin);
  };
  using Kind = Joint::Kind;
  EXPECT_TRUE(is(after(Kind::ball, 3), {}, {4, 5, 6}));
  EXPECT_TRUE(is(after(Kind::revolute, 3), {}, {4, 0, 0}));
  EXPECT_TRUE(is(after(Kind::revolute, 2), {}, {0, 0, 6}));
  for (const int dimension : {2, 3}) {
    EXPECT_TRUE(is(after(Kind::prismatic, dimension), {1, 0, 0}, {}));
    EXPECT_TRUE(is(after(Kind::weld, dimension), {}, {}));
    EXPECT_TRUE(is(after(Kind::prismatic, dimension, 0), {}, {}));
    EXPECT_TRUE(is(after(Kind::revolute, dimension, 0), {}, {}));
    EXPECT_TRUE(is(after(Kind::prismatic, dimension, 0.1), {1, 0, 0}, {}));
  }
}

TEST(Impulses, TheLastReactionsAreAWarmStart) {
  System system = study::mass_ratio_scenes[1].build(1e3, 0.5);
  const std::vector<RigidBody> start = system.bodies;
  const ImpulseOptions options{.step = 1e-3, .least_norm = false};
  EXPECT_GT(apply_impulses(system, options).iterations, 5U);
  system.bodies = start;
  EXPECT_EQ(apply_impulses(system, {1e-3, 0, false, {.tolerance = 2e-8}}).iterations, 0U);
}

TEST(Impulses, NoGapMassOrFixedPairSpoilsAnotherRow) {
  for (const double mass : {1e-15, 1.0, 1e18}) {
    System system = table(0.5, {0, 0, 1}, mass);
    system.contacts[0].reaction = {0, 0, mass};
    system.bodies.insert(system.bodies.end(), {{}, study::box(mass, {1, 1, 1}, {9, 0, 0})});
    system.joints.push_back({.kind = Joint::Kind::revolute, .b = 3, .lower = -1e99, .upper = 1e6});
    system.contacts.push_back({.b = 2, .normal = up, .gap = -1});
    ASSERT_TRUE(apply_impulses(system, {.step = 1e-3, .stabilisation = 0.2}).converged()) << mass;
    EXPECT_TRUE(near(system.bodies[1].velocity, {}, 1e-7)) << mass;
    EXPECT_NEAR(system.contacts[1].reaction.z / mass, 9.81e-3 / 4, 1e-7) << mass;
  }
}

TEST(Impulses, AGapOfRoundingCanCountAsClosed) {
  for (const double step : {0.0, 0.1}) {
    System system{
        2, {{}, planar(1, 1, {}, {0, -1, 7})}, {{.b = 1, .normal = up, .restitution = 1, .gap = 1e-17}}};
    apply_impulses(system, {.step = step, .closed_gap = 1e-12});
    EXPECT_TRUE(near(system.bodies[1].velocity, {0, 1, 7}));
  }
}

TEST(Forces, AHeavyStackHasThemAndAThinRodNoTorque) {
  for (const double ratio : {1e6, 1e12}) {
    System system{2, {{}, planar(1, 1, up), planar(ratio, 1, 3 * up)}, {{0, 1, {}, up}, {1, 2, 2 * up, up}}};
    system.bodies[2].force = -10 * ratio * up;
    const Forces::Outcome outcome = solve_forces(system, {.solver = {.max_iterations = 200}}).outcome;
    EXPECT_TRUE(outcome == Forces::Outcome::found ||
                (ratio > 1e6 && outcome == Forces::Outcome::not_converged));
  }
  for (const Vec3 d :
       {Vec3{0.36, 0.48, 0.8}, Vec3{2.0 / 7, 3.0 / 7, 6.0 / 7}, Vec3{1.0 / 3, 2.0 / 3, 2.0 / 3}}) {
    System rod{3,
               {{1,
                 {Vec3{1, 0, 0} - d.x * d, Vec3{0, 1, 0} - d.y * d, Vec3{0, 0, 1} - d.z * d},
                 {},
                 {},
                 cross(d, up)}}};
    EXPECT_TRUE(near(solve_forces(rod).accelerations[0].angular, {}));
  }
}

TEST(Forces, APendulumFeelsItsWeightAndItsSwing) {
  System system{2, {{}, planar(2, 1, {0, -3}, {6, 0}, 2)}, {}, {{Joint::Kind::revolute, 0, 1}}};
  system.bodies[1].force = {0, -20};
  const Forces forces = solve_forces(system);
  EXPECT_TRUE(near(system.joints[0].reaction, {0, 20 + 2 * 12}));
  EXPECT_TRUE(near(forces.accelerations[1].linear, {0, 12}));
}

TEST(Forces, ABeadOnATurningRodFeelsCoriolis) {
  System system{2,
                {{.angular_velocity = {0, 0, 3}}, planar(2, 1, {1, 0}, {5, 3}, 3)},
                {},
                {{Joint::Kind::prismatic, 0, 1, {}, {1, 0}, {1, 0}}}};
  solve_forces(system);
  EXPECT_TRUE(near(system.joints[0].reaction, {0, 2 * 2 * 3 * 5}));
}

TEST(Forces, CurvatureCounts) {
  // A disc of radius 1 and weight 10 rolls at speed 2, over a floor or the top of a dome of radius 3.
  for (const double dome : {flat, 3.0}) {
    for (const bool swapped : {false, true}) {
      System system{2, {{.position = {0, -3}}, planar(1, 0.5, {0, 1}, {2, 0}, -2)}};
      system.bodies[1].force = {3, -10};
      system.contacts = {
          swapped ? ContactPoint{.a = 1, .normal = -up, .friction = 1, .radius_a = 1, .radius_b = dome}
                  : ContactPoint{.b = 1, .normal = up, .friction = 1, .radius_a = dome, .radius_b = 1}};
      const Forces forces = solve_forces(system);
      EXPECT_TRUE(near((swapped ? -1 : 1) * system.contacts[0].reaction, {-1, dome == 3 ? 9.0 : 10.0}));
      EXPECT_TRUE(near(forces.accelerations[1].angular, {0, 0, -2}));
    }
  }
}

TEST(Forces, AFreeBodyHasItsGyroscopicTorque) {
  System system{3, {{1, {{{1, 0, 0}, {0, 0.5, 0}, {0, 0, 0.25}}}, {}, {}, {1, 1, 0}}}};
  EXPECT_TRUE(near(solve_forces(system).accelerations[0].angular, {0, 0, -0.25}));
}

TEST(Forces, PainlevesRodHasNoneAboveAFrictionOfFourThirds) {
  const double angle = std::atan(2.0);
  for (const double mass : {1e-3, 1.0, 1e5}) {
    for (const double friction : {0.0, 1.3, 1.4, 3.0}) {
      System system{2,
                    {{}, planar(mass, mass / 3, {std::cos(angle), std::sin(angle)}, {-3, 0})},
                    {{0, 1, {}, up, friction}}};
      system.bodies[1].force = {0, -9.81 * mass};
      const Forces forces = solve_forces(system, {.solver = {.max_iterations = 200}});
      ASSERT_EQ(forces.outcome, friction < 4.0 / 3 ? Forces::Outcome::found : Forces::Outcome::none_exist)
          << mass << ' ' << friction;
      const double load = friction < 4.0 / 3 ? 9.81 * mass / (1.6 - 1.2 * friction) : 0;
      EXPECT_TRUE(near(system.contacts[0].reaction, {friction * load, load}, 1e-5 * mass));
      // A step always has an answer.
      EXPECT_TRUE(apply_impulses(system, {.step = 0.01}).converged());
    }
  }
}

TEST(Forces, AnUnfinishedSolveIsNoParadox) {
  System system = study::mass_ratio_scenes[3].build(1e3, 0.5);
  EXPECT_EQ(solve_forces(system, {.solver = {.max_iterations = 1}}).outcome, Forces::Outcome::not_converged);
}

TEST(Impulses, RefusesBadInputAndChangesNothing) {
  const auto refused = [](auto change, std::string_view words) {
    System system = table(0.5, {0, 0, 1});
    change(system);
    return refuses([&] { return apply_impulses(system, {.step = 1}); }, words) &&
           system.bodies[1].velocity == Vec3{};
  };
  EXPECT_TRUE(refused([](System& s) { s.contacts[2].b = 7; }, "contacts[2] names a body"));
  EXPECT_TRUE(refused([](System& s) { s.contacts[1].normal = {}; }, "contacts[1] has a normal of no length"));
  EXPECT_TRUE(refused([](System& s) { s.contacts[3].friction = -1; }, "friction of contacts[3] is negative"));
  EXPECT_TRUE(refused([](System& s) { s.bodies[1].position.y = NAN; }, "bodies[1] is not finite"));
  EXPECT_TRUE(refused([](System& s) { s.joints.push_back({.b = 1, .lower = 1, .upper = 0}); },
                      "joints[0] has limits"));
}

}  // namespace
}  // namespace osculate::solver::test
