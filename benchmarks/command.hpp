#pragma once

// The benchmark's dealings with files.

#include <osculate/query.hpp>

#include <filesystem>
#include <span>
#include <vector>

namespace osculate::benchmark {

/// Each once for its first contact, and once for its first penetration. @throws Error
[[nodiscard]] std::vector<Query> read_queries(const std::filesystem::path& file);

/// Of `osculate toi --json` from file to file, on that many copies of the queries. The median of three runs.
[[nodiscard]] double queries_a_second(const std::filesystem::path& program, std::span<const Query> queries,
                                      int copies);

}  // namespace osculate::benchmark
