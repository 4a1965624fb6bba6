#pragma once

#include "roots/expression/endpoint.hpp"

namespace osculate::detail {

/// When a subdivision gives up.
struct Allowance {
  std::size_t work = SIZE_MAX;  ///< In the units of the budget.
  bool may_split = true;
};

/// The sign table of a finite stretch, or nothing if that needs more than the allowance.
///
/// Towards an endpoint that is not smooth, splitting ends only if the function `has_sign_near` it.
[[nodiscard]] std::optional<SignTable> subdivide(const Stretch& stretch, RootContext& context,
                                                 Allowance allowance = {});

/// Whether interval arithmetic gives the function one sign in some neighbourhood of a finite point.
[[nodiscard]] bool has_sign_near(const AnalyticBranch& branch, ExpressionRoot& at, RootContext& context);

}  // namespace osculate::detail
