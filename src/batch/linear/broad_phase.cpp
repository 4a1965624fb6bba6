#include "batch/linear/broad_phase.hpp"

#include "core/environment.hpp"
#include "core/threads.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>
#include <atomic>

namespace osculate::detail::straight {
namespace {

/// The first blocks are small, so that little is searched before the first touch lowers the horizon.
constexpr std::size_t steps_in_first_block = 64;
constexpr std::size_t most_steps_in_a_block = 8192;
constexpr std::size_t leaf_pairs_in_a_task = 32;

linear::Group group_of(const Primitive& primitive, std::span<const linear::Group> groups) {
  return united(groups[primitive[0]], united(groups[primitive[1]], groups[primitive[2]]));
}

}  // namespace

BroadPhase::BroadPhase(const linear::Mesh& mesh, const linear::PairFilter& filter, double separation)
    : mesh_(mesh), filter_(&filter), separation_(separation), tree_(mesh, filter.groups, separation) {
  sizes_.resize(mesh.start.size());
  std::ranges::transform(mesh.start, mesh.end, sizes_.begin(), size_of_path);
}

void BroadPhase::start(double horizon) {
  horizon_ = fitted_horizon_ = horizon;
  tree_.fit(horizon);
  stack_.assign(1, {0, 0});
  steps_ = steps_in_first_block;
}

bool BroadPhase::next_block(double horizon) {
  stop_if_asked();
  if (stack_.empty()) return false;
  horizon_ = std::min(horizon_, horizon);
  // Fitting takes a pass over the mesh, so it is done only for a large gain, and at most five times.
  if (horizon_ < fitted_horizon_ / 4 && fitted_horizon_ > 0x1p-10) {
    fitted_horizon_ = horizon_;
    tree_.fit(horizon_);
  }
  leaves_ = tree_.descend(stack_, steps_);
  steps_ = std::min(2 * steps_, most_steps_in_a_block);
  return true;
}

template <std::size_t first, std::size_t second>
bool BroadPhase::may_touch(const Candidate& pair) const {
  const std::span<const linear::Group> groups = filter_->groups;
  if (!groups.empty() && !collide(group_of(pair.a, groups), group_of(pair.b, groups))) return false;
  MovingPair<first + 1, first + second + 2> moving;
  double size = 0;
  for (std::size_t k = 0; k < moving.start.size(); ++k) {
    const std::uint32_t vertex = k <= first ? pair.a[k] : pair.b[k - first - 1];
    moving.start[k] = mesh_.start[vertex];
    moving.end[k] = mesh_.end[vertex];
    size = std::max(size, sizes_[vertex]);
  }
  if (moving.stays_apart(horizon_, separation_, size)) return false;
  // Two primitives of one kind come in no fixed order.
  const std::span<const std::uint32_t> a(pair.a.data(), first + 1);
  const std::span<const std::uint32_t> b(pair.b.data(), second + 1);
  return !filter_->can_collide || filter_->can_collide(a, b) || filter_->can_collide(b, a);
}

template <std::size_t first, std::size_t second>
std::vector<Candidate> BroadPhase::candidates() {
  std::vector<std::vector<Candidate>> lists((leaves_.size() + leaf_pairs_in_a_task - 1) /
                                            leaf_pairs_in_a_task);
  std::atomic<std::size_t> box_pairs = 0;
  for_each_range(lists.size(), 1, [&](std::size_t begin, std::size_t end) {
    const DefaultEnvironment environment;
    std::vector<Candidate> found;
    for (std::size_t task = begin; task < end; ++task) {
      found.clear();
      const std::size_t last = std::min(leaves_.size(), (task + 1) * leaf_pairs_in_a_task);
      for (std::size_t i = task * leaf_pairs_in_a_task; i < last; ++i)
        tree_.collect<first, second>(leaves_[i], found);
      box_pairs += found.size();
      for (const Candidate& pair : found) {
        if (may_touch<first, second>(pair)) lists[task].push_back(pair);
      }
    }
  });
  box_pairs_ += box_pairs;
  std::vector<Candidate> block;
  for (const std::vector<Candidate>& list : lists) block.insert(block.end(), list.begin(), list.end());
  return block;
}

template std::vector<Candidate> BroadPhase::candidates<0, 2>();
template std::vector<Candidate> BroadPhase::candidates<1, 1>();
template std::vector<Candidate> BroadPhase::candidates<1, 2>();

}  // namespace osculate::detail::straight
