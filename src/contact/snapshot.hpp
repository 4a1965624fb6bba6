#pragma once

#include "contact/scene.hpp"

#include <array>
#include <climits>
#include <optional>
#include <unordered_map>
#include <vector>

namespace osculate::detail {

/// An instant itself, or an arbitrarily short time before or after it.
enum class Side : std::uint8_t { before, at, after };

/// The sign that a function with this germ has on that side.
inline int sign_on(const Germ& germ, Side side) {
  if (germ.order == 0 || side == Side::after) return germ.sign;
  return side == Side::at ? 0 : germ.order % 2 == 0 || germ.folded ? germ.sign : -germ.sign;
}

/// Whether the function with germ `x` is the lower on that side. Signs and orders decide; sizes break ties.
inline bool is_lower(const Germ& x, const Germ& y, Side side) {
  const int sign = sign_on(x, side);
  if (sign != sign_on(y, side) || sign == 0) return sign < sign_on(y, side);
  if (x.order != y.order) return (x.order > y.order) == (sign > 0);
  return sign * x.log_size < sign * y.log_size;
}

/// A scene at one exact instant. It decides the signs of probes: in doubles where it can, exactly where not.
class Snapshot {
 public:
  Snapshot(Scene& scene, Instant& instant)
      : scene_(scene), instant_(instant), passage_(scene.passage(instant.bounds())) {}

  [[nodiscard]] Scene& scene() const { return scene_; }
  [[nodiscard]] const Passage& passage() const { return passage_; }

  [[nodiscard]] Germ germ(Probe probe);
  [[nodiscard]] int sign(Probe probe, Side side) { return sign_on(germ(probe), side); }

  /// The same instant, but with every probe whose leading term is of a higher order than this counting as
  /// zero at all times.
  [[nodiscard]] Snapshot truncated(int highest_order) const;

  /// Set if any sign was taken as zero without proof: a bound on those probes' values.
  [[nodiscard]] std::optional<double> depth_bound() const { return depth_bound_; }

 private:
  [[nodiscard]] Germ full_germ(Probe probe);
  [[nodiscard]] Germ exact_germ(Probe probe);

  Scene& scene_;
  Instant& instant_;
  Passage passage_;
  int highest_order_ = INT_MAX;
  std::unordered_map<std::uint64_t, Germ> germs_;
  SignatureCache<Germ> equal_germs_;
  std::optional<double> depth_bound_;
};

}  // namespace osculate::detail
