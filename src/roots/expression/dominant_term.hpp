#pragma once

// Signs by the dominant term, where interval arithmetic sees only ∞ - ∞ or 0 - 0. The function is expanded in
// powers, logarithms and exponentials of the distance to a point, or of x itself. Terms that cancel do so
// exactly, and the largest one left gives the sign if it outweighs the rest. docs/function-proofs.md has the
// argument.

#include "roots/expression/endpoint.hpp"

namespace osculate::detail {

struct DominantTerm {
  int sign = 0;  ///< The sign that the function has throughout, or 0 if none was proved.
  /// If a power of the distance to the end dominates, its exponent, and otherwise NaN.
  double order = NAN;
  Enclosure<Dyadic> range = Enclosure<Dyadic>::whole();  ///< Contains the function's values.
};

/// On a span of a branch's stretch, by an expansion in x. An end of the span may be infinite. The sign holds
/// at an end of the stretch only if that end is smooth.
[[nodiscard]] DominantTerm dominant_term_on(const AnalyticBranch& branch, const Enclosure<Dyadic>& span,
                                            RootContext& context);

/// Whether a function is proved to be zero at a point that is exact or is an end of the interval, because its
/// constants cancel by name. So sin x is zero at 2π.
[[nodiscard]] bool cancels_at(const AnalyticBranch& branch, const ExpressionRoot& point,
                              RootContext& context);

/// On an open stretch, by an expansion about its end on that side. @pre That end is proved.
[[nodiscard]] DominantTerm dominant_term_beside(const Stretch& stretch, int side, RootContext& context);

/// The same on some neighbourhood of that end, which is so small that the range encloses the function's limit
/// tightly.
[[nodiscard]] DominantTerm dominant_term_in_limit(const Stretch& stretch, int side, RootContext& context);

/// On an open stretch and the clusters at its ends, by the expansion that suits those ends.
[[nodiscard]] DominantTerm dominant_term_on(const Stretch& stretch, RootContext& context);

}  // namespace osculate::detail
