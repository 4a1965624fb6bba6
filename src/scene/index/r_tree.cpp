#include "scene/index/r_tree.hpp"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <tuple>

namespace osculate::detail::scene {
namespace {

auto by_centre(int axis) {
  return [axis](const RTree::Item& a, const RTree::Item& b) {
    return coordinate(a.box.lo + a.box.hi, axis) < coordinate(b.box.lo + b.box.hi, axis);
  };
}

int widest_spread(std::span<const RTree::Item> items) {
  Box centres;
  for (const RTree::Item& item : items) centres = centres.with(item.box.centre());
  const Vec3 half = centres.half();
  return half.x >= std::max(half.y, half.z) ? 0 : half.y >= half.z ? 1 : 2;
}

}  // namespace

Box RTree::Node::box(std::uint32_t lane) const {
  return {{bounds[0][lane], bounds[2][lane], bounds[4][lane]},
          {bounds[1][lane], bounds[3][lane], bounds[5][lane]}};
}

void RTree::Node::set_box(std::uint32_t lane, const Box& box) {
  const std::array numbers{box.lo.x, box.hi.x, box.lo.y, box.hi.y, box.lo.z, box.hi.z};
  for (std::size_t row = 0; row < numbers.size(); ++row) bounds[row][lane] = numbers[row];
}

Box RTree::Node::whole_box() const {
  Box whole;
  for (std::uint32_t lane = 0; lane < width; ++lane) whole = whole.with(box(lane));
  return whole;
}

// Each difference, square and sum is within u of itself, or underflows towards 0 but for 2⁻¹⁰⁷⁴.
RTree::Lanes RTree::distances(const Node& node, const Box& box) const {
  Lanes keys;
  for (std::uint32_t lane = 0; lane < width; ++lane) {
    const Box own = node.box(lane);
    Vec3 apart = greatest(greatest(own.lo - box.hi, box.lo - own.hi), {});
    if (axes_ == 2) apart.z = 0;
    keys[lane] = std::max(0.0, std::sqrt(dot(apart, apart)) * (1 - 8 * roundoff) - 0x1p-500);
  }
  return keys;
}

double RTree::cost(const Box& box) const {
  const Vec3 size = box.hi - box.lo;
  return axes_ == 2 ? size.x + size.y : size.x * size.y + (size.x + size.y) * size.z;
}

std::uint32_t RTree::new_node(std::uint32_t height) {
  if (free_nodes_.empty()) {
    free_nodes_.push_back(static_cast<std::uint32_t>(nodes_.size()));
    nodes_.emplace_back();
  }
  const std::uint32_t index = free_nodes_.back();
  free_nodes_.pop_back();
  Node& node = nodes_[index];
  node.parent = {};
  node.count = 0;
  node.height = height;
  for (std::uint32_t lane = 0; lane < width; ++lane) node.set_box(lane, {});
  return index;
}

void RTree::append(std::uint32_t node, const Item& entry) {
  const Place place{node, nodes_[node].count++};
  nodes_[node].children[place.lane] = entry.id;
  nodes_[node].set_box(place.lane, entry.box);
  if ((entry.id & item_bit) == 0) {
    nodes_[entry.id].parent = place;
  } else if (!places_.empty()) {
    places_[entry.id ^ item_bit] = place;
  }
}

RTree::RTree(int axes, std::vector<Item> items) : axes_(axes) {
  if (items.empty()) return;
  nodes_.reserve(items.size() / (width - 1) + width);
  root_ = pack(items);
}

std::uint32_t RTree::pack(std::span<Item> items) {
  std::size_t per_child = 1;
  while (per_child * width < items.size()) per_child *= width;
  const std::uint32_t node = new_node(0);
  pack_into(node, items, per_child);
  return node;
}

// It halves the items across their widest spread, at a multiple of what a full child holds.
void RTree::pack_into(std::uint32_t node, std::span<Item> items, std::size_t per_child) {
  if (items.size() == 1) return append(node, {items[0].box, items[0].id | item_bit});
  if (items.size() <= per_child) {
    const std::uint32_t child = pack(items);
    return append(node, {nodes_[child].whole_box(), child});
  }
  const std::size_t half = (items.size() + per_child - 1) / per_child / 2 * per_child;
  std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(),
                   by_centre(widest_spread(items)));
  pack_into(node, items.first(half), per_child);
  pack_into(node, items.subspan(half), per_child);
}

void RTree::insert(const Item& item) {
  if (item.id >= places_.size()) places_.resize(item.id + 1);
  if (empty()) root_ = new_node(0);
  insert_at_height({item.box, item.id | item_bit}, 0);
}

