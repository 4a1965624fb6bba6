#pragma once

#include <osculate/generate_space.hpp>

namespace osculate::detail {

/// Whether an engine with that support can be asked the query.
[[nodiscard]] bool is_supported(const Query& query, const EngineSupport& support);
[[nodiscard]] bool is_supported(const space::Query& query, const EngineSupport& support);

/// Whether no two corners of a polygon turn opposite ways.
[[nodiscard]] bool is_convex_ring(std::span<const Vec2> ring);

/// Calls `draw` until it gives a case. @throws Error if it does not.
template <class Draw>
[[nodiscard]] auto first_supported(Draw draw) {
  for (int tries = 0; tries < 20'000; ++tries) {
    if (auto drawn = draw()) return std::move(*drawn);
  }
  throw Error("the engine supports none of 20,000 cases of this kind: allow more, or choose another family");
}

}  // namespace osculate::detail
