#pragma once

#include "dynamics/world/joint.hpp"

namespace osculate::world::detail {

/// Maps the handles of bodies, or of joints, to the indices of an array whose places are used again. A handle
/// has the index in its low 32 bits, and above them the number of earlier items that had that index.
class Handles {
 public:
  /// The index that the next item will get.
  [[nodiscard]] std::uint32_t next_index() const {
    return vacant.empty() ? static_cast<std::uint32_t>(changes.size()) : vacant.back();
  }
  void add();
  void remove(std::uint32_t index);

  [[nodiscard]] bool is_used(std::uint32_t index) const { return changes[index] % 2 == 1; }
  [[nodiscard]] std::size_t handle_of(std::uint32_t index) const {
    return (changes[index] / 2) << 32U | index;
  }
  [[nodiscard]] bool contains(std::size_t handle) const {
    const auto index = static_cast<std::uint32_t>(handle);
    return index < changes.size() && is_used(index) && handle_of(index) == handle;
  }
  /// @throws Error if the handle names nothing. `noun` is "body" or "joint".
  [[nodiscard]] std::uint32_t index_of(std::size_t handle, std::string_view noun) const;

  std::vector<std::uint64_t> changes;  ///< For each index, how often an item has taken or left it.
  std::vector<std::uint32_t> vacant;
};

/// What some part of a run did and cost.
struct Tally : Statistics {
  void add(const Tally& part);

  /// The work, in the units of `Budget::work`, apart from that of the `queries`.
  std::size_t work = 0;
};

/// The bodies, the joints and the clock, which all parts of the simulation share.
struct WorldState {
  /// Whether two bodies notice each other. They do not if a mask or a joint says so, or both are sensors.
  [[nodiscard]] bool meet(std::uint32_t a, std::uint32_t b) const;
  /// Whether they stop each other. Two fixed bodies do not, nor does a sensor, nor a pair that is passing.
  [[nodiscard]] bool collide(std::uint32_t a, std::uint32_t b) const;
  /// The same, if they were not passing.
  [[nodiscard]] bool would_collide(std::uint32_t a, std::uint32_t b) const;
  [[nodiscard]] bool overlap(std::uint32_t a, std::uint32_t b) const;
  void set_overlap(std::uint32_t a, std::uint32_t b, bool overlaps);

  /// For a body that cannot go on. `reach` is as for `WorldBody::rounding`.
  /// @throws Error if rounding is the cause.
  void check_rounding(std::uint32_t id, double reach = 0) const;

  /// Such as "body 3", and "bodies 3 and 7", by their handles.
  [[nodiscard]] std::string name(std::uint32_t body) const;
  [[nodiscard]] std::string name(std::uint32_t a, std::uint32_t b) const;

  Scene settings;  ///< Without bodies and joints.
  std::vector<WorldBody> bodies;
  std::vector<WorldJoint> joints;
  Handles body_handles;
  Handles joint_handles;
  double now = 0;
};

/// A number for a message, to six digits.
[[nodiscard]] std::string format_number(double x);

}  // namespace osculate::world::detail
