// A tree over n leaves has 2n - 1 nodes, in depth-first order after its root. Each node splits its leaves at
// the median. So the index of every node is known before any is built, and a node depends only on its
// ancestors.

#include "ccd/rigid2d/shape/hierarchy.hpp"

#include "ccd/rigid2d/shape/predicates.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

Vec2 centre(const Capsule& capsule) { return 0.5 * (capsule.from + capsule.to); }

/// Finds the direction in which some points spread most. It affects only how tight a bound is, so it needs no
/// error bound.
class PrincipalAxis {
 public:
  /// `origin` is near the points, and `size` is about their largest distance from it, or more.
  PrincipalAxis(Vec2 origin, double size) : origin_(origin), scale_(1 / std::max(size, DBL_MIN)) {}

  void add(Vec2 point) {
    const Vec2 arm = (point - origin_) * scale_;
    sum_ = sum_ + arm;
    // Squaring a vector as a complex number doubles its angle, so opposite vectors add up instead of
    // cancelling.
    squares_ = squares_ + rotated(arm, arm);
    ++count_;
  }

  [[nodiscard]] Vec2 direction() const {
    const Vec2 doubled = unit(squares_ - rotated(sum_, sum_) * (1 / count_));
    return doubled.x >= 0 ? unit({1 + doubled.x, doubled.y}) : unit({doubled.y, 1 - doubled.x});
  }

 private:
  Vec2 origin_;
  double scale_;
  Vec2 sum_;
  Vec2 squares_;
  double count_ = 0;
};

/// A capsule along `axis` that contains every capsule that `for_each` passes to its callback. `origin` is an
/// end of one of them. With `one_pass`, a long capsule is not measured in a second pass, so it may be thicker
/// by a rounding error.
template <class ForEach>
Capsule enclose_along(Vec2 axis, Vec2 origin, bool one_pass, ForEach for_each) {
  Vec2 least{infinity, infinity};
  Vec2 most = -least;
  double thickest = 0;
  for_each([&](const Capsule& c) {
    const Vec2 p = unrotated(c.from - origin, axis);
    const Vec2 q = unrotated(c.to - origin, axis);
    least = {std::min(least.x, std::min(p.x, q.x)), std::min(least.y, std::min(p.y, q.y))};
    most = {std::max(most.x, std::max(p.x, q.x)), std::max(most.y, std::max(p.y, q.y))};
    thickest = std::max(thickest, c.thickness);
  });
  // The caps of a short, thick capsule would stick out far beyond the points, so shorten its segment.
  const Vec2 half = 0.5 * (most - least);
  const double half_length = half.x < 2 * half.y ? std::max(0.0, half.x - half.y) : half.x;
  const Vec2 mid = origin + rotated(least + half, axis);
  Capsule result{mid - half_length * axis, mid + half_length * axis, 0};

  if (one_pass && half_length == half.x) {
    // The segment is the centre line of the oriented box around the ends. The box's diagonal is at most twice
    // `size`. Rotating into the box's frame and back errs by 16u of that diagonal, and the sums err by 4u of
    // `size`.
    result.thickness = half.y + thickest;
    const double size = taxicab(result.from) + taxicab(result.to) + result.thickness;
    result.thickness += 64 * roundoff * size + underflow_pad;
    return result;
  }
  // Any segment is sound, so only the thickness needs an error bound. `foot` is within 4u of the coordinates'
  // size from a point of the segment, and the distance to `foot` errs by 4u of itself.
  for_each([&](const Capsule& c) {
    for (const Vec2 end : {c.from, c.to}) {
      const Vec2 foot = mid + std::clamp(dot(end - mid, axis), -half_length, half_length) * axis;
      result.thickness = std::max(result.thickness, length(end - foot) + c.thickness);
    }
  });
  const double size = taxicab(result.from) + taxicab(result.to) + result.thickness;
  result.thickness += 16 * roundoff * size + underflow_pad;
  return result;
}

double size_of(const Capsule& capsule) { return length(capsule.to - capsule.from) + 2 * capsule.thickness; }

}  // namespace

Capsule enclose(std::span<const Capsule> capsules) {
  const Vec2 origin = capsules[0].from;
  double size = 0;
  for (const Capsule& c : capsules) size = std::max({size, taxicab(c.from - origin), taxicab(c.to - origin)});
  PrincipalAxis ends(origin, size);
  for (const Capsule& c : capsules) {
    ends.add(c.from);
    ends.add(c.to);
  }
  return enclose_along(ends.direction(), origin, false,
                       [capsules](auto visit) { std::ranges::for_each(capsules, visit); });
}

Node make_leaf(Capsule bound, double rounding, std::uint32_t item, bool half_plane) {
  return {bound,     unit(bound.to - bound.from), length(bound.to - bound.from), rounding, item, true,
          half_plane};
}

