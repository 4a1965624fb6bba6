#pragma once

// The broad phase of a cast, and the search for the first impact among what it finds.

#include "ccd/search/earliest_impact.hpp"
#include "scene/cast/pair_rules.hpp"

namespace osculate::detail::scene {

/// A body on its way through a scene. The objects that it is made from must outlive it.
template <class In>
class Sweep {
 public:
  Sweep(const CastScope<In>& scope, const typename In::Body& mover, const Settings& settings,
        bool mends_seams)
      : scope_(scope),
        settings_(settings),
        path_(mover.motion),
        box_(path_of(PieceSet::of(mover.shape), path_, settings.window, settings.separation)),
        rules_(scope, mover, path_, mends_seams) {}

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] PairRules<In>& rules() { return rules_; }
  /// The largest error of a standing body that was visited, or 0 if there was none.
  [[nodiscard]] double seam_width() const { return seam_width_; }

  [[nodiscard]] std::size_t standing_bodies() const { return standing_bodies_; }
  /// Whether those bodies have more than one part between them, so that there may be a seam.
  [[nodiscard]] bool has_met_several_parts() const { return parts_ > 1; }

  /// As `SceneIndex::sweep`. It leaves out the bodies that have no piece near the path.
  template <class Visit>
  void for_each_near_body(const double& limit, Visit visit) {
    const SceneIndex& scene = scope_.store.index;
    scene.sweep(box_, scope_.times(settings_.window), scope_.among, scope_.filter, limit,
                [&](std::uint32_t index, double fraction) {
                  const Slot& slot = scene[index];
                  if (slot.stands_still && !has_a_piece_near(slot, limit)) return;
                  if (slot.stands_still) {
                    seam_width_ = std::max(seam_width_, slot.error);
                    parts_ += slot.shape->part_count;
                    ++standing_bodies_;
                  }
                  visit(index, fraction);
                });
  }

  [[nodiscard]] typename In::FirstImpact search(Wanted wanted) {
    const auto [start, end] = settings_.window;
    EarliestImpact earliest(rules_, settings_);
    double limit = 1;
    for_each_near_body(
        limit, [&, start = start, duration = end - start](std::uint32_t index, double fraction) {
          earliest.examine({std::max(start, below(start + below(below(fraction * duration)))), index});
          if (earliest.status() == Status::miss) return;
          if (earliest.status() == Status::error || wanted == Wanted::any) {
            limit = -1;
          } else if (duration > 0) {
            limit = std::min(1.0, inflated((earliest.horizon() - start) / duration) + DBL_MIN);
          }
        });
    return std::move(earliest).finish(start);
  }

 private:
  [[nodiscard]] bool has_a_piece_near(const Slot& slot, double limit) const {
    return slot.shape->pieces.size() == 1 || slot.shape->has_solid_mesh ||
           slot.shape->has_a_piece_on(slot.frame.to_body(box_, 2 * slot.error), limit);
  }

  const CastScope<In>& scope_;
  const Settings& settings_;
  Path path_;
  SweptBox box_;
  PairRules<In> rules_;
  double seam_width_ = 0;
  std::size_t standing_bodies_ = 0;
  std::size_t parts_ = 0;
};

}  // namespace osculate::detail::scene
