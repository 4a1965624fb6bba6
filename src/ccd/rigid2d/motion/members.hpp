#pragma once

#include "numeric/simd/lanes.hpp"

namespace osculate::detail {

/// A `Motion`, or arrays of its members.
template <class Holder>
concept TurnsInThePlane = requires(Holder holder) {
  holder.angle;
};

/// Calls `visit(name, members...)` once for each member of `Motion`, with the member of that name from each
/// of the `holders`. A holder is a `Motion`, or a struct that keeps motions as one array for each member.
/// Code that only copies or checks motions uses this list, so that a new member reaches all of it at once.
template <class Visit, TurnsInThePlane... Holders>
OSCULATE_PORTABLE void for_each_motion_member(Visit visit, Holders&... holders) {
  visit("position", holders.position...);
  visit("velocity", holders.velocity...);
  visit("acceleration", holders.acceleration...);
  visit("angle", holders.angle...);
  visit("angular_velocity", holders.angular_velocity...);
  visit("centre", holders.centre...);
}

}  // namespace osculate::detail
