#pragma once

// The first impact of a body with a scene whose standing bodies count as their union. It starts from the
// search of the bodies one by one, and mends what that gets wrong at a seam.

#include "scene/cast/sweep.hpp"

namespace osculate::detail::scene {

/// The objects that it is made from must outlive it.
template <class In>
class UnionSearch {
 public:
  using FirstImpact = typename In::FirstImpact;

  UnionSearch(const CastScope<In>& scope, const typename In::Body& mover, const Settings& settings)
      : scope_(scope),
        mover_(mover),
        settings_(settings),
        shape_(PieceSet::of(mover.shape)),
        sweep_(scope, mover, settings, slop_in(settings) == 0) {}

  [[nodiscard]] Sweep<In>& sweep() { return sweep_; }
  [[nodiscard]] FirstImpact run(Wanted wanted);
  /// Replaces the first impact of the bodies one by one if that of their union differs, and returns whether
  /// it did.
  bool mend(FirstImpact& first);
  /// Whether a hit of one body with a slop is on a hidden face, under a surface that the mover does not run
  /// into.
  [[nodiscard]] bool slides_over_a_seam(const FirstImpact& impact);

 private:
  [[nodiscard]] double seam_width() const {
    return 2 * (sweep_.seam_width() + sweep_.path().error(shape_, 0));
  }
  /// Whether the mover can be in a seam without being too deep in any one body.
  [[nodiscard]] bool is_thin() const {
    return shape_.thickness + settings_.separation <= seam_width() + slop_in(settings_);
  }
  [[nodiscard]] double tolerance() const {
    return settings_.tolerance.value_or(1e-9 * (settings_.window.hi - settings_.window.lo));
  }
  /// The time in which the mover's point at a hit goes so many seam widths.
  [[nodiscard]] double time_to_go(double widths, const FirstImpact& hit) const;
  [[nodiscard]] bool only_touches_a_seam(const FirstImpact& first);
  bool prefer_entry(FirstImpact& first);
  bool close_seams(FirstImpact& first);

  [[nodiscard]] Vec3 exit_at(double t, double slop) const;
  [[nodiscard]] Vec3 start_exit();
  /// When the mover gets too deep in the union. Empty if it is wedged, so that no moved copy of it is free.
  [[nodiscard]] std::optional<FirstImpact> sink(double until, Vec3 first_exit) const;
  [[nodiscard]] FirstImpact hit_outside_the_union() const;
  /// Whether more than one standing body may be within this distance of the mover's path.
  [[nodiscard]] bool is_near_several_bodies(double distance) const;
  bool mend_with_a_slop(FirstImpact& first);

  const CastScope<In>& scope_;
  const typename In::Body& mover_;
  const Settings& settings_;
  const PieceSet& shape_;
  Sweep<In> sweep_;
  bool has_leaked_ = false;
  std::optional<Vec3> start_exit_;
};

extern template class UnionSearch<Plane>;
extern template class UnionSearch<Space>;

}  // namespace osculate::detail::scene
