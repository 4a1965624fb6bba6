#pragma once

#include "dynamics/world/island.hpp"

namespace osculate::world::detail {

/// Finds the islands around some bodies, by a breadth-first search over contacts and joints.
class IslandBuilder {
 public:
  IslandBuilder(WorldState& state, const BroadPhase& broad) : state_(state), broad_(broad) {}

  /// The islands that contain the seeds. Fixed seeds are ignored. The search goes from a body to each free
  /// body that it nearly touches, is joined to, or shared its last island with. A body that meets a one-way
  /// body on its open side is marked as overlapping it.
  [[nodiscard]] std::vector<Island> islands_around(std::span<const std::uint32_t> seeds);

 private:
  static constexpr std::uint32_t absent = UINT32_MAX;

  /// A body that the search has met.
  struct Node {
    PosedBody posed;
    bool is_included = false;
    bool is_in_a_crowd = false;  ///< It was in a large island, or is about to hit one.
    bool is_visited = false;
    std::optional<Box> searched{};  ///< Where it looked for neighbours.
    std::uint32_t island = absent;
    std::uint32_t local = 0;  ///< Its index in that island.
  };

  struct Pair {
    std::uint32_t a;
    std::uint32_t b;
    std::uint32_t first;  ///< The index of its first point in `points_`.
    std::uint32_t count;
    std::optional<SeparatingAxis> axis;
    bool links;  ///< Whether it joins its bodies into one island.
    std::uint32_t island = absent;
  };

  /// The node of a body. The reference lasts until the next new node.
  Node& node_of(std::uint32_t id);
  /// Adds a free body to the search, together with the rest of its last island.
  void include(std::uint32_t id);
  /// Finds a body's contact points, and includes its neighbours.
  void visit(std::uint32_t id);
  void add_pair(std::uint32_t id, std::uint32_t other, double step);
  /// Whether one of the two bodies is one-way, and the other comes from its open side.
  bool passes(const Node& a, const Node& b, std::span<const ManifoldPoint> points);
  /// Divides the bodies that were found into connected components.
  [[nodiscard]] std::vector<Island> split();
  /// The local index of a body in an island, to which it is added if it is not there yet.
  std::uint32_t enter(std::uint32_t id, std::uint32_t number, Island& island);
  void fill(std::uint32_t number, std::span<const Pair> pairs, Island& island);

  WorldState& state_;
  const BroadPhase& broad_;
  /// For each body of the world, its index in `nodes_`, or `absent`.
  std::vector<std::uint32_t> places_;
  /// A speed that any body of a large island may gain within a step, from the impacts of the others.
  double jolt_ = 0;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> included_;
  std::vector<std::uint32_t> neighbours_;
  std::vector<Pair> pairs_;
  std::vector<ManifoldPoint> points_;
};

}  // namespace osculate::world::detail
