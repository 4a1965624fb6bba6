#pragma once

#include <osculate/detail/dimensions.hpp>

namespace osculate::io {

using osculate::detail::Plane;
using osculate::detail::Space;

}  // namespace osculate::io