// The lane whose box grows least. A small share of the box's own cost decides among those that do not grow.
std::uint32_t RTree::cheapest_lane(const Node& node, const Box& box) const {
  Lanes growth;
  for (std::uint32_t lane = 0; lane < width; ++lane)
    growth[lane] = cost(node.box(lane).with(box)) - (1 - 0x1p-10) * cost(node.box(lane));
  return static_cast<std::uint32_t>(std::min_element(growth.begin(), growth.begin() + node.count) -
                                    growth.begin());
}

void RTree::insert_at_height(const Item& entry, std::uint32_t height) {
  std::uint32_t node = root_;
  while (nodes_[node].height > height) {
    Node& above = nodes_[node];
    const std::uint32_t lane = cheapest_lane(above, entry.box);
    above.set_box(lane, above.box(lane).with(entry.box));
    node = above.children[lane];
  }
  Item pending = entry;
  while (nodes_[node].count == width) {
    const std::uint32_t sibling = split(node, pending);
    pending = {nodes_[sibling].whole_box(), sibling};
    if (node == root_) append(root_ = new_node(nodes_[node].height + 1), {{}, node});
    const Place above = nodes_[node].parent;
    nodes_[above.node].set_box(above.lane, nodes_[node].whole_box());
    node = above.node;
  }
  append(node, pending);
}

// Of all cuts through the entries' order along an axis, it takes the one whose two boxes cost least.
std::uint32_t RTree::split(std::uint32_t node, const Item& entry) {
  std::array<Item, width + 1> entries;
  for (std::uint32_t lane = 0; lane < width; ++lane) {
    entries[lane] = {nodes_[node].box(lane), nodes_[node].children[lane]};
    nodes_[node].set_box(lane, {});
  }
  entries[width] = entry;
  nodes_[node].count = 0;

  std::array<Item, width + 1> best = entries;
  std::uint32_t best_cut = width / 2;
  double least_cost = infinity;
  for (int axis = 0; axis < axes_; ++axis) {
    std::sort(entries.begin(), entries.end(), by_centre(axis));
    std::array<Box, width + 2> from_here;
    for (std::uint32_t i = width + 1; i-- > 0;) from_here[i] = from_here[i + 1].with(entries[i].box);
    Box before;
    for (std::uint32_t cut = 1; cut + least_count <= width + 1; ++cut) {
      before = before.with(entries[cut - 1].box);
      const double both = cost(before) * cut + cost(from_here[cut]) * (width + 1 - cut);
      if (cut >= least_count && both < least_cost)
        std::tie(best, best_cut, least_cost) = std::tie(entries, cut, both);
    }
  }
  const std::uint32_t sibling = new_node(nodes_[node].height);
  for (std::uint32_t i = 0; i <= width; ++i) append(i < best_cut ? node : sibling, best[i]);
  return sibling;
}

void RTree::remove_lane(Place place) {
  Node& node = nodes_[place.node];
  const std::uint32_t last = node.count - 1;
  // The last entry fills the hole.
  node.count = place.lane;
  append(place.node, {node.box(last), node.children[last]});
  node.count = last;
  node.set_box(last, {});
}

void RTree::refit(std::uint32_t node) {
  while (node != root_) {
    const Place above = nodes_[node].parent;
    const Box box = nodes_[node].whole_box();
    const Box old = nodes_[above.node].box(above.lane);
    if (box.lo == old.lo && box.hi == old.hi) return;
    nodes_[above.node].set_box(above.lane, box);
    node = above.node;
  }
}

// A node that is left with too few entries is dissolved, and they are inserted again at their own height.
void RTree::erase(std::uint32_t id) {
  boost::container::small_vector<std::pair<Item, std::uint32_t>, 2 * least_count> orphans;
  Place place = places_[id];
  remove_lane(place);
  while (place.node != root_ && nodes_[place.node].count < least_count) {
    const Node& node = nodes_[place.node];
    for (std::uint32_t lane = 0; lane < node.count; ++lane)
      orphans.push_back({{node.box(lane), node.children[lane]}, node.height});
    free_nodes_.push_back(place.node);
    place = node.parent;
    remove_lane(place);
  }
  refit(place.node);
  for (const auto& [entry, height] : orphans) insert_at_height(entry, height);

  const Node& root = nodes_[root_];
  if (root.count > (root.height == 0 ? 0 : 1)) return;
  free_nodes_.push_back(root_);
  root_ = root.height == 0 ? none : root.children[0];
}

Box RTree::box_of(std::uint32_t id) const { return nodes_[places_[id].node].box(places_[id].lane); }

// An item that stays within the box of its leaf keeps its place.
void RTree::update(const Item& item) {
  const Place place = places_[item.id];
  const Place above = nodes_[place.node].parent;
  if (place.node == root_ || nodes_[above.node].box(above.lane).contains(item.box)) {
    nodes_[place.node].set_box(place.lane, item.box);
    return refit(place.node);
  }
  erase(item.id);
  insert(item);
}

}  // namespace osculate::detail::scene
