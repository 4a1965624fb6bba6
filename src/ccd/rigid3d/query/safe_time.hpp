#pragma once

// Finds the safe time of a hit in space: a time just before it at which even the rounded poses do not
// penetrate.

#include "ccd/rigid3d/gap/body_pair.hpp"

namespace osculate::detail::rigid3d {

/// A time from `start` to `lo`, and near `lo`, at which the poses from `pose_at` are proved not to penetrate,
/// or not by more than a slop allows. It is `start` if none is found.
[[nodiscard]] double safe_time(const BodyPair& bodies, double start, double lo);

}  // namespace osculate::detail::rigid3d
