#pragma once

#include "numeric/simd/lanes.hpp"

namespace osculate::detail {

/// A `space::Motion`, or arrays of its members.
template <class Holder>
concept TurnsInSpace = requires(Holder holder) {
  holder.orientation;
};

/// Calls `visit(name, members...)` once for each member of `space::Motion`, as the plane's function of this
/// name does for its own.
template <class Visit, TurnsInSpace... Holders>
OSCULATE_PORTABLE void for_each_motion_member(Visit visit, Holders&... holders) {
  visit("position", holders.position...);
  visit("velocity", holders.velocity...);
  visit("acceleration", holders.acceleration...);
  visit("orientation", holders.orientation...);
  visit("angular_velocity", holders.angular_velocity...);
  visit("centre", holders.centre...);
}

}  // namespace osculate::detail
