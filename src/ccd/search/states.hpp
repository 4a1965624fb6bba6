#pragma once

// From the leading Taylor term of a gap at an instant to the states of two bodies around that instant. None
// of this depends on the dimension.

#include "roots/exact/instant.hpp"

#include <osculate/contact.hpp>

#include <cstdint>

namespace osculate::detail {

/// An instant itself, or an arbitrarily short time before or after it.
enum class Side : std::uint8_t { before, at, after };

/// The sign that a function with this leading term has on that side.
inline int sign_on(const TaylorTerm& term, Side side) {
  if (term.order == 0 || side == Side::after) return term.sign;
  return side == Side::at ? 0 : term.order % 2 == 0 || term.folded ? term.sign : -term.sign;
}

/// Whether the function with the leading term `x` is below the function with the leading term `y` on that
/// side. Signs and orders decide; sizes break ties.
inline bool is_lower(const TaylorTerm& x, const TaylorTerm& y, Side side) {
  const int sign = sign_on(x, side);
  if (sign != sign_on(y, side) || sign == 0) return sign < sign_on(y, side);
  if (x.order != y.order) return (x.order > y.order) == (sign > 0);
  return sign * x.log_size < sign * y.log_size;
}

/// The state in which the gap has this sign.
constexpr State state_of(int sign) {
  return sign > 0 ? State::apart : sign < 0 ? State::penetrating : State::touching;
}

/// The name of a touch, from the states just before and just after it.
constexpr Transition transition_of(State before, State after) {
  if (after == State::touching) return Transition::resting;
  if (before == after)
    return after == State::apart ? Transition::glancing_outside : Transition::glancing_inside;
  return after == State::apart ? Transition::exiting : Transition::entering;
}

}  // namespace osculate::detail
