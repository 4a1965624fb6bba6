#include "ccd/rigid3d/advance/tree_search.hpp"

#include "ccd/rigid3d/advance/adapter.hpp"
#include "ccd/rigid3d/advance/box_sweep.hpp"
#include "ccd/rigid3d/advance/containment.hpp"
#include "ccd/rigid3d/advance/node_step.hpp"
#include "ccd/rigid3d/advance/piece_hit.hpp"
#include "ccd/rigid3d/motion/kinematics.hpp"

#include <queue>

namespace osculate::detail::rigid3d {
namespace {

// These keep the search's memory below 50 MB.
constexpr std::size_t most_waiting = std::size_t{1} << 19U;
constexpr std::size_t most_slabs = std::size_t{1} << 14U;
/// Two pieces that need more steps than this are creeping along each other.
constexpr std::uint16_t most_steps = 1024;
/// The cost of a step, in tests of boxes.
constexpr std::size_t step_cost = 8;

/// A node of each body, and a span in which their pieces may come near. They are proved to be apart at the
/// span's start, unless that is the window's, or the end of another span of theirs.
struct Encounter {
  Interval span;
  std::array<std::uint32_t, 2> nodes;
  std::uint32_t slab = 0;
  std::uint16_t steps = 0;
  bool is_swept = false;  ///< Whether the boxes have narrowed the span.
};

/// Hands out encounters by the starts of their spans. Of those that start now, the newest is first, so that
/// an overlap is found by one descent.
class EncounterQueue {
 public:
  explicit EncounterQueue(double start) : now_(start) { due_.reserve(64); }

  /// Every pair of pieces is proved to be apart up to this time, unless it is the window's start.
  [[nodiscard]] double now() const { return now_; }
  [[nodiscard]] std::size_t size() const { return due_.size() + later_.size(); }

  void push(const Encounter& encounter) {
    if (encounter.span.lo > now_) return later_.push(encounter);
    due_.push_back(encounter);
  }

  /// Takes the next one, if it starts before `end`.
  bool pop(double end, Encounter& encounter) {
    if (!due_.empty()) {
      encounter = due_.back();
      due_.pop_back();
      return true;
    }
    if (later_.empty() || later_.top().span.lo >= end) return false;
    encounter = later_.top();
    later_.pop();
    now_ = encounter.span.lo;
    return true;
  }

 private:
  struct IsLater {
    bool operator()(const Encounter& x, const Encounter& y) const { return x.span.lo > y.span.lo; }
  };

  double now_;
  std::vector<Encounter> due_;
  std::priority_queue<Encounter, std::vector<Encounter>, IsLater> later_;
};

/// The window, or half of another slab. Boxes are swept from the pose at its middle, which many share.
struct Slab {
  Interval span;
  RelativePose pose;
  double acceleration;                    ///< K
  std::array<std::uint32_t, 2> halves{};  ///< 0 until they are needed.
};

class TreeSearch {
 public:
  TreeSearch(const RelativePath& path, double start, Allowance& allowance)
      : path_(path),
        allowance_(allowance),
        queue_(start),
        pose_(path.at(start)),
        end_(path.window.hi),
        box_reach_(shape(0).least_rounding() + shape(1).least_rounding() + path.separation +
                   path.pose_margin + 4 * path.error),
        level_(path.pose_margin) {
    slabs_.reserve(32);
    add_slab({start, end_});
    // Only body a has half-spaces, and so more than one root.
    for (std::uint32_t root = 0; root < shape(0).hierarchy().root_count; ++root)
      queue_.push({{start, end_}, {root, 0}});
  }

