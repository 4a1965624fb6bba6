#pragma once

#include "dynamics/world/world_state.hpp"

namespace osculate::world::detail {

/// Keeps a `CollisionScene` that shows a world's bodies as they are now.
class SceneMirror {
 public:
  const CollisionScene& updated(const WorldState& state);

 private:
  struct Entry {
    BodyId id;  ///< Its serial is 0 while the scene has no body for this index.
    std::size_t handle = 0;
    std::uint64_t version = 0;
    double time = 0;
  };

  void update(const WorldState& state, std::uint32_t index, CollisionScene& scene);

  std::optional<CollisionScene> scene_;
  std::vector<Entry> entries_;  ///< For each index of a body.
};

}  // namespace osculate::world::detail
