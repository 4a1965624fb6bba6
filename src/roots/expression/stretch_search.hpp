#pragma once

#include "roots/expression/endpoint.hpp"

namespace osculate::detail {

/// Thrown where the sign beside a pole cannot be found, as in tan x - 1/cos x. The caller should rewrite the
/// expression over common denominators and try again. It is not thrown after that.
struct CancellingPoles {};

/// The sign table of a stretch. Its ends may be singular or infinite. Beside such an end, a part of the
/// stretch may be left `undecided`.
/// @throws CancellingPoles, or Error past a limit.
[[nodiscard]] SignTable search_stretch(const Stretch& stretch, RootContext& context);

}  // namespace osculate::detail
