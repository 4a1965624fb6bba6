#pragma once

// A simulation of rigid bodies in the plane. It advances from one certified impact to the next, and takes
// checked time steps where contact lasts. Link `osculate::world`.

#include <osculate/contact.hpp>
#include <osculate/limits.hpp>
#include <osculate/shape.hpp>

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

namespace osculate::world {

/// The pose and the velocities of a body's frame, whose origin need not be its centre of mass.
struct BodyState {
  Vec2 position{};
  double angle = 0;
  Vec2 velocity{};
  double angular_velocity = 0;
};

struct Mass {
  double mass = 1;
  double inertia = 1;  ///< The moment of inertia about the centre of mass.
  Vec2 centre{};       ///< The centre of mass, in the body's frame.
};

/// The mass of a shape of uniform density. Where parts overlap, each counts in full.
/// @throws Error if the shape has no area, or is a half-plane.
[[nodiscard]] Mass mass_of(const Shape& shape, double density);

struct SceneBody {
  Shape shape{};
  BodyState state{};
  /// A fixed body keeps its velocities whatever hits it, and turns about its frame's origin.
  bool fixed = false;
  double density = 1;
  std::optional<Mass> mass{};  ///< If set, it is used instead of the density.
  double friction = 0;         ///< A pair of bodies uses the geometric mean of their frictions.
  double restitution = 0;      ///< From 0 to 1. A pair of bodies uses the larger of theirs.
};

/// A joint. The two bodies that it joins do not collide. The anchor and the axis are in the world, at t = 0.
struct SceneJoint {
  enum class Kind : std::uint8_t { revolute, weld, prismatic };

  Kind kind = Kind::revolute;
  std::size_t a = 0;
  std::size_t b = 0;
  Vec2 anchor{};
  Vec2 axis{1, 0};
  /// Limits on the angle or the travel of `b` relative to `a`, which is 0 at the start. A limit does not
  /// bounce.
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
};

struct Scene {
  Vec2 gravity{};
  std::vector<SceneBody> bodies{};
  std::vector<SceneJoint> joints{};
  /// No two bodies ever penetrate by more than this. For a body less than 0.01 across, the limit shrinks in
  /// proportion. Where bodies turn in lasting contact, a limit a hundred times as large allows steps ten
  /// times as long.
  double max_penetration = 1e-6;
  double max_step = 1.0 / 60;
};

/// An impact, or the start of a lasting contact, whose transition is `resting`.
struct ContactEvent {
  double time = 0;
  std::size_t a = 0;  ///< The lesser of the two bodies' indices.
  std::size_t b = 0;
  Vec2 point{};
  Vec2 normal{};  ///< From `a` to `b`.
  /// The labels of `Touch`, for the motion that the bodies had when they met.
  Features features = Features::vertex_edge;
  Transition transition = Transition::entering;
  int order = 1;
  Vec2 impulse{};  ///< The impulse on `b`.
};

/// A point at which sleeping bodies press on each other.
struct RestingContact {
  std::size_t a = 0;
  std::size_t b = 0;
  Vec2 point{};
  Vec2 normal{};
  Vec2 force{};  ///< The force on `b`.
};

struct Statistics {
  std::size_t impacts = 0;
  std::size_t steps = 0;
  std::size_t rejected_steps = 0;
  std::size_t queries = 0;
  /// Depenetration pushes overlapping bodies apart, and is the only way in which a body moves other than by
  /// its velocity. These are the number of steps that needed it, the sum of the furthest move in each, and
  /// the potential energy that it added.
  std::size_t depenetrations = 0;
  double depenetration_distance = 0;
  double depenetration_energy = 0;
  /// The largest penetration and joint error that were measured, at events and at the ends and middles of
  /// steps.
  double deepest = 0;
  double joint_error = 0;
};

/// A running simulation. On one machine, a scene always gives the same bits, whatever times it is advanced to
/// on the way.
class World {
 public:
  /// @throws Error for an invalid scene, or one whose bodies start inside each other by more than half of
  /// `max_penetration`.
  explicit World(const Scene& scene);
  World(const World&) = delete;
  World(World&& other) noexcept;  ///< `other` can then only be assigned or destroyed.
  World& operator=(const World&) = delete;
  World& operator=(World&& other) noexcept;
  ~World();

  /// Processes every event before `time`, and calls `on_event` for each, in order. The callback may read the
  /// world, but not advance it.
  ///
  /// @throws Error in three cases:
  /// - `time` is before `time()`.
  /// - The bodies cannot go on, as when one is crushed. The world then stays at that time and can be read,
  ///   and every later call throws the same error.
  /// - The call goes over its `Budget`. The world then stays at its last event, and a later call goes on from
  ///   there.
  void advance_to(double time, const std::function<void(const ContactEvent&)>& on_event = {});

  [[nodiscard]] double time() const;
  /// @throws Error if there is no such body. So does `is_asleep`.
  [[nodiscard]] BodyState state(std::size_t body) const;
  [[nodiscard]] bool is_asleep(std::size_t body) const;
  /// The kinetic and potential energy of the bodies that are not fixed.
  [[nodiscard]] double energy() const;
  [[nodiscard]] std::vector<RestingContact> resting_contacts() const;
  [[nodiscard]] const Statistics& statistics() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace osculate::world
