#pragma once

#include <osculate/batch.hpp>

#include <span>

namespace osculate::detail {

/// Answers the queries on the calling thread, with the filter running across SIMD lanes.
BatchStats solve_across_lanes(std::span<const Query> queries, std::span<Impact> results);

}  // namespace osculate::detail
