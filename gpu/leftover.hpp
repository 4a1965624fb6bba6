#pragma once

#include "contact/filtered.hpp"
#include "contact/toi.hpp"

namespace osculate::detail::device {

/// Answers what a device left, having proved the bodies apart up to `clear_until`.
[[nodiscard]] inline Impact solve_leftover(const Query& query, double clear_until) {
  // The CPU's filter may take more steps than a device's, and costs little beside the later stages. With a
  // slop, those look at the window's start whatever has been proved.
  const bool hulls =
      ShapeData::of(query.a.shape).hull().count > 0 && ShapeData::of(query.b.shape).hull().count > 0;
  if (hulls || slop_of(query.settings) != 0)
    return solve(query.a, query.b, query.settings, Method::automatic);
  return solve_past_filter(query.a, query.b, query.settings, clear_until);
}

}  // namespace osculate::detail::device
