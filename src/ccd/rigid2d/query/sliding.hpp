#pragma once

// An exact shortcut for convex bodies that rest or slide on each other without relative rotation.

#include <osculate/toi.hpp>

#include <optional>

namespace osculate::detail {

/// The exact answer for two hulls that do not rotate relative to each other, where one rests on a face of the
/// other, slides along it, or leaves it. Returns `nullopt` for any other query.
[[nodiscard]] std::optional<Impact> answer_sliding(const Body& a, const Body& b, const Settings& settings);

}  // namespace osculate::detail
