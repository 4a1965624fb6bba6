#pragma once

// The gap between a moving point and a moving line, with its exact derivatives and roots.

#include <osculate/interval.hpp>
#include <osculate/motion.hpp>
#include <osculate/smooth_function.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace osculate {

/// The first non-vanishing derivative of a function at an instant.
struct LeadingTerm {
  int order = 0;  ///< 0 where the function itself is not zero.
  int sign = 0;   ///< -1 or 1. Both members are 0 for a function that is zero at all times.

  friend constexpr bool operator==(LeadingTerm, LeadingTerm) = default;
};

/// A root of a gap, with its multiplicity as `term.order`.
struct GapRoot {
  Interval t;  ///< Contains the root, and is at most 2 ulp wide.
  LeadingTerm term;
  /// Set if the highest precision could not split a cluster of `term.order` roots. The gap there is within
  /// this of zero.
  std::optional<double> depth_bound;
  /// An estimate of how far in time the root can move if each input is changed by half an ulp. At a root of
  /// order m, that is about the m-th root of the change. No proof relies on it.
  double condition = 0;
};

/// The signed distance of a moving point from a moving line, as a function of time.
///
/// It is an exponential polynomial with exact coefficients, so derivatives of any order have closed forms.
/// Threads may share one. For segments and polygons, see `gap_at` in <osculate/distance.hpp>.
class LinePointGap final : public SmoothFunction {
 public:
  /// The line runs through `from` and `to` in the frame of `line_motion`. The gap is positive to the right of
  /// the line, which is outside `Shape::half_plane(from, to)`. `radius` is subtracted from it.
  ///
  /// @throws Error if `from == to`, or for a number that is not finite or past `limits::magnitude`.
  LinePointGap(Vec2 from, Vec2 to, const Motion& line_motion, Vec2 point, const Motion& point_motion,
               double radius = 0);

  /// @throws Error unless `0 <= order <= 1000`, or for a time that is not finite. So does `bound`.
  [[nodiscard]] Interval derivative(int order, double t) const override;
  [[nodiscard]] double bound(int order, Interval span) const override;

  /// The leading term of the gap at `t`. It is decided exactly, however small the derivatives are.
  [[nodiscard]] LeadingTerm classify(double t) const;

  /// Every root in `window`, in order, however close together. A gap that is zero at all times has no list
  /// of roots, and gives `nullopt`.
  ///
  /// @throws Error for a window that is reversed or past `limits`.
  [[nodiscard]] std::optional<std::vector<GapRoot>> roots(Interval window) const;

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

}  // namespace osculate
