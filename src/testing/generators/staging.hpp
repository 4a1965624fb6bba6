#pragma once

#include "testing/generators/story.hpp"

#include <osculate/generate.hpp>

namespace osculate::detail {

/// Turns a story into a case: in a window, and moved, turned, mirrored, scaled, renumbered and swapped. None
/// of that changes what happens, because a change that would round a number is left out. The families
/// `window_end` and `extreme_scale` are made here. With `keep_size`, lengths change only in the latter.
[[nodiscard]] Case stage(const Story& story, Family family, bool keep_size, Dice& dice);

}  // namespace osculate::detail
