#include "dynamics/world/broad_phase.hpp"

#include <algorithm>
#include <utility>

namespace osculate::world::detail {
namespace {

osculate::detail::scene::Box in_space(const Box& box) {
  return {{box.least.x, box.least.y, 0}, {box.most.x, box.most.y, 0}};
}

Box grown(const Box& box, double by) { return {box.least - Vec2{by, by}, box.most + Vec2{by, by}}; }

}  // namespace

void BroadPhase::set(std::uint32_t body, const std::optional<Box>& box) {
  if (body >= entries_.size()) entries_.resize(body + 1);
  Entry& entry = entries_[body];
  const bool was_present = std::exchange(entry.is_present, true);
  entry.box = box;
  if (!box) {
    if (!was_present) unbounded_.push_back(body);
    return;
  }
  const double spare = std::min(box->most.x - box->least.x, box->most.y - box->least.y) / 8;
  if (was_present && entry.in_tree.contains(*box) && grown(*box, 4 * spare).contains(entry.in_tree)) return;
  entry.in_tree = grown(*box, spare);
  was_present ? tree_.update({in_space(entry.in_tree), body}) : tree_.insert({in_space(entry.in_tree), body});
}

void BroadPhase::remove(std::uint32_t body) {
  if (entries_[body].box) tree_.erase(body);
  std::erase(unbounded_, body);
  entries_[body] = {};
}

void BroadPhase::find(const std::optional<Box>& box, std::vector<std::uint32_t>& found) const {
  found.clear();
  if (!box) {
    for (std::uint32_t body = 0; body < entries_.size(); ++body) {
      if (entries_[body].is_present) found.push_back(body);
    }
    return;
  }
  found.assign(unbounded_.begin(), unbounded_.end());
  tree_.sweep(osculate::detail::scene::SweptBox::of(in_space(*box)), 1, [&](std::uint32_t body, double) {
    if (entries_[body].box.value_or(*box).meets(*box)) found.push_back(body);
  });
  std::ranges::sort(found);
}

}  // namespace osculate::world::detail
