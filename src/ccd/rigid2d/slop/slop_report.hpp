#pragma once

// Describes the hit that `search_whole_depth` finds.

#include "ccd/rigid2d/slop/witness.hpp"

#include <osculate/contact.hpp>

namespace osculate::detail {

/// Fills in everything but the time, for bodies of several pieces that pass their allowed depth. The contacts
/// are those that the bodies have once the minimum translation has separated them.
///
/// `bracket` is the span of local time that holds the hit, and `sample` is from within it.
void describe_slop_hit(BodyPair& bodies, const DepthSample& sample, Interval bracket, int bits, Touch& touch);

}  // namespace osculate::detail
