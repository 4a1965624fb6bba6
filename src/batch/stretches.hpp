#pragma once

#include <osculate/batch.hpp>

#include <functional>

namespace osculate::detail {

/// The batch call for queries that are kept in another form. They are converted a stretch at a time, so they
/// stay in the cache. Many threads call both functions, on stretches that start at the query `first`. `load`
/// must set every member.
BatchStats solve_in_stretches(std::size_t count, const BatchOptions& options,
                              const std::function<void(std::size_t first, std::span<Query>)>& load,
                              const std::function<void(std::size_t first, std::span<const Impact>)>& store);

}  // namespace osculate::detail
