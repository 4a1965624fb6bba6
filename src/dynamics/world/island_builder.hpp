#pragma once

#include "dynamics/world/island.hpp"

namespace osculate::world::detail {

/// Finds the islands around an event, by a breadth-first search over contacts and joints.
class IslandBuilder {
 public:
  IslandBuilder(WorldState& state, const BroadPhase& broad)
      : state_(state), broad_(broad), places_(state.bodies.size(), absent) {}

  /// The islands that contain the seeds. Fixed seeds are ignored. The search goes from a body to each free
  /// body that it nearly touches, is joined to, or shared its last island with.
  [[nodiscard]] std::vector<Island> islands_around(std::span<const std::uint32_t> seeds);

 private:
  static constexpr std::uint32_t absent = UINT32_MAX;

  struct Pair {
    std::uint32_t a;
    std::uint32_t b;
    std::size_t first;  ///< The index of its first point in `points_`.
    std::size_t count;
    bool touches;
  };

  /// Adds a free body to the search, together with the rest of its last island.
  void include(std::uint32_t id);
  /// Finds a body's contact points, and includes its neighbours.
  void visit(std::uint32_t id);
  /// Divides the bodies that were found into connected components.
  [[nodiscard]] std::vector<Island> split() const;

  WorldState& state_;
  const BroadPhase& broad_;
  /// For each body of the world, its index in `found_`, or `absent`.
  std::vector<std::uint32_t> places_;
  std::vector<std::uint32_t> found_;
  std::vector<Pair> pairs_;
  std::vector<ManifoldPoint> points_;
};

}  // namespace osculate::world::detail
