#include "scene/index/scene_index.hpp"

#include <osculate/limits.hpp>

#include <atomic>

namespace osculate::detail::scene {

BodyId SceneIndex::add(const PieceSet& shape, const Path& path, std::uint64_t category,
                       std::uint64_t user_data, Vec3 one_way) {
  static std::atomic<std::uint64_t> last_serial = 0;
  if (size() == limits::scene_bodies)
    throw Error("a scene holds at most " + std::to_string(limits::scene_bodies) + " bodies");
  if (free_.empty()) {
    slots_.emplace_back();
    free_.push_back(static_cast<std::uint32_t>(slots_.size() - 1));
  }
  const std::uint32_t index = free_.back();
  free_.pop_back();
  Slot& slot = slots_[index];
  slot.serial = ++last_serial;
  slot.category = category;
  slot.user_data = user_data;
  slot.shape = &shape;
  slot.is_one_way = one_way != Vec3{};
  slot.one_way = unit(one_way);
  assign_path(slot, path);
  link(index);
  return id_of(index);
}

void SceneIndex::remove(std::uint32_t index) {
  unlink(index);
  slots_[index] = {};
  free_.push_back(index);
}

void SceneIndex::set_path(std::uint32_t index, const Path& path) {
  Slot& slot = slots_[index];
  const bool keeps_its_tree = slot.stands_still == path.stands_still();
  if (!keeps_its_tree) unlink(index);
  assign_path(slot, path);
  if (!keeps_its_tree) return link(index);
  if (!slot.stands_still) return refresh_moving(index);
  if (!slot.shape->has_half_space) standing_.update({swept_box(slot).bounds(), index});
}

void SceneIndex::set_step(Interval step) {
  step_ = step;
  for (const std::uint32_t index : moving_list_) refresh_moving(index);
}

void SceneIndex::rebuild() {
  std::array<std::vector<RTree::Item>, 2> items;
  for (std::uint32_t index = 0; index < slots_.size(); ++index) {
    const Slot& slot = slots_[index];
    if (slot.serial == 0 || slot.shape->has_half_space) continue;
    const SweptBox path = swept_box(slot);
    items[slot.stands_still ? 0 : 1].push_back({slot.stands_still ? path.bounds() : roomy_box(path), index});
  }
  standing_ = RTree(axes_, std::move(items[0]), slots_.size());
  moving_ = RTree(axes_, std::move(items[1]), slots_.size());
}

void SceneIndex::assign_path(Slot& slot, const Path& path) {
  slot.path = path;
  slot.stands_still = path.stands_still();
  if (!slot.stands_still) return;
  slot.frame = path.frame_at(0);
  slot.error = path.error(*slot.shape, 0);
}

SweptBox SceneIndex::swept_box(const Slot& slot) const {
  return slot.path.swept_box(*slot.shape, slot.stands_still ? Interval{0, 0} : step_);
}

Box SceneIndex::roomy_box(const SweptBox& path) {
  return SweptBox{path.from, 4 * path.move, 1.25 * path.half}.bounds();
}

void SceneIndex::refresh_moving(std::uint32_t index) {
  if (slots_[index].shape->has_half_space) return;
  const SweptBox path = swept_box(slots_[index]);
  const Box stored = moving_.box_of(index);
  const Box roomy = roomy_box(path);
  // A body that has slowed down must not keep a huge box.
  if (!stored.contains(path.bounds()) || taxicab(stored.half()) > 4 * taxicab(roomy.half()))
    moving_.update({roomy, index});
}

void SceneIndex::link(std::uint32_t index) {
  Slot& slot = slots_[index];
  if (!slot.stands_still) {
    slot.place_in_list = static_cast<std::uint32_t>(moving_list_.size());
    moving_list_.push_back(index);
  }
  if (slot.shape->has_half_space) return unbounded_.push_back(index);
  if (slot.stands_still) return standing_.insert({swept_box(slot).bounds(), index});
  moving_.insert({roomy_box(swept_box(slot)), index});
}

void SceneIndex::unlink(std::uint32_t index) {
  const Slot& slot = slots_[index];
  if (!slot.stands_still) {
    slots_[moving_list_.back()].place_in_list = slot.place_in_list;
    moving_list_[slot.place_in_list] = moving_list_.back();
    moving_list_.pop_back();
  }
  if (slot.shape->has_half_space) {
    std::erase(unbounded_, index);
  } else {
    (slot.stands_still ? standing_ : moving_).erase(index);
  }
}

}  // namespace osculate::detail::scene