  std::optional<double> answer(space::Impact& impact) {
    for (Encounter next{}; queue_.pop(end_, next);) {
      next.span.hi = std::min(next.span.hi, end_);
      if (!allowance_.spend(2) || queue_.size() > most_waiting || !settle(next))
        return hit_ ? hit_->t.lo : queue_.now();
    }
    if (hit_) {
      impact = std::move(*hit_);
    } else {
      write_miss(end_, impact);
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] const ShapeData& shape(int body) const { return *path_.bodies[body].shape; }
  [[nodiscard]] const BoxNode& node(const Encounter& encounter, int body) const {
    return shape(body).hierarchy().nodes[encounter.nodes[body]];
  }
  /// The convex part of a leaf, or null.
  [[nodiscard]] const Polytope* part(const Encounter& encounter, int body) const {
    const BoxNode& box = node(encounter, body);
    const std::span<const Polytope> parts = shape(body).convex_pieces();
    return box.is_leaf != 0 && box.index < parts.size() ? &parts[box.index] : nullptr;
  }
  [[nodiscard]] bool has_half_space(const Encounter& encounter) const {
    return part(encounter, 0) != nullptr && part(encounter, 0)->half_space;
  }

  std::uint32_t add_slab(Interval span) {
    const RelativePose pose = path_.at(middle(span));
    slabs_.push_back({span, pose, path_.acceleration_near(pose, radius(span))});
    return static_cast<std::uint32_t>(slabs_.size() - 1);
  }

  std::uint32_t half_of(std::uint32_t slab, int half) {
    if (slabs_[slab].halves[half] == 0) {
      const Interval whole = slabs_[slab].span;
      const double t = slabs_[slab].pose.t;
      const std::uint32_t added = add_slab(half == 0 ? Interval{whole.lo, t} : Interval{t, whole.hi});
      slabs_[slab].halves[half] = added;
    }
    return slabs_[slab].halves[half];
  }

  /// Narrows the span by the boxes, with the pose of its slab. Returns false if nothing is left.
  bool narrow(Encounter& encounter, double blur) const {
    Interval& span = encounter.span;
    const RelativePose& pose = slabs_[encounter.slab].pose;
    const Interval before{span.lo - pose.t, span.hi - pose.t};
    Interval after = before;
    const double reach = box_reach_ + blur + 4 * magnitude(before) * path_.speed_error;
    if (!sweep_boxes(node(encounter, 0), node(encounter, 1), pose, reach, after)) return false;
    if (after.lo > before.lo) span.lo = std::clamp(pose.t + after.lo, span.lo, span.hi);
    if (after.hi < before.hi) span.hi = std::clamp(pose.t + after.hi, span.lo, span.hi);
    return true;
  }

  /// Queues what the boxes leave of an encounter. Where the slab's straight paths would blur the boxes, it
  /// goes on to a narrower slab.
  void sweep(Encounter encounter) {
    encounter.is_swept = true;
    if (has_half_space(encounter)) return queue_.push(encounter);
    const BoxNode& a = node(encounter, 0);
    const BoxNode& b = node(encounter, 1);
    const double swing = path_.relative_rate * b.size();
    const double most_blur = a.is_leaf != 0 && b.is_leaf != 0
                                 ? infinity
                                 : (a.half.z + b.half.z + box_reach_) / 4 + (a.half.x + b.half.x) / 16;
    for (Interval& span = encounter.span;;) {
      const Slab& slab = slabs_[encounter.slab];
      const double t = slab.pose.t;
      const double far = magnitude({span.lo - t, span.hi - t});
      const double blur = far * (swing + far * slab.acceleration / 2);
      const auto straddles = [t](Interval x) { return x.lo < t && t < x.hi; };
      if (blur <= most_blur || slabs_.size() >= most_slabs || !straddles(slab.span)) {
        if (narrow(encounter, blur)) queue_.push(encounter);
        return;
      }
      // Even blurred boxes may show that one half is enough.
      if (straddles(span) && !narrow(encounter, blur)) return;
      if (straddles(span)) {
        queue_.push({{t, span.hi}, encounter.nodes, half_of(encounter.slab, 1)});
        span.hi = t;
      }
      encounter.slab = half_of(encounter.slab, span.lo < t ? 0 : 1);
    }
  }

  NodeStep step(const Encounter& encounter) {
    if (pose_.t != encounter.span.lo) pose_ = path_.at(encounter.span.lo);
    NodeHull a(shape(0), node(encounter, 0));
    NodeHull b(shape(1), node(encounter, 1));
    return step_nodes(path_, pose_, a, b, encounter.span.hi, level_);
  }

  /// Proves the encounter's pieces apart, or queues what would. Returns false if the search must give up.
  bool settle(Encounter encounter) {
    if (!encounter.is_swept) {
      sweep(encounter);
      return true;
    }
    const BoxNode& a = node(encounter, 0);
    const BoxNode& b = node(encounter, 1);
    if (a.is_leaf != 0 && b.is_leaf != 0) return allowance_.spend(step_cost) && settle_pieces(encounter);

    const int body = a.is_leaf != 0 || (b.is_leaf == 0 && dot(b.half, b.half) > dot(a.half, a.half)) ? 1 : 0;
    const BoxNode& box = node(encounter, body);
    // A convex part may fill little of its box, so smaller boxes are held against the part itself.
    const Polytope* const other = part(encounter, 1 - body);
    if (other != nullptr && (other->half_space || box.size() < other->size + other->radius + box_reach_)) {
      if (!allowance_.spend(step_cost)) return false;
      const NodeStep next = step(encounter);
      if (next.is_clear) return true;
      const bool stays_whole = next.until > encounter.span.lo && next.gap > box.size() / 2;
      encounter.span.lo = next.until;
      if (stays_whole) {
        queue_.push(encounter);
        return true;
      }
    }
    for (const std::uint32_t child : {box.index + 0U, box.index + 1U}) {
      encounter.nodes[body] = child;
      sweep(encounter);
    }
    return true;
  }

  bool settle_pieces(Encounter encounter) {
    const std::array<std::uint32_t, 2> pieces{node(encounter, 0).index, node(encounter, 1).index};
    if (hit_ && has_contact(path_, pieces, hit_->contacts[0])) return true;
    const NodeStep next = step(encounter);
    if (next.is_clear) return true;
    const double t = encounter.span.lo;
    const bool has_started = t > path_.window.lo;
    if (next.until > t && !(next.is_near && has_started)) {
      encounter.span.lo = next.until;
      ++encounter.steps;
      queue_.push(encounter);
      return encounter.steps < most_steps;
    }
    if (level_ > 0) {
      // Up to here every gap exceeds the margin for the poses, and from here on it need only be positive.
      if (has_started) safe_ = t;
      level_ = 0;
      queue_.push(encounter);
      return true;
    }
    if (hit_ || !next.is_near || !has_started) return false;
    space::Impact hit;
    if (!prove_hit_of_pieces(path_, pose_, pieces, next.axis, safe_, hit)) return false;
    // The hit stands if the search can prove all other pairs apart until its bracket ends.
    end_ = hit.t.hi;
    hit_ = std::move(hit);
    return true;
  }

  const RelativePath& path_;
  Allowance& allowance_;
  EncounterQueue queue_;
  std::vector<Slab> slabs_;
  RelativePose pose_;  ///< Of the last step.
  double end_;
  double box_reach_;  ///< The distance within which two boxes may hold pieces that are within μ.
  double level_;      ///< The gap that a step keeps.
  double safe_ = -infinity;
  std::optional<space::Impact> hit_;
};

/// A time up to which the spheres about the two centres stay further apart than the margin for the poses.
double end_of_skip(const RelativePath& path, const space::Body& a, const space::Body& b) {
  if (path.bodies[0].shape->has_half_space()) return path.window.lo;
  double reach = path.separation + 16 * (path.pose_margin + path.error);
  for (const RelativePath::Body& body : path.bodies) reach += body.arm + body.shape->rounding();
  return arrival_time(a.motion, b.motion, reach, path.window);
}

}  // namespace

std::optional<double> search_trees(const space::Body& a, const space::Body& b, const Settings& settings,
                                   space::Impact& impact) {
  const std::optional<RelativePath> path =
      has_slop(settings) ? std::nullopt : RelativePath::of(a, b, settings);
  if (!path) return settings.window.lo;
  const double start = end_of_skip(*path, a, b);
  if (start > settings.window.hi) {
    write_miss(settings.window.hi, impact);
    return std::nullopt;
  }
  Allowance allowance;
  if (!starts_outside_meshes(*path, allowance)) return settings.window.lo;
  return TreeSearch(*path, start, allowance).answer(impact);
}

}  // namespace osculate::detail::rigid3d
