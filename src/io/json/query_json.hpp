#pragma once

#include "io/text/records.hpp"

#include <osculate/query.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace osculate::io {

/// What a record holds besides its `Query`.
struct QueryRecord : RecordInfo {
  /// Set if `b` is a list. The query's own `b` is then unused.
  std::optional<std::vector<Body>> others;
};

/// Reads a record into `query`, whose settings start as `defaults`. If the record is refused, the result has
/// the error.
[[nodiscard]] QueryRecord read_query(const Record& record, const Settings& defaults, Query& query);

}  // namespace osculate::io
