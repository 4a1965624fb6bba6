#pragma once

#include "dynamics/world/group.hpp"

namespace osculate::world::detail {

/// Finds the groups around an event.
class Gatherer {
 public:
  Gatherer(Cast& cast, const BroadPhase& broad)
      : cast_(cast), broad_(broad), places_(cast.actors.size(), absent) {}

  /// The free ones of the seeds, with all that they nearly touch, are joined to, or share an island with; and
  /// so on.
  [[nodiscard]] std::vector<Group> groups_around(std::span<const std::uint32_t> seeds);

 private:
  static constexpr std::uint32_t absent = UINT32_MAX;

  struct Pair {
    std::uint32_t a;
    std::uint32_t b;
    std::size_t first;  ///< Of its points.
    std::size_t count;
    bool touches;
  };

  void include(std::uint32_t body);
  void visit(std::uint32_t body);
  [[nodiscard]] std::vector<Group> split() const;

  Cast& cast_;
  const BroadPhase& broad_;
  std::vector<std::uint32_t> places_;  ///< Of each body in `found_`.
  std::vector<std::uint32_t> found_;
  std::vector<Pair> pairs_;
  std::vector<TouchPoint> points_;
};

}  // namespace osculate::world::detail
