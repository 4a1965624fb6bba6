#pragma once

// Rigid bodies in the plane that go from one certified impact to the next, and take checked steps where
// contact lasts. Link `osculate::world`.

#include <osculate/contact.hpp>
#include <osculate/limits.hpp>
#include <osculate/shape.hpp>

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

namespace osculate::world {

/// Of a body's frame, whose origin need not be its centre of mass.
struct BodyState {
  Vec2 position{};
  double angle = 0;
  Vec2 velocity{};
  double angular_velocity = 0;
};

struct Mass {
  double mass = 1;
  double inertia = 1;  ///< About the centre.
  Vec2 centre{};       ///< In the body's frame.
};

/// Where parts overlap, each counts in full. @throws Error if the shape has no area, or is a half-plane.
[[nodiscard]] Mass mass_of(const Shape& shape, double density);

struct SceneBody {
  Shape shape{};
  BodyState state{};
  /// It keeps its velocities whatever hits it, and turns about its frame's origin.
  bool fixed = false;
  double density = 1;
  std::optional<Mass> mass{};  ///< In the place of the density.
  double friction = 0;         ///< A pair takes the geometric mean,
  double restitution = 0;      ///< and the larger of these, from 0 to 1.
};

/// The two bodies do not collide. The anchor and the axis are in the world, at t = 0.
struct SceneJoint {
  enum class Kind : std::uint8_t { revolute, weld, prismatic };

  Kind kind = Kind::revolute;
  std::size_t a = 0;
  std::size_t b = 0;
  Vec2 anchor{};
  Vec2 axis{1, 0};
  /// On the angle or the travel of `b` against `a`, which is 0 at the start. A limit does not bounce.
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
};

struct Scene {
  Vec2 gravity{};
  std::vector<SceneBody> bodies{};
  std::vector<SceneJoint> joints{};
  /// No two bodies are ever deeper in each other than this. For a body less than 0.01 across, it shrinks in
  /// proportion. Where bodies turn in lasting contact, a hundred times this allows steps ten times as long.
  double max_penetration = 1e-6;
  double max_step = 1.0 / 60;
};

/// An impact, or the start of a lasting contact, whose transition is `resting`.
struct ContactEvent {
  double time = 0;
  std::size_t a = 0;  ///< The lesser index.
  std::size_t b = 0;
  Vec2 point{};
  Vec2 normal{};  ///< From `a` to `b`.
  /// As in `Touch`, for the motion that the bodies had when they met.
  Features features = Features::vertex_edge;
  Transition transition = Transition::entering;
  int order = 1;
  Vec2 impulse{};  ///< On `b`.
};

/// Where sleeping bodies bear on each other.
struct RestingContact {
  std::size_t a = 0;
  std::size_t b = 0;
  Vec2 point{};
  Vec2 normal{};
  Vec2 force{};  ///< On `b`.
};

struct Statistics {
  std::size_t impacts = 0;
  std::size_t steps = 0;
  std::size_t rejected_steps = 0;
  std::size_t queries = 0;
  /// Depenetration is all that moves a body without a velocity: the steps that had one, the sum of the
  /// furthest moves, and the potential energy that they added.
  std::size_t depenetrations = 0;
  double depenetration_distance = 0;
  double depenetration_energy = 0;
  /// The worst that was measured, at events and at the ends and middles of steps.
  double deepest = 0;
  double joint_error = 0;
};

/// On one machine, a scene always gives the same bits, whatever times it is advanced to on the way.
class World {
 public:
  /// @throws Error for an invalid scene, or one whose bodies start more than half the allowed depth inside
  /// each other.
  explicit World(const Scene& scene);
  World(const World&) = delete;
  World(World&& other) noexcept;  ///< The other can then only be assigned or destroyed.
  World& operator=(const World&) = delete;
  World& operator=(World&& other) noexcept;
  ~World();

  /// Takes every event before `time`, and tells `on_event` of each, in order. That may read the world, but
  /// not advance it.
  ///
  /// @throws Error for a time before `time()`. Also if the bodies cannot go on, as when one is crushed: the
  /// world then stays at that time and can be read, and every later call throws the same. And if the call
  /// goes over its `Budget`: the world then stays at its last event, and a later call goes on from there.
  void advance_to(double time, const std::function<void(const ContactEvent&)>& on_event = {});

  [[nodiscard]] double time() const;
  /// @throws Error if there is no such body, as does the next.
  [[nodiscard]] BodyState state(std::size_t body) const;
  [[nodiscard]] bool is_asleep(std::size_t body) const;
  /// Kinetic and potential, of the bodies that are not fixed.
  [[nodiscard]] double energy() const;
  [[nodiscard]] std::vector<RestingContact> resting_contacts() const;
  [[nodiscard]] const Statistics& statistics() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace osculate::world
