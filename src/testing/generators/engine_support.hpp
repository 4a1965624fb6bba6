#pragma once

#include <osculate/generate_space.hpp>

namespace osculate::detail {

/// Whether an engine with that support can be asked the query.
[[nodiscard]] bool is_supported(const Query& query, const EngineSupport& support);
[[nodiscard]] bool is_supported(const space::Query& query, const EngineSupport& support);

/// Whether no two corners of a polygon turn opposite ways.
[[nodiscard]] bool is_convex_ring(std::span<const Vec2> ring);

}  // namespace osculate::detail