Hierarchy::Hierarchy(std::size_t leaf_count, double size, LeafSource source)
    : source_(std::move(source)),
      shape_size_(size),
      storage_(
          std::make_unique_for_overwrite<std::byte[]>(2 * leaf_count * sizeof(Node))),  // NOLINT(*-c-arrays)
      built_(2 * leaf_count) {
  entries_.reserve(leaf_count);
}

std::vector<std::uint32_t> Hierarchy::add_trees(std::span<const std::uint32_t> leaves) {
  std::vector<std::uint32_t> roots;
  const auto add_tree = [&](std::size_t first, std::size_t count) {
    roots.push_back(node_count_);
    trees_.push_back(
        {node_count_, node_count_ + 1, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count)});
    node_count_ += static_cast<std::uint32_t>(2 * count - 1);
  };
  std::size_t first = entries_.size();
  double largest = 0;
  for (const std::uint32_t id : leaves) {
    const Leaf leaf = source_(id);
    entries_.push_back({size_of(leaf.bound), id});
    if (leaf.half_plane) {
      std::swap(entries_[first], entries_.back());
      add_tree(first++, 1);
    } else {
      largest = std::max(largest, entries_.back().key);
    }
  }
  // One long sliver among many small pieces would make every node above it long. So a large shape gets a tree
  // for each class of sizes, and the classes are a factor of 16 apart.
  for (; first < entries_.size(); largest /= 16) {
    const std::span<Entry> rest = std::span(entries_).subspan(first);
    const bool last = rest.size() <= 32 || roots.size() >= 6 || largest == 0;
    const auto smaller = std::partition(rest.begin(), rest.end(),
                                        [&](const Entry& e) { return last || e.key > largest / 16; });
    const auto count = static_cast<std::size_t>(smaller - rest.begin());
    if (count > 0) add_tree(first, count);
    first += count;
  }
  return roots;
}

const Node* Hierarchy::data() const {
  for (std::uint32_t i = 0; i < node_count_; ++i) static_cast<void>((*this)[i]);
  return &(*this)[0];
}

void Hierarchy::build_down_to(std::size_t index) const {
  const std::lock_guard lock(building_);
  Subtree here = *std::prev(std::ranges::upper_bound(trees_, index, {}, &Subtree::node));
  if (!is_built(here.node)) build(here);
  while (here.node != index) {
    const std::uint32_t half = here.count / 2;
    const Subtree left{here.children, here.children + 2, here.first, half};
    const Subtree right{here.children + 1, here.children + 2 * half, here.first + half, here.count - half};
    if (!is_built(left.node)) {
      const auto first = entries_.begin() + here.first;
      std::nth_element(first, first + half, first + here.count,
                       [](const Entry& a, const Entry& b) { return a.key < b.key; });
      build(left);
      build(right);
    }
    here = index == right.node || index >= right.children ? right : left;
  }
}

void Hierarchy::build(Subtree subtree) const {
  const std::span<Entry> entries = std::span(entries_).subspan(subtree.first, subtree.count);
  const Leaf first = source_(entries[0].id);
  Node node;
  if (entries.size() == 1) {
    node = make_leaf(first.bound, first.rounding, first.item, first.half_plane);
  } else {
    PrincipalAxis ends(first.bound.from, shape_size_);
    PrincipalAxis centres(first.bound.from, shape_size_);
    // A sample of some hundreds of leaves estimates the axes well enough. The stride is odd, so that it
    // visits all four sides in a row of boxes.
    const std::size_t stride = entries.size() / 512 | 1U;
    for (std::size_t i = 0; i < entries.size(); i += stride) {
      const Capsule capsule = source_(entries[i].id).bound;
      ends.add(capsule.from);
      ends.add(capsule.to);
      centres.add(centre(capsule));
    }
    // Split along the axis on which the leaves' centres spread. For a fan of slivers that is not the axis of
    // the capsule.
    const Vec2 split = centres.direction();
    double rounding = 0;
    const Capsule bound = enclose_along(ends.direction(), first.bound.from, stride > 1, [&](auto visit) {
      for (Entry& entry : entries) {
        const Leaf leaf = source_(entry.id);
        entry.key = dot(split, centre(leaf.bound));
        rounding = std::max(rounding, leaf.rounding);
        visit(leaf.bound);
      }
    });
    node = make_leaf(bound, rounding, subtree.children, false);
    node.leaf = false;
    node.leaf_count = static_cast<std::uint16_t>(std::min<std::size_t>(entries.size(), UINT16_MAX));
  }
  new (&storage_[subtree.node * sizeof(Node)]) Node(node);
  built_[subtree.node].store(true, std::memory_order_release);
}

}  // namespace osculate::detail
