#pragma once

// The truth for bodies in space, by the plainest formulas in MPFR. It uses neither the library's hulls nor
// its axes.

#include "oracle.hpp"

#include <osculate/space.hpp>

namespace osculate::oracle {

/// Where the point `r` of a body is in the world.
[[nodiscard]] std::array<Real, 3> place(const space::Motion& motion, Vec3 r, const Real& t);

/// The least signed distance of a part of `a` from a part of `b`, less their radii and the separation.
[[nodiscard]] Real gap(const space::Query& query, const Real& t);

}  // namespace osculate::oracle
