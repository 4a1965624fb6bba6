#pragma once

#include "roots/exact/instant.hpp"

namespace osculate::detail {

/// Encloses a derivative of `g` on the whole bracket of `t`, by the mean value theorem.
inline Ball enclose_on_bracket(const ExpPoly& g, int order, const Instant& t, int bits) {
  Ball value = g.precise(order, t.lo(), bits);
  if (t.lo() != t.hi())
    value.radius =
        value.radius + (t.hi() - t.lo()) * g.precise_bound(order + 1, std::max(abs(t.lo()), abs(t.hi())));
  return value;
}

}  // namespace osculate::detail
