#pragma once

#include "ccd/rigid2d/gap/body_pair.hpp"
#include "ccd/search/states.hpp"

#include <array>
#include <climits>
#include <optional>
#include <unordered_map>
#include <vector>

namespace osculate::detail {

/// A scene at one exact instant. It decides the signs of probes: in doubles where it can, exactly where not.
class Snapshot {
 public:
  Snapshot(BodyPair& bodies, Instant& instant)
      : bodies_(bodies), instant_(instant), motion_bounds_(bodies.motion_bounds(instant.bounds())) {}

  [[nodiscard]] BodyPair& bodies() const { return bodies_; }
  [[nodiscard]] const MotionBounds& motion_bounds() const { return motion_bounds_; }

  [[nodiscard]] TaylorTerm leading_term(FeaturePair feature_pair);
  [[nodiscard]] int sign(FeaturePair feature_pair, Side side) {
    return sign_on(leading_term(feature_pair), side);
  }

  /// The same instant, but with every probe whose leading term is of a higher order than this counting as
  /// zero at all times.
  [[nodiscard]] Snapshot truncated(int highest_order) const;

  /// Set if any sign was taken as zero without proof: a bound on those probes' values.
  [[nodiscard]] std::optional<double> depth_bound() const { return depth_bound_; }

 private:
  [[nodiscard]] TaylorTerm full_term(FeaturePair feature_pair);
  [[nodiscard]] TaylorTerm exact_term(FeaturePair feature_pair);

  BodyPair& bodies_;
  Instant& instant_;
  MotionBounds motion_bounds_;
  int highest_order_ = INT_MAX;
  std::unordered_map<std::uint64_t, TaylorTerm> terms_;
  SignatureCache<TaylorTerm> equal_terms_;
  std::optional<double> depth_bound_;
};

}  // namespace osculate::detail
