#pragma once

#include <osculate/batch.hpp>

namespace osculate::detail {

/// Enough rigid queries for one thread to keep its lanes full.
inline constexpr std::size_t longest_rigid_range = 1024;

/// Whether the CPU's share of a batch goes to the SIMD lanes.
inline bool runs_across_lanes(const BatchOptions& options) {
  return options.method == Method::automatic && options.backend != Backend::scalar;
}

/// Answers the queries on the calling thread. @pre The caller holds a `DefaultEnvironment`.
BatchStats answer_in_turn(std::span<const Query> queries, std::span<Impact> results,
                          const BatchOptions& options);

}  // namespace osculate::detail
