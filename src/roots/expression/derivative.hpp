#pragma once

#include <osculate/expression.hpp>

namespace osculate::detail {

/// A formula that equals the derivative of `f` on each stretch where `f` is analytic. It may have no value on
/// a stretch where the argument of a root is zero throughout.
[[nodiscard]] Expression derivative_of(const Expression& f);

}  // namespace osculate::detail
