#pragma once

// The bodies of a scene and its broad phase, for either dimension. Bodies that stand still are in one tree.
// Moving bodies are in another, with boxes around their paths through the step. Each shape has a tree of its
// own over its pieces, so moving a body costs the same however many pieces it has.

#include "scene/index/path.hpp"

#include <osculate/scene_queries.hpp>

namespace osculate::detail::scene {

/// One body. Its place in the list is the index of its `BodyId`. A ray reads only the first two cache lines.
struct alignas(64) Slot {
  std::uint64_t serial = 0;  ///< 0 while the slot is free.
  std::uint64_t category = 0;
  std::uint64_t user_data = 0;
  const PieceSet* shape = nullptr;  ///< The owner of the index keeps the shape alive.
  bool stands_still = true;
  bool is_one_way = false;
  std::uint32_t place_in_list = 0;  ///< Among the moving bodies, if it is one.
  /// For a body that stands still, the values of its path's functions.
  double error = 0;
  Frame frame;
  Vec3 one_way;  ///< A unit vector, in the body's frame.
  Path path;

  [[nodiscard]] Frame frame_at(double t) const { return stands_still ? frame : path.frame_at(t); }
  [[nodiscard]] double error_until(double far) const {
    return stands_still ? error : path.error(*shape, far);
  }
  /// Whether it stops a body whose normal into it is this. A side that runs along the one-way direction does
  /// not, whichever way its normal was rounded.
  [[nodiscard]] bool stops(Vec3 normal, double t) const {
    return !is_one_way || dot(normal, frame_at(t).turned(one_way)) < -0x1p-20;
  }
};

/// The bodies that a search looks at.
enum class Among : std::uint8_t { all, standing, moving };

class SceneIndex {
 public:
  SceneIndex(int axes, Interval step) : axes_(axes), step_(step), standing_(axes), moving_(axes) {}

  BodyId add(const PieceSet& shape, const Path& path, std::uint64_t category, std::uint64_t user_data,
             Vec3 one_way);
  /// Each of these needs the index of a body.
  void remove(std::uint32_t index);
  void set_path(std::uint32_t index, const Path& path);
  void set_category(std::uint32_t index, std::uint64_t category) { slots_[index].category = category; }
  void set_step(Interval step);
  void rebuild();

  [[nodiscard]] bool contains(BodyId id) const noexcept {
    return id.serial != 0 && id.index < slots_.size() && slots_[id.index].serial == id.serial;
  }
  [[nodiscard]] const Slot& operator[](std::uint32_t index) const { return slots_[index]; }
  [[nodiscard]] BodyId id_of(std::uint32_t index) const { return {index, slots_[index].serial}; }
  [[nodiscard]] std::size_t size() const { return slots_.size() - free_.size(); }
  [[nodiscard]] int axes() const { return axes_; }
  [[nodiscard]] Interval step() const { return step_; }
  [[nodiscard]] bool covers(Interval window) const { return step_.lo <= window.lo && window.hi <= step_.hi; }
  [[nodiscard]] std::span<const std::uint32_t> moving_bodies() const { return moving_list_; }

  /// As `RTree::sweep`, with the index of each body that passes the filter and may come within its own error
  /// of the path at some time in the window.
  template <class Visit>
  void sweep(const SweptBox& path, Interval window, Among among, const BodyFilter& filter,
             const double& limit, Visit visit) const {
    search(window, among, filter, limit, visit,
           [&](const RTree& tree, const auto& each) { tree.sweep(path, limit, each); });
  }

  /// The same for `RTree::near`.
  template <class Visit>
  void near(const Box& box, double t, const BodyFilter& filter, const double& limit, Visit visit) const {
    search({t, t}, Among::all, filter, limit, visit,
           [&](const RTree& tree, const auto& each) { tree.near(box, limit, each); });
  }

  /// As `RTree::near_paths`, for paths within the step. Every path is near a half-space.
  [[nodiscard]] RTree::PathSet near_paths(std::span<const SweptBox> paths) const {
    return unbounded_.empty() ? standing_.near_paths(paths) | moving_.near_paths(paths) : ~RTree::PathSet{0};
  }

  /// A path that meets every box. It stands for a body with a half-space.
  static constexpr SweptBox everywhere{{}, {}, {0x1p400, 0x1p400, 0x1p400}};

 private:
  template <class Visit, class InTree>
  void search(Interval window, Among among, const BodyFilter& filter, const double& limit, Visit& visit,
              InTree in_tree) const {
    const auto each = [&](std::uint32_t index, double key) {
      prefetch(&slots_[index].frame, sizeof(Vec3));
      if ((slots_[index].category & filter.mask) != 0 && (!filter.accepts || filter.accepts(id_of(index))))
        visit(index, key);
    };
    const bool is_indexed = covers(window);
    for (const std::uint32_t index : unbounded_) {
      const bool is_wanted =
          slots_[index].stands_still ? among != Among::moving : among != Among::standing && is_indexed;
      if (is_wanted && limit >= 0) each(index, 0);
    }
    if (among != Among::moving) in_tree(standing_, each);
    if (among == Among::standing) return;
    if (is_indexed) return in_tree(moving_, each);
    for (const std::uint32_t index : moving_list_) {
      if (limit >= 0) each(index, 0);
    }
  }

  static void assign_path(Slot& slot, const Path& path);
  [[nodiscard]] SweptBox swept_box(const Slot& slot) const;
  /// The box that a moving body is stored with. It has room for the next few steps.
  [[nodiscard]] static Box roomy_box(const SweptBox& path);
  void link(std::uint32_t index);
  void unlink(std::uint32_t index);
  void refresh_moving(std::uint32_t index);

  int axes_;
  Interval step_;
  RTree standing_;
  RTree moving_;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> free_;
  std::vector<std::uint32_t> moving_list_;
  std::vector<std::uint32_t> unbounded_;  ///< The bodies with a half-space, which are in no tree.
};

}  // namespace osculate::detail::scene
