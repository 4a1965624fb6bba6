#pragma once

#include <osculate/generate.hpp>

namespace osculate::detail {

/// Whether an engine with that support can be asked the query.
[[nodiscard]] bool is_supported(const Query& query, const EngineSupport& support);

}  // namespace osculate::detail
