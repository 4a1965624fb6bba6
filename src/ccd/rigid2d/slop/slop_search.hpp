#pragma once

// Finds the first time at which bodies of several pieces are deeper than a slop allows. docs/depth.md has the
// proof.

#include "ccd/rigid2d/context/query_context.hpp"

#include <osculate/toi.hpp>

namespace osculate::detail {

/// A hit or a miss, without its safe time, for the window up to the time `latest`. The bodies are apart from
/// the window's start up to `clear_until`, unless `clear_until` is the start.
/// @pre `context.starting_translation()` is set.
[[nodiscard]] Impact search_whole_depth(QueryContext& context, double clear_until, double latest);

}  // namespace osculate::detail
