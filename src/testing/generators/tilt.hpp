#pragma once

// A case in space is built upright, and then tilted by the rotation of a quaternion q of whole numbers. Its
// matrix is M / N, where M has whole entries and N = |q|². A vector that is a multiple of N stays a binary
// fraction.

#include "ccd/rigid3d/shape/vectors.hpp"

#include <osculate/space/motion.hpp>

namespace osculate::detail {

/// A rotation with rational entries.
struct Tilt {
  space::Quaternion orientation{};

  /// N over the least power of two that is at least N. A vector must be a multiple of this to be tilted
  /// exactly.
  [[nodiscard]] double scale() const;
};

/// Turns exact numbers into the doubles of a query, and notes whether each is one, and within the limits.
class ExactDoubles {
 public:
  [[nodiscard]] double number(const Dyadic& x);
  /// The tilt's rotation of `v`.
  [[nodiscard]] Vec3 tilted(const Tilt& tilt, const rigid3d::ExactVector& v);

  void require(bool condition) { are_exact_ = are_exact_ && condition; }
  [[nodiscard]] bool are_exact() const { return are_exact_; }

 private:
  bool are_exact_ = true;
};

}  // namespace osculate::detail
