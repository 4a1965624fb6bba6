#pragma once

// The exact signs and leading Taylor terms of gaps at one instant.

#include "ccd/rigid2d/gap/body_pair.hpp"
#include "ccd/search/states.hpp"

#include <array>
#include <climits>
#include <optional>
#include <unordered_map>
#include <vector>

namespace osculate::detail {

/// Two bodies at one exact instant. It decides the sign of a feature pair's function in doubles where it can,
/// and exactly where it cannot.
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

  /// A copy in which every function whose leading term has an order above `highest_order` counts as zero at
  /// all times.
  [[nodiscard]] Snapshot truncated(int highest_order) const;

  /// Set if any function was taken as zero without proof. It bounds the values of those functions.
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
