#pragma once

// The truth, by the plainest formulas in MPFR. It shares no arithmetic with the library.

#include "numeric/dyadic.hpp"

#include <osculate/query.hpp>

#include <mpreal.h>

#include <functional>

namespace osculate::oracle {

using Real = mpfr::mpreal;
using Function = std::function<Real(const Real&)>;

/// For every `Real` that this thread makes from now on.
inline void use_bits(int bits) { Real::set_default_prec(bits); }

inline bool holds(Interval x, const Real& value) { return x.lo <= value && value <= x.hi; }

/// Exactly, 53 bits at a time.
[[nodiscard]] Real real_of(const detail::Dyadic& x);

/// The gap while the bodies are apart. If it is negative they penetrate, and if they do it is not positive.
[[nodiscard]] Real clearance(const Query& query, const Real& t);

/// At least how fast the clearance can fall in the window [0, 1].
[[nodiscard]] double top_speed(const Query& query);

/// How far a point of `b` is to the right of a line of `a`.
[[nodiscard]] Real height(const Query& query, Vec2 from, Vec2 to, Vec2 point, const Real& t);

/// By central differences with a step of 2^-100, which costs 100 bits for each order.
[[nodiscard]] Real derivative(const Function& f, int order, const Real& t);

/// The time of a local minimum, to 1e-14 of the span, by golden sections.
[[nodiscard]] Real lowest_point(const Function& f, Interval span);

}  // namespace osculate::oracle
