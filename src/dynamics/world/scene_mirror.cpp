#include "dynamics/world/scene_mirror.hpp"

namespace osculate::world::detail {

const CollisionScene& SceneMirror::updated(const WorldState& state) {
  if (!scene_) scene_.emplace(Interval{0, state.settings.max_step});
  entries_.resize(state.bodies.size());
  for (std::uint32_t index = 0; index < entries_.size(); ++index) update(state, index, *scene_);
  return *scene_;
}

void SceneMirror::update(const WorldState& state, std::uint32_t index, CollisionScene& scene) {
  Entry& entry = entries_[index];
  const WorldBody& body = state.bodies[index];
  const std::size_t handle = state.body_handles.handle_of(index);
  if (entry.id.serial != 0 && entry.handle != handle) scene.remove(std::exchange(entry.id, {}));
  if (!state.body_handles.is_used(index) || body.sensor) return;
  if (entry.id.serial != 0 && entry.version == body.version && (body.is_still() || entry.time == state.now))
    return;

  const Pose pose = body.path.pose(state.now);
  const Twist twist = body.path.twist(state.now);
  const Motion motion{pose.position, twist.velocity, {}, pose.angle, twist.spin, body.mass.centre};
  if (entry.id.serial == 0) {
    entry.id = scene.add({body.shape, motion, body.category, handle, body.one_way});
  } else {
    scene.set_motion(entry.id, motion);
    scene.set_category(entry.id, body.category);
  }
  entry = {entry.id, handle, body.version, state.now};
}

}  // namespace osculate::world::detail
