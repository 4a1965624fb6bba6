#pragma once

// The filter's source for one thread of a device. The host executor compiles the same, with the same
// roundings.

#include "kernel/column.hpp"

namespace osculate::detail::device {

using scalar::absolute;
using scalar::any;
using scalar::both;
using scalar::either;
using scalar::load;
using scalar::Mask;
using scalar::maximum;
using scalar::minimum;
using scalar::Real;
using scalar::select;
using scalar::square_root;
using scalar::store;

OSCULATE_PORTABLE Real mul_add(Real a, Real b, Real c) { return fma(a, b, c); }
OSCULATE_PORTABLE Real mul_take(Real a, Real b, Real c) { return fma(-a, b, c); }

#include "kernel/one_corner.inl"
#include "numeric/trig.inl"
// The step needs those above.
#include "kernel/step.inl"

OSCULATE_PORTABLE Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y}; }
OSCULATE_PORTABLE Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y}; }
OSCULATE_PORTABLE Vector operator*(double k, Vector a) { return {k * a.x, k * a.y}; }
/// A quarter turn anticlockwise.
OSCULATE_PORTABLE Vector across(Vector a) { return {-a.y, a.x}; }

}  // namespace osculate::detail::device
