#pragma once

#include "roots/expression/search.hpp"

namespace osculate::detail {

/// A point of a piece, and what the function does there.
struct Stop {
  SharedLocus at;
  /// Set for an edge of the stretch.
  const Edge* edge = nullptr;
  int zeros = 0;  ///< So many derivatives vanish, from the function itself up.
  /// The signs at its two flanks. 0 for an exact zero, and outside the piece.
  std::array<int, 2> signs{};
  /// Set if a value was only taken as zero. The signs are proved at its ends.
  std::optional<Enclosure<Dyadic>> halo{};
};

/// The two ends of a piece, every root between them, and some points that are none, in order. Derivative
/// `order` has no zero on it.
[[nodiscard]] std::vector<Stop> descend(const std::shared_ptr<const Branch>& branch, Stop from, Stop to,
                                        int order, Effort& effort);

}  // namespace osculate::detail
