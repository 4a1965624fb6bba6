#pragma once

// Finds the safe time of a hit: a time just before it at which even the rounded poses do not penetrate.

#include "ccd/rigid2d/gap/body_pair.hpp"

#include <span>

namespace osculate::detail {

/// A time from `start` to `lo`, and near `lo`, at which the poses from `pose_at` are proved not to penetrate
/// in any of the pairs. It is `start` if none is found.
/// @pre The exact poses do not penetrate up to `lo`.
[[nodiscard]] double safe_time(std::span<const BodyPair* const> body_pairs, double start, double lo);

}  // namespace osculate::detail
