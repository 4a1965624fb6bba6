#pragma once

// Bodies that bear on each other now, as the solver sees them.

#include "dynamics/solver/constraint_rows.hpp"
#include "dynamics/world/touch.hpp"

namespace osculate::world::detail {

/// What bodies that step or sleep together share.
struct Island {
  struct Load {
    PointKey key;
    RestingContact contact;
  };

  [[nodiscard]] const Load* find(const PointKey& key) const;
  /// Whether two bodies bore on each other.
  [[nodiscard]] bool has_pair(std::uint32_t a, std::uint32_t b) const;

  std::vector<std::uint32_t> members;
  std::vector<Load> loads;  ///< In the order of their keys.
  bool asleep = false;
};

inline Vec3 lifted(Vec2 v) { return {v.x, v.y, 0}; }
inline Vec2 flat(Vec3 v) { return {v.x, v.y}; }

using Frames = std::vector<Frame>;
using Twists = std::vector<Twist>;

/// Free bodies that are joined by touches and joints, and the fixed ones that they meet.
struct Group {
  /// A point, with its bodies' places in this group.
  struct Point : TouchPoint {
    [[nodiscard]] Placed at(const Frames& poses) const { return place(poses[a], poses[b]); }
    [[nodiscard]] bool touches() const { return now.gap <= depths.margin(); }

    std::uint32_t a;
    std::uint32_t b;
    Depths depths;
    double restitution;
    double friction;
  };

  /// `free` is in order, and the points are in the order of their keys.
  Group(Cast& all, std::vector<std::uint32_t> free, std::span<const TouchPoint> found);

  [[nodiscard]] const Actor& actor(std::size_t i) const { return cast.actors[bodies[i]]; }
  /// Of `b` against `a`, at a point.
  [[nodiscard]] Vec2 velocity(const Point& point, const Twists& of_bodies) const;
  /// The island in which a point's bodies last were, if any.
  [[nodiscard]] const Island* last_island(const Point& point) const;

  [[nodiscard]] const Island::Load* last_load(const Point& point) const;

  /// With the chosen points, and all the joints. With `closed`, gaps count as 0 and open limits are left out.
  /// Masses are in units of the least, so that the solver's residual is a speed.
  [[nodiscard]] solver::System system(const Frames& poses, const Twists& velocities,
                                      std::span<const std::uint32_t> chosen, bool closed) const;
  [[nodiscard]] solver::Options solver_options() const;
  [[nodiscard]] static Twists twists_of(const solver::System& system);

  /// @throws Error that says why the group cannot go on.
  [[noreturn]] void fail() const;
  /// Whether it touches or is joined to a fixed body that moves.
  [[nodiscard]] bool is_driven() const;

  Cast& cast;
  std::vector<std::uint32_t> bodies;  ///< The free ones, and then the fixed.
  std::size_t members;                ///< How many are free.
  Frames frames;
  Twists twists;
  std::vector<Point> points;
  std::vector<std::uint32_t> links;
  double unit_mass = never;
  double bound = never;

 private:
  [[nodiscard]] std::uint32_t place_of(std::uint32_t body) const;
  [[nodiscard]] solver::Joint joint_of(const Link& link, const Frames& poses, bool closed) const;
};

}  // namespace osculate::world::detail
