#pragma once

#include "ccd/rigid2d/slop/witness.hpp"

#include <osculate/contact.hpp>

namespace osculate::detail {

/// Describes the hit of bodies of several pieces that pass the depth that their scene allows, but for its
/// time. The contacts are those that the bodies have once the way out has freed them.
///
/// `sample` is from within `bracket`, the span of local time that holds the hit.
void describe_sinking(BodyPair& bodies, const DepthSample& sample, Interval bracket, int bits, Touch& touch);

}  // namespace osculate::detail
